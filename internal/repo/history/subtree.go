package history

import (
	"cmp"
	"context"
	"path"
	"slices"
	"strings"

	"github.com/relnotes/relnotes/internal/base/lazyre"
	"github.com/relnotes/relnotes/internal/git"
)

// subtreeSubject is what `git subtree` and `git merge -s subtree` write by default.
var subtreeSubject = lazyre.New(`^(?:Add '.+' from commit '|Merge commit '|Merge (?:branch|tag) '.+' of |` +
	`Merge remote-tracking branch ')`)

// foldSubtrees makes one change of each merge that brings another project's history into a folder.
// The commits in that history, with their numbers and breaking marks, are not this project's.
func (h *reader) foldSubtrees(ctx context.Context, landings []*landing) error {
	newest := map[*landing]*git.Commit{} // of the commits that a possible subtree merge brings
	var diffed []*git.Commit
	visitLandings(landings, nil, func(l, _ *landing) {
		if l.pr.Number != 0 || len(l.inner) == 0 {
			return
		}
		last := l.inner[len(l.inner)-1].Commit
		switch {
		case subtreeFolder(l.Commit) != "":
			l.foldSubtree(subtreeFolder(l.Commit))
		case subtreeFolder(last) != "" && !isMerge(last): // with --squash
			l.foldSubtree(subtreeFolder(last))
		case l.mayBeSubtree():
			newest[l], diffed = last, append(diffed, l.Commit, last)
		}
	})
	if len(diffed) == 0 {
		return nil
	}
	files := h.files
	if err := cmp.Or(h.awaitFiles(), files.load(ctx, h.Git, files.reserve(diffed))); err != nil {
		return err
	}
	for l, last := range newest {
		folder := movedInto(files[last.ID], files[l.ID])
		// A history that was rewritten to lie in the folder has the same paths, but a root of its own.
		onFirstCommit := l.parents[0] != nil && len(l.parents[0].Parents) == 0
		if folder == "" && len(l.inner[0].Parents) == 0 && !onFirstCommit {
			folder = addedFolder(files[l.ID])
		}
		if folder != "" {
			l.foldSubtree(folder)
		}
	}
	return nil
}

// mayBeSubtree reports whether only a merge's files can tell. `git subtree pull -m` leaves no sign in the message.
func (l *landing) mayBeSubtree() bool {
	return l.pr.Number == 0 && len(l.inner) > 0 && (len(l.inner[0].Parents) == 0 ||
		!strings.HasPrefix(l.Subject, "Merge branch") && !l.single || subtreeSubject().MatchString(l.Subject))
}

// subtreeFolder returns the folder that `git subtree` recorded in a commit, or "".
func subtreeFolder(commit *git.Commit) string {
	for folder := range commit.Trailers("git-subtree-dir") {
		return strings.Trim(folder, "/")
	}
	return ""
}

func (l *landing) foldSubtree(folder string) {
	first := len(l.inner[0].Parents) == 0
	l.inner, l.single = nil, true
	switch {
	case !subtreeSubject().MatchString(l.Subject):
	case first:
		l.pr.Title = "Import " + folder + " as a subtree"
	default:
		l.pr.Title = "Update the subtree " + folder
	}
}

// movedInto returns the folder that holds all of merged, if the merge put the branch's files there. Else it returns "".
func movedInto(onBranch, merged []git.File) string {
	if len(onBranch) == 0 || sharedFiles(onBranch, merged) > 0 {
		return ""
	}
	for _, file := range merged {
		folder, moved := strings.CutSuffix(file.Path, "/"+onBranch[0].Path)
		outside := func(f git.File) bool { return !strings.HasPrefix(f.Path, folder+"/") }
		if moved && !slices.ContainsFunc(merged, outside) {
			return folder
		}
	}
	return ""
}

// addedFolder returns the deepest folder that holds all of files, if all are new. Else it returns "".
func addedFolder(files []git.File) string {
	if len(files) == 0 {
		return ""
	}
	for folder := path.Dir(files[0].Path); folder != "."; folder = path.Dir(folder) {
		other := func(f git.File) bool { return f.Status != git.Added || !strings.HasPrefix(f.Path, folder+"/") }
		if !slices.ContainsFunc(files, other) {
			return folder
		}
	}
	return ""
}
