package remote

import (
	"cmp"
	"net"
	"net/url"
	"os"
	"slices"
	"strings"

	"github.com/cli/go-gh/v2/pkg/auth"
	"github.com/cli/go-gh/v2/pkg/ssh"

	"github.com/relnotes/relnotes/ghsource"
	"github.com/relnotes/relnotes/internal/forge"
	"github.com/relnotes/relnotes/internal/text/link"
)

// server is a forge at an address, whose Path is the folder that it is installed under.
type server struct {
	forge.Address
	// kind is empty if nothing says what the host runs.
	kind link.Kind
	// identified is set if the environment names the host, or it is a public service.
	identified bool
}

func serverAt(address string, kind link.Kind) server {
	return server{forge.ParseServer(address), kind, true}
}

// sameAPI reports whether two kinds are equal, with Gitea and Forgejo counted as one.
func sameAPI(a, b link.Kind) bool { return a == b || (a.IsGitea() && b.IsGitea()) }

// ciJob returns the server and repository of the CI job that is running, if any.
func ciJob() (s server, path string) {
	env := os.Getenv
	switch {
	case env("CI_SERVER_URL") != "":
		return serverAt(env("CI_SERVER_URL"), link.GitLab), env("CI_PROJECT_PATH")
	// The runners of Forgejo and Gitea set GitHub's variables too.
	case env("FORGEJO_SERVER_URL") != "":
		return serverAt(env("FORGEJO_SERVER_URL"), link.Forgejo),
			cmp.Or(env("FORGEJO_REPOSITORY"), env("GITHUB_REPOSITORY"))
	case env("GITEA_ACTIONS") == "true", strings.HasSuffix(env("GITHUB_API_URL"), "/api/v1"):
		return serverAt(env("GITHUB_SERVER_URL"), link.Gitea), env("GITHUB_REPOSITORY")
	case env("GITHUB_ACTIONS") == "true":
		return defaultGitHub(), env("GITHUB_REPOSITORY")
	}
	return server{}, ""
}

func defaultGitHub() server {
	return serverAt(cmp.Or(os.Getenv("GITHUB_SERVER_URL"), os.Getenv("GH_HOST"), "github.com"), link.GitHub)
}

// hostVariable names the host that a forge's token is for.
func hostVariable(kind link.Kind) string { return strings.ToUpper(string(kind)) + "_HOST" }

// namedServers are those that the environment names. ghsource knows more of GitHub's.
func namedServers() []server {
	var named []server
	for _, kind := range []link.Kind{link.GitLab, link.Gitea, link.Forgejo} {
		named = append(named, serverAt(os.Getenv(hostVariable(kind)), kind))
	}
	ofJob, _ := ciJob()
	return slices.DeleteFunc(append(named, ofJob), func(s server) bool { return s.Host == "" })
}

// defaultServer is where a repository is that has only a path. Its Host is empty if that is not known.
func defaultServer(kind link.Kind) server {
	if ofJob, _ := ciJob(); kind == "" && ofJob.Host != "" {
		return ofJob
	}
	named := namedServers()
	switch at := slices.IndexFunc(named, func(s server) bool { return sameAPI(s.kind, kind) }); {
	case at >= 0:
		return named[at]
	case kind == link.GitLab:
		return serverAt("gitlab.com", kind)
	case kind.IsGitea():
		return server{kind: kind}
	}
	return defaultGitHub()
}

// serverOf says what a remote's host runs, by the environment or else by its name.
func serverOf(remote forge.Address) server {
	s := identify(remote)
	if s.identified || !remote.SSH {
		return s
	}
	// People with several accounts give a host other names in their SSH config.
	remote.Host = ssh.NewTranslator().Translate(&url.URL{Scheme: "ssh", Host: remote.Host}).Hostname()
	if target := identify(remote); target.identified || !strings.Contains(s.Host, ".") {
		target.kind = cmp.Or(target.kind, s.kind)
		return target
	}
	return s
}

func identify(remote forge.Address) server {
	for _, named := range namedServers() {
		if named.Host == remote.Host || (remote.SSH && hostname(named.Host) == remote.Host) {
			return named
		}
	}
	switch host := auth.NormalizeHostname(remote.Host); strings.TrimPrefix(host, "www.") {
	case "github.com":
		return serverAt(host, link.GitHub)
	case "gitlab.com", "altssh.gitlab.com":
		return serverAt("gitlab.com", link.GitLab)
	case "gitea.com":
		return serverAt("gitea.com", link.Gitea)
	case "codeberg.org":
		return serverAt("codeberg.org", link.Forgejo)
	}
	s := server{Address: forge.Address{Scheme: remote.Scheme, Host: remote.Host}}
	if s.identified = ghsource.IsKnownHost(s.Host); s.identified || auth.IsTenancy(s.Host) {
		s.kind = link.GitHub
	}
	for _, word := range strings.FieldsFunc(hostname(s.Host), func(r rune) bool { return r == '.' || r == '-' }) {
		if kind, err := link.ParseKind(strings.TrimRight(word, "0123456789")); err == nil {
			s.kind = cmp.Or(s.kind, kind)
		}
	}
	return s
}

func hostname(host string) string { return (&url.URL{Host: host}).Hostname() }

func isLoopback(host string) bool {
	return hostname(host) == "localhost" || net.ParseIP(hostname(host)).IsLoopback()
}
