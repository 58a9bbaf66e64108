package releasepr

import (
	"context"
	"slices"

	"github.com/relnotes/relnotes/internal/base/shell"
	"github.com/relnotes/relnotes/internal/base/sliceutil"
	"github.com/relnotes/relnotes/internal/forge"
	"github.com/relnotes/relnotes/internal/git"
	"github.com/relnotes/relnotes/internal/release/plan"
	"github.com/relnotes/relnotes/internal/release/prepared"
)

// build makes the branch's commits on top of HEAD, and returns the last: the branch's
// present one if nothing would change, and "" if there is nothing to release.
func (p *proposer) build(ctx context.Context) (tip string, planned plan.Plan, err error) {
	index, err := p.git.NewIndex(ctx, p.head)
	if err != nil {
		return "", planned, err
	}
	defer index.Close()
	writer := p.git.Writer(ctx)
	parent, err := p.repeatCommits(ctx, index, writer)
	if err != nil {
		return "", planned, err
	}
	kept, err := p.carryNotes(ctx, index)
	if err != nil {
		return "", planned, err
	}
	if planned, err = p.plan(ctx, index, kept); err != nil || !p.isDue(planned) {
		return "", planned, err
	}
	tree, err := p.treeOf(ctx, index, writer, parent, planned)
	if err != nil {
		return "", planned, err
	}
	if current, err := p.isCurrent(ctx, tree, planned); err != nil || current {
		return p.branch.tip, planned, err
	}
	fingerprints, _, err := p.fingerprints(ctx, parent, tree, planned.Records())
	if err != nil {
		return "", planned, err
	}
	message := p.branch.message(planned, fingerprints)
	if tip, err = p.signedByForge(ctx, writer, tree, parent, message); err == nil && tip == "" {
		tip, err = writer.Commit(ctx, tree, parent, message)
	}
	return tip, planned, err
}

// plan prepares the release as in a checkout that has the base branch's files, people's commits and the branch's notes.
func (p *proposer) plan(ctx context.Context, index *git.Index, kept []prepared.Record) (planned plan.Plan, err error) {
	tree, err := index.Tree(ctx)
	if err != nil {
		return planned, err
	}
	options := p.options.Options
	options.SkipChores, options.Branch = true, &plan.Branch{Records: kept, Edited: p.branch.edited}
	if planned, err = plan.Make(ctx, p.g.At(tree), options); err != nil {
		return planned, err
	}
	// A release that reverts have emptied goes, and so must those that only followed it.
	isOwn := func(r prepared.Record) bool {
		return r.Changelog != "" && !r.Named && !slices.Contains(p.branch.edited, r.Changelog)
	}
	isVoid := func(r plan.Release) bool {
		return r.Emptied && slices.ContainsFunc(sliceutil.Filter(kept, isOwn), r.Continues)
	}
	if len(planned.Releases) > 1 && slices.ContainsFunc(planned.Releases, isVoid) {
		p.log.Notice("the releases that nobody has edited are prepared afresh")
		for _, r := range sliceutil.Filter(kept, isOwn) {
			if err := p.restore(ctx, index, r.Changelog); err != nil {
				return planned, err
			}
		}
		return p.plan(ctx, index, slices.DeleteFunc(kept, isOwn))
	}
	for _, earlier := range kept {
		at := slices.IndexFunc(planned.Releases, func(r plan.Release) bool { return r.Continues(earlier) })
		edited := slices.Contains(p.branch.edited, earlier.Changelog)
		switch {
		case at >= 0 && edited:
			p.branch.edited = append(p.branch.edited, planned.Releases[at].Changelog)
		case at < 0 && edited:
			return planned, p.branch.refuse("has edits to " + earlier.Changelog +
				" for a release that this run, without --all or its section, leaves out")
		case at < 0 && earlier.Changelog != "":
			if err := p.restore(ctx, index, earlier.Changelog); err != nil {
				return planned, err
			}
		}
	}
	p.carried = len(kept) > 0
	return planned, nil
}

// restore gives a file back what the base branch has.
func (p *proposer) restore(ctx context.Context, index *git.Index, name string) error {
	blob, err := p.git.BlobAt(ctx, p.head, name)
	index.Put(name, blob)
	return err
}

// isDue says why, if there is nothing to propose.
func (p *proposer) isDue(planned plan.Plan) bool {
	switch {
	case sliceutil.All(planned.Releases, func(r plan.Release) bool { return r.Emptied || r.Nested }):
		p.log.Notice("there is nothing to release, or only chores, so no pull request is opened")
	case len(planned.Changes) == 0 && !p.carried && !planned.InProgress:
		p.log.Noticef("%s is prepared on %s already; `relnotes tag` tags it", planned.Title(), p.remote.Branch)
	default:
		return true
	}
	return false
}

// treeOf makes the plan's changes, and then runs the user's command.
func (p *proposer) treeOf(
	ctx context.Context, index *git.Index, writer git.Writer, parent string, planned plan.Plan,
) (string, error) {
	for name, change := range planned.Changes {
		if change.Delete {
			index.Put(name, git.Blob{})
		} else if err := index.Write(p.git.Target(name), change.After); err != nil {
			return "", err
		}
	}
	tree, err := index.Tree(ctx)
	if err != nil || p.options.Command == "" {
		return tree, err
	} else if p.options.DryRun {
		p.log.Notice("dry run: the command is not run")
		return tree, nil
	}
	commit, err := writer.Commit(ctx, tree, parent, prepared.TitlePrefix+planned.Title())
	if err != nil {
		return "", err
	}
	return p.git.InWorkTree(ctx, commit, func(dir string) error {
		return shell.Run(ctx, p.log, p.options.Command, dir, planned.Environment())
	})
}

// isCurrent reports whether the branch has that tree already, for the same releases from the same commit.
func (p *proposer) isCurrent(ctx context.Context, tree string, planned plan.Plan) (bool, error) {
	same := func(old prepared.Record, r plan.Release) bool {
		return old.Tag == r.Tag && old.Base == r.Base && old.Named == r.Named
	}
	if p.branch.own == nil || !slices.EqualFunc(p.branch.records, planned.Releases, same) {
		return false, nil
	}
	changed, err := p.git.DiffTrees(ctx, p.branch.tip, tree)
	return changed == nil, err
}

// signedByForge has the forge make and sign the commit, where git has no key. It returns "" if the forge signs
// none. Below people's commits, which have lost their signatures, there is no use in it.
func (p *proposer) signedByForge(ctx context.Context, writer git.Writer, tree, parent, message string) (string, error) {
	signer, ok := p.client.(forge.Signer)
	if !ok || p.options.DryRun || parent != p.head || p.git.SignsCommits(ctx) {
		return "", nil
	}
	changed, err := p.git.DiffTrees(ctx, parent, tree)
	if err != nil {
		return "", err
	}
	commit := forge.NewCommit{Parent: parent, Tree: tree, Message: message}
	if commit.ParentTree, err = p.git.TreeOf(ctx, parent); err != nil {
		return "", err
	}
	for _, d := range changed {
		file := forge.File{Path: d.Name, Mode: d.After.Mode, Deleted: d.After.ID == ""}
		if file.Deleted {
			file.Mode = d.Before.Mode
		} else if file.Data, err = p.g.Objects.File(d.After.ID); err != nil {
			return "", nil //nolint:nilerr // git pushes a submodule, or a file that is too large to send
		}
		commit.Files = append(commit.Files, file)
	}
	signed, err := signer.SignCommit(ctx, commit)
	if err != nil || signed.ID == "" {
		return "", err
	}
	// The clone gets the very commit, so that it is pushed like any other, and only if nobody else has pushed.
	id, err := writer.StoreSigned(ctx, signed.Payload, signed.Signature)
	if err != nil || id == signed.ID {
		return id, err
	}
	return signed.ID, p.remote.FetchCommit(ctx, signed.ID)
}
