package history

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/relnotes/relnotes/internal/base/sliceutil"
	"github.com/relnotes/relnotes/internal/git"
)

// rangeChanges holds one range while its commits are turned into changes.
type rangeChanges struct {
	Range
	// inPatch is set where any change may be a backport.
	inPatch bool
	// shippedFor is set on what another branch has shipped: it is the start of the release that may repeat it.
	shippedFor string
	// components are those that have a release with these very commits.
	components []*Component

	landings   []*landing
	changes    []*Change
	candidates map[*Change]*backportCandidate
}

// reader turns ranges into changes, and keeps what it has asked git and the Source.
type reader struct {
	*History
	prs *pullRequestCache
	// closed returns the folders that git does not look into.
	closed func() []string
	// distrustsClocks is set for a second reading, after a walk has gone wrong by them.
	distrustsClocks bool
	// checking makes sure of the commits of a lone range while they are already being read.
	checking errgroup.Group
	// warnings wait for that.
	warnings []string
	// search, if set, has the commits among which the originals of backports are looked for.
	search *git.Feed
	// router is nil unless each component gets only the changes that may concern it.
	router Router
	// preview, if set, is that of PreviewChanges.
	preview func([]*Change)
	// graph has the ranges' commits. base is a commit that all their starts contain, below which it may end.
	graph *graph
	base  string
	// distinct has each range once, as components that are released together have the same.
	distinct []*rangeChanges
	byEnds   map[rangeKey]*rangeChanges
}

type rangeKey struct {
	from, to, shippedFor string
	inPatch              bool
}

// Changes returns the changes of each range, oldest first. However many ranges and
// commits there are, it starts a handful of git processes and asks the Source in batches.
// Ranges may share changes, so callers don't alter them.
func (h *History) Changes(ctx context.Context, ranges ...Range) ([][]*Change, error) {
	return h.RoutedChanges(ctx, ranges, nil)
}

// PreviewChanges is Changes, and shows preview copies of them as soon as their files are known, so that work on those
// can start. They are not final: git may still be searching for backports' originals, and checking the clocks.
func (h *History) PreviewChanges(ctx context.Context, ranges []Range, preview func([]*Change)) ([][]*Change, error) {
	return h.changesOf(ctx, ranges, nil, preview)
}

// RoutedChanges is Changes without those that the router, if there is one, does not give to a range's component.
func (h *History) RoutedChanges(ctx context.Context, ranges []Range, router Router) ([][]*Change, error) {
	return h.changesOf(ctx, ranges, router, nil)
}

func (h *History) changesOf(ctx context.Context, ranges []Range, router Router, preview func([]*Change)) ([][]*Change, error) {
	if len(ranges) == 0 {
		return nil, nil
	}
	if h.Git.Shallow && len(ranges) > 1 {
		return nil, ErrShallow
	}
	changes, err := (&reader{History: h, router: router, preview: preview}).readAll(ctx, ranges)
	if errors.Is(err, errWrongClock) {
		return (&reader{History: h, router: router, distrustsClocks: true}).readAll(ctx, ranges)
	}
	return changes, err
}

func (h *reader) readAll(ctx context.Context, ranges []Range) ([][]*Change, error) {
	h.prs, h.byEnds = h.newPullRequestCache(), map[rangeKey]*rangeChanges{}
	h.closed = sync.OnceValue(func() []string { return h.closedFolders(ctx, ranges[0].Component, ranges[0].To.Commit) })
	reading, cancel := context.WithCancel(ctx)
	defer cancel()
	defer func() { h.search.Close() }()
	own, shipped := make([]*rangeChanges, len(ranges)), make([][]*rangeChanges, len(ranges))
	for i, one := range ranges {
		own[i], shipped[i] = h.add(one, ""), h.addShipped(one)
	}
	err := h.read(reading)
	if err = cmp.Or(h.checking.Wait(), err); err != nil {
		cancel() // git may still be listing files
		_ = h.awaitFiles()
		h.files = nil // some are only reserved
		return nil, err
	}
	h.warnOnce(h.warnings)
	changes, err := h.route(ranges, own)
	if err != nil {
		return nil, err
	}
	return changes, h.markShipped(ctx, ranges, changes, shipped)
}

func (h *reader) add(r Range, shippedFor string) *rangeChanges {
	key := rangeKey{r.From.Commit, r.To.Commit, shippedFor, shippedFor != "" || r.Unreleased() || r.Tag.Version.IsPatch()}
	if h.byEnds[key] == nil {
		h.byEnds[key] = &rangeChanges{Range: r, inPatch: key.inPatch, shippedFor: shippedFor}
		h.distinct = append(h.distinct, h.byEnds[key])
	}
	h.byEnds[key].components = append(h.byEnds[key].components, r.Component)
	return h.byEnds[key]
}

func (h *reader) read(ctx context.Context) error {
	if err := h.findLandings(ctx); err != nil {
		return err
	}
	if err := h.collectAll(ctx); err != nil {
		return err
	}
	group, groupCtx := errgroup.WithContext(ctx)
	commits := h.files.missing(allChanges(h.distinct))
	var copies []*Change
	if h.preview != nil {
		copies = sliceutil.Map(allChanges(h.own()), func(change *Change) *Change { return new(*change) })
	}
	group.Go(func() error {
		if err := cmp.Or(h.files.load(groupCtx, h.Git, commits), h.awaitFiles()); err != nil || copies == nil {
			return err
		}
		err := h.files.fill(groupCtx, h.Git, copies)
		h.preview(copies)
		return err
	})
	err := h.resolveBackports(groupCtx)
	if err == nil {
		err = h.mapCoAuthors(groupCtx, allChanges(h.distinct))
	}
	if err := cmp.Or(group.Wait(), err); err != nil {
		return err
	}
	if err := h.files.fill(ctx, h.Git, allChanges(h.distinct)); err != nil {
		return err
	}
	sliceutil.EachConcurrently(h.distinct, func(_ int, r *rangeChanges) { cancelReverts(r.changes) })
	if missing := h.prs.missing(allChanges(h.own())); len(missing) > 0 {
		h.warn(fmt.Sprintf("the --prs file lacks %d of the pull requests, #%d first, so git alone describes them; "+
			"export it with a higher --limit", len(missing), missing[0]))
	}
	return nil
}

func (h *reader) warn(message string) { h.warnings = append(h.warnings, message) }

// own returns the ranges that were asked for.
func (h *reader) own() []*rangeChanges {
	return sliceutil.Filter(h.distinct, func(r *rangeChanges) bool { return r.shippedFor == "" })
}

func allChanges(releases []*rangeChanges) []*Change {
	var changes []*Change
	for _, r := range releases {
		changes = append(changes, r.changes...)
	}
	return changes
}

func (h *reader) findLandings(ctx context.Context) (err error) {
	own := h.own()
	switch {
	case h.whole != nil:
		h.graph, err = h.loadWhole(ctx, endsOf(h.distinct)...)
	case len(own) == 1:
		err = h.loadLone(ctx, own[0])
	default:
		err = h.loadSinceCommonBase(ctx)
	}
	if err != nil {
		return err
	}
	trunk, err := h.readTrunk(ctx)
	if err != nil {
		return err
	}
	sliceutil.EachConcurrently(h.distinct, func(_ int, r *rangeChanges) { r.landings = trunk.landings(r) })
	var likely []*git.Commit
	for _, r := range h.distinct {
		likely = append(likely, likelyDiffed(r.landings)...)
	}
	h.loadFilesAhead(ctx, likely, h.closed())
	return nil
}

func (h *reader) collectAll(ctx context.Context) (err error) {
	var landings []*landing
	seen := map[*landing]bool{} // routed ranges share them
	for _, r := range h.distinct {
		for _, l := range r.landings {
			if !seen[l] {
				seen[l], landings = true, append(landings, l)
			}
		}
	}
	h.warnOfUnreadTags()
	if err := h.identify(ctx, landings); err != nil {
		return err
	}
	sliceutil.EachConcurrently(h.distinct, func(_ int, r *rangeChanges) {
		r.changes = collect(r.landings, h.prs, h.Links)
	})
	for _, r := range h.distinct {
		if r.changes, err = h.expandSquashes(ctx, r, r.changes); err != nil {
			return err
		}
		r.landings = nil
	}
	return nil
}

// identify settles what each landing is: a subtree, a pull request or a plain commit.
func (h *reader) identify(ctx context.Context, landings []*landing) error {
	if err := h.foldSubtrees(ctx, landings); err != nil {
		return err
	}
	return h.prs.identify(ctx, landings)
}

// warnOfUnreadTags names the tags among the landings that may be releases, and would have cut a range short.
func (h *reader) warnOfUnreadTags() {
	var names []string
	if unread := h.distinct[0].Component.unread; len(unread) > 0 {
		for _, r := range h.own() {
			visitLandings(r.landings, nil, func(l, _ *landing) { names = append(names, unread[l.ID]...) })
		}
	}
	if names = sliceutil.SortedSet(names); len(names) == 0 {
		return
	}
	const shown = 3
	if len(names) > shown {
		names = append(names[:shown], fmt.Sprintf("%d more", len(names)-shown))
	}
	h.warn("these tags look like versions but can't be read as such, so they end no release: " +
		strings.Join(names, ", ") + "; to start from one, give it to --from")
}
