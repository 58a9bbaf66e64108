package contract

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/relnotes/relnotes/ghsource"
	"github.com/relnotes/relnotes/internal/forge"
	"github.com/relnotes/relnotes/internal/forge/gitea"
	"github.com/relnotes/relnotes/internal/forge/github"
	"github.com/relnotes/relnotes/internal/forge/gitlab"
	"github.com/relnotes/relnotes/internal/testing/fakegithub"
	"github.com/relnotes/relnotes/internal/testing/fakegitlab"
	"github.com/relnotes/relnotes/internal/text/link"
)

func (f *forgeUnderTest) connect(path, token string) forge.Client {
	switch f.kind {
	case link.GitLab:
		return must(gitlab.New(f.proxy.URL, path, token, nil))
	case link.Gitea:
		return must(gitea.New(f.kind, f.proxy.URL, path, token, nil))
	}
	owner, name, _ := strings.Cut(path, "/")
	repository := ghsource.Repository{Owner: owner, Name: name}
	return github.New(must(ghsource.New(repository, token, ghsource.Options{APIURL: f.proxy.URL})))
}

// fakeSite is a site on either fake.
type fakeSite struct {
	server, path string
	change       func(func(*fakegithub.State))
	// ownNumbers is set where issues and pull requests are each numbered from 1.
	ownNumbers bool
	commits    int
}

func newFakeGitHub(t *testing.T) site {
	server := fakegithub.Start(fakegithub.State{Repository: "acme/kiln"})
	t.Cleanup(server.Close)
	return &fakeSite{server: server.URL, path: "acme/kiln", change: server.Change}
}

func newFakeGitLab(t *testing.T) site {
	server := fakegitlab.Start(fakegithub.State{Repository: "acme/tools/kiln.js"})
	t.Cleanup(server.Close)
	return &fakeSite{server: server.URL, path: "acme/tools/kiln.js", change: server.Change, ownNumbers: true}
}

func (f *fakeSite) location() (server, path, token string) { return f.server, f.path, fakegithub.Token }

func (f *fakeSite) commit() string {
	f.commits++
	return fmt.Sprintf("%040x", f.commits)
}

func (f *fakeSite) nextNumber(own, others int) int {
	if f.ownNumbers {
		return own + 1
	}
	return own + others + 1
}

func (f *fakeSite) openIssue(title string) (number int) {
	f.change(func(s *fakegithub.State) {
		number = f.nextNumber(len(s.Issues), len(s.PullRequests))
		s.Issues = append(s.Issues, fakegithub.Issue{Conversation: fakegithub.Conversation{Number: number, Title: title, Open: true}})
	})
	return number
}

func closeIssues(s *fakegithub.State, numbers ...int) {
	for i := range s.Issues {
		if issue := &s.Issues[i]; slices.Contains(numbers, issue.Number) {
			issue.Open, issue.Closed, issue.Updated = false, time.Now(), time.Now()
		}
	}
}

func (f *fakeSite) closeIssue(number int) {
	f.change(func(s *fakegithub.State) { closeIssues(s, number) })
}

func (*fakeSite) pushBranch(string) {}

func (f *fakeSite) openPull(pr forge.PullRequest, closes ...int) (number int) {
	f.change(func(s *fakegithub.State) {
		number = f.nextNumber(len(s.PullRequests), len(s.Issues))
		s.PullRequests = append(s.PullRequests, fakegithub.PullRequest{
			Conversation: fakegithub.Conversation{Number: number, Title: pr.Title, Labels: pr.Labels, Open: true},
			Body:         pr.Body, Author: "acme", Head: pr.HeadRef, Closes: closes, Commits: []string{f.commit(), f.commit()},
		})
	})
	return number
}

func (f *fakeSite) merge(number int, style string) (landed []string) {
	f.change(func(s *fakegithub.State) {
		pr := &s.PullRequests[slices.IndexFunc(s.PullRequests, func(pr fakegithub.PullRequest) bool { return pr.Number == number })]
		if landed = pr.Commits; style != "rebase" {
			landed = []string{f.commit()}
		}
		pr.Open, pr.MergeCommit = false, landed[0]
		closeIssues(s, pr.Closes...)
	})
	return landed
}

func (f *fakeSite) pushTag(name string) string {
	commit := f.commit()
	f.change(func(s *fakegithub.State) {
		if s.Tags == nil {
			s.Tags = map[string]string{}
		}
		s.Tags[name] = commit
	})
	return commit
}
