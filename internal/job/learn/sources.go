package learn

import (
	"context"
	"errors"
	"strings"

	"github.com/relnotes/relnotes/internal/base/sliceutil"
	"github.com/relnotes/relnotes/internal/text/textfile"

	"github.com/relnotes/relnotes/changelog"
	"github.com/relnotes/relnotes/internal/release"
	"github.com/relnotes/relnotes/internal/repo/changelogfile"
	"github.com/relnotes/relnotes/internal/repo/history"
)

// sources reads past notes: a changelog, else the forge's releases.
type sources struct {
	g    *release.Generator
	file string
	// changelogs has those that are read, by their files, since components may share one.
	changelogs map[string]changelogfile.Changelog
	// published has the bodies of the forge's releases by tag, once they are read.
	published map[string]string
}

// past returns what each component's notes show.
func (s *sources) past(ctx context.Context, components []*history.Component) ([]*collector, error) {
	all, err := s.g.History.Ranges(ctx, components)
	if err != nil {
		return nil, err
	}
	ranges := map[*history.Component][]history.Range{}
	for _, r := range all {
		ranges[r.Component] = append(ranges[r.Component], r)
	}
	collectors := make([]*collector, len(components))
	for i, component := range components {
		inChangelog, err := s.changelog(component)
		if err != nil {
			return nil, err
		}
		if collectors[i], err = newCollector(s.g.Remote.Links, ranges[component], inChangelog); err != nil {
			return nil, err
		}
	}
	if err := collect(ctx, s.g, collectors); err != nil {
		return nil, err
	}
	var again []*collector
	for i, component := range components {
		if _, _, enough := holdOutNewest(collectors[i].examples); enough || s.file != "" {
			continue
		}
		if s.published == nil {
			if s.published, err = release.PublishedBodies(ctx, s.g.Workspace); err != nil {
				return nil, err
			}
		}
		if collectors[i], err = newCollector(s.g.Remote.Links, ranges[component], s.publishedNotes); err != nil {
			return nil, err
		}
		again = append(again, collectors[i])
	}
	return collectors, collect(ctx, s.g, again)
}

func (s *sources) publishedNotes(r history.Range) (changelog.Notes, error) {
	document, err := changelog.Parse([]byte(s.published[r.Tag.Name]))
	if err != nil || s.published[r.Tag.Name] == "" { // one body that can't be read is no reason to stop
		return changelog.Notes{}, changelog.ErrNoSection
	}
	return document.In(s.g.Remote.Links.URL, string(s.g.Remote.Links.Kind)).Whole(), nil
}

func (s *sources) changelog(component *history.Component) (pastNotes, error) {
	files, err := changelogfile.Existing(s.g.Workspace, []*history.Component{component})
	if s.file != "" {
		files = make([]textfile.File, 1)
		files[0], err = changelogfile.Named(s.g.Dir, s.file)
	}
	if err != nil && !errors.Is(err, changelogfile.ErrNone) {
		return nil, err
	}
	key := strings.Join(sliceutil.Map(files, func(f textfile.File) string { return f.Name }), "\n")
	written, known := s.changelogs[key]
	if !known {
		written = changelogfile.Read(files, s.g.Remote.Links)
		s.changelogs[key] = written
	}
	return func(r history.Range) (changelog.Notes, error) {
		section, err := written.Find(component.Name, r.Tag.Version.Text)
		return section.Notes, err
	}, nil
}
