package releasepr

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/relnotes/relnotes/internal/base/report"
	"github.com/relnotes/relnotes/internal/base/sliceutil"
	"github.com/relnotes/relnotes/internal/forge"
	"github.com/relnotes/relnotes/internal/git"
	"github.com/relnotes/relnotes/internal/release/overrides"
	"github.com/relnotes/relnotes/internal/release/plan"
	"github.com/relnotes/relnotes/internal/release/prepared"
	"github.com/relnotes/relnotes/internal/repo/changelogfile"
	"github.com/relnotes/relnotes/internal/repo/history"
	"github.com/relnotes/relnotes/internal/text/classify"
)

// These are stored on remotes, so every later version must find them.
const (
	editedTrailer   = "Relnotes-Edited"
	coauthorTrailer = "Co-authored-by"
	firstFormat     = "v1"
)

// branch is the release branch as the remote has it. relnotes leaves people's commits to other files
// than the notes, and on top of them its own, which has the notes with everybody's edits.
type branch struct {
	name, tip string
	open      forge.PullRequest
	// own is nil if there is no branch, or all of it is merged.
	own     *git.Commit
	records []prepared.Record
	// others are people's commits and merges, oldest first.
	others []*git.Commit
	// edited are the notes that people have changed, by path, and editors those people.
	edited, editors []string
}

// openBranch reads a branch, which need not exist, and refuses one that it could not rebuild without loss.
func (p *proposer) openBranch(ctx context.Context, name string, heads map[string]string) (err error) {
	p.branch = branch{name: name, tip: heads[name]}
	b := &p.branch
	if b.open, err = p.client.FindPullRequest(ctx, name, p.remote.Branch, forge.Open); err != nil || b.tip == "" {
		return err
	}
	if err := p.remote.FetchBranch(ctx, name); err != nil {
		return err
	}
	commits, err := p.git.ParentsFirst(ctx, p.head, b.tip)
	if err != nil || len(commits) == 0 {
		return err
	}
	if merged, err := p.isMerged(ctx, commits[len(commits)-1]); err != nil || merged {
		return err
	}
	for _, commit := range commits {
		// Whoever pulls after an update brings an earlier commit of relnotes' along.
		if len(commit.Parents) != 1 || trailers(commit, prepared.Trailer) == nil {
			b.others = append(b.others, commit)
		} else if b.own == nil || !commit.AuthorDate.Before(b.own.AuthorDate) {
			b.own = commit
		}
	}
	switch {
	case slices.ContainsFunc(commits, func(c *git.Commit) bool { return len(c.Parents) == 0 }):
		return b.refuse("has an unrelated history")
	case b.own != nil:
		return cmp.Or(p.readRecords(ctx), p.checkOwn(ctx))
	case slices.ContainsFunc(b.others, func(c *git.Commit) bool { return len(c.Parents) == 1 }):
		return b.refuse("has commits, but none of relnotes")
	}
	b.others = nil
	return nil
}

func trailers(commit *git.Commit, key string) []string { return slices.Collect(commit.Trailers(key)) }

// isMerged reports whether the branch is what a squash or a rebase left behind: its
// pull request was merged, and nothing has been committed to it since.
func (p *proposer) isMerged(ctx context.Context, tip *git.Commit) (bool, error) {
	if p.branch.open.Number != 0 {
		return false, nil
	}
	merged, err := p.client.FindPullRequest(ctx, p.branch.name, p.remote.Branch, forge.Merged)
	if err != nil || merged.MergeCommit == "" {
		return false, err
	}
	// What was merged started before the merge, and a branch that is rebuilt starts at it or later.
	rebuilt, err := p.git.IsAncestor(ctx, merged.MergeCommit, tip.ID)
	if err != nil || rebuilt {
		return false, err
	}
	landed, err := p.git.Mainline(ctx, git.Mainline{Tip: merged.MergeCommit, Limit: 1})
	return err == nil && !tip.Date.After(landed[0].Date), err
}

// readRecords fills in what format v1 lacks.
func (p *proposer) readRecords(ctx context.Context) error {
	b := &p.branch
	b.records = prepared.RecordsIn(b.own)
	b.edited, b.editors = trailers(b.own, editedTrailer), trailers(b.own, coauthorTrailer)
	for i := range b.records {
		r := &b.records[i]
		if c := p.componentOf(*r); r.Base == "" && c != nil {
			name, err := changelogfile.NameFor(p.g.Workspace, c, r.Version)
			if err != nil {
				return err
			}
			r.Changelog, r.Date = p.git.Target(name), b.own.AuthorDate.UTC().Format(time.DateOnly)
			b.edited = append(b.edited, r.Changelog) // its commit may have what it learned from people
		}
		if r.Base == "" || !p.g.Contains(ctx, p.head, r.Base) {
			base, err := p.git.ForkPoint(ctx, p.head, b.own.ID)
			if r.Base = base; err != nil {
				return err
			}
		}
	}
	return nil
}

// componentOf returns nil for one that has no tag yet, or is gone.
func (p *proposer) componentOf(r prepared.Record) *history.Component {
	if at := slices.IndexFunc(p.g.Components.All, r.IsOf); at >= 0 {
		return p.g.Components.All[at]
	}
	return nil
}

// isNotes reports whether a file is kept as the branch has it. All others are made anew from the base branch's.
func isNotes(name string, records []prepared.Record) bool {
	return overrides.InFolder(name) || classify.IsChangelog(name) ||
		slices.ContainsFunc(records, func(r prepared.Record) bool { return r.Changelog == name })
}

// fingerprints identify all of a release's changes, and those beside the notes.
func (p *proposer) fingerprints(
	ctx context.Context, from, to string, records []prepared.Record,
) (prints, notes []string, err error) {
	changed, err := p.git.DiffTrees(ctx, from, to)
	for _, d := range changed {
		if isNotes(d.Name, records) {
			notes = append(notes, d.Name)
		}
	}
	for _, except := range [][]string{nil, notes} {
		fingerprint, printErr := p.git.Fingerprint(ctx, from, to, except)
		prints, err = append(prints, fingerprint), cmp.Or(err, printErr)
	}
	return prints, notes, err
}

// checkOwn refuses a commit of relnotes' that somebody has amended beside the notes. A rebase leaves it as it was.
func (p *proposer) checkOwn(ctx context.Context) error {
	b := &p.branch
	stored := append(strings.Fields(trailers(b.own, prepared.Trailer)[0]), "", "", "")
	if stored[0] != prepared.Format && stored[0] != firstFormat {
		return fmt.Errorf("the branch %s is in format %s, which this relnotes does not know; upgrade relnotes", b.name,
			stored[0])
	}
	actual, notes, err := p.fingerprints(ctx, b.own.Parents[0], b.own.ID, b.records)
	switch {
	case err != nil || actual[0] == stored[1]:
		return err
	case actual[1] == stored[2]:
		b.edited = append(b.edited, notes...)
		return nil
	}
	return b.refuse(fmt.Sprintf("has %s amended, so people's edits can't be told from generated text", b.own.ShortID()))
}

func (b *branch) message(planned plan.Plan, fingerprints []string) string {
	message := prepared.TitlePrefix + planned.Title() + "\n\n" + prepared.Trailers(planned.Records(), fingerprints...)
	for _, name := range sliceutil.SortedSet(b.edited) {
		message += editedTrailer + ": " + name + "\n"
	}
	for _, person := range b.editors {
		message += coauthorTrailer + ": " + person + "\n"
	}
	return message
}

func (b *branch) noteEdit(name string, by git.Person) {
	b.edited = sliceutil.AppendNew(b.edited, name)
	b.editors = sliceutil.AppendNew(b.editors, by.Name+" <"+by.Email+">")
}

func (b *branch) refuse(problem string) error {
	return report.Refusef(
		"the branch %s %s; nothing was pushed. Merge its pull request as it is, or delete the branch to start again",
		b.name, problem)
}
