// Package surface compares what users meet at two commits: command-line flags, CRDs, the values
// of Helm charts, dependencies, exported Go API and upgrade guides. It reads git objects, with no
// checkout, and ties each difference to the change that made it.
package surface

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/relnotes/relnotes/changelog"
	"github.com/relnotes/relnotes/internal/base/sliceutil"
	"github.com/relnotes/relnotes/internal/git"
	"github.com/relnotes/relnotes/internal/repo/history"
	"github.com/relnotes/relnotes/internal/text/guide"
	"github.com/relnotes/relnotes/internal/text/version"
)

// Request says what to compare.
type Request struct {
	// From and To are commit ids.
	From, To string
	// Folders hold the component; none means the whole repository. Folders of tests, examples
	// and copied code are skipped below them.
	Folders []string
	// Include, if set, narrows the files in those folders.
	Include func(file string) bool
	// Changes are those between the commits, oldest first.
	Changes []*history.Change
	// AlsoFetch, if set, picks among the files of the changes those that a partial clone downloads with the rest.
	AlsoFetch func(file string) bool
	// AllDependencies also lists indirect and development ones.
	AllDependencies bool
	// GoAPI also looks for breaks of exported Go API in libraries, which parses every changed package.
	GoAPI bool
	// AllGoAPI takes applications for libraries too.
	AllGoAPI bool
	// Names are the repository's, its owner's and the component's. They tell its own CRDs from copies.
	Names []string
	// Versions are those of the two commits, and FileURL returns the address of a file at the newer, or "".
	// Upgrade guides are read only if it is set.
	Versions guide.Range
	FileURL  func(file string) string
	// OwnsGuide, if set, picks the component's among the guides at the top of the repository and in its manual.
	OwnsGuide func(file string) bool
}

// The types of an Item beside those of changelog.
const (
	// GoAPI has the package's folder as its Source. Its Name is empty for the whole package.
	GoAPI changelog.InterfaceType = "go-api"
	// Dependency has the manifest as its Source.
	Dependency changelog.InterfaceType = "dependency"
)

// Item is one difference.
type Item struct {
	changelog.InterfaceChange
	// Breaks is set if something that worked before can now fail.
	Breaks bool
	// File and Line are in the newer commit; what was removed has its old File. Only Go has lines.
	File string
	Line int
	// By are the changes that made it. There are none if it was made on the older commit's own branch.
	By []*history.Change

	// unlisted marks an indirect or development dependency, unless those were asked for,
	// and one that ends where it began.
	unlisted bool
	indirect bool
	url      string
	// embedded marks a field within one of Kubernetes' own types.
	embedded bool
	// delegated marks a flag that came or went just as the package's flags were handed to a dependency.
	delegated bool
}

// Report is the result of a comparison.
type Report struct {
	// Items are in order of type, source and name.
	Items []Item
	// Unparsed are the files that could not be read at one of the two commits.
	Unparsed []string
	// Copied are the changed folders that were taken for other people's code, and not
	// compared: they lie within a Go module, and have a licence file but no manifest.
	Copied []string
	// GoPackages counts the Go packages that differ and whose API was compared.
	GoPackages int
	// UpgradeNotes are what the project's upgrade guides say about the range.
	UpgradeNotes []changelog.UpgradeNote
}

// span is two commits, and the files that differ between them.
type span struct {
	from, to string
	files    []string
}

// source compares one kind of file, such as CRDs or manifests, between two commits.
type source struct {
	reads   func(file string) bool
	compare func(span) (items []Item, unparsed []string)
	// expect, if set, is told of spans that will be compared next.
	expect func([]span)
	// affected, if set, returns unchanged files in which a change elsewhere can make a difference.
	affected func() []string
	// undone, if set, returns items for the steps whose work is in none of the net items.
	undone func(net []Item, steps []step) []Item
	// refine, if set, has the last word on the net items, once they are tied to changes.
	refine func([]Item) []Item
	// movable is set if an item can leave its Source and stay the same item.
	movable bool
	// nested is set if a dotted name lies within the name before its last dot.
	nested bool
}

func (s span) only(test func(file string) bool) span {
	return span{s.from, s.to, sliceutil.Filter(s.files, test)}
}

// Compare returns the net differences between two commits.
func Compare(ctx context.Context, repo *git.Repo, request Request) (Report, error) {
	return Begin(ctx, repo, request).Finish(request.Changes)
}

// Comparison is Compare in two halves, of which the first can run while the changes are still being read.
type Comparison struct {
	*walker
	whole   span
	sources []source
	// found has each source's items.
	found  [][]Item
	report Report
}

// Begin does what needs no changes. The caller calls Finish, which reports any error, or Close.
func Begin(ctx context.Context, repo *git.Repo, request Request) *Comparison {
	c := &Comparison{walker: &walker{store: openStore(ctx, repo), Request: request, all: map[string][]string{}}}
	c.whole = span{request.From, request.To, append(c.changedFiles(request.From, request.To), c.outerGuides()...)}
	if !c.partial { // the changes say what else to download in the same request
		c.compareEnds()
	}
	return c
}

// Close gives up a comparison.
func (c *Comparison) Close() { c.close() }

func (c *Comparison) compareEnds() {
	c.report.Copied, c.sources = c.copied, c.walker.sources()
	c.report.UpgradeNotes = c.upgradeNotes(c.whole.only(c.holdsGuide))
	c.found = make([][]Item, len(c.sources))
	skipped := make([][]string, len(c.sources))
	sliceutil.EachConcurrently(c.sources, func(i int, source source) {
		own := c.whole.only(source.reads)
		if source.affected != nil && len(own.files) > 0 {
			own.files = append(own.files, sliceutil.Filter(source.affected(), source.reads)...)
		}
		items, unparsed := source.compare(own)
		items = slices.DeleteFunc(items, func(item Item) bool { return !c.includes(item.File) || c.isOwnVersion(item) })
		slices.SortStableFunc(items, func(a, b Item) int {
			return cmp.Or(cmp.Compare(a.Source, b.Source), cmp.Compare(a.Name, b.Name))
		})
		c.found[i], skipped[i] = items, unparsed
	})
	c.report.Unparsed = sliceutil.SortedSet(slices.Concat(skipped...))
}

// isOwnVersion is true for a default that only went from the earlier release's version to this one's.
// A chart that is released on its own does say so, since that is its application's version.
func (c *Comparison) isOwnVersion(item Item) bool {
	from, to := c.Versions.From, c.Versions.To
	return item.IsInterface() && item.Change == changelog.Changed && from.Numbered() && to.Numbered() &&
		(item.Type != changelog.HelmValue || strings.Contains(c.relative(item.File), "/")) &&
		(version.Parse(item.From).SameLine(from) && version.Parse(item.To).Same(to) ||
			strings.Replace(item.From, from.Text, to.Text, 1) == item.To && item.From != item.To)
}

// Finish ties each difference to the changes that made it. They take the place of the request's.
func (c *Comparison) Finish(changes []*history.Change) (Report, error) {
	defer c.close()
	c.Changes = changes
	steps := c.steps(c.wants)
	if c.partial {
		c.prefetch(c.whole, steps)
		c.compareEnds()
	}
	sliceutil.EachConcurrently(c.sources, func(i int, source source) {
		source.attribute(c.found[i], steps)
		if source.refine != nil && len(c.found[i]) > 0 {
			c.found[i] = source.refine(c.found[i])
		}
		if source.undone != nil {
			c.found[i] = append(c.found[i], source.undone(c.found[i], steps)...)
		}
	})
	report := c.report
	report.Items = slices.Concat(c.found...)
	report.GoPackages = max(0, c.countPackages(c.whole.files)-c.countPackages(report.Unparsed))
	return report, c.err()
}

func (w *walker) countPackages(files []string) int {
	return len(foldersOf(sliceutil.Filter(files, w.isAPI)))
}

// IsInterface reports whether the item is a flag, a part of a CRD or a chart's value.
func (i Item) IsInterface() bool { return i.Type != GoAPI && i.Type != Dependency }

// Interface returns the flags, CRDs and chart values that differ. It is never nil.
func (r Report) Interface() []changelog.InterfaceChange {
	changes := []changelog.InterfaceChange{}
	for _, item := range r.Items {
		if item.IsInterface() {
			changes = append(changes, item.InterfaceChange)
		}
	}
	return changes
}

// Dependencies returns the dependencies that differ. It is never nil.
func (r Report) Dependencies() []changelog.Dependency {
	dependencies := []changelog.Dependency{}
	for _, item := range r.Items {
		if item.Type == Dependency && !item.unlisted {
			dependencies = append(dependencies, changelog.Dependency{
				Name: item.Name, From: item.From, To: item.To, Manifest: item.Source, URL: item.url, Refs: item.Refs,
			})
		}
	}
	return dependencies
}

// ByChange returns the items that each change made, with the dependencies that are not listed.
func (r Report) ByChange() map[*history.Change][]Item {
	made := map[*history.Change][]Item{}
	for _, item := range r.Items {
		for _, change := range item.By {
			made[change] = append(made[change], item)
		}
	}
	return made
}
