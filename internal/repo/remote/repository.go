package remote

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/relnotes/relnotes/internal/forge"
	"github.com/relnotes/relnotes/internal/git"
	"github.com/relnotes/relnotes/internal/text/link"
)

// repository is a path on a server. The zero value is none.
type repository struct {
	server server
	path   string
	// kind is what the user says that the server runs, or else the server's own.
	kind link.Kind
}

// locator finds repositories.
type locator struct {
	// declared is the forge that the flag or the config names, if any.
	declared link.Kind
}

// at returns the zero repository for a path that the forge can't have.
func (l locator) at(s server, repoPath string) repository {
	r := repository{server: s, path: repoPath, kind: cmp.Or(l.declared, s.kind)}
	parts := strings.Split(repoPath, "/")
	switch {
	case s.Host == "" || !forge.IsRepositoryPath(repoPath), r.kind == link.GitHub && len(parts) > 2:
		return repository{}
	case r.kind.IsGitea(): // it has no subgroups, so what comes before the owner is its folder
		owner := len(parts) - 2
		r.server.Path, r.path = path.Join(s.Path, path.Join(parts[:owner]...)), path.Join(parts[owner:]...)
	}
	return r
}

func (l locator) atURL(remote string) repository {
	address, ok := forge.ParseAddress(remote)
	if !ok {
		return repository{}
	}
	s := serverOf(address)
	if !address.SSH {
		address.Path = strings.TrimPrefix(address.Path, s.Path+"/")
	}
	return l.at(s, address.Path)
}

// named reads a git URL, or a path on the default server.
func (l locator) named(name string) repository {
	if strings.Contains(name, ":") {
		return l.atURL(name)
	}
	name = strings.TrimSuffix(strings.TrimSuffix(strings.TrimSpace(name), "/"), ".git")
	return l.at(defaultServer(l.declared), name)
}

// ofRemotes prefers a remote on the declared forge, then one on any known forge, and then
// upstream, which in a fork has the pull requests.
func (l locator) ofRemotes(remotes []git.Remote) (best repository) {
	bestRank := -1
	for _, remote := range remotes {
		found := l.atURL(remote.URL)
		rank := 1 + slices.Index([]string{"origin", "github", "upstream"}, remote.Name)
		switch own := found.server.kind; {
		case l.declared == "" && own != "", l.declared != "" && sameAPI(own, l.declared):
			rank += 20
		case own == "":
			rank += 10
		}
		if found.path != "" && rank > bestRank {
			best, bestRank = found, rank
		}
	}
	return best
}

// ofClone takes the CI job's repository, else the configured path, else a remote's.
func (l locator) ofClone(ctx context.Context, repo *git.Repo, configured string) (repository, error) {
	remotes, err := repo.Remotes(ctx)
	if err != nil {
		return repository{}, err
	}
	own := l.ofRemotes(remotes)
	jobServer, jobPath := ciJob()
	// A job may have cloned from another forge.
	otherForge := own.server.identified || (own.server.kind != "" && !sameAPI(own.server.kind, jobServer.kind))
	if jobPath != "" && (!otherForge || own.server.Host == jobServer.Host) {
		if jobServer.kind.IsGitea() { // its runner may know it by an internal address, which GITEA_HOST replaces
			jobServer = defaultServer(jobServer.kind)
		}
		return l.declaredAt(jobServer, jobPath, "the CI job's repository")
	}
	if configured != "" {
		return l.declaredAt(cmp.Or(own.server, defaultServer(l.declared)), configured, "the configured repository")
	}
	// Outside a job the variable only fills in what the remote leaves open. A codespace sets it in every terminal.
	named := os.Getenv("GITHUB_REPOSITORY")
	agrees := own.path == "" || own.kind == "" && strings.EqualFold(own.path, named)
	if named != "" && agrees && os.Getenv("CODESPACES") == "" {
		return l.declaredAt(defaultGitHub(), named, "GITHUB_REPOSITORY")
	}
	return own, nil
}

func (l locator) declaredAt(s server, repoPath, source string) (repository, error) {
	found := l.at(s, repoPath)
	if found.path == "" && s.Host != "" {
		return found, fmt.Errorf("%s, %q, can't be a repository on %s; write OWNER/NAME", source, repoPath, s.Host)
	}
	return found, nil
}

func (r repository) links() link.Links {
	if r.kind == "" {
		return link.Links{}
	}
	return link.Links{Kind: r.kind, URL: r.server.URL() + "/" + r.path}
}
