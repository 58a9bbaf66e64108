package edit

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/relnotes/relnotes/changelog"
	"github.com/relnotes/relnotes/internal/base/lazyre"
	"github.com/relnotes/relnotes/internal/git"
	"github.com/relnotes/relnotes/internal/release/notes"
	"github.com/relnotes/relnotes/internal/release/overrides"
	"github.com/relnotes/relnotes/internal/repo/changelogfile"
	"github.com/relnotes/relnotes/internal/text/markdown"
	"github.com/relnotes/relnotes/internal/text/textfile"
	"github.com/relnotes/relnotes/render"
)

var draftStamp = lazyre.New(`(?m)^<!-- relnotes: This draft ends at commit ([0-9a-f]+)\. -->`)

// learnDraft removes the draft only once all that it says is stored.
func (e editing) learnDraft(ctx context.Context) (diff string, err error) {
	open, err := e.Editor()
	if err != nil {
		return "", err
	}
	draft, err := e.writeDraft()
	if err != nil {
		return "", err
	}
	text, err := editedText(open, draft)
	whole := false
	if err == nil {
		diff, whole, err = e.learn(ctx, draft, text, nil)
	}
	if errors.Is(err, overrides.ErrEmptyDraft) {
		e.Log.Notice("the draft is empty, so nothing is changed")
	} else if !whole {
		e.Log.Noticef("the draft is kept in %s; go on from it with `%s`", draft, e.resumeCommand(draft))
		return diff, errors.Join(err, e.stamp(draft))
	}
	return diff, os.Remove(draft)
}

func editedText(open func(path string) error, draft string) (string, error) {
	if err := open(draft); err != nil {
		return "", err
	}
	data, err := textfile.Read(draft)
	if err != nil {
		return "", err
	}
	return changelogfile.NotesText(data)
}

// resumeCommand reads a kept draft as this run would have.
func (e editing) resumeCommand(draft string) string {
	words := []string{"relnotes edit"}
	if e.notes.Release.Tag != "" {
		words = append(words, e.notes.Release.Tag)
	}
	if e.Component != "" {
		words = append(words, "--component", e.notes.Range.Component.Flag())
	}
	if e.Layout != e.Config.Layout {
		words = append(words, "--layout", string(e.Layout))
	}
	return strings.Join(append(words, "--file", draft), " ")
}

func (e editing) writeDraft() (path string, err error) {
	text, err := overrides.Draft(e.notes.Release, e.Layout)
	if err != nil {
		return "", err
	}
	file, err := os.CreateTemp("", "relnotes-*.md")
	if err != nil {
		return "", err
	}
	_, err = file.WriteString(text + omittedComment(e.notes.Release))
	return file.Name(), errors.Join(err, file.Close())
}

// omittedComment lists in a comment what was omitted on precedent alone, ready to be moved into the notes.
func omittedComment(release changelog.Release) string {
	var lines strings.Builder
	for _, omission := range release.Omitted {
		if omission.Reason == notes.Precedent {
			entry := changelog.Entry{Text: markdown.OneLine(omission.Text), Refs: omission.Refs}
			lines.WriteString(strings.ReplaceAll(render.Entry(entry, ""), "-->", `--\>`) + "\n")
		}
	}
	if lines.Len() == 0 {
		return ""
	}
	return "\n<!-- relnotes: Past notes would leave these out. To list one, move its line up.\n" +
		lines.String() + "-->\n"
}

// stamp records in a kept draft how far the history went, so that going on from it hides nothing newer.
func (e editing) stamp(draft string) error {
	file, err := os.OpenFile(draft, os.O_WRONLY|os.O_APPEND, 0)
	if errors.Is(err, os.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	_, err = fmt.Fprintf(file, "\n\n<!-- relnotes: This draft ends at commit %s. -->\n", e.notes.Range.To.Commit)
	return errors.Join(err, file.Close())
}

// mergedSinceDraft returns the changes that a stamped draft could not show.
func (e editing) mergedSinceDraft(ctx context.Context, text string) (later []changelog.Refs, err error) {
	stamp := draftStamp().FindStringSubmatch(text)
	if stamp == nil {
		return nil, nil
	}
	if !e.Objects.Exists(stamp[1] + ":") {
		e.Log.Warn("this clone lacks the commit that the draft ends at, " +
			"so changes that were merged since count as deleted")
		return nil, nil
	}
	commits, err := e.Git.Graph(ctx, git.Range(stamp[1], e.notes.Range.To.Commit))
	isLater := map[string]bool{}
	for _, commit := range commits {
		isLater[commit.ID] = true
	}
	for _, decision := range e.notes.Decisions {
		if isLater[decision.Change.Landing.ID] {
			later = append(later, decision.Change.Refs())
		}
	}
	return later, err
}
