package versionfiles

import (
	"context"
	"slices"

	"github.com/relnotes/relnotes/internal/git"
	"github.com/relnotes/relnotes/internal/repo/history"
	"github.com/relnotes/relnotes/internal/text/textfile"
	"github.com/relnotes/relnotes/internal/text/version"
)

// Reopen returns the changes that go back to a development version, such as 1.4.0-SNAPSHOT, if the project did so
// after the release before. HEAD is the commit of the components' Next versions, and Previous the release before.
func (s *Set) Reopen(ctx context.Context, released []*Holder) (map[string]textfile.Change, error) {
	edits, err := eachOf(released, func(c *Holder) ([]edit, error) { return s.reopen(ctx, c) })
	if err != nil {
		return nil, err
	}
	changes, err := s.apply(slices.DeleteFunc(edits, func(e edit) bool { return e.Old.Text == e.New }))
	for name, change := range changes {
		change.Summary = "back at a development version"
		changes[name] = change
	}
	return changes, err
}

func (s *Set) reopen(ctx context.Context, c *Holder) (edits []edit, err error) {
	earlier := c.lastReleases()
	if len(earlier) == 0 {
		return nil, nil
	}
	head, err := s.git.Resolve(ctx, "HEAD")
	if err != nil {
		return nil, err
	}
	own := history.Tag{Version: c.Next}
	own.Commit = head
	files, err := s.follow(ctx, c, append([]history.Tag{own}, earlier[:min(len(earlier), compared-1)]...),
		func(string) bool { return false })
	if err != nil || files == nil {
		return nil, err
	}
	model, had, err := s.reopening(ctx, files, earlier[0], head)
	if err != nil || model == "" {
		return nil, err
	}
	numbers := version.Parse(c.Next.Core())
	if before := earlier[0].Version; c.Next.Stable() && !had.SameNumbers(before) {
		// That a major release came next once does not mean that one always does.
		numbers = c.Scheme().Next(numbers, min(version.Step(before, had), version.Minor), earlier[0].Date)
	}
	for _, f := range files {
		then, err := s.fileAt(model, f.name)
		if err != nil {
			return nil, err
		}
		file, err := s.read(f.name)
		if err != nil {
			return nil, err
		}
		for _, e := range f.lines.Reopen(file.Data, then, numbers) {
			edits = append(edits, following(f.name, e.Old, e.New))
		}
	}
	return edits, nil
}

// reopening returns the commit soon after a tag in which the files first had a development version, and that version.
func (s *Set) reopening(
	ctx context.Context, files []followed, tag history.Tag, head string,
) (commit string, had version.Version, err error) {
	const soon = 5
	commits, err := s.git.Graph(ctx, git.Range(tag.Commit, head))
	if err != nil {
		return "", had, err
	}
	children := map[string][]string{}
	for _, c := range commits {
		for _, parent := range c.Parents {
			children[parent] = append(children[parent], c.ID)
		}
	}
	queue := slices.Clone(children[tag.Commit])
	for i := 0; i < min(len(queue), soon); i++ {
		for _, f := range files {
			then, err := s.fileAt(queue[i], f.name)
			if err != nil {
				return "", had, err
			}
			v, developing := f.lines.Has(then)
			if developing {
				commit = queue[i]
			}
			if v.Compare(had) > 0 {
				had = v
			}
		}
		if commit != "" {
			break
		}
		queue = append(queue, children[queue[i]]...)
	}
	return commit, had, nil
}
