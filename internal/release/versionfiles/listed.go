package versionfiles

import (
	"cmp"
	"context"
	"fmt"
	"path"
	"slices"

	"github.com/relnotes/relnotes/internal/base/sliceutil"
	"github.com/relnotes/relnotes/internal/config"
	"github.com/relnotes/relnotes/internal/text/classify"
	"github.com/relnotes/relnotes/internal/text/manifest"
	"github.com/relnotes/relnotes/internal/text/version"
	"github.com/relnotes/relnotes/internal/text/versionline"
)

// listedFiles are those that the config names under version-files, and those that release-please's config names.
type listedFiles struct{ set *Set }

func (k listedFiles) edits(ctx context.Context, released []*Holder) ([]edit, error) {
	return eachOf(released, func(c *Holder) ([]edit, error) {
		own, err := k.configured(ctx, c)
		if err != nil {
			return nil, err
		}
		extra, err := k.extraFiles(ctx, c)
		return append(own, extra...), err
	})
}

func (s *Set) globsOf(c *Holder) []config.Glob {
	if c.Main {
		return slices.Concat(c.VersionFiles, s.listed)
	}
	return c.VersionFiles
}

// listerOf returns the one among some components for which a config names a file, or nil.
func (s *Set) listerOf(name string, among []*Holder) (*Holder, error) {
	for _, c := range among {
		settings, err := s.components.ReleasedPackage(c.Component)
		if err != nil {
			return nil, err
		}
		isExtra := func(extra manifest.ExtraFile) bool { return s.isExtra(c, extra, name) }
		if slices.ContainsFunc(s.globsOf(c), func(glob config.Glob) bool { return glob.Matches(name) }) ||
			slices.ContainsFunc(settings.ExtraFiles, isExtra) {
			return c, nil
		}
	}
	return nil, nil
}

func (k listedFiles) configured(ctx context.Context, c *Holder) (edits []edit, err error) {
	for _, glob := range k.set.globsOf(c) {
		names, err := k.set.tracked(ctx, glob)
		if err != nil {
			return nil, err
		}
		holds := false
		for _, name := range names {
			found, err := k.occurrences(c, name, name == path.Clean(string(glob)))
			if err != nil {
				return nil, err
			}
			edits, holds = append(edits, found...), holds || found != nil || c.versionsIn(k.set.cache[name].Data) != nil
		}
		if !holds {
			return nil, fmt.Errorf("version-files has %s, but no such file that git tracks holds %s or a line with %s; "+
				"correct the file or the config", glob, cmp.Or(c.current().Text, c.Next.Text), manifest.Marker)
		}
	}
	return edits, nil
}

// occurrences sets the version where markers or earlier releases show it. Without those, and in text for people,
// it replaces the last version wherever the file does not have it by chance. One that the config names in full
// does hold it somewhere.
func (k listedFiles) occurrences(c *Holder, name string, named bool) (edits []edit, err error) {
	s := k.set
	file, err := s.read(name)
	if marks := manifest.Marks(file.Data, c.knownVersions()...); err != nil || marks != nil {
		return s.markEdits(c, name, marks), err
	}
	if isLocked(name) { // it follows its manifests
		return nil, nil
	}
	past := s.pastOf(c, c.lastReleases(), name)
	if lines := versionline.Find(past.History); lines != nil {
		edits = s.lineEdits(c, name, lines)
	}
	if edits != nil && !classify.IsProse(name) {
		return edits, past.err
	}
	values := without(c.versionsIn(file.Data), s.foreignVersions(name, file.Data))
	if own := without(values, versionline.ByChance(file.Data, past.History)); own != nil || edits != nil || !named {
		values = own
	}
	return appendUntaken(edits, sliceutil.Map(values,
		func(value manifest.Value) edit { return setting(name, value, c.spell(value.Text)) })), past.err
}

// versionsIn returns where a text has the last version, or one that an earlier run has written.
func (c *Holder) versionsIn(data []byte) []manifest.Value {
	short := c.Next.Short() // for 1.0.0, a "1.0" is some other version
	return sliceutil.Filter(manifest.Versions(data, c.knownVersions()...), func(value manifest.Value) bool {
		return c.wasVersion(value.Text) && version.Parse(value.Text).Short() == short
	})
}

func without(values, others []manifest.Value) []manifest.Value {
	return sliceutil.Filter(values, func(value manifest.Value) bool { return !slices.ContainsFunc(others, value.Overlaps) })
}

// foreignVersions returns those that a manifest has for packages from elsewhere.
func (s *Set) foreignVersions(name string, data []byte) (found []manifest.Value) {
	if manifest.FormatOf(name) == "" {
		return nil
	}
	m, err := manifest.Parse(name, data)
	if err != nil {
		return nil
	}
	own := platformPackages(&pkg{Manifest: m})
	for _, d := range m.Dependencies {
		if d.Path == "" && !s.local[packageName{m.Format, d.Name}] && !slices.Contains(own, d) {
			found = append(found, d.Version)
		}
	}
	return found
}

// isExtra reports whether a file is meant by one of release-please's, whose usual places are only in own sources.
func (s *Set) isExtra(c *Holder, extra manifest.ExtraFile, name string) bool {
	return config.Glob(extra.Glob).Matches(name) &&
		(!extra.Implied || s.holderOf(name) == c && classify.ClassOf(name) == classify.SourceFile)
}

// extraFiles sets the version in release-please's extra-files and version-file.
func (k listedFiles) extraFiles(ctx context.Context, c *Holder) (edits []edit, err error) {
	s := k.set
	settings, err := s.components.ReleasedPackage(c.Component)
	for _, extra := range settings.ExtraFiles {
		names, err := s.tracked(ctx, config.Glob(extra.Glob))
		if err != nil {
			return nil, err
		}
		if len(names) == 0 && !extra.Implied {
			s.log.Warnf("%s names %s, but git tracks no such file", manifest.ReleasePleaseConfig, extra.Glob)
		}
		for _, name := range names {
			if s.isExtra(c, extra, name) {
				found, err := k.extraFile(c, extra, name)
				if err != nil {
					return nil, err
				}
				edits = append(edits, found...)
			}
		}
	}
	return edits, err
}

// extraFile sets marked lines, and what the query finds or else a constant such as Ruby's VERSION.
func (k listedFiles) extraFile(c *Holder, extra manifest.ExtraFile, name string) (edits []edit, err error) {
	file, err := k.set.read(name)
	if err == nil && extra.Query != "" {
		edits, err = k.set.queryEdits(c, query{name, extra.Query})
	} else if value, _ := manifest.Assigned(file.Data, c.knownVersions()...); c.wasVersion(value.Text) {
		edits = []edit{setting(name, value, c.spell(value.Text))}
	}
	if extra.Implied {
		edits = slices.DeleteFunc(edits, func(e edit) bool { return !c.owns(c.Folder, e.Old.Text, false) })
	}
	return append(edits, k.set.markEdits(c, name, manifest.Marks(file.Data, c.knownVersions()...))...), err
}

// tracked returns the files in git's index that a glob matches.
func (s *Set) tracked(ctx context.Context, glob config.Glob) ([]string, error) {
	names, err := s.git.Tracked(ctx, glob.Folder())
	return slices.DeleteFunc(names, func(name string) bool { return !glob.Matches(name) }), err
}
