package component

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/relnotes/relnotes/internal/config"
	"github.com/relnotes/relnotes/internal/repo/history"
	"github.com/relnotes/relnotes/internal/text/manifest"
)

// Component is a line of tags, and what the repository says of it. Each part is resolved once, with its reason.
type Component struct {
	*history.Component
	set        *Set
	lastTagged time.Time
	// renamed says why tags with another name are its own, if any are.
	renamed string
	// joins is the component whose group it starts in, before it has a tag.
	joins   *Component
	home    func() (Home, error)
	retired func() (string, error)
	bundled func() ([]config.Glob, error)
}

// Of returns the component that has a line of tags.
func (s *Set) Of(line *history.Component) *Component {
	c := s.resolved[line]
	if c == nil {
		c = &Component{Component: line, set: s}
		c.home, c.retired = sync.OnceValues(c.findHome), sync.OnceValues(c.whyRetired)
		c.bundled = sync.OnceValues(c.findBundled)
		for _, tag := range line.Releases {
			if tag.Date.After(c.lastTagged) {
				c.lastTagged = tag.Date
			}
		}
		s.resolved[line] = c
	}
	return c
}

// Home is where a component is at HEAD.
type Home struct {
	// Folder is "" for the top.
	Folder string
	// Why is a phrase such as "from lib/go.mod".
	Why string
}

// Home returns the component's own folder at HEAD, after any moves.
func (c *Component) Home() (Home, error) { return c.home() }

func (c *Component) findHome() (Home, error) {
	if len(c.Paths) > 0 {
		return Home{c.Paths[0].Folder(), "from " + config.FileName}, nil
	}
	l := c.set.locator
	at, err := l.folderAt(c.Component, head)
	home := Home{at.folder, cmp.Or(at.why(), "its tags name no folder")}
	if err != nil || at.folder == "" {
		return home, err
	}
	if own, err := l.trees.list(head + ":" + at.folder); err != nil || own.isPackage {
		return home, err
	}
	home.Folder, _, err = l.splitMajors(c.Component, at, c.Latest().Version)
	return home, err
}

// ChangelogPlace is where a component's changelog is, as far as that does not take reading changelogs.
type ChangelogPlace struct {
	// File is its path or pattern from the top. If it is empty, the changelog is the one that Folder has.
	File, Folder string
	Why          string
}

// ChangelogPlace returns where the component's changelog is. One that shares its folder with a more
// important component has CHANGELOG-NAME.md, so that each has a file of its own.
func (c *Component) ChangelogPlace() (ChangelogPlace, error) {
	if c.Changelog != "" {
		return ChangelogPlace{File: c.Changelog, Why: "from " + config.FileName}, nil
	}
	if released, err := c.set.ReleasedPackage(c.Component); err != nil || released.Changelog != "" {
		return ChangelogPlace{File: released.Changelog, Why: "from " + manifest.ReleasePleaseConfig}, err
	}
	home, err := c.Home()
	if err != nil {
		return ChangelogPlace{}, err
	}
	var owner *history.Component
	if !c.Main && c.Name != "" { // finding it takes every component's folder, also of those long gone
		owner, err = c.set.Owner(home.Folder)
	}
	if owner == nil || owner == c.Component {
		return ChangelogPlace{Folder: home.Folder, Why: "the folder is its own"}, err
	}
	name := "CHANGELOG-" + strings.NewReplacer("/", "-", "@", "").Replace(c.Name) + ".md"
	return ChangelogPlace{path.Join(home.Folder, name), home.Folder, "it shares the folder with " + owner.Flag()}, err
}

// Packages returns the manifests at HEAD of which this is the innermost active component. One that is not active
// has those in its own folder.
func (c *Component) Packages() ([]*manifest.Manifest, error) {
	active, err := c.set.Active()
	if err != nil {
		return nil, err
	}
	if slices.Contains(active.All, c.Component) {
		return active.packages[c.Component], nil
	}
	home, err := c.Home()
	if err != nil || home.Folder == "" {
		return nil, err
	}
	return c.set.locator.atHead.byFolder[home.Folder], nil
}

// Standing returns what the user should know of the component for one release: that it goes on from a tag of
// another name, or that it is retired. Mostly that is nothing.
func (c *Component) Standing(r history.Range) (string, error) {
	if r.Previous.Commit != "" && c.NamedIn(r.Previous) != c.NamedIn(r.Tag) {
		return fmt.Sprintf("%s is taken for a release of this component, since %s; if it is not, set "+
			"components[].tags in %s", r.Previous.Name, c.renamed, config.FileName), nil
	}
	if r.Tagged() || len(c.Releases) == 0 || len(c.set.All) == 1 {
		return "", nil
	}
	retired, err := c.Retired()
	if retired == "" {
		return "", err
	}
	return fmt.Sprintf("the line of %s seems to have ended: %s", c.Latest().Name, retired), err
}
