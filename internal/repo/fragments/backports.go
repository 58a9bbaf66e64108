package fragments

import (
	"context"
	"slices"

	"github.com/relnotes/relnotes/internal/base/sliceutil"
	"github.com/relnotes/relnotes/internal/git"
	"github.com/relnotes/relnotes/internal/repo/history"
)

// jointBackport is one pull request that backports several originals. Each of its changes has only its original's
// files, so a fragment that the backport itself added is in none of them.
type jointBackport struct {
	changes []*history.Change
	// files are those that only the backport changed.
	files []git.File
}

// jointBackports returns them by their first changes.
func (r *Reader) jointBackports(
	ctx context.Context, changes []*history.Change,
) (map[*history.Change]*jointBackport, error) {
	byCommit, byFirst := map[string]*jointBackport{}, map[*history.Change]*jointBackport{}
	var commits []*git.Commit
	for _, change := range changes {
		if change.Backport == nil || change.Excluded != nil {
			continue
		}
		joint := byCommit[change.Landing.ID]
		if joint == nil {
			joint = &jointBackport{}
			byCommit[change.Landing.ID] = joint
		}
		if joint.changes = append(joint.changes, change); len(joint.changes) == 2 {
			byFirst[joint.changes[0]], commits = joint, append(commits, change.Landing)
		}
	}
	return byFirst, r.Repo.Changes(ctx, commits, func(commit string, file git.File) {
		joint := byCommit[commit]
		if !slices.ContainsFunc(joint.changes, func(c *history.Change) bool { return slices.Contains(c.Files, file) }) {
			joint.files = append(joint.files, file)
		}
	})
}

// share gives the backport's own notes, which its first change has, to the others that have none.
func (j *jointBackport) share(notes map[*history.Change][]Note) {
	own := sliceutil.Filter(notes[j.changes[0]], func(note Note) bool {
		return slices.ContainsFunc(j.files, func(f git.File) bool { return f.Path == note.Path })
	})
	for _, change := range j.changes {
		if len(notes[change]) == 0 && len(own) > 0 {
			notes[change] = own
		}
	}
}
