package edit

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/relnotes/relnotes/changelog"
	"github.com/relnotes/relnotes/internal/base/lazyre"
	"github.com/relnotes/relnotes/internal/base/sliceutil"
	"github.com/relnotes/relnotes/internal/git"
	"github.com/relnotes/relnotes/internal/release"
	"github.com/relnotes/relnotes/internal/release/notes"
	"github.com/relnotes/relnotes/internal/release/overrides"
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
		diff, whole, err = e.learn(ctx, overrides.Edited{Name: draft, Text: text})
	}
	if errors.Is(err, overrides.ErrEmptyDraft) {
		e.repo.Log.Notice("the draft is empty, so nothing is changed")
	} else if !whole {
		e.repo.Log.Noticef("the draft is kept in %s; go on from it with `%s`", draft, e.resumeCommand(draft))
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
	return textfile.Text(data)
}

// resumeCommand reads a kept draft as this run would have.
func (e editing) resumeCommand(draft string) string {
	words := []string{"relnotes edit"}
	if e.notes.Release.Tag != "" {
		words = append(words, e.notes.Release.Tag)
	}
	if e.repo.Component != "" {
		words = append(words, "--component", e.notes.Range.Component.Flag())
	}
	if e.Layout != e.repo.Config.Layout {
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
	_, err = file.WriteString(doubtsComment(e.notes) + text + omittedComment(e.notes) + rewordedComment(e.notes))
	return file.Name(), errors.Join(err, file.Close())
}

// comment returns lines under a title as a comment that Learn passes over, or "" if there are none.
func comment(title string, lines []string) string {
	if lines == nil {
		return ""
	}
	return "\n<!-- relnotes: " + title + "\n" + strings.ReplaceAll(strings.Join(lines, "\n"), "-->", `--\>`) + "\n-->\n"
}

func lineOf(text string, refs changelog.Refs) string {
	return render.Entry(changelog.Entry{Text: markdown.OneLine(text), Refs: refs}, "")
}

func doubtsComment(n *release.Notes) string {
	var lines []string
	for _, doubt := range n.Edits.Model.Doubts {
		about := sliceutil.Map(doubt.For, overrides.Selector.String)
		lines = append(lines, strings.TrimSpace("- "+markdown.OneLine(doubt.Text.String())+" "+strings.Join(about, ", ")))
	}
	if lines == nil {
		return ""
	}
	return strings.TrimPrefix(comment("The model has these doubts.", lines), "\n") + "\n"
}

// omittedComment lists what was omitted on precedent alone or by a model, ready to be moved into the notes.
func omittedComment(n *release.Notes) string {
	var byPrecedent, byModel []string
	reasons, last := map[overrides.Selector]string{}, ""
	for _, omit := range n.Edits.Model.Omit {
		for _, selector := range omit.For {
			reasons[selector] = markdown.OneLine(omit.Reason)
		}
	}
	for _, omission := range n.Release.Omitted {
		switch line := lineOf(omission.Text, omission.Refs); omission.Reason {
		case notes.Precedent:
			byPrecedent = append(byPrecedent, line)
		case overrides.OmittedByModel:
			if reason := cmp.Or(sliceutil.Map(overrides.SelectorsOf(omission.Refs), func(s overrides.Selector) string {
				return reasons[s]
			})...); reason != last {
				byModel, last = append(byModel, cmp.Or(reason, "no reason given")+":"), reason
			}
			byModel = append(byModel, line)
		}
	}
	return comment("Past notes would leave these out. To list one, move its line up.", byPrecedent) +
		comment("The model left these out. To list one, move its line up.", byModel)
}

// rewordedComment lists the lines that a model has replaced.
func rewordedComment(n *release.Notes) string {
	shown := map[string]bool{}
	for _, entry := range n.Release.Entries {
		shown[entry.Text] = true
	}
	for _, omission := range n.Release.Omitted {
		shown[omission.Text] = true
	}
	var lines []string
	for _, entry := range n.Edits.Unpolished.Entries {
		if !shown[entry.Text] {
			lines = append(lines, lineOf(entry.WithRemark().Text, entry.Refs))
		}
	}
	return comment("The model reworded these. To have one back, put its line in place of the model's.", lines)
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
	if !e.repo.Objects.Exists(stamp[1] + ":") {
		e.repo.Log.Warn("this clone lacks the commit that the draft ends at, " +
			"so changes that were merged since count as deleted")
		return nil, nil
	}
	commits, err := e.repo.Git.Graph(ctx, git.Range(stamp[1], e.notes.Range.To.Commit))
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
