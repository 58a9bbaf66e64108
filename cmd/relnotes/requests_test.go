package main

import (
	"bufio"
	"bytes"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"runtime"
	"strings"
	"testing"

	"github.com/relnotes/relnotes/internal/testing/fakegithub"
	"github.com/relnotes/relnotes/internal/testing/testrepo"
)

// busyProject is a repository and what GitHub knows of it.
type busyProject struct {
	dir   string
	state fakegithub.State
}

// newBusyProject lands count pull requests in one way between v1.0.0 and v1.1.0,
// after as many that are released, and backports each of them for v1.0.1.
func newBusyProject(t *testing.T, way string, count int) busyProject {
	repo := testrepo.New(t, t.TempDir())
	bulk := repo.Bulk()
	var prs []fakegithub.PullRequest
	commits := map[int][]int{}
	land := func(branch string, tip int, title string) int {
		number := len(prs) + 1
		prs = append(prs, fakegithub.PullRequest{Conversation: fakegithub.Conversation{Number: number, Title: title}})
		path := fmt.Sprintf("src/f%d.c", number)
		switch way {
		case "squash":
			commits[number] = []int{bulk.Commit(branch, fmt.Sprintf("%s (#%d)", title, number), path, tip)}
		case "merge":
			work := bulk.Commit("topic", title, path, tip)
			commits[number] = []int{work, bulk.Commit(branch, fmt.Sprintf("Merge pull request #%d from owner/topic\n\n%s", number, title), path, tip, work)}
		default:
			commits[number] = []int{bulk.Commit(branch, "Work", path, tip)}
		}
		return commits[number][len(commits[number])-1]
	}
	base := 0
	for range count {
		base = land("main", base, "Add an old feature")
	}
	minor, patch := base, base
	for i := range count {
		minor = land("main", minor, fmt.Sprintf("Fix bug %d", i))
	}
	for i := range count {
		patch = land("release-1.0", patch, fmt.Sprintf("Automated cherry pick of #%d", count+1+i))
	}
	bulk.Tag("v1.0.0", base)
	bulk.Tag("v1.1.0", minor)
	bulk.Tag("v1.0.1", patch)
	ids := bulk.Import()
	for i, pr := range prs {
		for _, commit := range commits[pr.Number] {
			prs[i].Commits, prs[i].MergeCommit = append(prs[i].Commits, ids[commit]), ids[commit]
		}
	}
	return busyProject{repo.Dir, fakegithub.State{PullRequests: prs}}
}

func (p busyProject) serve(t *testing.T, faults ...fakegithub.Fault) *fakegithub.Server {
	p.state.Faults = faults
	server := fakegithub.Start(p.state)
	t.Cleanup(server.Close)
	return server
}

// binary prepares a run of relnotes, with env and none of the developer's settings.
func binary(t *testing.T, env []string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(t.Context(), "relnotes", args...)
	cmd.Dir = t.TempDir()
	cmd.Env = append([]string{
		"PATH=" + os.Getenv("PATH"), "SYSTEMROOT=" + os.Getenv("SYSTEMROOT"), "GOCOVERDIR=" + os.Getenv("GOCOVERDIR"),
		"GIT_CONFIG_GLOBAL=" + os.DevNull, "GIT_CONFIG_NOSYSTEM=1", "GH_PATH=" + os.DevNull,
		"GORACE=" + os.Getenv("GORACE"),
	}, env...)
	return cmd
}

func outcome(cmd *exec.Cmd) (code int, stdout, stderr string) {
	var out, errOut strings.Builder
	cmd.Stdout, cmd.Stderr = &out, &errOut
	_ = cmd.Run() // the exit code tells
	return cmd.ProcessState.ExitCode(), out.String(), errOut.String()
}

func TestRequestsFollowTheRange(t *testing.T) {
	const count, budget = 230, (230+49)/50 + 4
	for _, way := range []string{"squash", "merge", "rebase"} {
		t.Run(way, func(t *testing.T) {
			t.Parallel()
			project := newBusyProject(t, way, count)
			for _, version := range []string{"v1.1.0", "v1.0.1"} {
				server := project.serve(t)
				code, stdout, stderr := outcome(binary(t, server.Env(), "-C", project.dir, "generate", version))
				if listed := strings.Count(stdout, "- Fix bug"); code != exitDone || listed != count {
					t.Errorf("%s: exit %d with %d entries: %s", version, code, listed, stderr)
				}
				if requests := len(server.Requests()); requests > budget {
					t.Errorf("%s: %d requests, want at most %d", version, requests, budget)
				}
			}
		})
	}
}

func TestFailingGitHubNeverShortensNotes(t *testing.T) {
	t.Parallel()
	// Rebased backports need each kind of query: commits, pull requests and originals.
	project := newBusyProject(t, "rebase", 3)
	generate := func(server *fakegithub.Server) (int, string, string) {
		return outcome(binary(t, server.Env(), "-C", project.dir, "generate", "v1.0.1"))
	}
	healthy := project.serve(t)
	_, want, _ := generate(healthy)
	if len(healthy.Requests()) != 3 || strings.Count(want, "- Fix bug") != 3 {
		t.Fatalf("%d requests gave\n%s", len(healthy.Requests()), want)
	}
	for request := 1; request <= 3; request++ {
		for _, kind := range []fakegithub.FaultKind{fakegithub.BadGateway, fakegithub.TooManyRequests, fakegithub.SecondaryLimit} {
			if code, got, stderr := generate(project.serve(t, fakegithub.Fault{Request: request, Kind: kind})); code != exitDone || got != want {
				t.Errorf("%s at request %d: exit %d\n%s%s", kind, request, code, got, stderr)
			}
			if code, got, stderr := generate(project.serve(t, fakegithub.Fault{Request: request, Kind: kind, Lasting: true})); code != exitFailed || got != "" {
				t.Errorf("%s from request %d on: exit %d\n%s%s", kind, request, code, got, stderr)
			}
		}
	}
}

func TestInterruptEndsAWaitAndRemovesTheClone(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("a process can't be sent Ctrl-C on Windows")
	}
	t.Parallel()
	project, scratch := newBusyProject(t, "squash", 1), t.TempDir()
	server := project.serve(t, fakegithub.Fault{Request: 1, Kind: fakegithub.SecondaryLimit, RetryAfter: "120"})
	cmd := binary(t, append(server.Env(), "TMPDIR="+scratch), "generate", "v1.1.0", "--repo", "file://"+project.dir)
	var stdout bytes.Buffer
	cmd.Stdout = &stdout
	stderr, err := cmd.StderrPipe()
	if err != nil || cmd.Start() != nil {
		t.Fatalf("relnotes did not start: %v", err)
	}
	var last string
	var clones []os.DirEntry
	for lines := bufio.NewScanner(stderr); lines.Scan(); {
		if last = lines.Text(); strings.Contains(last, "waiting") {
			clones, _ = os.ReadDir(scratch)
			_ = cmd.Process.Signal(os.Interrupt)
		}
	}
	_ = cmd.Wait()
	if code := cmd.ProcessState.ExitCode(); code != exitFailed || last != "relnotes: interrupted" || stdout.Len() > 0 || len(server.Requests()) != 1 {
		t.Errorf("exit %d after %q and %d requests, with the output %q", code, last, len(server.Requests()), &stdout)
	}
	if left, _ := os.ReadDir(scratch); len(clones) != 1 || len(left) > 0 {
		t.Errorf("the temporary folder held %v, then %v", clones, left)
	}
}

func TestMissingGit(t *testing.T) {
	code, _, stderr := outcome(binary(t, []string{"PATH=" + t.TempDir()}, "generate"))
	if code != exitFailed || stderr != "relnotes: git is not on PATH; install it from https://git-scm.com\n" {
		t.Errorf("exit %d: %s", code, stderr)
	}
}

func TestCredentialsInRepoAreNeverPrinted(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("WWW-Authenticate", "Basic")
		w.WriteHeader(http.StatusUnauthorized)
	}))
	defer server.Close()
	for _, user := range []string{"secret", "user:secret"} {
		url := strings.Replace(server.URL, "://", "://"+user+"@", 1) + "/example/project.git"
		code, _, stderr := outcome(binary(t, []string{"GIT_TERMINAL_PROMPT=0"}, "generate", "--offline", "--repo", url))
		if code != exitFailed || strings.Contains(stderr, "secret") || !strings.Contains(stderr, "check --repo") {
			t.Errorf("exit %d: %s", code, stderr)
		}
	}
}
