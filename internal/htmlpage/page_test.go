package htmlpage

import (
	"encoding/base64"
	"flag"
	"os"
	"strings"
	"testing"

	"github.com/relnotes/relnotes/changelog"
	"github.com/relnotes/relnotes/render"
)

var update = flag.Bool("update", false, "take the screenshot in docs/ again")

func entry(pr int, kind changelog.Kind, area, text string) changelog.Entry {
	return changelog.Entry{Text: text, Kind: kind, Area: area, Refs: changelog.Refs{PRs: []int{pr}}}
}

func release(title, version, date string, entries ...changelog.Entry) changelog.Release {
	name := strings.ToLower(title)
	return changelog.Release{Component: name, Title: title, Version: version, Tag: name + "-" + version, Date: date,
		HasProviders: title == "Kiln", RepositoryURL: "https://github.com/example/pottery", Entries: entries}
}

// sample is the releases of an invented project.
func sample() []changelog.Release {
	breaking := entry(131, changelog.Removed, "General", "Remove `--cone`; firing schedules now take degrees.")
	breaking.Breaking, breaking.Migration = true, "Replace `--cone 6` with `--peak 1222`."
	releases := []changelog.Release{
		release("Kiln", "1.10.0", "2025-03-18", breaking,
			entry(124, changelog.Added, "General", "Add `--soak` to hold the peak temperature."),
			entry(127, changelog.Changed, "General", "Read each thermocouple twice a second."),
			entry(129, changelog.Added, "AWS", "Store firing logs in S3."),
			entry(123, changelog.Fixed, "Azure", "Fix a stall when a token expires during a firing.")),
		release("Glaze", "0.4.0", "2025-02-27", entry(118, changelog.Added, "General", "Add recipes for céladon.")),
		release("Kiln", "1.9.1", "2025-02-11", entry(12, changelog.Fixed, "AWS", "Fix retries of throttled uploads.")),
		release("Kiln", "1.9.0", "2025-01-20", entry(9, changelog.Security, "General", "Stop logging tokens.")),
	}
	releases[0].Images = []changelog.Image{{Ref: "registry.example.org/kiln:v1.10.0"}}
	return releases
}

func pageOf(t testing.TB, releases ...changelog.Release) string {
	t.Helper()
	page, err := OfGenerated(releases, render.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return page
}

func writtenPage(t testing.TB, text string) string {
	t.Helper()
	document, err := changelog.Parse([]byte(text))
	if err != nil {
		t.Fatal(err)
	}
	page, err := OfWritten(document.All())
	if err != nil {
		t.Fatal(err)
	}
	return page
}

// shown lists the visible titles, headings and pull requests.
func (b *browser) shown() string {
	return b.eval(`[...document.querySelectorAll("main :is(h2, h3, li a)")].filter(e => e.checkVisibility()).map(e => e.textContent).join(" ")`)
}

func (b *browser) want(what, got, want string) {
	b.t.Helper()
	if got != want {
		b.t.Errorf("%s:\n got %q\nwant %q", what, got, want)
	}
}

const everything = "Kiln 1.10.0 Breaking changes #131 General #124 #127 AWS #129 Azure #123 " +
	"Glaze 0.4.0 Added #118 Kiln 1.9.1 AWS #12 Kiln 1.9.0 General #9"

func TestInABrowser(t *testing.T) {
	b := startBrowser(t)
	for name, test := range map[string]func(*browser){
		"filters come from the URL": filtersComeFromTheURL, "keyboard": keyboard, "written notes": writtenNotes,
		"upgrade guide": upgradeGuide, "anchors": func(b *browser) { anchorsReloadAndBack(b.t, b) },
		"typing a version": typingAVersion, "jumping on a phone": jumpingOnAPhone,
		"text stays text": textStaysText, "phone, dark and without scripts": phoneDarkAndWithoutScripts,
	} {
		t.Run(name, func(t *testing.T) {
			b.t = t
			b.resize(1100, 700)
			test(b)
			if problems := append(b.eventsOf("Runtime.exceptionThrown"), b.eventsOf("Log.entryAdded")...); len(problems) > 0 {
				t.Errorf("the console has %v", problems)
			}
		})
	}
	if b.t = t; *update {
		b.resize(1000, 620)
		b.call("Emulation.setScrollbarsHidden", `{"hidden": true}`)
		b.open(pageOf(t, sample()...), "")
		picture, err := base64.StdEncoding.DecodeString(b.call("Page.captureScreenshot", "{}").Get("data").Str)
		b.check(err)
		b.check(os.WriteFile("../../docs/releases-page.png", picture, 0o644))
	}
}

func filtersComeFromTheURL(b *browser) {
	page := pageOf(b.t, sample()...)
	for query, want := range map[string]string{
		"":                                 everything,
		"?kind=unknown&from=unknown&utm=1": everything,
		"?q=%2312":                         "Kiln 1.9.1 AWS #12",
		"?q=PR+12":                         "Kiln 1.9.1 AWS #12",
		"?q=https://example.org/a/b/pull/12/files": "Kiln 1.9.1 AWS #12",
		"?q=v1.9.1":                         "Kiln 1.9.1 AWS #12",
		"?q=1.1":                            "",
		"?q=glaze-0.4.0":                    "Glaze 0.4.0 Added #118",
		"?q=glaze/v0.4.0":                   "Glaze 0.4.0 Added #118",
		"?provider=azure":                   "Kiln 1.10.0 Azure #123",
		"?to=v1.9.0":                        "Kiln 1.9.0 General #9",
		"?q=123":                            "Kiln 1.10.0 Azure #123",
		"?q=FIX+aws":                        "Kiln 1.9.1 AWS #12",
		"?q=celadon":                        "Glaze 0.4.0 Added #118",
		"?q=--peak":                         "Kiln 1.10.0 Breaking changes #131",
		"?q=(":                              "",
		"?component=glaze":                  "Glaze 0.4.0 Added #118",
		"?provider=AWS&kind=added":          "Kiln 1.10.0 AWS #129",
		"?breaking=1":                       "Kiln 1.10.0 Breaking changes #131",
		"?to=kiln-1.9.1":                    "Kiln 1.9.1 AWS #12 Kiln 1.9.0 General #9",
		"?from=kiln-1.9.1&kind=fixed":       "Kiln 1.10.0 Azure #123 Kiln 1.9.1 AWS #12",
		"?from=kiln-1.9.1&to=kiln-1.9.0&q=": "Kiln 1.9.1 AWS #12 Kiln 1.9.0 General #9",
	} {
		b.open(page, query)
		b.want(query, b.shown(), want)
	}
	for query, want := range map[string]string{
		"?provider=aws&utm=1":         "",
		"?provider=oci":               "This page can't filter by provider “oci”, so that is ignored.",
		"?from=1.9.0&to=0.4.0":        "This page can't filter by to “0.4.0”, so that is ignored.",
		"#kiln-3.0.0":                 "This page has no release “kiln-3.0.0”.",
		"?component=glaze#kiln-1.9.0": "The filters hid the release that the link leads to, so they are cleared.",
	} {
		b.open(page, query)
		b.want(query, b.eval(`document.querySelector(".remarks").textContent`), want)
	}
	byDate := sample()
	byDate[0], byDate[2] = byDate[2], byDate[0]
	b.open(pageOf(b.t, byDate...), "?from=1.9.1&kind=fixed")
	b.want("a range's order", b.shown(), "Kiln 1.10.0 Azure #123 Kiln 1.9.1 AWS #12")
}

func upgradeGuide(b *browser) {
	var marks Marks
	breaking := marks.Add(sample()[0].Entries[:1])[0].Text
	articles := []Article{marks.Article("Before", "## Breaking\n\n- "+breaking+" [#131](/131)\n\n## Interface\n\n"+
		"- Add `--bucket`. [#129](/129)\n- Add `--tenant`. [#123](/123)\n- Add `--vent`. [#500](/500)\n")}
	for _, at := range []int{0, 2} {
		article, err := Generated(sample()[at], render.Options{})
		b.check(err)
		articles = append(articles, article)
	}
	page, err := Page("Upgrading", articles)
	b.check(err)
	const newest = "Kiln 1.10.0 Breaking changes #131 General #124 #127 AWS #129"
	for query, want := range map[string]string{
		"?provider=AWS": "Before Breaking #131 Interface #129 #500 " + newest + " Kiln 1.9.1 AWS #12",
		"?from=1.10.0":  "Before Breaking #131 Interface #129 #123 #500 " + newest + " Azure #123",
	} {
		b.open(page, query)
		b.want(query, b.shown(), want)
	}
	for query, want := range map[string]string{"?q=--vent": "1 line", "?q=--cone": "1 entry in 1 release, and 1 other line"} {
		b.open(page, query)
		b.want(query, b.eval(`document.querySelector("output").value`), want)
	}
}

func typingAVersion(b *browser) {
	b.open(pageOf(b.t, append(sample(), release("Glaze", "1.9.5", "2025-04-01"))...), "?component=glaze")
	b.eval(`document.querySelector("[name=from]").focus()`)
	b.press("1", ".", "9")
	b.want("the URL", b.eval("location.search"), "?component=glaze&from=glaze-1.9.5")
}

func jumpingOnAPhone(b *browser) {
	b.resize(390, 700)
	b.open(longPage(b.t), "")
	b.eval(`document.querySelector("summary").focus()`)
	b.press("Enter")
	b.eval(`document.querySelector("[href='#kiln-1.20.0']").focus()`)
	b.press("Enter")
	b.want("the release at the top", b.eval(releaseAtTop), "kiln-1.20.0")
	b.want("the way to the filters", b.eval(`document.querySelector(".to-filters").checkVisibility()`), "true")
	b.eval(`document.querySelector(".to-filters").click()`)
	b.want("the place after it", b.eval("scrollY"), "0")
}

func keyboard(b *browser) {
	b.open(pageOf(b.t, sample()...), "")
	b.press("/", "f", "i", "x", "Enter", "Tab", "ArrowDown", "Tab", "ArrowDown", "ArrowDown")
	b.want("shown", b.shown(), "Kiln 1.9.1 AWS #12")
	b.want("the URL", b.eval("location.search"), "?q=fix&component=kiln&provider=AWS")
	b.want("the count", b.eval(`document.querySelector("output").value`), "1 entry in 1 release")
	b.press("Tab", "Tab", "Tab", "Tab", "Tab", "Enter")
	b.want("the URL after Clear", b.eval("new Promise(done => setTimeout(() => done(location.search)))"), "")
	b.want("shown after Clear", b.shown(), everything)
}

func writtenNotes(b *browser) {
	page := writtenPage(b.t, "# Changelog\n\n## Unreleased\n\n## [2.0.0] - 2025-01-02\n\nAn intro.\n\n"+
		"### Added\n\n- One [#1]\n\n<details><summary>More</summary>\n\n- Folded [#2]\n\n</details>\n\n"+
		"### Fixed\n\n- **Breaking:** Three [#3]\n\n## 1.0.0\n\n- [First](/pull/77)\n\n[#1]: /1\n[#2]: /2\n[#3]: /3\n")
	for query, want := range map[string]string{
		"":            "Unreleased 2.0.0 Added #1 Fixed #3 1.0.0 First",
		"?q=%2377":    "1.0.0 First",
		"?q=folded":   "2.0.0 Added #2",
		"?q=intro":    "2.0.0",
		"?kind=fixed": "2.0.0 Fixed #3",
		"?breaking=1": "2.0.0 Fixed #3",
		"?from=2.0.0": "Unreleased 2.0.0 Added #1 Fixed #3",
	} {
		b.open(page, query)
		b.want(query, b.shown(), want)
	}
}

func textStaysText(b *browser) {
	const markup = `</script></article><img src=x onerror="document.title='ran'"><b>`
	hostile := release(markup, "1.0.0", markup, entry(1, changelog.Fixed, markup, "Fix "+markup),
		entry(2, changelog.Added, "General", "[a](javascript:alert(1)) <javascript:alert(1)> ![b](file:///missing.png)"))
	hostile.Intro = "<script>document.title='ran'</script>\n\n<details ontoggle=x>\n\n<!-- hidden -->\n\n<a id=\"hidden\"></a>\n\n```\n::error::##[x]\n::error::\n```"
	page := pageOf(b.t, hostile, sample()[1])
	b.open(page, "")
	b.want("foreign elements", b.eval(`document.querySelectorAll("main :is(script, img, b, details, [href^=javascript])").length`), "0")
	text := b.eval(`document.querySelector("article").textContent`)
	for _, want := range []string{"Fix " + markup, "<script>document.title='ran'</script>", "::error::##[x]\n::error::"} {
		if !strings.Contains(text, want) {
			b.t.Errorf("%q is not in %q", want, text)
		}
	}
	if strings.Contains(text, "hidden") || strings.Contains(page, "##[") || strings.Contains(page, "\n::") {
		b.t.Errorf("a comment or a workflow command is in %s", page)
	}
	if requests := b.eventsOf("Network.requestWillBeSent"); len(requests) != 1 {
		b.t.Errorf("the page made requests: %v", requests)
	}
}

func phoneDarkAndWithoutScripts(b *browser) {
	releases := sample()
	releases[0].Intro = strings.Repeat("long", 99) + "\n\n```\n" + strings.Repeat("wide ", 99) + "\n```"
	b.resize(360, 700)
	b.prefer("dark")
	defer b.prefer("light")
	b.open(pageOf(b.t, releases...), "")
	b.want("the width", b.eval(`Math.max(document.documentElement.scrollWidth, document.querySelector("article").scrollWidth)`), "360")
	b.want("the background", b.eval("getComputedStyle(document.body).backgroundColor"), "rgb(18, 22, 27)")

	b.call("Emulation.setScriptExecutionDisabled", `{"value": true}`)
	defer b.call("Emulation.setScriptExecutionDisabled", `{"value": false}`)
	b.open(pageOf(b.t, releases...), "?q=nothing")
	b.want("shown", b.shown(), everything)
	b.want("the form shows", b.eval(`document.querySelector("form").checkVisibility()`), "false")
	b.want("the index", b.eval(`[...document.querySelectorAll("nav a")].map(a => a.hash).join(" ")`),
		"#kiln-1.10.0 #kiln-1.9.1 #kiln-1.9.0 #glaze-0.4.0")
}
