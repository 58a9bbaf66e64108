package render

import (
	"slices"
	"strings"

	"github.com/relnotes/relnotes/changelog"
	"github.com/relnotes/relnotes/internal/base/sliceutil"
	"github.com/relnotes/relnotes/internal/text/markdown"
	"github.com/relnotes/relnotes/internal/text/version"
)

// mostUnfolded is the longest list that the layouts show without a click.
const mostUnfolded = 10

// View is what a template sees: the release, and its entries sorted into three
// lists that hold each entry once.
type View struct {
	changelog.Release
	// Heading is the title as Markdown, or empty if none is wanted.
	Heading      string
	Breaking     []changelog.Entry
	Changes      []changelog.Entry
	Dependencies []changelog.Entry
	// HighlightLines and UpgradeLines are the release's Highlights and UpgradeNotes as entries.
	HighlightLines []changelog.Entry
	UpgradeLines   []changelog.Entry
	// InterfaceLines are the release's Interface as entries.
	InterfaceLines []changelog.Entry
	// OpenInterfaceLines and FoldedInterfaceLines divide those. Removals and changed defaults are never folded.
	OpenInterfaceLines, FoldedInterfaceLines []changelog.Entry
	// DependencyLines are the release's own Dependencies as entries, then the bumps that those don't replace.
	DependencyLines []changelog.Entry
}

// worded returns an entry with the text that it has in a layout.
func (l Layout) worded(entry changelog.Entry) changelog.Entry {
	if entry.Breaking || l != ByKind && l != ByProviderKind { // no heading says that it is a fix
		entry = entry.AsFix()
	}
	return entry.WithRemark()
}

func newView(release changelog.Release, layout Layout, titled bool) View {
	release.Entries = sliceutil.Map(release.Entries, layout.worded)
	view := View{Release: release}
	if titled {
		view.Heading = markdown.Plain(Title(release))
	}
	for _, entry := range release.Entries {
		switch {
		case entry.Breaking:
			view.Breaking = append(view.Breaking, entry)
		case entry.Dependency:
			view.Dependencies = append(view.Dependencies, entry)
		default:
			view.Changes = append(view.Changes, entry)
		}
	}
	for _, highlight := range release.Highlights {
		view.HighlightLines = append(view.HighlightLines, changelog.Entry{Text: highlight.Text, Refs: highlight.Refs})
	}
	for _, note := range release.UpgradeNotes {
		view.UpgradeLines = append(view.UpgradeLines, UpgradeLine(note))
	}
	lines, open := interfaceLines(release.Interface)
	if len(lines)-open <= mostUnfolded {
		open = len(lines)
	}
	view.InterfaceLines, view.OpenInterfaceLines, view.FoldedInterfaceLines = lines, lines[:open], lines[open:]
	view.DependencyLines = dependencyLines(release, view.Dependencies)
	return view
}

// Title names a release in plain text, such as "Cluster Autoscaler 1.27.0 / 1.27.1".
func Title(release changelog.Release) string {
	if release.Version == "" {
		return strings.TrimSpace(release.Title + " Unreleased")
	}
	versions := append([]string{release.Version}, release.SameAs...)
	slices.SortStableFunc(versions, func(a, b string) int { return version.Parse(a).Compare(version.Parse(b)) })
	return strings.TrimSpace(release.Title + " " + strings.Join(versions, " / "))
}
