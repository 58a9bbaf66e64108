// Package versionfiles finds the files that hold components' versions, and works out their edits for a release.
package versionfiles

import (
	"context"
	"path"
	"slices"

	"github.com/relnotes/relnotes/internal/base/report"
	"github.com/relnotes/relnotes/internal/config"
	"github.com/relnotes/relnotes/internal/git"
	"github.com/relnotes/relnotes/internal/repo/component"
	"github.com/relnotes/relnotes/internal/repo/history"
	"github.com/relnotes/relnotes/internal/repo/workspace"
	"github.com/relnotes/relnotes/internal/text/manifest"
	"github.com/relnotes/relnotes/internal/text/textfile"
)

// source is what a Set is read from.
type source struct {
	git        *git.Repo
	objects    *git.Objects
	components *component.Set
	files      workspace.Files
	log        report.Log
	// listed is version-files at the top of the config.
	listed []config.Glob
	// repositoryURL is empty without a remote.
	repositoryURL string
}

// Set is the components that are released, with their manifests as the files have them now.
type Set struct {
	// Holders are the active components, and any other that was asked for.
	Holders []*Holder

	source
	active    component.Active
	byHistory map[*history.Component]*Holder
	packages  []*pkg
	// dependents has the packages that name a dependency, and local all that the repository declares.
	dependents map[packageName][]*pkg
	local      map[packageName]bool
	// changesets is the zero value unless usesChangesets.
	changesets     manifest.Changesets
	usesChangesets bool
	// cache has each file as it was first read.
	cache map[string]textfile.File
	// marked has the answer of markedFiles, changed those of changedSince, and snapshots those of at.
	changed   map[string][]git.Difference
	marked    *[]string
	snapshots map[string]*Set
}

// Read reads the manifests of the components that are still released.
func Read(w *workspace.Workspace) (*Set, error) {
	return source{w.Git, w.Objects, w.Components, w.Files, w.Log, w.Config.VersionFiles, w.Remote.Links.URL}.open()
}

func (from source) open() (s *Set, err error) {
	s = &Set{
		source:    from,
		byHistory: map[*history.Component]*Holder{}, dependents: map[packageName][]*pkg{}, local: map[packageName]bool{},
		cache: map[string]textfile.File{}, changed: map[string][]git.Difference{}, snapshots: map[string]*Set{},
	}
	if s.active, err = s.components.Active(); err != nil {
		return nil, err
	}
	if s.changesets, s.usesChangesets, err = s.components.Changesets(); err != nil {
		return nil, err
	}
	for _, c := range s.active.All {
		if _, err := s.add(c); err != nil {
			return nil, err
		}
	}
	for _, c := range s.Holders {
		if err := s.joinGroup(c); err != nil {
			return nil, err
		}
	}
	return s, s.readPackages()
}

// HolderOf returns the one for c. It is added if it is not among the active ones, as when the user names it.
func (s *Set) HolderOf(c *history.Component) (*Holder, error) {
	if known := s.byHistory[c]; known != nil {
		return known, nil
	}
	if len(c.Releases) == 0 { // the user's name for a package without tags
		if at := slices.IndexFunc(s.Holders, func(known *Holder) bool { return known.Name == c.Name }); at >= 0 {
			return s.Holders[at], nil
		}
	}
	added, err := s.add(c)
	if err != nil {
		return nil, err
	}
	return added, s.joinGroup(added)
}

func (s *Set) add(c *history.Component) (*Holder, error) {
	folder, err := s.components.Folder(c)
	added := &Holder{Component: c, Folder: folder, resolved: s.components.Of(c)}
	for _, p := range s.packages {
		if p.Folder() == folder && folder != "" {
			p.moveTo(added)
		}
	}
	s.Holders, s.byHistory[c] = append(s.Holders, added), added
	return added, err
}

func (s *Set) joinGroup(c *Holder) error {
	if c.Group != nil {
		return nil
	}
	group, err := c.resolved.Group()
	if len(group.Members) < 2 {
		return err
	}
	var members []*Holder
	for _, member := range group.Members {
		for _, known := range s.byHistory[member.Component].Members() {
			if !slices.Contains(members, known) {
				members = append(members, known)
			}
		}
	}
	for _, member := range members {
		member.Group = members
	}
	return nil
}

// holderOf returns the innermost component that has a file, or nil.
func (s *Set) holderOf(file string) *Holder { return s.byHistory[s.active.Holder(file)] }

// ParentOf returns the component whose folder holds c's, or nil.
func (s *Set) ParentOf(c *Holder) *Holder {
	// The folder above may be its own too, as client is for the module in client/v3.
	for folder := c.Folder; folder != "" && folder != "."; folder = path.Dir(folder) {
		if parent := s.holderOf(folder); parent != c {
			return parent
		}
	}
	return nil
}

// read returns a file that need not exist.
func (s *Set) read(name string) (textfile.File, error) {
	if file, ok := s.cache[name]; ok {
		return file, nil
	}
	file, err := workspace.Optional(s.files.Read(name))
	if err == nil {
		s.cache[name] = file
	}
	return file, err
}

// changedSince returns the files in which HEAD differs from a commit.
func (s *Set) changedSince(ctx context.Context, commit string) (changed []git.Difference, err error) {
	if s.changed[commit] == nil {
		s.changed[commit], err = s.git.DiffTrees(ctx, commit, "HEAD")
	}
	return s.changed[commit], err
}

// at returns the set as a commit has the files, or the work tree for "". It logs nothing.
func (s *Set) at(commit string) (then *Set, err error) {
	if s.snapshots[commit] == nil {
		from := s.source
		from.log, from.files = report.Log{}, s.files.At(commit)
		if then, err = from.open(); err != nil {
			return nil, err
		}
		s.snapshots[commit] = then
	}
	return s.snapshots[commit], nil
}
