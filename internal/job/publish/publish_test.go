package publish

import (
	"fmt"
	"strings"
	"testing"

	"github.com/relnotes/relnotes/changelog"
	"github.com/relnotes/relnotes/internal/forge"
	"github.com/relnotes/relnotes/internal/git"
	"github.com/relnotes/relnotes/internal/repo/history"
	"github.com/relnotes/relnotes/internal/testing/fakegithub"
	"github.com/relnotes/relnotes/internal/text/link"
	"github.com/relnotes/relnotes/render"
)

const (
	tagged = "tags: {v2.0.0: abc}\n"
	// region spells the markers out, because releases on GitHub hold them for ever.
	region = "<!-- relnotes:begin v1 (publish replaces this part; write above or below it) -->\n\n## Changed\n\n- Change x\n\n<!-- relnotes:end -->"
)

// target is the first of a clone's tags.
func target(names ...string) history.Target {
	var tags []git.Tag
	for _, name := range names {
		tags = append(tags, git.Tag{Name: name, Commit: "abc"})
	}
	selected, err := history.Select(history.Components(tags, nil), history.Query{Version: names[0]})
	if err != nil {
		panic(err)
	}
	return selected
}

func wanted(entries ...changelog.Entry) publication {
	if entries == nil {
		entries = []changelog.Entry{{Text: "Change x"}}
	}
	return publication{
		Target: target("v2.0.0"), name: "2.0.0",
		notes: Generated(changelog.Release{Tag: "v2.0.0", Entries: entries}, render.Options{}),
	}
}

func (f *fixture) publish(p publication) error {
	ctx := f.t.Context()
	if p.rolling == nil {
		if err := checkTag(ctx, f.client, p.forge, p.Tag); err != nil {
			return err
		}
	}
	change, err := p.planOn(ctx, f.client)
	if err == nil {
		_, err = p.apply(ctx, f.client, change)
	}
	return err
}

func withBody(body string) string {
	return fmt.Sprintf("%sreleases: [{tag: v2.0.0, name: Mine, body: %q}]\n", tagged, body)
}

func TestPublishOwnsOnlyItsRegion(t *testing.T) {
	old := strings.Replace(region, "Change x", "Old", 1)
	crlf := strings.ReplaceAll("Above\n"+region, "\n", "\r\n")
	const quoting = "From `<!-- relnotes:begin v1 -->` to `<!-- relnotes:end -->`"
	for before, want := range map[string]string{
		quoting:                          quoting + "\n\n" + region,
		"":                               region,
		"By hand":                        "By hand\n\n" + region,
		"Café \r\n" + old + " below\r\n": "Café \r\n" + region + " below\r\n",
		crlf:                             crlf,
	} {
		f := start(t, withBody(before))
		succeeds(t, f.publish(wanted()))
		equal(t, f.server.State().Releases, []fakegithub.Release{{Tag: "v2.0.0", Name: "Mine", Body: want}})
		writes := len(f.writes())
		succeeds(t, f.publish(wanted()))
		equal(t, len(f.writes()), writes)
	}
}

func TestPublishReplacesOnRequest(t *testing.T) {
	f, p := start(t, withBody("By hand <!-- relnotes:end -->")), wanted()
	p.replace = true
	succeeds(t, f.publish(p))
	equal(t, f.server.State().Releases[0].Body, region)
}

func TestNotesMayQuoteAMarker(t *testing.T) {
	f, p := start(t, tagged), wanted(changelog.Entry{Text: "Write `<!-- relnotes:end -->`"})
	succeeds(t, f.publish(p))
	succeeds(t, f.publish(wanted()))
	equal(t, f.server.State().Releases[0].Body, region)
}

func TestPublishRefusals(t *testing.T) {
	for state, want := range map[string]string{
		"":                    "git push origin v2.0.0",
		"tags: {v2.0.0: def}": "on abc here but on def on GitHub",
		withBody("<!-- relnotes:begin v1 -->\nBy hand"):                               "not one pair",
		withBody(region + "\nBy hand\n" + region):                                     "not one pair",
		withBody(strings.Replace(region, "v1", "v2", 1)):                              "upgrade relnotes",
		withBody(strings.Repeat("x", forge.LimitsOf(link.GitHub).ReleaseBody)):        "shorten the hand-written text",
		tagged + "releases: [{tag: v2.0.0, draft: true}, {tag: v2.0.0, draft: true}]": "2 drafts",
		tagged + "denied: ['contents: write']":                                        "needs `contents: write`",
		tagged + "repository: example/other":                                          "no repository example/project",
	} {
		f := start(t, state)
		before := f.server.State()
		fails(t, f.publish(wanted()), want)
		equal(t, f.server.State(), before)
	}
}

func TestDraftsPrereleasesAndLatest(t *testing.T) {
	type result struct {
		releases                  int
		draft, prerelease, latest bool
	}
	asIs, draft := func(*publication) {}, func(p *publication) { p.draft = true }
	for name, test := range map[string]struct {
		state  string
		adjust func(*publication)
		want   result
	}{
		"highest":               {"releases: [{tag: v1.0.0}, {tag: v3.0.0, draft: true}]", asIs, result{3, false, false, true}},
		"older line in clone":   {"", func(p *publication) { p.Target = target("v2.0.0", "v4.0.0") }, result{1, false, false, false}},
		"older line on GitHub":  {"releases: [{tag: v4.0.0}]", asIs, result{2, false, false, false}},
		"prerelease":            {"", func(p *publication) { p.Target = target("v2.0.0-rc.1") }, result{1, false, true, false}},
		"prerelease by hand":    {"releases: [{tag: v2.0.0, prerelease: true}]", asIs, result{1, false, true, false}},
		"side component":        {"", func(p *publication) { p.Target = target("chart-9.0.0", "v2.0.0") }, result{1, false, false, false}},
		"higher side component": {"releases: [{tag: chart-9.0.0}, {tag: v3.0.0-rc.1}]", asIs, result{3, false, false, true}},
		"new draft":             {"", draft, result{1, true, false, false}},
		"draft is reused":       {"releases: [{tag: v2.0.0, draft: true}]", asIs, result{1, false, false, true}},
		"published stays":       {"releases: [{tag: v2.0.0}]", draft, result{1, false, false, false}},
		"renamed repository":    {"repository: example/new\nformer_name: example/project", asIs, result{1, false, false, true}},
		"over a thousand":       {"releases: [" + strings.Repeat("{tag: v1}, ", 1001) + "]", asIs, result{1002, false, false, true}},
		"draft on a later page": {"releases: [{tag: v2.0.0, draft: true}" + strings.Repeat(", {tag: v1, draft: true}", 120) + "]", asIs, result{121, false, false, true}},
	} {
		t.Run(name, func(t *testing.T) {
			f, p := start(t, "tags: {v2.0.0: abc, v2.0.0-rc.1: abc, chart-9.0.0: abc}\n"+test.state), wanted()
			test.adjust(&p)
			succeeds(t, f.publish(p))
			state := f.server.State()
			var got result
			for _, release := range state.Releases {
				if release.Tag == p.Tag.Name {
					got = result{len(state.Releases), release.Draft, release.Prerelease, state.Latest == p.Tag.Name}
				}
			}
			equal(t, got, test.want)
		})
	}
}

func TestLongNotesAreCutAtAnEntry(t *testing.T) {
	release := changelog.Release{Tag: "v2.0.0", Images: []changelog.Image{{Ref: "registry.example/app:v2.0.0"}}}
	release.Entries = []changelog.Entry{{Text: "Bump y", Dependency: true}}
	for i := range 1300 {
		release.Entries = append(release.Entries, changelog.Entry{Text: fmt.Sprintf("Entry %04d %s.", i, strings.Repeat("é", 43))})
	}
	release.Entries = append(release.Entries, changelog.Entry{Text: "Remove z", Breaking: true})
	f, p := start(t, withBody("By hand")), wanted()
	p.notes = Generated(release, render.Options{})
	succeeds(t, f.publish(p))

	body := f.server.State().Releases[0].Body
	kept := strings.Count(body, "- Entry ")
	for _, want := range []string{"By hand", "- Remove z", "app:v2.0.0", fmt.Sprintf("leaving out %d of", 1301-kept), "`relnotes generate v2.0.0`"} {
		if !strings.Contains(body, want) {
			t.Errorf("the body lacks %q", want)
		}
	}
	if len(body) < forge.LimitsOf(link.GitHub).ReleaseBody-101 || strings.Count(body, "é.\n") != kept || strings.Contains(body, "Bump y") {
		t.Errorf("%d bytes with %d entries: want as many whole entries as fit, and no bump", len(body), kept)
	}
}

func TestListsFromTheDiffAreCutBeforeEntries(t *testing.T) {
	release := changelog.Release{Tag: "v2.0.0", Entries: []changelog.Entry{{Text: "Add a timer."}}}
	for i := range 200 {
		name := fmt.Sprintf("item%03d", i)
		release.Dependencies = append(release.Dependencies, changelog.Dependency{Name: name, From: "1", To: "2"})
		release.Interface = append(release.Interface,
			changelog.InterfaceChange{Type: changelog.Flag, Name: "--" + name, Change: changelog.Added})
	}
	release.Interface[199].Change = changelog.Removed
	for limit, wanted := range map[int]map[string]bool{
		8000: {"Update `item000`": true, "Update `item199`": false, "--item198": true},
		1000: {"Dependencies": false, "--item000": true, "--item198": false, "Remove the flag `--item199`": true},
	} {
		text, _, err := Generated(release, render.Options{}).Fit(limit, strings.TrimSpace)
		succeeds(t, err)
		wanted["Add a timer."], wanted["Shortened"] = true, true
		for part, want := range wanted {
			if strings.Contains(text, part) != want {
				t.Errorf("in %d bytes, %q should be there: %v\n%s", limit, part, want, text)
			}
		}
	}
}

func TestPublishSurvivesEveryFault(t *testing.T) {
	for name, test := range map[string]struct {
		state string
		draft bool
	}{
		"new":       {tagged, false},
		"new draft": {tagged, true},
		"existing":  {tagged + "releases: [{tag: v2.0.0, draft: true, body: By hand}]", false},
	} {
		t.Run(name, func(t *testing.T) {
			p := wanted()
			p.draft = test.draft
			survivesEveryFault(t, test.state, func(f *fixture) error { return f.publish(p) },
				func(s fakegithub.State) []fakegithub.Release { return s.Releases })
		})
	}
}

func TestWrittenNotesAreCutAtAnEntry(t *testing.T) {
	long := strings.Repeat("x", 300)
	const kept = "### Breaking changes\n\n- Remove z\n\n### Images\n\n- `registry.example/app:v2.0.0`\n"
	notes, err := Written("Intro.\n\n### Added\n\n- One\n- Two\n\n  ```\n  - "+long+"\n  ```\n- Three\n\n"+kept, "URL")
	succeeds(t, err)
	got, cut, err := notes.Fit(300, strings.TrimSpace)
	succeeds(t, err)
	equal(t, cut, 2)
	equal(t, got, "Intro.\n\n### Added\n\n- One\n\n"+kept+"\n_Shortened to fit the size limit, leaving out 2 of the entries. [The changelog](URL) has the full notes._")
}
