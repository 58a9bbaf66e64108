package polish

import (
	"context"

	"github.com/relnotes/relnotes/changelog"
	"github.com/relnotes/relnotes/internal/git"
	"github.com/relnotes/relnotes/internal/release/evidence"
	"github.com/relnotes/relnotes/internal/repo/history"
	"github.com/relnotes/relnotes/internal/repo/workspace"
	"github.com/relnotes/relnotes/internal/text/classify"
	"github.com/relnotes/relnotes/internal/text/markdown"
)

// sample is a run of earlier releases, which shows what the project leaves out of its notes.
type sample struct {
	// from and to are the commits at its ends, and cited the numbers in its notes.
	from, to string
	cited    map[int]bool
	// open is set while the release before the last one that was added is not known. After closed, none is added.
	open, closed bool
	// listed counts the pull requests that are cited, and omitted the others but for dependency updates.
	listed, omitted int
	// titles are of some that are not cited.
	titles []string
}

// start takes the tags newest first, each before its notes are added.
func (s *sample) start(tag history.Tag) {
	if s.open && tag.Version.Stable() {
		s.from, s.open = tag.Commit, false
	}
}

func (s *sample) add(tag history.Tag, written changelog.Notes) {
	const enough = 30
	switch {
	case s.closed || !tag.Version.Stable() && len(written.Numbers) == 0:
	case len(written.Numbers) == 0: // nothing tells what these notes left out
		s.closed = s.to != "" && (len(written.Items) == 0 || len(s.cited) > enough/3)
	default:
		if s.to == "" {
			s.to, s.cited = tag.Commit, map[int]bool{}
		}
		for _, number := range written.Numbers {
			s.cited[number] = true
		}
		s.open, s.closed = true, len(s.cited) >= enough
	}
}

// read finds the pull requests, from the commits' messages alone.
func (s *sample) read(ctx context.Context, w *workspace.Workspace) error {
	const least, mostTitles, mostBumps, longest = 5, 50, 4, 100
	if s.from == "" {
		return nil
	}
	walk := git.Range(s.from, s.to)
	walk.Loose = true
	commits, err := w.Git.Log(ctx, walk)
	bumps := 0
	for _, pr := range history.PullRequestsIn(commits, w.Remote.Links) {
		isBump := classify.ParseBump(pr.Title).Name != ""
		switch {
		case s.cited[pr.Number]:
			s.listed++
			continue
		case isBump:
			bumps++
		default:
			s.omitted++
		}
		if len(s.titles) < mostTitles && (!isBump || bumps <= mostBumps) {
			s.titles = append(s.titles, "- "+evidence.Shorten(markdown.OneLine(pr.Title), longest))
		}
	}
	if s.listed < least { // the notes may cite issues
		s.listed = 0
	}
	return err
}
