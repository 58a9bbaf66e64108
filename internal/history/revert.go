package history

import (
	"slices"
	"strings"

	"github.com/relnotes/relnotes/internal/config"
	"github.com/relnotes/relnotes/internal/git"
	"github.com/relnotes/relnotes/internal/lazyre"
)

var (
	revertTitle  = lazyre.New(`(?i)^(?:\[[^\]]*\]:? *|[\w()/-]+: )?(?:revert(?:s|ed|ing)?|reapply)\b(?:\([^)]*\))?:? *(.*)$`)
	revertCommit = lazyre.New(`This reverts commit ([0-9a-f]{7,64})`)
	revertedPR   = lazyre.New(`(?im)^(?:reverts? +)?(?:PR |pull request )?(?:[\w.-]+/[\w.-]+)?#(\d{1,9})(?:$|[.:\s]+$|: | ")`)
	revertBranch = lazyre.New(`^revert-(\d{1,9})-`)
	revertsLine  = lazyre.New(`(?im)^reverts .*`)
)

func isRevert(title string) bool {
	lower := strings.ToLower(title)
	return (strings.Contains(lower, "revert") || strings.Contains(lower, "reapply")) && revertTitle().MatchString(title)
}

// cancelReverts voids each change that was undone within the range, with its
// revert. Going from the newest lets a revert of a revert bring the change back.
func cancelReverts(changes []*Change) {
	for at, revert := range slices.Backward(changes) {
		if revert.Void != nil || !isRevert(revert.Title) {
			continue
		}
		undone, whole := readRevert(revert).undoes(changes[:at])
		var names []string
		for _, change := range undone {
			change.Void = &Void{Reverted, "reverted by " + revert.Name() + " within this release"}
			names = append(names, change.Name())
		}
		if len(undone) > 0 && whole {
			revert.Void = &Void{Reverted, "it reverts " + strings.Join(names, ", ") + ", which was never released"}
		}
	}
}

// revertWording is what a revert says that it undoes.
type revertWording struct {
	prs     []int
	commits []string
	title   string
	files   []git.File
	// partial is set if it has commits that are no reverts, as when it also redoes the work.
	partial bool
}

func readRevert(revert *Change) revertWording {
	rest := revertTitle().FindStringSubmatch(revert.Title)[1]
	w := revertWording{files: revert.Files, title: strings.TrimSuffix(strings.TrimPrefix(rest, `"`), `"`)}
	if pr, ok := namedByMerge(w.title, ""); ok {
		w.prs = append(w.prs, pr.Number)
	}
	if pr, title := cutSquashSuffix(w.title); pr != 0 {
		w.prs, w.title = append(w.prs, pr), title
	}
	for _, text := range append(revertsLine().FindAllString(revert.Body+"\n"+revert.Landing.Body, -1), rest) {
		if match := revertedPR().FindStringSubmatch(strings.TrimSpace(text)); match != nil {
			w.prs = append(w.prs, number(match[1]))
		}
	}
	if match := revertBranch().FindStringSubmatch(revert.HeadRef); match != nil {
		w.prs = append(w.prs, number(match[1]))
	}
	for _, commit := range revert.Commits {
		for _, match := range revertCommit().FindAllStringSubmatch(commit.Body, -1) {
			w.commits = append(w.commits, match[1])
		}
		w.partial = w.partial || len(revert.Commits) > 1 && !isRevert(commit.Subject)
	}
	if match := revertCommit().FindStringSubmatch(revert.Body); match != nil && len(w.commits) == 0 {
		w.commits = match[1:]
	}
	return w
}

// undoes returns the earlier changes that are wholly reverted, and whether the
// revert does nothing more than that.
func (w revertWording) undoes(earlier []*Change) (undone []*Change, whole bool) {
	reverted := func(commit *git.Commit) bool {
		return slices.ContainsFunc(w.commits, func(id string) bool { return strings.HasPrefix(commit.ID, id) })
	}
	// A title is the weakest sign: many changes are called "Update dependencies".
	titleCounts := len(w.prs) == 0 && w.title != "" && !slices.ContainsFunc(earlier, func(c *Change) bool { return slices.ContainsFunc(c.Messages(), reverted) })
	commitsMet := 0
	for _, change := range slices.Backward(earlier) {
		if change.Void != nil {
			continue
		}
		met := len(slices.DeleteFunc(slices.Clone(change.Messages()), func(c *git.Commit) bool { return !reverted(c) }))
		byTitle := titleCounts && len(undone) == 0 && config.Key(change.Title) == config.Key(w.title)
		byCommits := met > 0 && (met >= len(change.Commits) || isMerge(change.Landing) && reverted(change.Landing))
		// Ids change in a rebase. Where the revert's ids are not the change's, their files must agree.
		byName := (byTitle || slices.ContainsFunc(w.prs, change.Is)) && (len(w.commits) == 0 || met > 0 || shareFile(w.files, change.Files))
		if byName || byCommits {
			undone = append(undone, change)
			commitsMet += met
		}
	}
	return undone, !w.partial && (commitsMet >= len(w.commits) || commitsMet == 0 && (len(w.prs) > 0 || len(w.commits) == 1))
}

func shareFile(a, b []git.File) bool {
	paths := map[string]bool{}
	for _, file := range a {
		paths[file.Path] = true
	}
	return slices.ContainsFunc(b, func(file git.File) bool { return paths[file.Path] })
}
