package project

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/relnotes/relnotes/ghsource"
	"github.com/relnotes/relnotes/internal/config"
	"github.com/relnotes/relnotes/internal/git"
	"github.com/relnotes/relnotes/internal/history"
	"github.com/relnotes/relnotes/internal/textfile"
)

// Reasons why GitHub can't be asked, beside ghsource.ErrNoToken.
var (
	ErrOffline      = errors.New("this needs GitHub; leave out --offline")
	ErrNoRepository = errors.New("no remote points to GitHub; add one, or set `repository: OWNER/NAME` in " + config.FileName)
)

// WithoutGitHub reports whether err only says that GitHub can't be asked.
func WithoutGitHub(err error) bool {
	return errors.Is(err, ErrOffline) || errors.Is(err, ErrNoRepository) || errors.Is(err, ghsource.ErrNoToken)
}

// onOtherForge recognises hosts that have other URLs, and no pull requests that relnotes can read.
func onOtherForge(repository ghsource.Repository) bool {
	forges := []string{"gitlab", "bitbucket", "codeberg", "gitea", "googlesource", "sr.ht"}
	return slices.ContainsFunc(forges, func(forge string) bool { return strings.Contains(repository.Host, forge) })
}

func (p *Project) clone(ctx context.Context) (err error) {
	url, shown := p.options.Repo, "the repository"
	if repository, err := ghsource.ParseRepository(url); err == nil {
		if shown = repository.String(); !onOtherForge(repository) {
			p.Repository = repository
		}
		if !strings.Contains(url, ":") {
			url = repository.URL() + ".git"
		}
	}
	if p.cloneDir, err = os.MkdirTemp("", "relnotes-"); err != nil {
		return err
	}
	p.options.Notice("cloning " + shown + " without file contents")
	if p.Git, err = git.Clone(ctx, url, p.cloneDir); err != nil {
		return fmt.Errorf("%w; check --repo, and that git can clone it", err)
	}
	return nil
}

// locate finds the project on GitHub. In a fork, upstream has the pull requests.
func (p *Project) locate(ctx context.Context) error {
	if p.Repository.Name != "" {
		return nil
	}
	remotes, err := p.Git.Remotes(ctx)
	if err != nil {
		return err
	}
	rank := func(r git.Remote) int { return slices.Index([]string{"origin", "github", "upstream"}, r.Name) }
	slices.SortStableFunc(remotes, func(a, b git.Remote) int { return cmp.Compare(rank(b), rank(a)) })
	for _, remote := range remotes {
		repository, err := ghsource.ParseRepository(remote.URL)
		if err == nil && strings.Contains(remote.URL, ":") && !onOtherForge(repository) {
			p.Repository = repository
			break
		}
	}
	if named := os.Getenv("GITHUB_REPOSITORY"); named != "" {
		if p.Repository, err = ghsource.ParseRepository(named); err != nil {
			return fmt.Errorf("GITHUB_REPOSITORY: %w", err)
		}
	} else if p.Config.Repository != "" {
		host := p.Repository.Host
		p.Repository, err = ghsource.ParseRepository(string(p.Config.Repository))
		p.Repository.Host = cmp.Or(host, p.Repository.Host)
	}
	return err
}

// RepositoryURL is the base of links, or empty if the repository is not known.
func (p *Project) RepositoryURL() string {
	if p.Repository.Name == "" {
		return ""
	}
	return p.Repository.URL()
}

// GitHub returns the client. Its error wraps ErrOffline, ErrNoRepository or ghsource.ErrNoToken
// where there is none to be had.
func (p *Project) GitHub() (client *ghsource.Client, err error) {
	switch {
	case p.options.Offline:
		return nil, ErrOffline
	case p.Repository.Name == "":
		return nil, ErrNoRepository
	case p.client == nil:
		p.client, err = ghsource.FromEnvironment(p.Repository, ghsource.Options{OnWait: p.options.OnWait})
	}
	return p.client, err
}

// source returns where pull requests are read: the --prs file, else GitHub. It is
// nil where git is all there is, and says so once unless that was asked for.
func (p *Project) source() (history.Source, error) {
	if p.connected {
		return p.History.Source, nil
	}
	if p.options.PRFile != "" {
		source, err := readPRFile(p.options.PRFile)
		if err != nil {
			return nil, err
		}
		p.History.Source, p.connected = source, true
		return source, nil
	}
	switch client, err := p.GitHub(); {
	case err == nil:
		p.History.Source, p.History.SourceIsComplete = client, true
	case errors.Is(err, ghsource.ErrNoToken):
		p.options.Notice(fmt.Sprintf("using git alone, without labels and release-note blocks: %v", err))
	case errors.Is(err, ErrNoRepository):
		p.options.Notice(fmt.Sprintf("using git alone, without links, labels and release-note blocks: %v", err))
	case !errors.Is(err, ErrOffline):
		return nil, err
	}
	p.connected = true
	return p.History.Source, nil
}

// prFile is the pull requests of --prs, by number.
type prFile map[int]ghsource.PullRequest

func readPRFile(path string) (prFile, error) {
	data, err := textfile.Read(path)
	if err != nil {
		return nil, fmt.Errorf("%w; check --prs", err)
	}
	prs, err := ghsource.ReadPullRequests(bytes.NewReader(data))
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	file := prFile{}
	for _, pr := range prs {
		file[pr.Number] = pr
	}
	return file, nil
}

func (f prFile) PullRequests(_ context.Context, numbers []int) (map[int]ghsource.PullRequest, error) {
	found := map[int]ghsource.PullRequest{}
	for _, number := range numbers {
		if pr, ok := f[number]; ok {
			found[number] = pr
		}
	}
	return found, nil
}

// PullRequestsOfCommits knows only merge commits, and those only if the file was exported with them.
func (f prFile) PullRequestsOfCommits(_ context.Context, ids []string) (map[string]int, error) {
	byCommit, found := map[string]int{}, map[string]int{}
	for _, pr := range f {
		byCommit[pr.MergeCommit] = max(byCommit[pr.MergeCommit], pr.Number)
	}
	for _, id := range ids {
		if number := byCommit[id]; number != 0 {
			found[id] = number
		}
	}
	return found, nil
}
