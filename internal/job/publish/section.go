package publish

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/relnotes/relnotes/internal/text/cite"

	"github.com/relnotes/relnotes/changelog"
	"github.com/relnotes/relnotes/internal/release"
	releaseplan "github.com/relnotes/relnotes/internal/release/plan"
	"github.com/relnotes/relnotes/internal/repo/changelogfile"
	"github.com/relnotes/relnotes/internal/text/link"
	"github.com/relnotes/relnotes/internal/text/markdown"
	"github.com/relnotes/relnotes/render"
)

// section is the written text of a release.
type section struct {
	changelogfile.Written
	// path is that of its file from the top, or empty if that is outside the repository.
	path string
	// alone is set for a file that is the release's whole text, and no changelog.
	alone bool
}

// ownSection returns what the component's changelog says of a release: the checkout's, or else its tag's.
// It returns nil if that is nothing, or only what relnotes would write.
func ownSection(g *release.Generator, n *release.Notes) (*section, error) {
	if n.Range.Unreleased() {
		return nil, nil
	}
	written, err := changelogfile.Section(g.Workspace, n.Range.Component, n.Release)
	if isAbsent(err) && n.Range.Tagged() {
		g = g.At(n.Range.Tag.Commit)
		written, err = changelogfile.Section(g.Workspace, n.Range.Component, n.Release)
	}
	if isAbsent(err) || err == nil && (written.Release.Version == "" || strings.TrimSpace(written.Body) == "") {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	name, err := changelogfile.NameFor(g.Workspace, n.Range.Component, n.Release.Version)
	if err != nil {
		return nil, err
	}
	// The changelog at the top may be another component's, whose versions are its own.
	if file, _ := g.Files.Read(name); !file.Exists && !n.Range.Component.Main && written.Release.Component == "" {
		return nil, nil
	}
	if generated, err := releaseplan.IsGenerated(g, n, written); err != nil || generated {
		return nil, err
	}
	return &section{Written: written, path: g.Git.Target(name)}, nil
}

func isAbsent(err error) bool {
	return errors.Is(err, changelog.ErrNoSection) || errors.Is(err, changelogfile.ErrNone)
}

// namedSection reads the file that the user named.
func namedSection(g *release.Generator, n *release.Notes, file string) (*section, error) {
	r := n.Release
	written, err := changelogfile.ReadWritten(g.Dir, file, r)
	if errors.Is(err, changelog.ErrNoSection) && !n.Range.Tagged() { // a draft of what is still unreleased
		pending := r
		pending.Version, pending.SameAs = "", nil
		written, err = changelogfile.ReadWritten(g.Dir, file, pending)
	}
	switch found := written.Release.Version; {
	case err != nil:
		return nil, err
	case found != "" && !isVersionOf(r, found) && !isVersionOf(written.Release, r.Version):
		return nil, fmt.Errorf("%s has the notes of %s, not of %s; add them with `relnotes update %s`",
			file, found, r.Version, r.Tag)
	case strings.TrimSpace(written.Body) == "":
		return nil, fmt.Errorf("%s says nothing about %s; write its notes, or leave out --file", file, r.Version)
	}
	s := &section{Written: written, alone: written.Whole}
	if name := filepath.Join(g.Git.Prefix, file); filepath.IsLocal(name) && !filepath.IsAbs(file) && file != "-" {
		s.path = g.Git.Target(filepath.ToSlash(name))
	}
	return s, nil
}

func isVersionOf(release changelog.Release, version string) bool {
	return version == release.Version || slices.Contains(release.SameAs, version)
}

// text returns the section as a release's page needs it, followed by what only the diff knows.
func (s *section) text(r changelog.Release, links link.Links, ref string, verified bool) (string, error) {
	body, err := cite.WithFullLinks(s.Body, links, ref, s.path)
	if err != nil {
		return "", fmt.Errorf("%s: %w", s.Name, err)
	}
	parts := `{{template "upgrade notes" .}}{{template "foot" .}}`
	if s.alone {
		parts = `{{template "images" .}}`
	} else {
		body = markdown.Unwrap(body)
	}
	if !verified && (s.alone || s.Release.Images != nil) {
		r.Images = nil
	}
	lists, err := render.Markdown(s.lacking(r), render.Options{Template: parts})
	return strings.TrimSpace(body + "\n\n" + lists), err
}

// lacking returns a release's lists without those that the section has, and without its entries.
func (s *section) lacking(r changelog.Release) changelog.Release {
	lower := strings.ToLower(s.Body)
	hasHeading := func(title string) bool { return strings.Contains(lower+"\n", "# "+title+"\n") }
	if r.Entries = nil; hasHeading("interface changes") {
		r.Interface = nil
	}
	if hasHeading("contributors") {
		r.Contributors = nil
	}
	if strings.Contains(s.Body, r.CompareURL) {
		r.CompareURL = ""
	}
	r.UpgradeNotes = slices.DeleteFunc(slices.Clone(r.UpgradeNotes), func(note changelog.UpgradeNote) bool {
		return hasHeading("upgrade notes") || note.Path == s.path
	})
	r.Dependencies = slices.DeleteFunc(slices.Clone(r.Dependencies), func(d changelog.Dependency) bool {
		return slices.ContainsFunc(s.Items, func(item changelog.Item) bool {
			text := markdown.Unescape(item.Text)
			return strings.Contains(text, d.Name) && strings.Contains(text, strings.TrimPrefix(d.To, "v"))
		})
	})
	return r
}
