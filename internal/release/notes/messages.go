package notes

import (
	"slices"
	"strings"

	"github.com/relnotes/relnotes/internal/base/lazyre"
	"github.com/relnotes/relnotes/internal/git"
	"github.com/relnotes/relnotes/internal/repo/history"
	"github.com/relnotes/relnotes/internal/text/classify"
	"github.com/relnotes/relnotes/internal/text/markdown"
	"github.com/relnotes/relnotes/internal/text/overlap"
)

var nestedCommitMark = lazyre.New(`(?m)^[ \t]*(?:BEGIN|END)_NESTED_COMMIT[ \t\r]*$`)

// asWorded returns the change, or a copy with the message that release-please would read: the text of a
// BEGIN_COMMIT_OVERRIDE block in place of all others, and nested commits as paragraphs.
func asWorded(change *history.Change) *history.Change {
	if change.Bot && change.Backport == nil || change.Landing == nil {
		return change
	}
	with := func(subject, body string) *history.Change {
		worded, commit := *change, *change.Landing
		commit.Subject, commit.Body = subject, strings.TrimSpace(nestedCommitMark().ReplaceAllString(body, ""))
		worded.Landing, worded.Commits = &commit, []*git.Commit{&commit}
		return &worded
	}
	for _, body := range bodiesOf(change) {
		_, override, _ := strings.Cut(body, "BEGIN_COMMIT_OVERRIDE")
		override, _, _ = strings.Cut(override, "END_COMMIT_OVERRIDE")
		subject, rest, _ := strings.Cut(strings.TrimSpace(markdown.WithLF(override)), "\n")
		if classify.Conventional(subject).Type != "" { // prose may mention the words
			worded := with(subject, rest)
			worded.Title, worded.Body, worded.Backport = subject, "", nil
			return worded
		}
	}
	if len(change.Commits) == 1 && strings.Contains(change.Commits[0].Body, "BEGIN_NESTED_COMMIT") {
		return with(change.Commits[0].Subject, change.Commits[0].Body)
	}
	return change
}

// message is a description or a commit's body, as far as the project wrote it.
type message struct {
	text     string
	ofCommit bool
}

var (
	botTextStart = lazyre.New(`(?m)^(?:Bumps |Updates |This PR contains|\[!\[|<details)`)
	botTextEnd   = lazyre.New(`(?s)^.*(?:</details>|\n\.\.\.\r?\n)`)
)

// messagesOf returns a change's descriptions and then its commits' bodies. It leaves out
// what a bot wrote, since that quotes another project's notes.
func messagesOf(s *changeFacts) []message {
	if s.messages == nil {
		s.messages = readMessages(s)
	}
	return s.messages
}

func readMessages(s *changeFacts) []message {
	bodies, descriptions := bodiesOf(s.title.worded), len(pullRequestsOf(s.title.worded))
	messages := make([]message, 0, len(bodies))
	for i, text := range bodies {
		m := message{text, i >= descriptions}
		if s.botUpdate {
			if start := botTextStart().FindStringIndex(text); start != nil {
				m.text = text[:start[0]]
				if end := botTextEnd().FindString(text[start[0]:]); end != "" {
					m.text += "\n\n" + text[start[0]+len(end):]
				}
			} else if !m.ofCommit {
				continue
			}
		}
		messages = append(messages, m)
	}
	return messages
}

// typedLine is a Conventional Commits line that a change carries beside its title.
type typedLine struct {
	classify.Title
	// standalone is set for a paragraph of its own in the landing commit's body, which release-please lists as a
	// change. In a merged branch, such paragraphs are what is left of squashed fix-ups.
	standalone bool
}

// typedLinesOf returns the features, fixes and breaks in the subjects of a change's commits, in a
// squash's list of them and in further paragraphs, but for those that the change itself reverts.
func typedLinesOf(s *changeFacts) []typedLine {
	if s.botUpdate {
		return nil
	}
	var lines []typedLine
	var reverted []string
	add := func(text string, standalone bool) {
		if quoted, ok := strings.CutPrefix(text, `Revert "`); ok {
			reverted = append(reverted, classify.ParseTitle(quoted[:max(0, strings.LastIndex(quoted, `"`))]).Text)
		} else if t, ok := classify.ParseTypedLine(text); ok {
			opensSquash := standalone && s.Number != 0 && s.title.worded == s.Change && strings.HasPrefix(s.Landing.Body, text)
			lines = append(lines, typedLine{t, standalone && !repeatsTitle(t.Bare, s.title.Bare, opensSquash)})
		}
	}
	for _, commit := range s.title.worded.Messages() {
		if commit.Subject != s.title.worded.Title && (len(s.title.worded.Commits) > 1 || commit != s.title.worded.Landing) {
			add(commit.Subject, false)
		}
		if !classify.MayHaveTypedLine(commit.Body) {
			continue
		}
		// A merge's body repeats the title, and a revert's may quote what it undoes.
		ownWords := slices.Contains(s.title.worded.Commits, commit) && !strings.HasPrefix(commit.Subject, "Revert")
		starts, indentsMessages := true, strings.Contains(commit.Body, "\nAuthor: ") // as `git merge --squash` does
		for _, line := range readDescription(commit.Body).prose {
			text, listed := line, markdown.IsListItem(line) && line == strings.TrimLeft(line, " \t")
			if listed {
				_, text, _ = strings.Cut(line, " ")
			}
			quoted := strings.HasPrefix(line, ">") || isCode(line) && !indentsMessages
			before := len(lines)
			if ownWords && !quoted && (listed || starts) {
				add(strings.TrimSpace(text), commit == s.title.worded.Landing && !listed && text == strings.TrimSpace(text))
			}
			starts = strings.TrimSpace(line) == "" || len(lines) > before
		}
	}
	return slices.DeleteFunc(lines, func(line typedLine) bool { return slices.Contains(reverted, line.Text) })
}

var closesIssue = lazyre.New(`(?i)\b(?:fix(?:es)?|closes|resolves):? +#\d+`)

// repeatsTitle reports whether a typed paragraph only says the title again, with words added or left out. What opens
// a squash's body is mostly its one commit's subject, so likeness is enough, unless it names another thing in one place.
func repeatsTitle(paragraph, title string, opensSquash bool) bool {
	wordsOf := func(text string) overlap.Words { return overlap.Of(closesIssue().ReplaceAllString(text, "")) }
	own, others := wordsOf(paragraph), wordsOf(title)
	const fewest = 3 // "sync" is in many a sentence
	contained := own.In(others) == 1 || others.In(own) == 1 && len(others) >= fewest
	return contained || opensSquash && own.With(others) >= 0.5 && len(own) != len(others)
}

// isSquash reports whether the change's commits are known only from the list in its one message.
func (s *changeFacts) isSquash() bool { return len(s.Commits) == 1 && s.Commits[0] == s.Landing }

// readRelease recognises a release commit by its title, which costs nothing, or else by its diff.
func (r *rules) readRelease(s *changeFacts) (err error) {
	r.readReleaseTitle(s)
	if s.releaseChore || s.botUpdate || s.Excluded != nil || r.OnlySetsVersion == nil {
		return nil
	}
	if s.setsVersion, err = r.OnlySetsVersion(s.Change, s.files); s.setsVersion {
		s.releaseChore, s.inRelease, s.lines = true, false, nil
	}
	return err
}

// readReleaseTitle tells a plain release commit from one that brings features or fixes along.
func (r *rules) readReleaseTitle(s *changeFacts) {
	c := classify.Change{Title: s.title.Title, OwnName: r.isOwnName}
	if s.botUpdate || !classify.IsReleaseChore(c) {
		return
	}
	// Under a heading, typed lines are the notes of other changes.
	if slices.ContainsFunc(s.Messages(), (*git.Commit).HasHeading) {
		s.lines = nil
	}
	// History has made changes of the pull requests that a squash lists.
	s.lines = slices.DeleteFunc(s.lines, func(line typedLine) bool {
		return len(s.Commits) == 1 && strings.HasSuffix(line.Bare, ")") && strings.Contains(line.Bare, " (#")
	})
	c.Files, c.EditsNotes, c.CarriesMore = s.files, s.editsNotes, len(s.lines) > 0
	if s.releaseChore = classify.IsReleaseChore(c); s.releaseChore {
		s.lines = nil
	}
	s.inRelease = len(s.lines) > 0
	for i := range s.lines {
		s.lines[i].standalone = true
	}
}
