// Package relnotes generates release notes from a git repository and its forge, as
// the command `relnotes generate` does. Package render writes them as Markdown, and
// package changelog into a CHANGELOG.md.
package relnotes

import (
	"cmp"
	"context"
	"sync"
	"time"

	"github.com/relnotes/relnotes/changelog"
	"github.com/relnotes/relnotes/internal/release"
	"github.com/relnotes/relnotes/internal/repo/workspace"
	"github.com/relnotes/relnotes/internal/text/link"
)

// Options say which release to generate. The zero value means the unreleased
// changes of the repository that holds the working directory.
type Options struct {
	// Dir is a folder in the clone, where the other paths here start. In a
	// monorepo, a component's folder also chooses that component.
	Dir string
	// Version is "1.2.3", "v1.2.3" or a whole tag. One that is not tagged yet ends at HEAD.
	Version string
	// Component is the name of a monorepo's component.
	Component string
	// From and To replace the ends of the range with versions or any revisions.
	From, To string
	// Paths limit the notes to changes in these files or folders.
	Paths []string
	// ConfigFile is read in place of .relnotes.yaml.
	ConfigFile string
	// PullRequestsFile holds pull requests, as `gh pr list --json` prints them, to read in place of the forge's.
	PullRequestsFile string
	// Forge is "github", "gitlab", "gitea" or "forgejo", for a host whose name doesn't tell.
	Forge string
	// Offline reads git alone. Otherwise a token in the environment, if any, is used as the command uses it.
	Offline bool
	// SkipDiff leaves file contents unread, and so the release without its interface and dependencies.
	SkipDiff bool
	// Contributors lists them in the release.
	Contributors bool
	// Now dates a version that is not tagged yet. The default is the present.
	Now time.Time
	// OnWarning, if set, is told of what a person should check, such as a guess that
	// hides changes. Its messages are the command's own, and calls don't overlap.
	OnWarning func(message string)
}

// Generate returns the notes of one release, with people's stored edits applied. It
// needs git on PATH, prints and writes nothing, and is safe for concurrent use.
// Any error is an [*Error].
func Generate(ctx context.Context, options Options) (changelog.Release, error) {
	g, err := release.Open(ctx, options.internal())
	if err != nil {
		return changelog.Release{}, typed(err)
	}
	defer g.Close()
	n, err := g.Notes(ctx, release.Request{
		Version: options.Version, From: options.From, To: options.To,
		Paths: options.Paths, Contributors: options.Contributors,
	})
	if err != nil {
		return changelog.Release{}, typed(err)
	}
	return n.Release, nil
}

func (o Options) internal() release.Options {
	options := release.Options{PRFile: o.PullRequestsFile, Now: cmp.Or(o.Now, time.Now()), Options: workspace.Options{
		Dir: workspace.Dir{Path: o.Dir}, ConfigFile: o.ConfigFile, Component: o.Component,
		Forge: link.Kind(o.Forge), Offline: o.Offline, ReadsLog: true,
	}}
	if o.SkipDiff {
		options.Diff = new(false)
	}
	if o.OnWarning != nil {
		var warning sync.Mutex
		options.Log.OnWarning = func(message string) {
			warning.Lock()
			defer warning.Unlock()
			o.OnWarning(message)
		}
	}
	return options
}
