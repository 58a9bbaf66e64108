package main

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	sdk "code.gitea.io/sdk/gitea"

	"github.com/relnotes/relnotes/internal/testing/fakegithub"
	"github.com/relnotes/relnotes/internal/testing/realgitea"
	"github.com/relnotes/relnotes/internal/testing/testrepo"
)

func startModelRepo(t *testing.T, remote string) *testrepo.Repo {
	repo := testrepo.New(t, t.TempDir())
	for _, setting := range [][2]string{{"maintenance.auto", "false"}, {"gc.auto", "0"}} {
		repo.Git("config", setting[0], setting[1])
	}
	_ = os.RemoveAll(filepath.Join(repo.Dir, ".git", "hooks")) // its samples would be copied for each sequence
	repo.Git("remote", "add", "origin", remote)
	repo.Write("package.json", modelManifest)
	repo.Write("CHANGELOG.md", modelChangelog)
	repo.Commit("Start")
	repo.Tag("v1.0.0")
	repo.Git("push", "-q", "origin", "main", "v1.0.0")
	return repo
}

func startModel(t *testing.T) *releasing {
	r := &releasing{t: t, remote: t.TempDir()}
	if out, err := exec.Command("git", "init", "-q", "--bare", "--template=", r.remote).CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	r.Repo = startModelRepo(t, r.remote)
	r.onRemote("config", "receive.autogc", "false")
	r.server = fakegithub.Start(fakegithub.State{GitDir: r.remote})
	t.Cleanup(r.server.Close)
	return r
}

// editOnBranch commits a file on the release branch: plainly, by amending the notes, or inside a merge of main.
func editOnBranch(repo *testrepo.Repo, name, text string, random *rand.Rand) {
	repo.Git("switch", "-q", "--detach", "origin/"+releaseBranch)
	repo.Tick()
	commit := []string{"commit", "-q", "-m", "Edit " + name}
	switch random.IntN(5) {
	case 0:
		if name == "CHANGELOG.md" {
			commit = []string{"commit", "-q", "--amend", "--no-edit", "--allow-empty"}
		}
	case 1:
		if repo.Git("diff", "--name-only", "HEAD...main", "--", "CHANGELOG.md") == "" {
			repo.Git("merge", "-q", "--no-ff", "--no-commit", "main")
		}
	}
	repo.Write(name, text)
	repo.Git(commit...)
	repo.Git("push", "-q", "--force", "origin", "HEAD:refs/heads/"+releaseBranch)
	repo.Git("switch", "-q", "main")
}

// fakePlace is a pull request on the fake GitHub.
type fakePlace struct{ *releasing }

func (p *fakePlace) land(title string) string {
	commit := p.commit(title)
	p.Git("push", "-q", "origin", "main")
	return commit
}

func (p *fakePlace) commit(title string) string {
	var pr fakegithub.PullRequest
	subject, body, _ := strings.Cut(title, "\n")
	pr.Number, pr.Title = len(p.server.State().PullRequests)+1, subject
	pr.MergeCommit = p.Commit(fmt.Sprintf("%s (#%d)\n%s", subject, pr.Number, body))
	p.server.Change(func(s *fakegithub.State) { s.PullRequests = append(s.PullRequests, pr) })
	return pr.MergeCommit
}

func (p *fakePlace) update(kill *rand.Rand, args ...string) (int, string) {
	args = append([]string{"prepare", "--pull-request"}, args...)
	if kill != nil {
		fault := fakegithub.Fault{Request: len(p.server.Requests()) + 1 + kill.IntN(6), Kind: fakegithub.Fatal}
		fault.Stored = kill.IntN(2) == 0
		p.server.Change(func(s *fakegithub.State) { s.Faults = []fakegithub.Fault{fault} })
		p.run(args...)
		p.server.Change(func(s *fakegithub.State) { s.Faults = nil })
	}
	return p.run(args...)
}

func (p *fakePlace) read(name string) string {
	return p.Git("show", "origin/"+releaseBranch+":"+name) + "\n"
}

func (p *fakePlace) edit(name, text string, random *rand.Rand) {
	editOnBranch(p.Repo, name, text, random)
}

func (p *fakePlace) retitle(note string) {
	number := p.proposals()[0].Number
	p.server.Change(func(s *fakegithub.State) { s.PullRequests[number-1].Title += " " + note })
}

func (p *fakePlace) finish(tag string, random *rand.Rand) (title, published string) {
	way := []string{"merge", "squash", "rebase"}[random.IntN(3)]
	if way == "rebase" && p.Git("rev-list", "--merges", "main..origin/"+releaseBranch) != "" {
		way = "merge" // as a forge would insist
	}
	p.mergeProposal(way)
	if published = p.publish(tag); len(p.proposals()) != 1 {
		p.t.Fatalf("there are %d pull requests", len(p.proposals()))
	}
	return p.proposals()[0].Title, published
}

func (p *fakePlace) publish(tag string) string {
	p.expect(exitDone, "pushed 1 tag", "tag", "--push")
	p.expect(exitDone, "", "publish", tag)
	releases := p.server.State().Releases
	if len(releases) != 1 {
		p.t.Fatalf("there are %d releases", len(releases))
	}
	return releases[0].Body
}

// checkoutPlace prepares on disk, where the release is committed now and then.
type checkoutPlace struct{ fakePlace }

func (p *checkoutPlace) land(title string) string { return p.commit(title) }

func (p *checkoutPlace) update(_ *rand.Rand, args ...string) (int, string) {
	return p.run(append([]string{"prepare"}, args...)...)
}

func (p *checkoutPlace) read(name string) string {
	text, _ := os.ReadFile(filepath.Join(p.Dir, name))
	return string(text)
}

func (p *checkoutPlace) edit(name, text string, random *rand.Rand) {
	if err := os.WriteFile(filepath.Join(p.Dir, name), []byte(text), 0o644); err != nil {
		p.t.Fatal(err)
	}
	if name == "package.json" { // a change of its own, as a release commit changes no other source
		p.Write(name, strings.Replace(text, modelVersionOf(text), modelVersionOf(p.Git("show", "HEAD:"+name)), 1))
		p.commit("chore: edit the manifest")
		_ = os.WriteFile(filepath.Join(p.Dir, name), []byte(text), 0o644) // as before
	} else if random.IntN(3) == 0 {
		p.Tick()
		p.Git("commit", "-qam", "Release")
	}
}

func modelVersionOf(manifest string) string { return strings.Split(manifest, "\n")[2] }

func (p *checkoutPlace) retitle(string) {}

func (p *checkoutPlace) finish(tag string, _ *rand.Rand) (title, published string) {
	p.Tick()
	p.Git("commit", "-qam", "Release "+tag, "--allow-empty")
	p.Git("push", "-q", "origin", "main")
	return "", p.publish(tag)
}

// giteaPlace is a pull request on a real Gitea.
type giteaPlace struct {
	*testrepo.Repo
	t      *testing.T
	client *sdk.Client
	name   string
	env    []string
}

func (p *giteaPlace) land(title string) string {
	commit := p.Commit(title)
	p.Git("push", "-q", "origin", "main")
	return commit
}

func (p *giteaPlace) command(args ...string) *exec.Cmd {
	return binary(p.t, p.env, append([]string{"-C", p.Dir, "--forge", "gitea"}, args...)...)
}

func (p *giteaPlace) update(kill *rand.Rand, args ...string) (int, string) {
	args = append([]string{"prepare", "--pull-request"}, args...)
	if killed := p.command(args...); kill != nil && killed.Start() == nil {
		time.Sleep(time.Duration(kill.IntN(400)) * time.Millisecond) // wherever it has got to
		_, _ = killed.Process.Kill(), killed.Wait()
	}
	code, stdout, stderr := outcome(p.command(args...))
	if strings.Contains(stderr, "run the command again") { // the killed run's push went on without it
		code, stdout, stderr = outcome(p.command(args...))
	}
	p.Git("fetch", "-q", "origin")
	return code, stdout + stderr
}

func (p *giteaPlace) read(name string) string {
	return p.Git("show", "origin/"+releaseBranch+":"+name) + "\n"
}

func (p *giteaPlace) edit(name, text string, random *rand.Rand) {
	editOnBranch(p.Repo, name, text, random)
}

func (p *giteaPlace) must(err error) {
	if p.t.Helper(); err != nil {
		p.t.Fatal(err)
	}
}

func (p *giteaPlace) proposal() *sdk.PullRequest {
	all, _, err := p.client.ListRepoPullRequests("acme", p.name, sdk.ListPullRequestsOptions{State: sdk.StateAll})
	if p.must(err); len(all) != 1 {
		p.t.Fatalf("there are %d pull requests", len(all))
	}
	return all[0]
}

func (p *giteaPlace) retitle(note string) {
	pr := p.proposal()
	_, _, err := p.client.EditIssue("acme", p.name, pr.Index, sdk.EditIssueOption{Title: pr.Title + " " + note})
	p.must(err)
}

func (p *giteaPlace) finish(tag string, random *rand.Rand) (title, published string) {
	pr, style := p.proposal(), []sdk.MergeStyle{sdk.MergeStyleMerge, sdk.MergeStyleSquash}[random.IntN(2)]
	p.must(realgitea.Eventually(func() error {
		merged, response, err := p.client.MergePullRequest("acme", p.name, pr.Index, sdk.MergePullRequestOption{Style: style})
		if err == nil && !merged {
			return errors.New(response.Status)
		}
		return err
	}))
	p.Git("pull", "-q", "--ff-only", "origin", "main")
	for _, args := range [][]string{{"tag", "--push"}, {"publish", tag}} {
		if code, _, stderr := outcome(p.command(args...)); code != exitDone {
			p.t.Fatalf("%s: exit %d: %s", args, code, stderr)
		}
	}
	releases, _, err := p.client.ListReleases("acme", p.name, sdk.ListReleasesOptions{})
	if p.must(err); len(releases) != 1 {
		p.t.Fatalf("there are %d releases", len(releases))
	}
	return pr.Title, releases[0].Note
}

func TestModelOfAReleaseOnGitea(t *testing.T) {
	t.Parallel()
	var server realgitea.Server
	t.Cleanup(server.Stop)
	if err := server.Start(); errors.Is(err, exec.ErrNotFound) {
		t.Skipf("no real Gitea to test against (conda-forge has one): %v", err)
	} else if err != nil {
		t.Fatal(err)
	}
	for seed := range 3 {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			p := &giteaPlace{t: t, name: fmt.Sprint("kiln", seed), env: []string{"GITEA_TOKEN=" + server.Token}}
			var err error
			p.client, err = sdk.NewClient(server.URL, sdk.SetToken(server.Token))
			p.must(err)
			_, _, err = p.client.CreateRepo(sdk.CreateRepoOption{Name: p.name, DefaultBranch: "main"})
			p.must(err)
			p.Repo = startModelRepo(t, strings.Replace(server.URL, "://", "://acme:"+server.Token+"@", 1)+"/acme/"+p.name)
			p.SetClock(time.Now().Add(-48 * time.Hour)) // the server's commits have today's date
			p.must(realgitea.Eventually(func() error {  // it takes a moment to see the first push
				_, _, err := p.client.ListRepoPullRequests("acme", p.name, sdk.ListPullRequestsOptions{})
				return err
			}))
			runModel(t, uint64(1000+seed), 10, p.Repo, p)
		})
	}
}
