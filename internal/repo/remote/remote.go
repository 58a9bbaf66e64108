// Package remote finds which repository on which forge a clone belongs to, and connects to it.
package remote

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"
	"time"

	"github.com/relnotes/relnotes/ghsource"
	"github.com/relnotes/relnotes/internal/base/report"
	"github.com/relnotes/relnotes/internal/config"
	"github.com/relnotes/relnotes/internal/forge"
	"github.com/relnotes/relnotes/internal/forge/gitea"
	"github.com/relnotes/relnotes/internal/forge/github"
	"github.com/relnotes/relnotes/internal/forge/gitlab"
	"github.com/relnotes/relnotes/internal/git"
	"github.com/relnotes/relnotes/internal/text/link"
)

// Reasons why the forge can't be asked.
var (
	ErrOffline      = report.Hint(errors.New("this needs the forge"), "leave out --offline")
	ErrNoRepository = errors.New("no remote points to a forge; " +
		"add one, or set `repository: OWNER/NAME` in " + config.FileName)
	ErrNoToken = errors.New("no token")
)

// Unavailable reports whether err only says that the forge can't be asked.
func Unavailable(err error) bool {
	return errors.Is(err, ErrOffline) || errors.Is(err, ErrNoRepository) || errors.Is(err, ErrNoToken)
}

// unavailableError is one of those reasons in more exact words.
type unavailableError struct {
	reason  error
	message string
}

func unavailablef(reason error, format string, args ...any) error {
	return unavailableError{reason, fmt.Sprintf(format, args...)}
}

func (e unavailableError) Error() string { return e.message }
func (e unavailableError) Unwrap() error { return e.reason }

// Options say where to look, and whether the forge may be contacted.
type Options struct {
	// Repo is the OWNER/NAME or URL that the clone was made from, if relnotes made it.
	Repo string
	// Forge is the one that the user named, if any. It comes before the config's.
	Forge   link.Kind
	Offline bool
	// OnWait is told of each pause for a rate limit or a retry.
	OnWait func(reason string, d time.Duration)
}

func (options Options) locator(configured link.Kind) (l locator, err error) {
	if name := string(cmp.Or(options.Forge, configured)); name != "" {
		l.declared, err = link.ParseKind(name)
	}
	return l, err
}

// Remote is a repository on a forge. Its Links are empty if nothing tells where that is.
type Remote struct {
	Links link.Links
	// Client connects on first use. Where it can't, the error is one that Unavailable knows.
	Client func() (forge.Client, error)
	// GitToken returns the client's token, for fetching and pushing, or the zero Token.
	GitToken func() git.Token
}

// Locate finds a clone's repository. It does not contact the forge.
func Locate(ctx context.Context, repo *git.Repo, settings config.Config, options Options) (Remote, error) {
	l, err := options.locator(settings.Forge)
	if err != nil {
		return Remote{}, err
	}
	var found repository
	if options.Repo != "" {
		// The repository's own config had no say in where it was cloned from.
		cloned, _ := options.locator("")
		found = cloned.named(options.Repo)
		found = l.at(found.server, found.path)
	}
	if found.path == "" {
		found, err = l.ofClone(ctx, repo, string(settings.Repository))
	}
	return Remote{
		Links:    found.links(),
		Client:   sync.OnceValues(func() (forge.Client, error) { return found.connect(options) }),
		GitToken: func() git.Token { return found.gitToken(options.Forge != "") },
	}, err
}

func (r repository) connect(options Options) (forge.Client, error) {
	switch {
	case r.path != "" && r.kind == "":
		return nil, report.Hint(unavailablef(ErrNoRepository, "nothing says which forge %s is", r.server.Host),
			"pass --forge github, gitlab or gitea, or set `forge:` in "+config.FileName)
	case options.Offline:
		return nil, ErrOffline
	case r.path == "":
		return nil, ErrNoRepository
	}
	token, err := r.token(options.Forge != "")
	switch {
	case err != nil:
		return nil, err
	case r.kind == link.GitLab:
		return gitlab.New(r.server.URL(), r.path, token, options.OnWait)
	case r.kind.IsGitea():
		return gitea.New(r.kind, r.server.URL(), r.path, token, options.OnWait)
	}
	owner, name, _ := strings.Cut(r.path, "/")
	source, err := ghsource.FromEnvironment(
		ghsource.Repository{Host: r.server.Host, Owner: owner, Name: name}, ghsource.Options{OnWait: options.OnWait})
	if err != nil {
		return nil, err
	}
	return github.New(source), nil
}
