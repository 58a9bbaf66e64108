package git

import (
	"context"
	"errors"
	"fmt"
	"strings"
)

// Writer makes commits and tags.
type Writer struct{ repo *Repo }

// Writer supplies a name where git has none, as on a fresh runner.
func (r *Repo) Writer(ctx context.Context) Writer {
	for _, role := range []string{"AUTHOR", "COMMITTER"} {
		if _, err := r.Output(ctx, "var", "GIT_"+role+"_IDENT"); err != nil {
			r = r.with("GIT_"+role+"_NAME=relnotes", "GIT_"+role+"_EMAIL=relnotes@invalid")
		}
	}
	return Writer{r}
}

// SignsCommits reports whether the user has set git to sign commits.
func (r *Repo) SignsCommits(ctx context.Context) bool { return r.IsEnabled(ctx, "commit.gpgSign") }

// Commit signs as commit.gpgSign says, which the plumbing does not read.
func (w Writer) Commit(ctx context.Context, tree, parent, message string) (string, error) {
	args := []string{"commit-tree", "-p", parent}
	if w.repo.SignsCommits(ctx) {
		args = append(args, "-S")
	}
	id, err := w.repo.Pipe(ctx, message, append(args, tree)...)
	return strings.TrimSpace(id), err
}

// Repeat is Commit with another commit's message and author.
func (w Writer) Repeat(ctx context.Context, tree, parent string, of *Commit) (string, error) {
	w.repo = w.repo.with("GIT_AUTHOR_NAME="+of.Author.Name, "GIT_AUTHOR_EMAIL="+of.Author.Email,
		"GIT_AUTHOR_DATE="+of.AuthorDate.Format("2006-01-02T15:04:05-0700"))
	return w.Commit(ctx, tree, parent, strings.TrimSpace(of.Subject+"\n\n"+of.Body)+"\n")
}

// StoreSigned stores a commit that was signed elsewhere, given the text that was signed, and returns its id.
func (w Writer) StoreSigned(ctx context.Context, payload, signature string) (string, error) {
	headers, message, _ := strings.Cut(payload, "\n\n")
	object := headers + "\ngpgsig " + strings.ReplaceAll(signature, "\n", "\n ") + "\n\n" + message
	id, err := w.repo.Pipe(ctx, object, "hash-object", "-w", "-t", "commit", "--stdin")
	return strings.TrimSpace(id), err
}

// Tag makes annotated tags, all of them or none. They are signed as tag.gpgSign says.
func (w Writer) Tag(ctx context.Context, tags []Tag) error {
	var made []string
	signs := w.repo.IsEnabled(ctx, "tag.gpgSign")
	for _, tag := range tags {
		_, err := w.repo.Output(ctx, "tag", "-m", "Release "+tag.Name, "--", tag.Name, tag.Commit)
		if err == nil {
			if made = append(made, tag.Name); signs {
				err = w.checkSigned(ctx, tag.Name)
			}
		}
		if err != nil && made != nil {
			_, undoErr := w.repo.Output(context.WithoutCancel(ctx), append([]string{"tag", "-d", "--"}, made...)...)
			err = errors.Join(err, undoErr)
		}
		if err != nil {
			return fmt.Errorf("%s was not tagged: %w", tag.Name, err)
		}
	}
	return nil
}

// checkSigned is needed since some versions of git, such as 2.39, make an unsigned tag when signing with SSH fails.
func (w Writer) checkSigned(ctx context.Context, tag string) error {
	object, err := w.repo.Output(ctx, "cat-file", "tag", "refs/tags/"+tag)
	if err == nil && !strings.Contains(object, "\n-----BEGIN ") {
		return errors.New("tag.gpgSign is set, but git could not sign; check user.signingKey")
	}
	return err
}
