package history

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"sync"

	"github.com/relnotes/relnotes/internal/base/sliceutil"
	"github.com/relnotes/relnotes/internal/forge"
	"github.com/relnotes/relnotes/internal/git"
	"github.com/relnotes/relnotes/internal/text/spelling"
)

// Location is one place where a change landed: its own merge, or a backport's.
type Location struct {
	// Change describes the landing, with the files that it changed. Number is the
	// pull request that landed here, which for a backport is the backport.
	Change *Change
	// Original is the pull request that this one is a backport of, or 0.
	Original int
	// Releases are those that first had it: the stable ones, and prereleases that
	// no stable release has followed yet. Callers drop other components' releases.
	Releases []Range
	// Reverted says, by tag, how one of Releases lost the change again before it came out.
	Reverted map[string]string
}

// Finder answers from git alone which releases have a change.
type Finder struct {
	history *History
	index   *index
	ranges  []Range
	files   changedFiles
	// originals gives, for each landing that is a backport, what it repeats.
	originals map[*Change][]int
	reverts   func() []*node
}

// Finder reads the whole history once, for any number of questions.
func (h *History) Finder(ctx context.Context, components []*Component) (*Finder, error) {
	ranges, err := h.Ranges(ctx, components)
	if err != nil {
		return nil, err
	}
	f := &Finder{history: h, files: changedFiles{}, index: h.indexOfWhole(), ranges: ranges}
	slices.SortStableFunc(f.ranges, func(a, b Range) int { return a.Tag.Version.Compare(b.Tag.Version) })
	f.reverts = sync.OnceValue(func() []*node {
		return sliceutil.Filter(f.index.graph.nodes, func(n *node) bool { return isRevertCommit(n.Commit) })
	})
	f.traceBackports()
	return f, nil
}

func (f *Finder) traceBackports() {
	f.originals = map[*Change][]int{}
	for _, change := range f.landings() {
		s := backportCandidate{change: change, wording: readBackport(change)}
		if s.findOriginals(indexView{index: f.index}, &pullRequestCache{}); len(s.originals) > 0 {
			f.originals[change] = s.originals
		}
	}
}

// Learn tells the finder of a pull request that no commit message names.
func (f *Finder) Learn(pr forge.PullRequest) {
	if n := f.index.graph.byID[pr.MergeCommit]; n != nil && f.index.byPR[pr.Number] == nil {
		f.index.add(&Change{PullRequest: pr, Landing: n.Commit, Commits: ownCommits(n), links: f.history.Links})
		f.traceBackports()
	}
}

// landings returns the pull requests, and the plain commits that copy one of theirs.
func (f *Finder) landings() []*Change {
	changes := slices.Clone(f.index.changes)
	for _, n := range f.index.graph.nodes {
		if f.index.owners[n.ID] == nil && (indexView{index: f.index}).originalOf(n.Commit) != nil {
			changes = append(changes, f.plainChange(n))
		}
	}
	return changes
}

func (f *Finder) plainChange(n *node) *Change {
	links := f.history.Links
	return &Change{PullRequest: pullRequestOf(n.Commit, links), Landing: n.Commit, Commits: ownCommits(n), links: links}
}

// PullRequest returns where a pull request and its backports landed, oldest first.
// Given a backport, it follows the original too. It is empty for a number that git does not know.
func (f *Finder) PullRequest(ctx context.Context, number int) ([]Location, error) {
	wanted := []int{number}
	if originals := f.originals[f.index.byPR[number]]; len(originals) == 1 {
		wanted = append(wanted, originals[0])
	}
	var locations []Location
	for _, change := range f.index.changes {
		if slices.Contains(wanted, change.Number) && f.originalAmong(change, wanted) == 0 {
			locations = append(locations, Location{Change: change})
		}
	}
	for change := range f.originals {
		if original := f.originalAmong(change, wanted); original != 0 {
			locations = append(locations, Location{Change: change, Original: original})
		}
	}
	return f.withCopies(ctx, locations)
}

// SameTitle is like PullRequest for those with a change's title, such as a fix made anew for each branch.
func (f *Finder) SameTitle(ctx context.Context, change *Change) ([]Location, error) {
	var locations []Location
	own := NewChangeSet(change)
	for _, other := range f.index.byTitle[spelling.Key(change.Title)] {
		if own.HasTitleOf(other) {
			locations = append(locations, Location{Change: other})
		}
	}
	return f.complete(ctx, locations)
}

func (f *Finder) originalAmong(change *Change, wanted []int) int {
	for _, original := range f.originals[change] {
		if slices.Contains(wanted, original) {
			return original
		}
	}
	return 0
}

// Commit is like PullRequest for the pull request of a commit, or for a plain
// commit and its cherry-picks. It is empty for a commit that no branch or tag has.
func (f *Finder) Commit(ctx context.Context, id string) ([]Location, error) {
	start := f.index.graph.byID[id]
	if start == nil {
		return nil, nil
	}
	if owner := f.index.owners[id]; owner != nil {
		return f.PullRequest(ctx, owner.Number)
	}
	return f.withCopies(ctx, []Location{{Change: f.plainChange(start)}})
}

// withCopies completes the locations with the same change on other branches, where nothing says that it is.
func (f *Finder) withCopies(ctx context.Context, locations []Location) ([]Location, error) {
	if len(locations) == 0 {
		return nil, nil
	}
	slices.SortFunc(locations, func(a, b Location) int { return compareLandings(a.Change, b.Change) })
	known := sliceutil.Map(locations, func(l Location) *Change { return l.Change })
	source := locations[max(0, slices.IndexFunc(locations, func(l Location) bool { return l.Original == 0 }))]
	near, far := f.beside(known, source.Change)
	if err := f.files.fill(ctx, f.history.Git, append(near, source.Change)); err != nil {
		return nil, err
	}
	patchIDs, err := f.history.patchIDs(ctx, twoSides{{source.Change}, near})
	if err != nil {
		return nil, err
	}
	same := newChangeSet(patchIDs, []*Change{source.Change})
	for _, change := range slices.Concat(near, far) {
		// One commit of a pull request is not the whole of it, and backports have been traced.
		if same.Has(change) && (len(change.Commits) >= len(source.Change.Commits) || same.patches[patchIDs[change.span()]]) {
			locations = append(locations, Location{Change: change, Original: cmp.Or(source.Original, source.Change.Number)})
		}
	}
	return f.complete(ctx, locations)
}

// beside returns the changes that come neither before nor after any of known. Those that landed near the
// time of source are worth reading the files of; of the others it returns only copies of a plain commit.
func (f *Finder) beside(known []*Change, source *Change) (near, far []*Change) {
	g, related := f.index.graph, f.index.graph.newSet()
	for _, change := range known {
		related.addAll(f.descendants(change))
	}
	earliest, latest := source.Landing.Date.Add(-backportWindow), source.Landing.Date.Add(backportWindow)
	before, seen := g.ancestorsOf(g.byID[source.Landing.ID]), map[*Change]bool{}
	for _, n := range g.nodes {
		if related.has(n) || before.has(n) {
			continue
		}
		isNear := n.Date.After(earliest) && n.Date.Before(latest)
		if !isNear && (source.Number != 0 ||
			fingerprintOf(n.Commit) != fingerprintOf(source.Landing) && pickedFrom(n.Commit) != source.Landing.ID) {
			continue
		}
		change := f.index.owners[n.ID]
		if change == nil && !isMerge(n.Commit) {
			change = f.plainChange(n)
		}
		if change == nil || seen[change] || related.has(g.byID[change.Landing.ID]) {
			continue
		}
		if seen[change] = true; isNear {
			near = append(near, change)
		} else {
			far = append(far, change)
		}
	}
	return near, far
}

func (f *Finder) complete(ctx context.Context, locations []Location) ([]Location, error) {
	slices.SortFunc(locations, func(a, b Location) int { return compareLandings(a.Change, b.Change) })
	var kept []Location
	var changes []*Change
	had := f.index.graph.newSet()
	for _, location := range locations {
		has := f.descendants(location.Change)
		// A copy that is merged forward brings nothing to a line that has the change.
		hadIt := func(r Range) bool { return had.has(f.index.graph.byID[r.From.Commit]) }
		first := f.firstReleases(has)
		location.Releases = slices.DeleteFunc(first, hadIt)
		if had.addAll(has); len(first) > 0 && len(location.Releases) == 0 {
			continue // it would pass for unreleased
		}
		if err := f.noteReverts(ctx, &location, has); err != nil {
			return nil, err
		}
		kept, changes = append(kept, location), append(changes, location.Change)
	}
	return kept, f.files.fill(ctx, f.history.Git, changes)
}

// descendants returns the commits that have a change.
func (f *Finder) descendants(change *Change) nodeSet {
	start := f.index.graph.byID[change.Landing.ID]
	// A tag can be on a pull request's last commit, before its merge.
	if isMerge(start.Commit) && len(change.Commits) > 0 {
		start = f.index.graph.byID[change.Landing.Parents[1]]
	}
	return f.index.graph.descendants(start)
}

// noteReverts reads the location's releases as their notes do, but only if a later commit speaks of reverting it.
func (f *Finder) noteReverts(ctx context.Context, location *Location, later nodeSet) error {
	change, mentioned := location.Change, false
	for _, n := range f.reverts() {
		names := func(c *git.Commit) bool {
			return strings.Contains(n.Body, c.ShortID()) || strings.Contains(n.Subject, c.Subject) ||
				strings.Contains(n.Subject, change.Name())
		}
		mentioned = mentioned || later.has(n) && slices.ContainsFunc(change.Messages(), names)
	}
	if !mentioned || len(location.Releases) == 0 {
		return nil
	}
	releases, err := f.history.Changes(ctx, location.Releases...)
	location.Reverted = map[string]string{}
	for i, changes := range releases {
		for _, c := range changes {
			if c.Landing.ID == change.Landing.ID && c.Excluded != nil && c.Excluded.Reason == Reverted {
				location.Reverted[location.Releases[i].Tag.Name] = c.Excluded.Detail
			}
		}
	}
	return err
}

func (f *Finder) firstReleases(later nodeSet) []Range {
	g := f.index.graph
	var stable, early []Range
	for _, r := range f.ranges {
		switch {
		case !later.has(g.byID[r.To.Commit]) || later.has(g.byID[r.From.Commit]):
		case r.Tag.Version.Stable():
			stable = append(stable, r)
		default:
			early = append(early, r)
		}
	}
	return append(stable, slices.DeleteFunc(early, func(prerelease Range) bool {
		return slices.ContainsFunc(stable, func(r Range) bool { return r.Component == prerelease.Component })
	})...)
}
