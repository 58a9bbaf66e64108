package prepare

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/relnotes/relnotes/internal/base/report"
	"github.com/relnotes/relnotes/internal/forge"
	"github.com/relnotes/relnotes/internal/git"
	"github.com/relnotes/relnotes/internal/release"
	"github.com/relnotes/relnotes/internal/text/markdown"
)

// ErrBehind means that the remote's branch has commits that the checkout lacks.
var ErrBehind error = report.Refusal("the branch has moved on")

// Proposal is the release pull request. It is the zero value if there is nothing to release.
type Proposal struct {
	forge.PullRequest
	Releases []Release
	// Diff is filled in by a dry run.
	Diff string
}

// proposer is one run of PullRequest.
type proposer struct {
	*release.Generator
	Options
	remote remote
	client forge.Client
	head   string
	branch branch
	open   forge.PullRequest
}

// PullRequest commits the release on a branch of its own, and opens or updates its pull request.
// It starts from the committed files, and leaves the checkout as it is.
func PullRequest(ctx context.Context, g *release.Generator, options Options) (Proposal, error) {
	p := &proposer{Generator: g, Options: options}
	if err := p.look(ctx); err != nil {
		return Proposal{}, err
	}
	tip, releases, err := p.build(ctx)
	if err != nil {
		return Proposal{}, err
	}
	if tip == "" {
		if p.open.Number != 0 {
			g.Log.Warnf("the release pull request %s has nothing to release any more; close it", p.open.URL)
		}
		return Proposal{}, nil
	}
	proposal := Proposal{PullRequest: p.open, Releases: releases}
	if options.DryRun {
		g.Log.Noticef("dry run: would propose %s on %s; nothing was pushed", title(releases), p.branch.name)
		proposal.Diff, err = g.Git.Pipe(ctx, "", "diff-tree", "--patch", "--no-renames", p.head, tip)
		return proposal, err
	}
	wanted, err := p.describe(releases)
	if err != nil {
		return Proposal{}, err
	}
	if tip != p.branch.tip {
		// The lease fails if somebody has pushed since the branch was read.
		ref := "refs/heads/" + p.branch.name
		if err := p.remote.push(ctx, "--force-with-lease="+ref+":"+p.branch.tip, tip+":"+ref); err != nil {
			return Proposal{}, fmt.Errorf("%s was not pushed: %w; run the command again", p.branch.name, err)
		}
	}
	described := wanted.Title == p.open.Title && wanted.Body == p.open.Body
	if !described {
		if proposal.PullRequest, err = p.client.SavePullRequest(ctx, wanted); err != nil {
			return Proposal{}, err
		}
	}
	switch {
	case p.open.Number == 0:
		g.Log.Noticef("opened the pull request for %s", title(releases))
	case !described || tip != p.branch.tip:
		g.Log.Noticef("updated the pull request for %s", title(releases))
	default:
		g.Log.Noticef("the pull request for %s is up to date", title(releases))
	}
	return proposal, nil
}

// look finds the branch and the pull request of earlier runs.
func (p *proposer) look(ctx context.Context) (err error) {
	if p.client, err = p.Remote.Client(); err != nil {
		return err
	}
	if p.remote, err = openRemote(ctx, p.Generator); err != nil {
		return err
	}
	base := p.remote.branch
	if base == "" || strings.HasPrefix(base, branchPrefix) {
		return errors.New("switch to the branch that the release pull request is to be merged into")
	}
	if p.head, err = p.Git.Resolve(ctx, "HEAD"); err != nil {
		return err
	}
	heads, err := p.remote.refs(ctx, "heads")
	if err != nil {
		return err
	}
	if theirs := heads[base]; theirs != p.head {
		// Counting fails for a commit that the clone lacks.
		newer, err := p.Git.Count(ctx, git.Range(p.head, theirs))
		if theirs == "" || err == nil && newer == 0 {
			return report.Refusef("%s has commits that %s lacks; push them first", base, p.remote.name)
		}
		return fmt.Errorf("%w: %s has newer commits on %s; pull them first", ErrBehind, p.remote.name, base)
	}
	p.branch = branch{name: branchPrefix + base, tip: heads[branchPrefix+base]}
	if p.open, err = p.client.FindPullRequest(ctx, p.branch.name, base, forge.Open); err != nil {
		return err
	}
	if p.branch.tip == "" {
		return nil
	}
	if err := p.remote.fetch(ctx, "refs/heads/"+p.branch.name); err != nil {
		return err
	}
	if merged, err := p.isMerged(ctx); err != nil || merged {
		return err
	}
	if err := p.branch.read(ctx, p.Git, p.head); err != nil || p.branch.own == nil {
		return err
	}
	return cmp.Or(p.branch.checkOwn(ctx, p.Git), p.branch.checkMerges(ctx, p.Git))
}

// isMerged reports whether the branch is what a squash or a rebase left behind: its
// pull request was merged, and nothing has been committed to it since.
func (p *proposer) isMerged(ctx context.Context) (bool, error) {
	if p.open.Number != 0 {
		return false, nil
	}
	merged, err := p.client.FindPullRequest(ctx, p.branch.name, p.remote.branch, forge.Merged)
	if err != nil || merged.MergeCommit == "" {
		return false, err
	}
	left, err := p.Git.Log(ctx, git.Range(p.head, p.branch.tip))
	if err != nil || len(left) == 0 {
		return false, err
	}
	// What was merged started before the merge, and a branch that is rebuilt starts at it or later.
	missing, err := p.Git.Count(ctx, git.Range(p.branch.tip, merged.MergeCommit))
	if err != nil || missing == 0 {
		return false, err
	}
	landed, err := p.Git.Log(ctx, git.Range(merged.MergeCommit+"^", merged.MergeCommit))
	return err == nil && !left[0].Date.After(landed[0].Date), err
}

// describe returns the pull request as it should be. What people wrote around the notes, or as the title, stays.
func (p *proposer) describe(releases []Release) (pr forge.PullRequest, err error) {
	pr = forge.PullRequest{Number: p.open.Number, Title: p.open.Title, HeadRef: p.branch.name, BaseRef: p.remote.branch}
	if pr.Title == "" || strings.HasPrefix(pr.Title, titlePrefix) {
		pr.Title = titlePrefix + title(releases)
	}
	const intro = "Merge this to release. To reword the notes, edit the changelog on this branch; " +
		"your edits are kept.\n\n"
	tags := "The notes are too long for this page; see the changelogs.\n\n"
	for _, r := range releases {
		tags += "- " + markdown.Code(r.Tag) + "\n"
	}
	for _, text := range []string{Text(releases), tags, ""} {
		if pr.Body, err = forge.ReplaceNotes(p.open.Body, intro+text); err != nil {
			return pr, fmt.Errorf("%s: %w", cmp.Or(p.open.URL, p.branch.name), err)
		}
		if len(pr.Body) <= forge.LimitsOf(p.Remote.Links.Kind).PullRequestBody {
			break
		}
	}
	return pr, nil
}
