package ghsource

import (
	"fmt"
	"net/url"
	"os"
	"strings"

	"github.com/cli/go-gh/v2/pkg/auth"
	"github.com/cli/go-gh/v2/pkg/ssh"
)

const publicHost = "github.com"

// Repository names a repository on github.com or a GitHub Enterprise host.
type Repository struct{ Host, Owner, Name string }

// URL is the repository's web page.
func (r Repository) URL() string { return "https://" + r.Host + "/" + r.String() }

// String returns "owner/name".
func (r Repository) String() string { return r.Owner + "/" + r.Name }

// ParseRepository reads OWNER/NAME, or the https, ssh or scp-style URL of a git
// remote. The host of OWNER/NAME is that of GITHUB_SERVER_URL, else GH_HOST,
// else github.com. Credentials in a URL are dropped, and no error repeats them.
func ParseRepository(s string) (Repository, error) {
	host, path := splitRemote(strings.TrimSpace(s))
	owner, name, _ := strings.Cut(strings.TrimSuffix(strings.TrimSuffix(path, "/"), ".git"), "/")
	if !isHost(host) || !isName(owner) || owner[0] == '.' || !isName(name) || strings.HasSuffix(name, ".bundle") {
		shown := fmt.Sprintf("%q", s)
		if strings.ContainsAny(s, "@?") {
			shown = "the URL"
		}
		return Repository{}, fmt.Errorf("%s names no GitHub repository; write OWNER/NAME or https://HOST/OWNER/NAME", shown)
	}
	return Repository{Host: auth.NormalizeHostname(host), Owner: owner, Name: name}, nil
}

// splitRemote returns an empty host for what is not on a server.
func splitRemote(remote string) (host, path string) {
	if !strings.Contains(remote, "://") {
		server, path, scpStyle := strings.Cut(remote, ":")
		if !scpStyle {
			return defaultHost(), remote
		}
		remote = "ssh://" + server + "/" + strings.TrimPrefix(path, "/")
	}
	address, err := url.Parse(remote)
	if err != nil {
		return "", ""
	}
	path = strings.TrimPrefix(address.Path, "/")
	switch address.Scheme {
	case "https", "http":
		return strings.TrimSuffix(address.Host, ":443"), path
	case "git":
		return address.Hostname(), path
	case "ssh", "git+ssh", "ssh+git":
		return resolveSSHAlias(address.Hostname()), path
	}
	return "", ""
}

// resolveSSHAlias sees through the names that people with several accounts give
// github.com in their SSH config.
func resolveSSHAlias(host string) string {
	if !isHost(host) || auth.NormalizeHostname(host) == publicHost {
		return host
	}
	target := ssh.NewTranslator().Translate(&url.URL{Scheme: "ssh", Host: host})
	if auth.NormalizeHostname(target.Hostname()) == publicHost {
		return publicHost
	}
	return host
}

func defaultHost() string {
	for _, variable := range []string{"GITHUB_SERVER_URL", "GH_HOST"} {
		if host := hostOf(os.Getenv(variable)); host != "" {
			return host
		}
	}
	return publicHost
}

// hostOf accepts a URL or a bare host.
func hostOf(server string) string {
	if !strings.Contains(server, "://") {
		server = "https://" + server
	}
	address, err := url.Parse(server)
	if err != nil {
		return ""
	}
	return auth.NormalizeHostname(strings.TrimSuffix(address.Host, ":443"))
}

const nameCharacters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_."

func isName(s string) bool {
	return strings.Trim(s, ".") != "" && strings.Trim(s, nameCharacters) == ""
}

// isHost refuses a single letter, which is a Windows drive.
func isHost(s string) bool {
	return len(s) > 1 && s[0] != '-' && strings.Trim(s, nameCharacters+":[]") == ""
}
