package prepare

import (
	"context"
	"errors"
	"strings"

	"github.com/relnotes/relnotes/internal/git"
	"github.com/relnotes/relnotes/internal/release/overrides"
)

func isOverrides(name string) bool { return strings.HasPrefix(name, overrides.Folder+"/") }

// carryOverrides puts the overrides files of the branch into the index.
func (b *branch) carryOverrides(ctx context.Context, x *index, head string) error {
	base, err := x.git.Output(ctx, "merge-base", head, b.tip)
	if err != nil {
		return err
	}
	changed, err := x.git.DiffTrees(ctx, base, b.tip)
	for _, d := range changed {
		if err == nil && isOverrides(d.Name) {
			err = b.describe(x.apply(ctx, d), d.Name)
		}
	}
	return err
}

func (b *branch) describe(err error, name string) error {
	if errors.Is(err, errConflict) {
		return b.refuse("has an edit to " + name + " that conflicts with newer changes")
	}
	return err
}

// replay repeats people's commits on top of parent, and returns the last. One that overrides have made
// needless is dropped. changelogs has the new name of each on the branch, which differs where each release has a file.
func (b *branch) replay(ctx context.Context, x *index, parent string, changelogs map[string]string) (string, error) {
	changes := make([][]git.Difference, len(b.others))
	lastEdit := map[string]int{}
	for i, commit := range b.others {
		if len(commit.Parents) == 0 {
			return "", b.refuse("has an unrelated history")
		}
		var err error
		if changes[i], err = x.git.DiffTrees(ctx, commit.Parents[0], commit.ID); err != nil {
			return "", err
		}
		for _, d := range changes[i] {
			lastEdit[d.Name] = i
		}
	}
	for i, commit := range b.others {
		before, err := x.tree(ctx)
		for _, d := range changes[i] {
			switch {
			case err != nil || isOverrides(d.Name):
			case changelogs[d.Name] == "":
				err = b.describe(x.apply(ctx, d), d.Name)
			case lastEdit[d.Name] == i: // all edits at once, since an override has only the last wording
				err = b.describe(b.replayChangelog(ctx, x, d.Name, changelogs[d.Name]), d.Name)
			}
		}
		if err != nil {
			return "", err
		}
		if tree, err := x.tree(ctx); err != nil {
			return "", err
		} else if tree == before {
			continue
		} else if parent, err = x.commit(ctx, tree, parent, strings.TrimSpace(commit.Subject+"\n\n"+commit.Body)+"\n",
			"GIT_AUTHOR_NAME="+commit.Author.Name, "GIT_AUTHOR_EMAIL="+commit.Author.Email,
			"GIT_AUTHOR_DATE="+commit.AuthorDate.Format("2006-01-02T15:04:05-0700")); err != nil {
			return "", err
		}
	}
	return parent, nil
}

func (b *branch) replayChangelog(ctx context.Context, x *index, old, name string) error {
	var texts []string
	for _, file := range []string{b.own.ID + ":" + old, b.tip + ":" + old, ":0:" + name} { // the last is the index
		text, err := x.git.Pipe(ctx, "", "cat-file", "blob", file)
		if errors.As(err, new(*git.Error)) { // one side has no such file
			return errConflict
		} else if err != nil {
			return err
		}
		texts = append(texts, text)
	}
	merged, err := keepHandEdits(texts[0], texts[1], texts[2])
	if err != nil {
		return err
	}
	return x.write(ctx, name, []byte(merged))
}
