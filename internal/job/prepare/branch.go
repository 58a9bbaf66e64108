package prepare

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/relnotes/relnotes/internal/base/report"
	"github.com/relnotes/relnotes/internal/git"
)

// These are stored on remotes, so every later version must find them.
const (
	branchPrefix = "relnotes/release/"
	// preparedTrailer has the format's version and the patch id, which shows whether the commit was amended.
	preparedTrailer = "Relnotes-Prepared"
	branchFormat    = "v1"
	releaseTrailer  = "Relnotes-Release"
	titlePrefix     = "chore: release "
)

// branch is the release branch as the remote has it: one commit of relnotes', then people's.
type branch struct {
	name, tip string
	// own is nil if there is no branch, or all of it is merged.
	own  *git.Commit
	tags []string
	// others are oldest first. Merges are not repeated when the branch is rebuilt.
	others, merges []*git.Commit
}

func commitMessage(releases []Release, fingerprint string) string {
	message := titlePrefix + title(releases) + "\n\n"
	for _, r := range releases {
		message += releaseTrailer + ": " + r.Tag + "\n"
	}
	return message + preparedTrailer + ": " + branchFormat + " " + fingerprint + "\n"
}

func trailers(commit *git.Commit, key string) []string { return slices.Collect(commit.Trailers(key)) }

// read sorts the commits of the fetched branch, and refuses one that it could not rebuild without loss.
func (b *branch) read(ctx context.Context, repo *git.Repo, head string) error {
	byID, err := commitsByID(ctx, repo, b.tip, head)
	if err != nil || len(byID) == 0 {
		return err
	}
	order, err := repo.Output(ctx, "rev-list", "--topo-order", "--reverse", b.tip, "^"+head, "--")
	if err != nil {
		return err
	}
	for _, id := range strings.Fields(order) {
		switch commit := byID[id]; {
		case len(commit.Parents) > 1:
			b.merges = append(b.merges, commit)
		case b.own == nil && trailers(commit, preparedTrailer) != nil && len(commit.Parents) == 1:
			b.own, b.tags = commit, trailers(commit, releaseTrailer)
		default:
			b.others = append(b.others, commit)
		}
	}
	if b.own == nil && b.others != nil {
		return b.refuse("has commits, but none of relnotes")
	}
	return nil
}

// checkOwn refuses a commit of relnotes' that somebody has amended. A rebase alone leaves its changes as they were.
func (b *branch) checkOwn(ctx context.Context, repo *git.Repo) error {
	format, fingerprint, _ := strings.Cut(trailers(b.own, preparedTrailer)[0], " ")
	if format != branchFormat {
		return fmt.Errorf("the branch %s is in format %s, which this relnotes does not know; upgrade relnotes", b.name,
			format)
	}
	actual, err := fingerprintOf(ctx, repo, b.own.Parents[0], b.own.ID)
	if err == nil && actual != fingerprint {
		return b.refuse(
			fmt.Sprintf("has %s amended, so people's edits can't be told from generated text", b.own.ShortID()))
	}
	return err
}

// checkMerges refuses a merge that also edits a file which no other commit of the branch has, since that would be lost.
// The edits that settle a conflict are not: rebuilding meets the conflict again, or generates the file anew.
func (b *branch) checkMerges(ctx context.Context, repo *git.Repo) error {
	if b.merges == nil {
		return nil
	}
	inCommits, err := filesChangedBy(ctx, repo, append(slices.Clone(b.others), b.own))
	if err != nil {
		return err
	}
	inMerges, err := filesChangedBy(ctx, repo, b.merges)
	for _, name := range inMerges {
		if !slices.Contains(inCommits, name) {
			return b.refuse("has a merge that also edits " + name)
		}
	}
	return err
}

// fingerprintOf returns the patch id of the changes from one tree to another.
func fingerprintOf(ctx context.Context, repo *git.Repo, from, to string) (string, error) {
	patch, err := repo.Pipe(ctx, "", "diff-tree", "--patch", "--unified=0", "--no-renames", from, to)
	if err != nil {
		return "", err
	}
	id, err := repo.Pipe(ctx, patch, "patch-id", "--stable")
	id, _, _ = strings.Cut(id, " ")
	return id, err
}

func (b *branch) refuse(problem string) error {
	return report.Refusef(
		"the branch %s %s; nothing was pushed. Merge its pull request as it is, or delete the branch to start again",
		b.name, problem)
}
