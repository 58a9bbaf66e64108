package plan

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/relnotes/relnotes/changelog"
	"github.com/relnotes/relnotes/internal/git"
	"github.com/relnotes/relnotes/internal/release/next"
	"github.com/relnotes/relnotes/internal/release/notes"
	"github.com/relnotes/relnotes/internal/release/prepared"
	"github.com/relnotes/relnotes/internal/repo/history"
)

// writing is the last time that a section was written, and what has landed since.
type writing struct {
	prepared.Record
	// guessed is set where no record has the Base, so that a change before it may never have had its line.
	guessed bool
	isNew   map[*notes.Decision]bool
	// hasNews is set if more has landed than the section itself.
	hasNews bool
	// added are the entries that the section gains now, and outdated the Markdown of those that it loses.
	added    []changelog.Entry
	outdated map[string]bool
}

// landed returns what the new changes are cited by.
func (w *writing) landed() (all changelog.Refs) {
	for d := range w.isNew {
		refs := d.Change.Refs()
		all.PRs, all.Commits = append(all.PRs, refs.PRs...), append(all.Commits, refs.Commits...)
	}
	return all
}

// lastWritten returns nil for a component with no open section, or with one that only people have written in.
func (m *maker) lastWritten(ctx context.Context, c *next.Component) (*writing, error) {
	if !c.Prepared.Numbered() || prepared.IsWorkInProgress(c.Prepared) && c.Record.Tag == "" {
		return nil, nil
	}
	last, writer, err := m.committedWriting(ctx, c)
	if err != nil {
		return nil, err
	}
	if holds, err := m.recordHolds(ctx, c, last, writer); err != nil {
		return nil, err
	} else if holds {
		last = &writing{Record: c.Record}
	}
	if last == nil && c.Evidence.Status == prepared.Uncommitted {
		cited := func(d *notes.Decision) bool { return c.Section.Cited.Overlaps(d.Change.Refs()) }
		if at := slices.IndexFunc(c.Notes.Decisions, cited); at >= 0 {
			last = &writing{Record: prepared.Record{Base: c.Notes.Decisions[at].Change.Landing.ID}, guessed: true}
		}
	}
	if last == nil {
		return nil, nil
	}
	return last, m.findNew(ctx, c, last, writer)
}

// committedWriting finds the last commit of this branch that prepared the section. Both results may be nil.
func (m *maker) committedWriting(ctx context.Context, c *next.Component) (*writing, *git.Commit, error) {
	subject, writer := m.state.Subject(c, c.Prepared), c.Evidence.Finished
	var change *history.Change
	for _, d := range c.Notes.Decisions {
		landing := d.Change.Landing
		// A feature may have added a line since, so that the release is in progress again.
		if writer == nil && c.Evidence.Status == prepared.InProgress && notes.Touches(d.Change, subject.Changelog) &&
			prepared.SpeaksOfRelease(landing) && m.state.Finder.SectionAt(landing.ID, subject).Line > 0 {
			writer = landing
		}
		if writer != nil && writer.ID == landing.ID {
			change = d.Change
			break
		}
	}
	if writer == nil || len(writer.Parents) == 0 {
		return nil, nil, nil
	}
	commits, base := []*git.Commit{writer}, prepared.MarkedBase(writer.Body)
	if change != nil {
		commits, base = append(commits, change.Commits...), cmp.Or(base, prepared.MarkedBase(change.Body))
	}
	last := &writing{Record: prepared.Record{Base: base, Date: writer.AuthorDate.UTC().Format(time.DateOnly)}}
	for _, commit := range commits {
		if record := prepared.RecordOf(prepared.RecordsIn(commit), c.Component); record.Base != "" {
			last.Record = record
		}
	}
	if last.Base != "" && m.g.Contains(ctx, writer.ID, last.Base) {
		return last, writer, nil
	}
	last.Base, last.guessed = writer.Parents[0], true
	var err error
	if len(writer.Parents) > 1 {
		last.Base, err = m.g.Git.ForkPoint(ctx, writer.Parents[0], writer.Parents[1])
	}
	return last, writer, err
}

// recordHolds reports whether the component's record is about its section. What prepare
// wrote in a checkout may have been discarded since, or overtaken by a commit.
func (m *maker) recordHolds(ctx context.Context, c *next.Component, committed *writing, writer *git.Commit) (bool, error) {
	base := c.Record.Base
	switch {
	case base == "" || m.options.Branch != nil:
		return base != "", nil
	case !m.g.Contains(ctx, c.Unreleased.To.Commit, base),
		committed != nil && !committed.guessed && !m.g.Contains(ctx, base, writer.ID):
		return false, nil
	}
	then := m.state.Finder.SectionAt(base, m.state.Subject(c, c.Prepared))
	if then.Line > 0 && then.Body == c.Section.Body {
		return false, nil
	} else if c.Evidence.Status != prepared.InProgress {
		return true, nil
	}
	since, err := m.landedSince(ctx, c, base)
	subject := m.state.Subject(c, c.Prepared)
	writtenByOthers, writtenThen := false, false
	for _, d := range c.Notes.Decisions {
		refs, isLater := d.Change.Refs(), since[d.Change.Landing.ID]
		writtenByOthers = writtenByOthers || isLater && notes.Touches(d.Change, subject.Changelog)
		writtenThen = writtenThen || !isLater && c.Section.Cited.Overlaps(refs) && !then.Cited.Overlaps(refs)
	}
	return writtenThen || !writtenByOthers, err
}

func (m *maker) landedSince(ctx context.Context, c *next.Component, base string) (map[string]bool, error) {
	commits, err := m.g.Git.Graph(ctx, git.Range(base, c.Unreleased.To.Commit))
	ids := map[string]bool{}
	for _, commit := range commits {
		ids[commit.ID] = true
	}
	return ids, err
}

// findNew marks the changes that landed since the section was written, or that were reverted then and are back.
func (m *maker) findNew(ctx context.Context, c *next.Component, last *writing, writer *git.Commit) error {
	since, err := m.landedSince(ctx, c, last.Base)
	if err != nil {
		return err
	}
	last.isNew, last.hasNews = map[*notes.Decision]bool{}, len(since) > 0 && writer == nil
	reverts := false
	for _, d := range c.Notes.Decisions {
		if id := d.Change.Landing.ID; since[id] && (writer == nil || id != writer.ID) {
			last.isNew[d], last.hasNews, reverts = true, true, reverts || d.Omitted == history.Reverted
		}
	}
	if !reverts {
		return nil
	}
	then, err := m.state.RangeOf(ctx, c, c.Next, last.Base)
	if err != nil {
		return err
	}
	changes, err := m.g.History.Changes(ctx, then)
	if err != nil {
		return err
	}
	wasReverted := map[string]bool{}
	for _, change := range changes[0] {
		wasReverted[change.Landing.ID] = change.Excluded != nil && change.Excluded.Reason == history.Reverted
	}
	for _, d := range c.Notes.Decisions {
		if wasReverted[d.Change.Landing.ID] {
			last.isNew[d] = true
		}
	}
	return nil
}
