// Package releasepr keeps the pull request that proposes the next release.
package releasepr

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/relnotes/relnotes/internal/base/report"
	"github.com/relnotes/relnotes/internal/forge"
	"github.com/relnotes/relnotes/internal/git"
	"github.com/relnotes/relnotes/internal/release"
	"github.com/relnotes/relnotes/internal/release/plan"
	"github.com/relnotes/relnotes/internal/release/prepared"
	"github.com/relnotes/relnotes/internal/repo/history"
)

// ErrBehind means that the remote's branch has commits that the checkout lacks.
var ErrBehind error = report.Refusal("the branch has moved on")

// LeftToLaterRun is what a CI job says in place of ErrBehind.
const LeftToLaterRun = "the branch has moved on, so the run of its last push updates the release pull request"

// Options say what to propose, and how.
type Options struct {
	plan.Options
	// Command is a line of shell whose changes go into the release's commit, or empty.
	Command string
	DryRun  bool
}

// Proposal is the release pull request. It is the zero value if there is nothing to release.
type Proposal struct {
	forge.PullRequest
	// Diff is filled in by a dry run.
	Diff string
}

// proposer is one run of Run.
type proposer struct {
	options Options
	g       *release.Generator
	git     *git.Repo
	log     report.Log
	remote  git.Upstream
	client  forge.Client
	head    string
	branch  branch
	// carried is set if a release of the branch goes on.
	carried bool
}

// Run commits the release on a branch of its own, and opens or updates its pull request.
// It starts from the committed files, and leaves the checkout as it is.
func Run(ctx context.Context, g *release.Generator, options Options) (Proposal, error) {
	p := &proposer{options: options, g: g, git: g.Git, log: g.Log}
	if err := p.look(ctx); err != nil {
		return Proposal{}, err
	}
	tip, planned, err := p.build(ctx)
	switch {
	case err != nil:
		return Proposal{}, err
	case tip == "" && p.branch.open.Number != 0:
		p.log.Warnf("the release pull request %s has nothing to release any more; close it", p.branch.open.URL)
		return Proposal{}, nil
	case tip == "":
		return Proposal{}, nil
	case options.DryRun:
		p.log.Noticef("dry run: would propose %s on %s; nothing was pushed", planned.Title(), p.branch.name)
		diff, err := p.git.Patch(ctx, p.head, tip)
		return Proposal{PullRequest: p.branch.open, Diff: diff}, err
	}
	pr, err := p.save(ctx, tip, planned)
	return Proposal{PullRequest: pr}, err
}

func (p *proposer) save(ctx context.Context, tip string, planned plan.Plan) (forge.PullRequest, error) {
	open := p.branch.open
	wanted, err := p.describe(planned)
	if err != nil {
		return open, err
	}
	if tip != p.branch.tip {
		switch err := p.remote.ReplaceBranch(ctx, p.branch.name, p.branch.tip, tip); {
		case errors.Is(err, git.ErrQueued):
			p.log.Noticef("%s is left as it is, since %v", p.branch.name, err)
			return open, nil
		case err != nil:
			return open, fmt.Errorf("%s was not pushed: %w", p.branch.name, err)
		}
	}
	saved, described := open, wanted.Title == open.Title && wanted.Body == open.Body
	if !described {
		if saved, err = p.client.SavePullRequest(ctx, wanted); err != nil {
			return open, err
		}
	}
	switch {
	case open.Number == 0:
		p.log.Noticef("opened the pull request for %s", planned.Title())
	case !described || tip != p.branch.tip:
		p.log.Noticef("updated the pull request for %s", planned.Title())
	default:
		p.log.Noticef("the pull request for %s is up to date", planned.Title())
	}
	return saved, nil
}

// look finds the branch and the pull request of earlier runs.
func (p *proposer) look(ctx context.Context) (err error) {
	if p.client, err = p.g.Remote.Client(); err != nil {
		return err
	}
	if p.remote, err = p.git.Upstream(ctx, p.g.Remote.GitToken()); err != nil {
		return err
	}
	base := p.remote.Branch
	if base == "" || strings.HasPrefix(base, prepared.BranchPrefix) {
		return errors.New("switch to the branch that the release pull request is to be merged into")
	}
	if p.head, err = p.git.Resolve(ctx, "HEAD"); err != nil {
		return err
	}
	heads, err := p.remote.Branches(ctx)
	if err != nil {
		return err
	}
	if theirs := heads[base]; theirs != p.head {
		// Counting fails for a commit that the clone lacks.
		newer, err := p.git.Count(ctx, git.Range(p.head, theirs))
		if theirs == "" || err == nil && newer == 0 {
			return report.Refusef("%s has commits that %s lacks; push them first", base, p.remote.Name)
		}
		return fmt.Errorf("%w: %s has newer commits on %s; pull them first", ErrBehind, p.remote.Name, base)
	}
	shared := prepared.BranchPrefix + base
	alone, err := p.preparedAlone()
	if err != nil {
		return err
	} else if alone == nil {
		return p.openBranch(ctx, shared, heads)
	}
	// A slash would make a folder of the shared branch's name.
	own := shared + "--" + strings.NewReplacer("/", "-", "@", "", " ", "-", ".", "-").Replace(alone.Flag())
	if heads[own] == "" && heads[shared] != "" {
		// Where the shared branch proposes this component's release, and that first, it goes on.
		err := p.openBranch(ctx, shared, heads)
		if err == nil && p.branch.open.Number != 0 && p.branch.isFor(alone) || err != nil && !report.IsRefusal(err) {
			return err
		}
	}
	return p.openBranch(ctx, own, heads)
}

// preparedAlone returns the component that the user has picked from several, or nil.
func (p *proposer) preparedAlone() (*history.Component, error) {
	if p.options.All || len(p.g.Components.All) < 2 {
		return nil, nil
	}
	target, err := p.g.Components.Target(p.options.Version)
	if err != nil && p.g.Component == "" && p.options.Version == "" {
		return nil, nil // making the plan reports it, with the flag that helps
	}
	if err != nil || target.Component.Main && !p.g.PicksComponent() {
		return nil, err
	}
	return target.Component, nil
}

// isFor reports whether the branch releases a component, and others only with the same version, as in lockstep.
func (b branch) isFor(c *history.Component) bool {
	own := prepared.RecordOf(b.records, c)
	return own.Tag != "" && !slices.ContainsFunc(b.records, func(r prepared.Record) bool { return r.Version != own.Version })
}
