package history

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/relnotes/relnotes/internal/git"
)

// rangeChanges holds one range while its commits are turned into changes.
type rangeChanges struct {
	Range
	landings   []*landing
	changes    []*Change
	candidates map[*Change]*backportCandidate
}

// reader turns ranges into changes, and keeps what it has asked git and the Source.
type reader struct {
	*History
	prs   *pullRequestCache
	files changedFiles
	// awaitFiles adds to files those that git was asked for ahead of time.
	awaitFiles func() error
	// routes is nil unless each component gets only the changes that may concern it.
	routes *routes
}

// Changes returns the changes of each range, oldest first. However many ranges and
// commits there are, it starts a handful of git processes and asks the Source in batches.
func (h *History) Changes(ctx context.Context, ranges ...Range) ([][]*Change, error) {
	return h.newReader().changes(ctx, ranges)
}

func (h *History) newReader() *reader {
	return &reader{History: h, prs: h.newPullRequestCache(), files: changedFiles{},
		awaitFiles: func() error { return nil }}
}

func (h *reader) changes(ctx context.Context, ranges []Range) ([][]*Change, error) {
	if len(ranges) == 0 {
		return nil, nil
	}
	all := slices.Clone(ranges)
	patchesOf := map[int]int{}
	for i, r := range ranges {
		if patches, ok := patchesBefore(r); ok && h.Config.OmitsRepeatedBackports() {
			patchesOf[i], all = len(all), append(all, patches)
		}
	}
	releases, err := h.read(ctx, all)
	if err != nil {
		return nil, err
	}
	changes := make([][]*Change, len(ranges))
	for i := range ranges {
		changes[i] = releases[i].changes
		if at, ok := patchesOf[i]; ok {
			excludeRepeatedBackports(changes[i], releases[at])
		}
	}
	return changes, nil
}

func (h *reader) read(ctx context.Context, ranges []Range) ([]*rangeChanges, error) {
	ctx, cancel := context.WithCancel(ctx)
	defer func() { // after an error, git may still be listing files
		cancel()
		_ = h.awaitFiles()
	}()
	releases, err := h.findLandings(ctx, ranges)
	if err != nil {
		return nil, err
	}
	prs, files := h.prs, h.files
	if err := h.collectAll(ctx, releases); err != nil {
		return nil, err
	}

	group, groupCtx := errgroup.WithContext(ctx)
	commits := files.missing(allChanges(releases))
	group.Go(func() error { return files.load(groupCtx, h.Git, commits) })
	group.Go(func() error {
		if err := h.resolveBackports(groupCtx, releases, prs); err != nil {
			return err
		}
		return h.mapCoAuthors(groupCtx, allChanges(releases))
	})
	if err := group.Wait(); err != nil {
		return nil, err
	}
	if err := h.awaitFiles(); err != nil {
		return nil, err
	}
	changes := allChanges(releases)
	if err := files.fill(ctx, h.Git, changes); err != nil {
		return nil, err
	}
	for _, r := range releases {
		cancelReverts(r.changes)
	}
	if missing := prs.missing(changes); len(missing) > 0 {
		h.Warn(fmt.Sprintf("the --prs file lacks %d of the pull requests, #%d first, so git alone describes them; "+
			"export it with a higher --limit", len(missing), missing[0]))
	}
	return releases, nil
}

func allChanges(releases []*rangeChanges) []*Change {
	var changes []*Change
	for _, r := range releases {
		changes = append(changes, r.changes...)
	}
	return changes
}

func (h *reader) findLandings(ctx context.Context, ranges []Range) ([]*rangeChanges, error) {
	g, err := h.graphOf(ctx, ranges)
	if err != nil {
		return nil, err
	}
	var releases []*rangeChanges
	for _, r := range ranges {
		from, to := g.byID[r.From.Commit], g.byID[r.To.Commit]
		landings, routed := h.routes.landings(r)
		if !routed {
			landings = landingsOf(to, between(to, from), h.Links)
		}
		releases = append(releases, &rangeChanges{Range: r, landings: landings})
	}
	return releases, nil
}

// graphOf loads a lone range's commits and no others, so that its cost follows
// the range and not the repository.
func (h *reader) graphOf(ctx context.Context, ranges []Range) (*graph, error) {
	if len(ranges) > 1 || h.whole != nil {
		return h.loadWhole(ctx, endsOf(ranges)...)
	}
	r := ranges[0]
	commits, err := h.logOf(ctx, r)
	if err != nil {
		return nil, err
	}
	// Listing files takes git longest, so it starts before the changes are known.
	h.awaitFiles = h.files.loadAhead(ctx, h.Git, likelyDiffed(commits, r.To.Commit, h.Links))
	commits, err = h.Git.DropExcluded(ctx, git.Range(r.From.Commit, r.To.Commit), commits)
	return newGraph(commits), err
}

func endsOf(ranges []Range) (ends []string) {
	for _, r := range ranges {
		if ends = append(ends, r.To.Commit); r.From.Commit != "" {
			ends = append(ends, r.From.Commit)
		}
	}
	return ends
}

func (h *reader) collectAll(ctx context.Context, releases []*rangeChanges) (err error) {
	var landings []*landing
	seen := map[*landing]bool{} // routed ranges share them
	for _, r := range releases {
		for _, l := range r.landings {
			if !seen[l] {
				seen[l], landings = true, append(landings, l)
			}
		}
	}
	h.warnOfUnreadTags(releases[0].Component, landings)
	if err := h.identify(ctx, landings); err != nil {
		return err
	}
	for _, r := range releases {
		changes := h.routes.keep(r.Range, collect(r.landings, h.prs, h.Links))
		if r.changes, err = h.expandSquashes(ctx, r.Range, changes); err != nil {
			return err
		}
		r.landings = nil
	}
	return nil
}

// identify settles what each landing is: a subtree, a pull request or a plain commit.
func (h *reader) identify(ctx context.Context, landings []*landing) error {
	if err := h.foldSubtrees(ctx, landings, h.files); err != nil {
		return err
	}
	return h.prs.identify(ctx, landings)
}

// warnOfUnreadTags names the tags among landings that may be releases, and would have cut a range short.
func (h *History) warnOfUnreadTags(component *Component, landings []*landing) {
	var names []string
	visitLandings(landings, nil, func(l, _ *landing) { names = append(names, component.unread[l.ID]...) })
	slices.Sort(names)
	if names = slices.Compact(names); len(names) == 0 {
		return
	}
	const shown = 3
	if len(names) > shown {
		names = append(names[:shown], fmt.Sprintf("%d more", len(names)-shown))
	}
	h.Warn("these tags look like versions but can't be read as such, so they end no release: " +
		strings.Join(names, ", ") + "; to start from one, give it to --from")
}
