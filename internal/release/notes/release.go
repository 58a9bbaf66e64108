package notes

import (
	"slices"
	"strings"

	"github.com/relnotes/relnotes/internal/git"
	"github.com/relnotes/relnotes/internal/text/classify"
)

// readRelease tells a plain release commit from one that brings features or fixes along.
func (r *rules) readRelease(s *changeFacts) {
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
