// Package workspace opens a repository: its files, its config, its forge and its components.
package workspace

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"path"
	"strings"

	"github.com/relnotes/relnotes/internal/base/report"
	"github.com/relnotes/relnotes/internal/config"
	"github.com/relnotes/relnotes/internal/git"
	"github.com/relnotes/relnotes/internal/git/spawn"
	"github.com/relnotes/relnotes/internal/repo/component"
	"github.com/relnotes/relnotes/internal/repo/history"
	"github.com/relnotes/relnotes/internal/repo/remote"
	"github.com/relnotes/relnotes/internal/text/link"
)

// Options say which repository to open, and how.
type Options struct {
	Dir Dir
	// Repo is OWNER/NAME or a git URL to clone. Without it the clone that holds Dir is read.
	Repo       string
	ConfigFile string
	// Component is the name of the one that is meant, or empty.
	Component string
	// Forge replaces the config's.
	Forge   link.Kind
	Offline bool
	Log     report.Log
	// ReadsLog says that the command will read commits, so that git can start on that.
	ReadsLog bool
	// Started, if set, has git's processes in the process's working directory.
	Started *spawn.Pool
}

// Workspace is an open repository. It is not safe for concurrent use, and the caller closes it.
type Workspace struct {
	Options
	Git     *git.Repo
	Objects *git.Objects
	Files   Files
	Config  config.Config
	// Configured is set if there is a config of relnotes' own. Other tools' settings fill the keys that it lacks.
	Configured bool
	Components *component.Set
	Remote     remote.Remote
	refs       git.Refs
	cloneDir   string
}

// Open reads the repository's config, remotes and tags. It reads no history and
// does not contact the forge, so it works in a shallow clone.
func Open(ctx context.Context, options Options) (*Workspace, error) {
	w := &Workspace{Options: options}
	if err := w.open(ctx); err != nil {
		w.Close()
		return nil, err
	}
	return w, nil
}

func (w *Workspace) open(ctx context.Context) (err error) {
	options := remote.Options{Forge: w.Forge, Offline: w.Offline, OnWait: w.Log.Waiting}
	if w.Repo == "" {
		w.Git, err = git.OpenWith(ctx, w.Dir.Join("."), w.pool())
	} else if w.cloneDir, err = os.MkdirTemp("", "relnotes-"); err == nil {
		options.Repo = w.source()
		w.Git, err = options.Clone(ctx, w.cloneDir, w.Log.Notice)
	}
	if err != nil {
		return err
	}
	if w.ReadsLog {
		w.Git.ExpectLog()
	}
	if err := w.readSettings(ctx, options); err != nil {
		return err
	}
	if w.refs, err = w.Git.Refs(ctx); err != nil {
		return err
	}
	w.Components, err = component.Find(ctx, component.Repository{
		Git: w.Git, Objects: w.Objects, Tags: w.refs.Tags, Config: w.Config, Name: path.Base(w.Remote.Links.URL),
		Named: w.Component, Read: w.Files.Bytes, Warn: w.Log.Warn,
	})
	return err
}

func (o Options) pool() *spawn.Pool {
	if o.Started != nil && o.Dir.Path == "" {
		return o.Started
	}
	return spawn.Opening(o.Dir.Join("."))
}

// readSettings reads the config, and finds the forge.
func (w *Workspace) readSettings(ctx context.Context, options remote.Options) (err error) {
	if w.Objects, err = w.Git.Objects(ctx); err != nil {
		return err
	}
	w.Files = Files{ctx: ctx, repo: w.Git, objects: w.Objects}.At("")
	if !w.Git.Bare {
		w.Dir.work = &w.Files
	}
	if w.Config, w.Configured, err = readConfig(w.Options, w.Files.Read); err != nil {
		return err
	}
	w.Config = w.Config.Over(w.importedConfig())
	w.Remote, err = remote.Locate(ctx, w.Git, w.Config, options)
	return err
}

// source lets a path such as "../project" start at Dir. One that could be OWNER/NAME is that.
func (w *Workspace) source() string {
	mayBeSlug := strings.Count(w.Repo, "/") == 1 && !strings.HasPrefix(w.Repo, ".") &&
		!strings.HasSuffix(w.Repo, ".bundle")
	if _, err := os.Stat(w.Dir.Join(w.Repo)); err != nil || mayBeSlug {
		return w.Repo
	}
	return w.Dir.Join(w.Repo)
}

// NewHistory returns a reader of the repository's history that does not ask the forge.
func (w *Workspace) NewHistory() *history.History {
	return &history.History{Git: w.Git, Refs: w.refs, Config: w.Config, Links: w.Remote.Links, Warn: w.Log.Warn}
}

// Close ends git's processes and removes the clone of Repo. It may be called again.
func (w *Workspace) Close() {
	if w.Objects != nil {
		w.Objects.Close()
		w.Objects = nil
	}
	if w.Git != nil {
		w.Git.Close()
	}
	if w.cloneDir != "" {
		_ = os.RemoveAll(w.cloneDir) // the system clears its temporary folder in the end
	}
}

// NoRepository reports whether Open failed only because there is no clone here, or no git.
// Commands that read one file can do without.
func (o Options) NoRepository(err error) bool {
	return o.Repo == "" && (errors.Is(err, git.ErrNoRepository) || errors.Is(err, exec.ErrNotFound))
}
