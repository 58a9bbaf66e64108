package history

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/relnotes/relnotes/internal/base/sliceutil"
	"github.com/relnotes/relnotes/internal/git"
	"github.com/relnotes/relnotes/internal/text/classify"
	"github.com/relnotes/relnotes/internal/text/spelling"
)

// ChangeSet is the one test of whether two branches have the same change. It goes by ancestry, by the pull request
// that a change is or says it is a backport of, by copies of its commits, and by its patch.
type ChangeSet struct {
	numbers map[int]bool
	// ids has the commits, and those that they were picked from.
	ids          map[string]bool
	fingerprints map[fingerprint]bool
	titles       map[string]bool
	// undone has the names of the changes that were reverted.
	undone map[string]bool
	// patchIDs are those of any change that may be in question, and patches those of the set's.
	patchIDs map[git.Span]string
	patches  map[string]bool
	// tip, if set, is a commit of graph. The set also has what that contains.
	graph *graph
	tip   *node
	// index, if set, knows where pull requests landed.
	index *index
}

// NewChangeSet returns a set that goes by messages alone.
func NewChangeSet(changes ...*Change) ChangeSet { return newChangeSet(nil, changes) }

func newChangeSet(patchIDs map[git.Span]string, changes []*Change) ChangeSet {
	set := ChangeSet{
		numbers: map[int]bool{}, ids: map[string]bool{}, fingerprints: map[fingerprint]bool{},
		titles: map[string]bool{}, undone: map[string]bool{}, patchIDs: patchIDs, patches: map[string]bool{},
	}
	set.Add(changes...)
	return set
}

// Side is a version, and the changes that it has and another does not.
type Side struct {
	Commit  string
	Changes []*Change
}

// ChangeSets returns all that each of two versions has, as far as the changes of the two sides are concerned.
func (h *History) ChangeSets(ctx context.Context, a, b Side) (inA, inB ChangeSet, err error) {
	patchIDs, err := h.patchIDs(ctx, twoSides{a.Changes, b.Changes})
	inA, inB = newChangeSet(patchIDs, a.Changes), newChangeSet(patchIDs, b.Changes)
	if err != nil || len(a.Changes) == 0 || len(b.Changes) == 0 { // one follows the other
		return inA, inB, err
	}
	g, err := h.loadWhole(ctx, a.Commit, b.Commit)
	if err == nil {
		inA.graph, inA.tip, inA.index = g, g.byID[a.Commit], h.indexOfWhole()
		inB.graph, inB.tip, inB.index = g, g.byID[b.Commit], h.indexOfWhole()
	}
	return inA, inB, err
}

// Add adds those changes whose work is there: no merge of others, and none that was reverted.
func (s ChangeSet) Add(changes ...*Change) {
	for _, change := range changes {
		if change.Excluded != nil && change.Excluded.Reason != AlreadyReleased {
			s.undone[change.Name()] = s.undone[change.Name()] || change.Excluded.Reason == Reverted
			continue
		}
		s.titles[spelling.Key(change.Title)] = true
		if change.Number != 0 && !change.partial {
			s.numbers[change.Number] = true
		}
		if id := s.patchIDs[change.span()]; id != "" {
			s.patches[id] = true
		}
		for _, commit := range change.Commits {
			if s.fingerprints[fingerprintOf(commit)] = true; change.recovered { // the id is the whole squash's
				continue
			}
			s.ids[commit.ID], s.fingerprints[rewrittenFingerprint(commit)] = true, true
			if source := pickedFrom(commit); source != "" {
				s.ids[source] = true
			}
		}
	}
}

// Has reports whether the set has the change in any form.
func (s ChangeSet) Has(change *Change) bool {
	copied := func(commit *git.Commit) bool {
		return s.fingerprints[fingerprintOf(commit)] || s.fingerprints[rewrittenFingerprint(commit)] ||
			s.ids[commit.ID] || s.ids[pickedFrom(commit)]
	}
	return s.numbers[change.Number] || len(change.Commits) > 0 && sliceutil.All(change.Commits, copied) ||
		s.patches[s.patchIDs[change.span()]] || s.follows(change)
}

// rewrittenFingerprint is what a commit keeps when a history is rewritten to correct its authors.
func rewrittenFingerprint(commit *git.Commit) fingerprint {
	return fingerprint{commit.Tree, commit.Subject, commit.AuthorDate.Unix()}
}

// follows reports whether the set's tip contains the change, or what that is a backport of.
func (s ChangeSet) follows(change *Change) bool {
	if s.tip == nil || s.undone[change.Name()] {
		return false
	}
	has := func(id string) bool { return contains(s.tip, s.graph.byID[id]) }
	if s.index != nil && change.Backport != nil {
		if original := s.index.byPR[change.Number]; original != nil && has(original.Landing.ID) {
			return true
		}
	}
	return has(change.Landing.ID) || len(change.Commits) > 0 &&
		sliceutil.All(change.Commits, func(commit *git.Commit) bool { return has(pickedFrom(commit)) })
}

// span returns the commits between which the change's patch lies, or the zero Span if it has none of its own.
func (c *Change) span() (span git.Span) {
	if commits := c.Diffed(); len(commits) > 0 && !c.recovered {
		if span.To = commits[len(commits)-1].ID; len(commits[0].Parents) > 0 {
			span.From = commits[0].Parents[0]
		}
	}
	return span
}

// twoSides are changes of which those on one side may be the same as those on the other.
type twoSides [2][]*Change

// untied returns the changes of both sides, unless messages tie each to one on the other side.
func (s twoSides) untied() []*Change {
	if len(s[0]) == 0 || len(s[1]) == 0 ||
		sliceutil.All(s[0], NewChangeSet(s[1]...).Has) && sliceutil.All(s[1], NewChangeSet(s[0]...).Has) {
		return nil
	}
	return slices.Concat(s[0], s[1])
}

// patchIDs reads the patches of the few changes that have the same files as one on the other side,
// where messages leave a doubt. Changelogs don't count, since each branch has its own.
func (h *History) patchIDs(ctx context.Context, pairs ...twoSides) (map[git.Span]string, error) {
	counts := func(file string) bool { return !classify.IsReleaseNotes(file) }
	var spans []git.Span
	seen := map[git.Span]bool{{}: true}
	for _, pair := range pairs {
		if len(pair[0]) == 0 || len(pair[1]) == 0 {
			continue
		}
		byFiles := map[string]twoSides{}
		for side, changes := range pair {
			for _, change := range changes {
				if files := pathsOf(change, counts); files != "" {
					alike := byFiles[files]
					alike[side] = append(alike[side], change)
					byFiles[files] = alike
				}
			}
		}
		for _, alike := range byFiles {
			for _, change := range alike.untied() {
				if span := change.span(); !seen[span] {
					seen[span], spans = true, append(spans, span)
				}
			}
		}
	}
	unread := sliceutil.Filter(spans, func(span git.Span) bool {
		_, known := h.patches[span]
		return !known
	})
	shares := sharesOf(unread, leastShare/10) // a patch takes far longer than a list of files
	found, failures := make([]map[git.Span]string, len(shares)), make([]error, len(shares))
	sliceutil.EachConcurrently(shares, func(i int, own []git.Span) { found[i], failures[i] = h.Git.PatchIDs(ctx, own, counts) })
	ids := map[git.Span]string{}
	for _, some := range found {
		maps.Copy(ids, some)
	}
	if cmp.Or(failures...) != nil { // a clone without contents may be cut off from its remote, and messages still tell most
		return nil, ctx.Err()
	}
	if h.patches == nil {
		h.patches = map[git.Span]string{}
	}
	for _, span := range spans {
		if h.patches[span] = cmp.Or(ids[span], h.patches[span]); h.patches[span] != "" {
			ids[span] = h.patches[span]
		}
	}
	return ids, nil
}

// pathsOf returns the change's files that count. It returns "" for vendoring, whose patch takes long to read.
func pathsOf(change *Change, counts func(file string) bool) string {
	var paths strings.Builder
	for _, file := range change.Files {
		if _, vendored := classify.VendorFolder(file.Path); vendored {
			return ""
		}
		if counts(file.Path) {
			paths.WriteString(file.Path + "\n")
		}
	}
	return paths.String()
}

// HasTitleOf reports whether the set has a change with the same title, and that is long enough to mean the same work.
func (s ChangeSet) HasTitleOf(change *Change) bool {
	return len(strings.Fields(change.Title)) >= minDistinctTitleWords && s.titles[spelling.Key(change.Title)]
}
