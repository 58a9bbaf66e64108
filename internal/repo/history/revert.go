package history

import (
	"slices"
	"strings"

	"github.com/relnotes/relnotes/internal/git"
	"github.com/relnotes/relnotes/internal/text/classify"
	"github.com/relnotes/relnotes/internal/text/spelling"
)

// cancelReverts excludes each change that was undone within the range, with its
// revert. Going from the newest lets a revert of a revert bring the change back.
func cancelReverts(changes []*Change) {
	var targets *revertTargets
	for at, revert := range slices.Backward(changes) {
		if revert.Excluded != nil {
			continue
		}
		wording, ok := readRevert(revert)
		if !ok {
			continue
		}
		if targets == nil {
			targets = newRevertTargets(changes)
		}
		wording.commits = targets.expandMerges(wording.commits)
		undone := targets.undoneBy(at, wording)
		var names []string
		for _, change := range undone {
			change.Excluded = &Exclusion{Reverted, "reverted by " + revert.Name() + " within this release"}
			names = append(names, change.Name())
		}
		if len(undone) > 0 && wording.onlyUndoes(undone, revert.Files) {
			detail := "it reverts " + strings.Join(names, ", ") + ", which was never released"
			revert.Excluded = &Exclusion{Reverted, detail}
		}
	}
}

// revertTargets gives the positions of a range's changes by each thing that a revert may name.
type revertTargets struct {
	changes            []*Change
	byPR               map[int][]int
	byShortID, byTitle map[string][]int
}

func newRevertTargets(changes []*Change) *revertTargets {
	t := &revertTargets{changes, map[int][]int{}, map[string][]int{}, map[string][]int{}}
	for at, change := range changes {
		for _, pr := range Numbers(change) {
			t.byPR[pr] = append(t.byPR[pr], at)
		}
		for c := change; c != nil; c = c.original {
			for _, commit := range c.Messages() {
				t.byShortID[commit.ShortID()] = append(t.byShortID[commit.ShortID()], at)
			}
		}
		title := spelling.Key(change.Title)
		t.byTitle[title] = append(t.byTitle[title], at)
		// "revert(api): add x" undoes "feat(api): add x".
		if bare := spelling.Key(classify.Conventional(change.Title).Rest); bare != title {
			t.byTitle[bare] = append(t.byTitle[bare], at)
		}
	}
	return t
}

// expandMerges replaces the id of a merge that is no change itself with those of the changes that it brought.
func (t *revertTargets) expandMerges(ids []string) (expanded []string) {
	for _, id := range ids {
		at := t.byShortID[id[:git.ShortIDLength]]
		if len(at) > 0 && t.changes[at[0]].merged != nil && strings.HasPrefix(t.changes[at[0]].Landing.ID, id) {
			expanded = append(expanded, t.changes[at[0]].merged...)
		} else {
			expanded = append(expanded, id)
		}
	}
	return expanded
}

// undoneBy returns the earlier changes that the revert at a position wholly undoes, newest first.
func (t *revertTargets) undoneBy(revert int, w revertWording) (undone []*Change) {
	var named []int
	for _, pr := range w.prs {
		named = append(named, t.byPR[pr]...)
	}
	for _, id := range w.commits {
		named = append(named, t.byShortID[id[:git.ShortIDLength]]...)
	}
	slices.Sort(named)
	named, files := positionsBefore(slices.Compact(named), revert), t.changes[revert].Files
	for _, at := range slices.Backward(named) {
		change := t.changes[at]
		if (slices.ContainsFunc(w.prs, change.Is) || w.namesAllOf(change)) && w.canUndo(change, files) {
			undone = append(undone, change)
		}
	}
	// A title is the weakest sign: many changes are called "Update dependencies".
	if len(named) > 0 || len(w.prs) > 0 || w.title == "" {
		return undone
	}
	for _, at := range slices.Backward(positionsBefore(t.byTitle[spelling.Key(w.title)], revert)) {
		change := t.changes[at]
		wholeTitle := spelling.Key(change.Title) == spelling.Key(w.title)
		if w.canUndo(change, files) && (wholeTitle || sharedFiles(files, change.Files) > 0) {
			return []*Change{change}
		}
	}
	return nil
}

// positionsBefore returns those of the sorted positions that are below limit.
func positionsBefore(positions []int, limit int) []int {
	end, _ := slices.BinarySearch(positions, limit)
	return positions[:end]
}

// canUndo reports whether a revert of these files can have undone all of change.
func (w revertWording) canUndo(change *Change, files []git.File) bool {
	if change.Excluded != nil {
		return false
	}
	if shared := sharedFiles(files, change.Files); shared > 0 {
		return 2*shared >= len(change.Files)
	}
	// Ids change in a rebase. Where the revert's ids are not the change's, their files must agree.
	return len(w.commits) == 0 || w.commitsOf(change) > 0
}

// onlyUndoes reports whether a revert of these files does nothing but undo the changes.
func (w revertWording) onlyUndoes(undone []*Change, files []git.File) bool {
	var undoneFiles []git.File
	commitsFound := 0
	for _, change := range undone {
		undoneFiles = append(undoneFiles, change.Files...)
		commitsFound += w.commitsOf(change)
	}
	shared := sharedFiles(undoneFiles, files)
	mostlyOtherFiles := shared > 0 && 2*shared <= len(files)
	switch {
	case w.doesMore, mostlyOtherFiles && !w.quoted:
		return false
	case commitsFound == 0: // found by number or title, as after a rebase
		return len(w.prs) > 0 || len(w.commits) <= 1
	default:
		return commitsFound >= len(w.commits)
	}
}

// namesAllOf reports whether the revert names each commit of change, or its merge.
func (w revertWording) namesAllOf(change *Change) bool {
	found := w.commitsOf(change)
	return found > 0 && (found >= len(change.Commits) || isMerge(change.Landing) && w.names(change.Landing))
}

func (w revertWording) names(commit *git.Commit) bool {
	return slices.ContainsFunc(w.commits, func(id string) bool { return strings.HasPrefix(commit.ID, id) })
}

// commitsOf counts the commits of change that the revert names. A revert that was
// backported still names the original's.
func (w revertWording) commitsOf(change *Change) (found int) {
	for _, commit := range change.Messages() {
		if w.names(commit) {
			found++
		}
	}
	if found == 0 && change.original != nil {
		return w.commitsOf(change.original)
	}
	return found
}

// sharedFiles counts the files of b that are also in a.
func sharedFiles(a, b []git.File) (shared int) {
	paths := map[string]bool{}
	for _, file := range a {
		paths[file.Path] = true
	}
	for _, file := range b {
		if paths[file.Path] {
			shared++
		}
	}
	return shared
}
