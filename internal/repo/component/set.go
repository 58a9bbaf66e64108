// Package component knows the parts of a repository that are released: which tags are whose, and for each its
// folder through every move, its packages, areas and group, and whether it is still released.
package component

import (
	"context"
	"errors"
	"slices"

	"github.com/relnotes/relnotes/internal/config"
	"github.com/relnotes/relnotes/internal/git"
	"github.com/relnotes/relnotes/internal/repo/history"
)

// Repository is what components are found in.
type Repository struct {
	Git     *git.Repo
	Objects *git.Objects
	Tags    []git.Tag
	Config  config.Config
	// Name is the repository's own, without its owner.
	Name string
	// Named is the component that the user chose, or empty.
	Named string
	// Read returns a file of the work tree, or fs.ErrNotExist.
	Read func(name string) ([]byte, error)
	Warn func(message string)
}

// Set is the components of a repository. It resolves each fact when it is first asked for, and is not safe for
// concurrent use.
type Set struct {
	// All has the tags of each component, also of the retired ones.
	All []*history.Component
	// named is the user's choice, and prefix the working directory from the top.
	named, prefix string
	config        config.Config
	read          func(name string) ([]byte, error)
	locator       *locator

	resolved map[*history.Component]*Component
	// nested has, for each folder, the packages below it at HEAD. removed are the tagged components that have no
	// folder there, and claims the others by theirs. All three are filled in by place.
	nested  map[string][]nestedPackage
	removed []*history.Component
	claims  map[string][]*history.Component

	// owners has each folder's among all components, and presentOwners without the removed ones.
	owners, presentOwners map[string]*history.Component

	active *Active
	groups map[*Component]*Group
}

// Find sorts a repository's tags into components. It reads trees only where two prefixes may be one line of releases.
func Find(ctx context.Context, repo Repository) (*Set, error) {
	s := &Set{
		All:   history.Components(repo.Tags, repo.Config.Components),
		named: repo.Named, prefix: repo.Git.Prefix, config: repo.Config, read: repo.Read,
		resolved: map[*history.Component]*Component{},
	}
	s.locator = newLocator(ctx, repo, s.All)
	if err := s.joinRenamed(); err != nil {
		return nil, err
	}
	return s, s.passOnMain()
}

// IsConfigured reports whether the config lists the component.
func (s *Set) IsConfigured(c *history.Component) bool {
	return slices.ContainsFunc(s.config.Components, func(listed config.Component) bool { return listed.Name == c.Name })
}

// Preload finds every component's folder at HEAD ahead of time. InRange needs them, and returns any error.
func (s *Set) Preload() { _ = s.place() }

// Target finds the release that a VERSION argument means; "" is Unreleased.
func (s *Set) Target(version string) (history.Target, error) {
	here, err := s.ofWorkingDir()
	if err != nil {
		return history.Target{}, err
	}
	query := history.Query{Version: version, Component: s.named, Here: here}
	target, err := history.Select(s.All, query)
	if unknown, ok := errors.AsType[*history.UnknownComponent](err); ok {
		if added, err := s.untagged(unknown.Name); err != nil {
			return target, err
		} else if added != nil {
			return history.Select(append(slices.Clip(s.All), added), query)
		}
	}
	return target, err
}

// untagged returns the package or folder of a name that was never released, or nil. A folder is a component as soon
// as somebody names it.
func (s *Set) untagged(name string) (*history.Component, error) {
	active, err := s.Active()
	if err != nil {
		return nil, err
	}
	if known, err := history.Named(active.All, name); err == nil {
		return known, nil
	}
	added := history.Unreleased(name, s.All)
	if at, err := s.locator.folderAtHead(added); err != nil || at.folder == "" {
		return nil, err
	}
	return added, nil
}

// Chosen returns the component that the user or the working directory names, else all.
func (s *Set) Chosen() ([]*history.Component, error) {
	if s.named != "" {
		target, err := s.Target("")
		return []*history.Component{target.Component}, err
	}
	if here, err := s.ofWorkingDir(); here != nil || err != nil {
		return []*history.Component{here}, err
	}
	return s.All, nil
}

// ofWorkingDir returns the innermost component that holds the working directory, or nil.
func (s *Set) ofWorkingDir() (here *history.Component, err error) {
	if s.prefix == "" {
		return nil, nil
	}
	longest := 0
	for _, component := range s.All {
		paths, err := s.Paths(component, head)
		if err != nil {
			return nil, err
		}
		for _, glob := range paths {
			// Of components that share a folder, the one with most releases is taken for the active one.
			if glob.Matches(s.prefix) &&
				(len(glob) > longest || len(glob) == longest && len(component.Releases) > len(here.Releases)) {
				here, longest = component, len(glob)
			}
		}
	}
	return here, nil
}
