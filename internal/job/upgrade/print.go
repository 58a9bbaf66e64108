package upgrade

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	"github.com/relnotes/relnotes/changelog"
	"github.com/relnotes/relnotes/internal/base/sliceutil"
	"github.com/relnotes/relnotes/internal/htmlpage"
	"github.com/relnotes/relnotes/internal/text/classify"
	"github.com/relnotes/relnotes/internal/text/markdown"
	"github.com/relnotes/relnotes/internal/text/version"
	"github.com/relnotes/relnotes/render"
)

func (g *Guide) title() string {
	name := strings.TrimSpace("Upgrading " + g.Net.Title)
	return name + " from " + g.From + " to " + cmp.Or(g.Net.Version, "the unreleased changes")
}

// Markdown returns the guide, with the releases in the given look.
func (g *Guide) Markdown(look render.Options) (string, error) {
	summary, err := g.summary(slices.Clone)
	if err != nil {
		return "", err
	}
	releases, _ := g.splitBumps()
	page, err := render.Page(releases, look)
	return "# " + markdown.Plain(g.title()) + "\n\n" + summary + "\n" + strings.TrimPrefix(page, "# Releases\n\n"), err
}

// HTML returns the guide as one page.
func (g *Guide) HTML(look render.Options) (string, error) {
	var marks htmlpage.Marks
	summary, err := g.summary(marks.Add)
	if err != nil {
		return "", err
	}
	articles := []htmlpage.Article{marks.Article("Before you upgrade", summary)}
	releases, _ := g.splitBumps()
	for _, r := range releases {
		article, err := htmlpage.Generated(r, look)
		if err != nil {
			return "", err
		}
		articles = append(articles, article)
	}
	return htmlpage.Page(g.title(), articles)
}

// splitBumps takes out of the releases the bumps that the net list of dependencies replaces.
func (g *Guide) splitBumps() (releases []changelog.Release, bumps []changelog.Entry) {
	for _, r := range g.Releases {
		r.Entries = slices.DeleteFunc(slices.Clone(r.Entries), func(entry changelog.Entry) bool {
			replaced := entry.InManifest && entry.Dependency && !entry.Breaking
			if replaced {
				bumps = append(bumps, entry)
			}
			return replaced
		})
		releases = append(releases, r)
	}
	return releases, bumps
}

// summary is the Markdown that comes before the releases. Each list goes through mark.
func (g *Guide) summary(mark func([]changelog.Entry) []changelog.Entry) (string, error) {
	var parts []string
	var failure error
	add := func(template string, r changelog.Release) {
		text, err := render.Markdown(r, render.Options{Template: template})
		if failure = cmp.Or(failure, err); strings.TrimSpace(text) != "" {
			parts = append(parts, text)
		}
	}
	addGroups := func(heading string, groups []changelog.Group) {
		if len(groups) > 0 {
			parts = append(parts, "## "+heading+"\n")
		}
		for _, group := range groups {
			r := g.Net
			r.Entries = mark(sliceutil.Map(group.Entries, changelog.Entry.AsFix)) // no heading here says so
			parts = append(parts, "### "+markdown.Plain(group.Heading)+"\n")
			add("{{listWithArea .Entries}}", r)
		}
	}

	add(`{{template "upgrade notes" .}}`, g.Net)
	addGroups("Notes on upgrading", g.byRelease(func(e changelog.Entry) bool { return e.Type == "upgrade" && !e.Breaking }))
	breaking := g.byRelease(func(e changelog.Entry) bool { return e.Breaking })
	if len(g.Breaks) > 0 {
		breaking = append(breaking, changelog.Group{Heading: "In the interface", Entries: g.Breaks})
	}
	addGroups("Breaking changes", breaking)
	if len(parts) == 0 {
		parts = append(parts, "## Breaking changes\n", "No change is marked as breaking.\n")
	}
	addGroups("Removals and changed defaults", g.byRelease(removesOrChangesDefault))
	addGroups("Changes that you would lose", g.lostByVersion())
	net := g.Net
	_, net.Entries = g.splitBumps()
	add(`{{template "interface" .}}{{template "dependencies" .}}`, net)
	return strings.Join(parts, "\n"), failure
}

// byRelease groups the entries that pass a test.
func (g *Guide) byRelease(test func(changelog.Entry) bool) (groups []changelog.Group) {
	for _, r := range g.Releases {
		if entries := sliceutil.Filter(r.Entries, test); entries != nil {
			groups = append(groups, changelog.Group{Heading: "In " + cmp.Or(r.Version, "Unreleased"), Entries: entries})
		}
	}
	return groups
}

// defaultWords speak of a default's value, unlike "the default rules".
var (
	defaultWords = classify.List("by default, default to, defaults, default value+, as default, as the default, new default")
	settingVerbs = classify.List("chang+, set, updat+, increas+, decreas+, rais+, lower+, reduc+, switch+, bump+, mak+, us+")
	defaultWord  = classify.List("default")
)

// removesOrChangesDefault picks what may surprise a user though nobody marked it as breaking.
func removesOrChangesDefault(e changelog.Entry) bool {
	summary, _, _ := strings.Cut(e.Text, "\n")
	words := classify.WordsOf(classify.ParseTitle(summary).Bare)
	setsDefault := defaultWords.Find(words) != "" || defaultWord.Prefix(words) != "" ||
		defaultWord.Find(words) != "" && settingVerbs.Find(words) != ""
	return !e.Breaking && !e.Dependency && (e.Kind == changelog.Removed || e.Kind == changelog.Changed && setsDefault)
}

// lostByVersion groups what is lost by the version that brings it back, lowest first.
func (g *Guide) lostByVersion() (groups []changelog.Group) {
	lost := slices.Clone(g.Lost)
	slices.SortStableFunc(lost, func(a, b Lost) int {
		if a.RestoredIn == "" || b.RestoredIn == "" {
			return cmp.Compare(b.RestoredIn, a.RestoredIn)
		}
		return version.Parse(a.RestoredIn).Order(version.Parse(b.RestoredIn))
	})
	for _, l := range lost {
		heading := "Back in " + l.RestoredIn
		if l.RestoredIn == "" {
			heading = "Found in no later release"
		}
		if len(groups) == 0 || groups[len(groups)-1].Heading != heading {
			groups = append(groups, changelog.Group{Heading: heading})
		}
		groups[len(groups)-1].Entries = append(groups[len(groups)-1].Entries, l.Entry)
	}
	return groups
}

// JSON returns the releases as `generate` prints them, and beside them the rest of the guide.
func (g *Guide) JSON() (string, error) {
	// Encoding the net change as one more release fills its empty lists too.
	data, err := changelog.JSON(append(slices.Clone(g.Releases), g.Net))
	if err != nil {
		return "", err
	}
	document := struct {
		Schema       int               `json:"schema"`
		From         string            `json:"from"`
		To           string            `json:"to"`
		UpgradeNotes json.RawMessage   `json:"upgrade_notes,omitempty"`
		Interface    json.RawMessage   `json:"interface,omitempty"`
		Dependencies json.RawMessage   `json:"dependencies,omitempty"`
		Lost         []Lost            `json:"lost"`
		Releases     []json.RawMessage `json:"releases"`
	}{From: g.From, To: g.Net.Version, Lost: []Lost{}}
	if err := json.Unmarshal(data, &document); err != nil {
		return "", err
	}
	if err := json.Unmarshal(document.Releases[len(g.Releases)], &document); err != nil {
		return "", err
	}
	document.Releases = document.Releases[:len(g.Releases)]
	for _, l := range g.Lost {
		l.PRs, l.Backports = append([]int{}, l.PRs...), append([]int{}, l.Backports...)
		document.Lost = append(document.Lost, l)
	}
	return markdown.EncodeJSON(document)
}
