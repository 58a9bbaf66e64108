package component

import (
	"context"
	"path"

	"github.com/relnotes/relnotes/internal/git"
	"github.com/relnotes/relnotes/internal/repo/history"
	"github.com/relnotes/relnotes/internal/text/manifest"
)

const head = "HEAD"

// location is a component's folder in one commit.
type location struct {
	// commit is where it was found. It is empty if the component has no folder.
	commit string
	// folder is "" for the top.
	folder string
	// declaredBy is the file that says so. It is empty for a guess from the folder's name.
	declaredBy string
}

func (l location) found() bool { return l.commit != "" }

// why is the reason for the folder, or empty if there is none.
func (l location) why() string {
	switch {
	case l.declaredBy != "":
		return "from " + l.declaredBy
	case l.folder != "":
		return "guessed from the tag's name"
	}
	return ""
}

func (l location) isChart() bool { return path.Base(l.declaredBy) == string(manifest.Chart) }

// locator finds the folders of components.
type locator struct {
	ctx        context.Context
	git        *git.Repo
	trees      *trees
	components []*history.Component
	warn       func(string)
	// repository is the nameKey of the repository's name.
	repository string

	atHead    *packageIndex
	atHeadOf  map[*history.Component]location
	lastKnown map[*history.Component]location
	// shared has the results of sharedVersions.
	shared map[string]map[sharedEntry]string
	// origins has where each folder came from, and destinations where it went.
	origins, destinations map[string]location
	releasePlease         *manifest.ReleasePlease
	// offline is set once a blobless clone has failed to download.
	offline bool
}

func newLocator(ctx context.Context, repo Repository, components []*history.Component) *locator {
	return &locator{
		ctx:          ctx,
		git:          repo.Git,
		trees:        newTrees(repo.Objects),
		components:   components,
		warn:         repo.Warn,
		repository:   nameKey(repo.Name),
		atHeadOf:     map[*history.Component]location{},
		lastKnown:    map[*history.Component]location{},
		shared:       map[string]map[sharedEntry]string{},
		origins:      map[string]location{},
		destinations: map[string]location{},
	}
}

// folderAtHead returns the folder that the component's name leads to at HEAD.
func (l *locator) folderAtHead(c *history.Component) (at location, err error) {
	if at, known := l.atHeadOf[c]; known {
		return at, nil
	}
	if at, err = l.releasePleaseFolder(c); err == nil && !at.found() && c.Name != "" {
		at, err = l.search(head, c.Name, c.Latest().Version)
	}
	if err == nil {
		l.atHeadOf[c] = at
	}
	return at, err
}

// packageOf returns the folder at HEAD, or the first of the configured paths.
func (l *locator) packageOf(c *history.Component) (location, error) {
	if len(c.Paths) == 0 {
		return l.folderAtHead(c)
	}
	return l.locationOf(head, c.Paths[0].Folder()), nil
}

// isNamesake reports whether a component has the repository's name.
func (l *locator) isNamesake(c *history.Component) bool {
	return c.Name != "" && nameKey(c.Name) == l.repository
}

// lastKnownFolder returns the component's folder at HEAD or, if it was removed or renamed, at a release.
func (l *locator) lastKnownFolder(c *history.Component) (at location, err error) {
	if at, known := l.lastKnown[c]; known {
		return at, nil
	}
	if at, err = l.folderAtHead(c); err != nil || at.found() || c.Name == "" || len(c.Releases) == 0 {
		return at, err
	}
	at, err = l.search(c.Latest().Commit, c.Name, c.Latest().Version)
	// Ever longer steps back, so that a component that never had a folder costs little.
	for back := 1; err == nil && !at.found() && back < 2*(len(c.Releases)-1); back *= 2 {
		at, err = l.conventionalFolder(c.Releases[max(len(c.Releases)-1-back, 0)].Commit, c.Name)
	}
	if err == nil {
		l.lastKnown[c] = at
	}
	return at, err
}
