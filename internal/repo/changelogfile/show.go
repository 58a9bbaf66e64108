package changelogfile

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/relnotes/relnotes/internal/text/cite"
	"github.com/relnotes/relnotes/internal/text/textfile"

	"github.com/relnotes/relnotes/changelog"
	"github.com/relnotes/relnotes/internal/base/report"
	"github.com/relnotes/relnotes/internal/base/sliceutil"
	"github.com/relnotes/relnotes/internal/repo/history"
	"github.com/relnotes/relnotes/internal/repo/workspace"
	"github.com/relnotes/relnotes/internal/text/link"
	"github.com/relnotes/relnotes/internal/text/outline"
	"github.com/relnotes/relnotes/internal/text/version"
)

// ShowOptions choose sections of a changelog.
type ShowOptions struct {
	// Version may also be a whole tag, "unreleased" or "latest". Empty means the
	// unreleased changes, or the latest release if there are none.
	Version string
	File    string
	All     bool
	// FullLinks makes relative links lead to the forge, for text that will stand elsewhere.
	FullLinks bool
}

// shown is what show reads: one file, or several with the newest first.
type shown struct {
	files []textfile.File
	// component is the name of the one that is meant, if anything tells.
	component string
	links     link.Links
}

// Show returns the chosen sections. It needs no repository. Where there are none the error is a refusal.
func Show(ctx context.Context, where workspace.Options, options ShowOptions) ([]changelog.Notes, error) {
	if options.All && options.Version != "" {
		return nil, errors.New("--all takes every release; leave out VERSION, or leave out --all")
	}
	var w *workspace.Workspace // nil where there is no repository, or none is needed
	if options.File == "" || options.FullLinks {
		opened, err := workspace.Open(ctx, where)
		if err == nil {
			w = opened
			defer w.Close()
		} else if !where.NoRepository(err) {
			return nil, err
		}
	}
	s, err := changelogToShow(w, where, options)
	if err != nil {
		return nil, err
	}
	sections, err := s.sections(where.Log, options)
	if err != nil || !options.FullLinks || w == nil {
		return sections, err
	}
	return sections, linkToForge(ctx, w, s.files[0], sections)
}

// linkToForge leaves the links as they are if the file is outside the repository.
func linkToForge(ctx context.Context, w *workspace.Workspace, file textfile.File, sections []changelog.Notes) (err error) {
	name, ref := filepath.Join(w.Git.Prefix, file.Name), "HEAD"
	if filepath.IsAbs(file.Name) {
		name, _ = filepath.Rel(w.Git.Root, file.Name) // "" if it is on another drive
	}
	if w.Remote.Links.Kind.IsGitea() { // whose pages of files are for a branch, a tag or a commit
		ref, _ = w.Git.Resolve(ctx, ref)
	}
	for i := 0; err == nil && ref != "" && filepath.IsLocal(name) && i < len(sections); i++ {
		sections[i].Body, err = cite.WithFullLinks(sections[i].Body, w.Remote.Links, ref, filepath.ToSlash(name))
	}
	return err
}

func (s shown) sections(log report.Log, options ShowOptions) ([]changelog.Notes, error) {
	c := Read(s.files, s.links)
	if options.All {
		all, err := c.All()
		if err == nil && len(all) == 0 {
			err = report.Refusef("%s has no heading that names a version", c.name())
		}
		return ofComponent(all, s.component), err
	}
	section, err := c.choose(log, s.component, options.Version)
	if errors.Is(err, changelog.ErrNoSection) {
		return nil, report.Refusef("%v; `relnotes show --all` prints what it has", err)
	} else if err != nil {
		return nil, err
	}
	return []changelog.Notes{section}, nil
}

func changelogToShow(w *workspace.Workspace, where workspace.Options, options ShowOptions) (s shown, err error) {
	s.component, s.links.Kind = where.Component, where.Forge
	if options.File != "" {
		file, err := Named(where.Dir, options.File)
		if other, ok := errors.AsType[*MarkupError](CheckMarkup(file)); ok && err == nil {
			where.Log.Warn(fmt.Sprintf("%s is %s and is read as Markdown, so releases may be missed", other.File,
				other.Markup))
		}
		s.files = []textfile.File{file}
		return s, err
	}
	if w == nil {
		s.files, err = Local(where.Dir)
		return s, err
	}
	components, err := w.Components.Chosen()
	if err != nil {
		return s, err
	}
	// The file may know versions that the tags don't.
	named := options.Version
	if strings.EqualFold(named, "latest") {
		named = ""
	}
	if target, err := w.Components.Target(named); err == nil {
		if components = []*history.Component{target.Component}; named != "" {
			s.component = target.Component.Name
		}
	}
	s.links = w.Remote.Links
	if s.files, err = DefaultFiles(w, components); len(s.files) < 2 {
		return s, err
	}
	if len(components) > 1 {
		return s, fmt.Errorf("%s and %s are both changelogs; choose with --component or --file", s.files[0].Name,
			s.files[len(s.files)-1].Name)
	}
	if !options.All && (options.Version == "" || strings.EqualFold(options.Version, "unreleased")) {
		current, err := Of(w, components[0], "")
		at := slices.IndexFunc(s.files, func(f textfile.File) bool { return f.Name == current.Name })
		s.files = s.files[max(0, at):]
		return s, err
	}
	return s, nil
}

// choose takes a version as ShowOptions does.
func (c Changelog) choose(log report.Log, component, wanted string) (changelog.Notes, error) {
	if !strings.EqualFold(wanted, "latest") {
		notes, err := c.Find(component, wanted)
		if wanted != "" || !notes.Blank && !errors.Is(err, changelog.ErrNoSection) {
			return notes.Notes, err
		}
	}
	all, err := c.All()
	if err != nil {
		return changelog.Notes{}, err
	}
	released := slices.DeleteFunc(ofComponent(all, component), func(n changelog.Notes) bool { return n.Release.Version == "" })
	if len(released) == 0 {
		return changelog.Notes{}, fmt.Errorf("%s has %w for a release", c.name(), changelog.ErrNoSection)
	}
	// Versions from before a change of scheme, such as a date, don't count.
	isCalendar := func(n changelog.Notes) bool { return version.Parse(n.Release.Version).Calendar() }
	scheme := isCalendar(released[0])
	released = slices.DeleteFunc(released, func(n changelog.Notes) bool { return isCalendar(n) != scheme })
	latest := slices.MaxFunc(ofComponent(released, released[0].Release.Component), func(a, b changelog.Notes) int {
		return version.Parse(a.Release.Version).Compare(version.Parse(b.Release.Version))
	})
	log.Noticef("showing %s, the latest release", latest.Release.Version)
	return latest, nil
}

// ofComponent narrows the releases to a component, if any of their headings name it.
func ofComponent(all []changelog.Notes, component string) []changelog.Notes {
	own := sliceutil.Filter(all, func(n changelog.Notes) bool {
		return outline.Letters(n.Release.Component) == outline.Letters(component)
	})
	if component == "" || len(own) == 0 {
		return all
	}
	return own
}
