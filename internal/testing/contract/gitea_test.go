package contract

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"sync"
	"testing"

	sdk "code.gitea.io/sdk/gitea"

	"github.com/relnotes/relnotes/internal/forge"
	"github.com/relnotes/relnotes/internal/testing/realgitea"
	"github.com/relnotes/relnotes/internal/text/link"
)

const owner = "acme"

// giteaSite is a repository on the real Gitea.
type giteaSite struct {
	*sdk.Client
	t    *testing.T
	name string
}

var (
	server            realgitea.Server
	startGitea        = sync.OnceValue(server.Start)
	giteaRepositories int
)

func TestMain(m *testing.M) {
	code := m.Run()
	server.Stop()
	os.Exit(code)
}

func newGiteaRepository(t *testing.T) site {
	if err := startGitea(); errors.Is(err, exec.ErrNotFound) {
		t.Skipf("no real Gitea to test against (conda-forge has one): %v", err)
	} else {
		succeeds(t, err)
	}
	giteaRepositories++
	g := &giteaSite{must(sdk.NewClient(server.URL, sdk.SetToken(server.Token))), t, fmt.Sprint("kiln", giteaRepositories)}
	answer(g.CreateRepo(sdk.CreateRepoOption{Name: g.name, DefaultBranch: "main", AutoInit: true, Readme: "Default"}))
	return g
}

func answer[T any](value T, _ *sdk.Response, err error) T { return must(value, err) }

func (g *giteaSite) location() (_, path, token string) {
	return server.URL, owner + "/" + g.name, server.Token
}

func (g *giteaSite) openIssue(title string) int {
	return int(answer(g.CreateIssue(owner, g.name, sdk.CreateIssueOption{Title: title})).Index)
}

func (g *giteaSite) closeIssue(number int) {
	answer(g.EditIssue(owner, g.name, int64(number), sdk.EditIssueOption{State: new(sdk.StateClosed)}))
}

func (g *giteaSite) commit(options sdk.FileOptions, path string) {
	options.Message = "Work on " + path
	answer(g.CreateFile(owner, g.name, path, sdk.CreateFileOptions{FileOptions: options, Content: "eA=="}))
}

func (g *giteaSite) pushBranch(name string) {
	g.commit(sdk.FileOptions{BranchName: "main", NewBranchName: name}, name+".c")
}

func (g *giteaSite) openPull(pr forge.PullRequest, _ ...int) int {
	g.pushBranch(pr.HeadRef)
	g.commit(sdk.FileOptions{BranchName: pr.HeadRef}, pr.HeadRef+".h")
	options := sdk.CreatePullRequestOption{Head: pr.HeadRef, Base: "main", Title: pr.Title, Body: pr.Body}
	for _, name := range pr.Labels {
		label := answer(g.CreateLabel(owner, g.name, sdk.CreateLabelOption{Name: name, Color: "#00aa00"}))
		options.Labels = append(options.Labels, label.ID)
	}
	return int(answer(g.CreatePullRequest(owner, g.name, options)).Index)
}

func (g *giteaSite) tip() *sdk.Commit { return answer(g.GetSingleCommit(owner, g.name, "main")) }

func (g *giteaSite) merge(number int, style string) (landed []string) {
	before := g.tip().SHA
	options := sdk.MergePullRequestOption{Style: sdk.MergeStyle(style), DeleteBranchAfterMerge: new(true)}
	succeeds(g.t, realgitea.Eventually(func() error {
		merged, response, err := g.MergePullRequest(owner, g.name, int64(number), options)
		if err == nil && !merged {
			return errors.New(response.Status)
		}
		return err
	}))
	for commit := g.tip(); commit.SHA != before; commit = answer(g.GetSingleCommit(owner, g.name, commit.Parents[0].SHA)) {
		landed = append(landed, commit.SHA)
	}
	return landed
}

// pushTag uses git, since the API refuses a tag that a draft has.
func (g *giteaSite) pushTag(name string) string {
	dir, address := g.t.TempDir(), strings.Replace(server.URL, "://", "://acme:"+server.Token+"@", 1)+"/acme/"+g.name
	for _, args := range [][]string{{"clone", address, "."}, {"tag", "-m", "Release", name}, {"push", "origin", name}} {
		git := exec.Command("git", append([]string{"-c", "user.name=Acme", "-c", "user.email=acme@example.org"}, args...)...)
		git.Dir, git.Env = dir, append(os.Environ(), "GIT_CONFIG_GLOBAL="+os.DevNull, "GIT_CONFIG_NOSYSTEM=1")
		if out, err := git.CombinedOutput(); err != nil {
			g.t.Fatalf("git %s: %s", args[0], out)
		}
	}
	succeeds(g.t, realgitea.Eventually(func() error { // its page comes when Gitea has seen the push
		return realgitea.GetOK(server.URL + "/acme/" + g.name + "/releases/tag/" + strings.ReplaceAll(name, "#", "%23"))
	}))
	return g.tip().SHA
}

func TestGiteaServesItsLinks(t *testing.T) {
	defer failOnPanic(t)
	g := newGiteaRepository(t).(*giteaSite)
	const tag = "chart/v1.0.0+1"
	g.pushTag(tag)
	issue, pull := g.openIssue("The door sticks"), g.openPull(forge.PullRequest{Title: "Fix it", HeadRef: "door"})
	g.merge(pull, "squash")
	commit := g.pushTag("v2.0.0")
	answer(g.CreateRelease(owner, g.name, sdk.CreateReleaseOption{TagName: tag, Title: "Chart"}))
	l := link.Links{Kind: link.Gitea, URL: server.URL + "/" + owner + "/" + g.name}
	for _, link := range []string{
		l.PullRequest(pull), l.Issue(issue), l.Commit(commit), l.Commits("HEAD"), l.Commits(tag),
		l.Compare(tag, "v2.0.0"), l.Compare(tag, "HEAD"), l.Release(tag), l.File(tag, "README.md"),
	} {
		if err := realgitea.GetOK(link); err != nil {
			t.Error(err)
		}
	}
}

func TestGiteaFollowsARename(t *testing.T) {
	defer failOnPanic(t)
	g := newGiteaRepository(t).(*giteaSite)
	f := &forgeUnderTest{kind: link.Gitea, proxy: startProxy(t, server.URL)}
	issue := forge.Issue{Number: g.openIssue("The door sticks")}
	answer(g.EditRepo(owner, g.name, sdk.EditRepoOption{Name: new(strings.Replace(g.name, "kiln", "oven", 1))}))
	client := f.connect(owner+"/"+g.name, server.Token)
	succeeds(t, client.Comment(t.Context(), issue, "Hello"))
	equal(t, must(client.Comments(t.Context(), issue)), []string{"Hello"})
}
