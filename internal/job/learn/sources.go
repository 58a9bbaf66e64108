package learn

import (
	"context"
	"errors"

	"github.com/relnotes/relnotes/changelog"
	"github.com/relnotes/relnotes/internal/release"
	"github.com/relnotes/relnotes/internal/repo/changelogfile"
	"github.com/relnotes/relnotes/internal/repo/history"
	"github.com/relnotes/relnotes/internal/repo/remote"
	"github.com/relnotes/relnotes/internal/repo/workspace"
)

// sources reads past notes: a changelog, else the forge's releases.
type sources struct {
	g    *release.Generator
	file string
	// published has the bodies of the forge's releases by tag, once they are read.
	published map[string]string
}

func (s *sources) examples(ctx context.Context, component *history.Component) ([]example, error) {
	ranges, err := s.g.History.Ranges(ctx, []*history.Component{component})
	if err != nil {
		return nil, err
	}
	inChangelog, err := s.changelog(component)
	if err != nil {
		return nil, err
	}
	examples, err := collect(ctx, s.g, ranges, inChangelog)
	if _, _, enough := holdOutNewest(examples); err != nil || enough || s.file != "" {
		return examples, err
	}
	if err := s.readPublished(ctx); err != nil || len(s.published) == 0 {
		return nil, err
	}
	return collect(ctx, s.g, ranges, func(r history.Range) (changelog.Notes, error) {
		document, err := changelog.Parse([]byte(s.published[r.Tag.Name]))
		if err != nil || s.published[r.Tag.Name] == "" { // one body that can't be read is no reason to stop
			return changelog.Notes{}, changelog.ErrNoSection
		}
		return document.In(s.g.Remote.Links.URL, string(s.g.Remote.Links.Kind)).Whole(), nil
	})
}

func (s *sources) changelog(component *history.Component) (pastNotes, error) {
	files, err := changelogfile.Existing(s.g.Workspace, []*history.Component{component})
	if s.file != "" {
		files = make([]workspace.File, 1)
		files[0], err = changelogfile.Named(s.g.Dir, s.file)
	}
	if err != nil && !errors.Is(err, changelogfile.ErrNone) {
		return nil, err
	}
	written := changelogfile.Read(files, s.g.Remote.Links)
	return func(r history.Range) (changelog.Notes, error) {
		section, err := written.Find(component.Name, r.Tag.Version.Text)
		return section.Notes, err
	}, nil
}

func (s *sources) readPublished(ctx context.Context) error {
	client, err := s.g.Remote.Client()
	if s.published != nil || remote.Unavailable(err) {
		return nil
	} else if err != nil {
		return err
	}
	releases, err := client.Releases(ctx)
	s.published = map[string]string{}
	for _, r := range releases {
		if !r.Draft {
			s.published[r.Tag] = r.Body
		}
	}
	return err
}
