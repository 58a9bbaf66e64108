package remote

import (
	"cmp"
	"os"
	"slices"
	"strings"

	"github.com/relnotes/relnotes/ghsource"
	"github.com/relnotes/relnotes/internal/git"
	"github.com/relnotes/relnotes/internal/text/link"
)

// token returns the environment's token for the repository's host. Anyone can put "gitlab" into a host's
// name or a repository's config, so neither is enough to get one. byFlag says that the user named the forge.
func (r repository) token(byFlag bool) (string, error) {
	if r.kind == link.GitHub {
		if r.server.identified && r.server.kind != link.GitHub {
			return "", unavailablef(ErrNoToken, "no GitHub token for %s, which runs %s",
				r.server.Host, r.server.kind.Name())
		}
		token, err := ghsource.TokenFor(r.server.Host)
		if err != nil {
			return "", unavailablef(ErrNoToken, "%s", err.Error())
		}
		return token, nil
	}
	variable := strings.ToUpper(string(r.kind)) + "_TOKEN"
	token := os.Getenv(variable)
	if r.kind.IsGitea() {
		token = cmp.Or(token, os.Getenv("GITEA_TOKEN"), os.Getenv("FORGEJO_TOKEN"))
	}
	host, nameHost := r.server.Host, hostVariable(r.kind)+"="+r.server.URL()
	switch token = strings.TrimSpace(token); {
	case token == "" && r.ownsToken(byFlag):
		return "", unavailablef(ErrNoToken, "no %s token for %s; set %s", r.kind.Name(), host, variable)
	case token == "":
		return "", unavailablef(ErrNoToken, "no %s token for %s; set %s and %s",
			r.kind.Name(), host, variable, nameHost)
	case !r.ownsToken(byFlag):
		return "", unavailablef(ErrNoToken, "the %s token is not sent to %s; if it is for that host, set %s",
			r.kind.Name(), host, nameHost)
	}
	return token, nil
}

// ownsToken reports whether the environment's token may be sent to the repository's host. If the environment names
// hosts for this forge, it must be one of them. Otherwise it must be the public service, a host whose forge the
// user named with --forge, or this machine.
func (r repository) ownsToken(byFlag bool) bool {
	named := slices.DeleteFunc(namedServers(), func(s server) bool { return !sameAPI(s.kind, r.kind) })
	switch {
	case len(named) > 0:
		return slices.ContainsFunc(named, func(s server) bool { return s.Origin() == r.server.Origin() })
	case r.server.identified:
		return sameAPI(r.server.kind, r.kind)
	}
	return byFlag || isLoopback(r.server.Host)
}

// gitToken is the zero Token where there is none, so that git uses its own credentials.
func (r repository) gitToken(byFlag bool) git.Token {
	if r.kind != "" {
		if token, err := r.token(byFlag); err == nil {
			return git.Token{Server: r.server.Origin(), Secret: token}
		}
	}
	return git.Token{}
}
