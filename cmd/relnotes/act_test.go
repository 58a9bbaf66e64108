package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"testing"

	"github.com/relnotes/relnotes/internal/testing/fakegithub"
	"github.com/relnotes/relnotes/internal/testing/testrepo"
)

// These steps go around a workflow's own, and fail if the action changed the job.
const (
	jobSettings = `env | grep -E '^(PATH|GO[A-Z0-9]*|CGO_[A-Z]*|GIT_[A-Z_]*)=' | sort; ls -A "$HOME"`
	stepBefore  = "      - run: |\n          (" + jobSettings + ") >\"$RUNNER_TEMP/before\"\n"
	stepAfter   = "      - run: |\n          (" + jobSettings + ") | diff \"$RUNNER_TEMP/before\" -\n"
)

// TestDocumentedWorkflowsUnderAct runs workflows of docs/ci.md under the real act.
func TestDocumentedWorkflowsUnderAct(t *testing.T) {
	if _, err := exec.LookPath("act"); err != nil {
		t.Skip("act is not on PATH; see https://nektosact.com")
	}
	if testing.Short() {
		t.Skip("it builds relnotes")
	}
	h := startActionHost(t)
	source := h.copyOfSource()
	h.realGo()
	dist := exec.Command(filepath.Join(source, "scripts/dist"), "v1.2.3", runtime.GOOS+"/"+runtime.GOARCH)
	dist.Env = append(h.env(), "RUNNER_TEMP=")
	if out, err := dist.CombinedOutput(); strings.Contains(string(out), "GOPROXY=off") {
		t.Skip("scripts/dist needs modules that are not here; run `go mod download`")
	} else if err != nil {
		t.Fatalf("scripts/dist: %v\n%s", err, out)
	}
	h.check(os.Rename(filepath.Join(source, "dist"), filepath.Join(h.root, "downloads")))

	project := testrepo.New(t, filepath.Join(h.root, "example/project"))
	project.Commit("Start")
	project.Tag("v1.0.0")
	project.Write("CHANGELOG.md", "# Changelog\n\n## 1.0.0 - 2024-13-45\n\n- First.\n")
	commit := project.Merge(1, "Fix a crash", "main.c")
	project.Tag("v1.0.1")
	state, err := fakegithub.Parse(fmt.Appendf(nil, `
tags: {v1.0.1: %q}
issues: [{number: 11}]
pull_requests: [{number: 1, title: Fix a crash, closes: [11]}, {number: 2, open: true, title: Fix a leak}]`, commit))
	h.check(err)

	const tagPush, pullRequest = `{"ref": "refs/tags/v1.0.1"}`, `{"action": "opened", "number": 2, "pull_request": {"number": 2}}`
	for _, route := range []struct{ name, tagRef, pullRef, logged string }{
		{"build", "main", "main", "Building relnotes"},
		{"download", "v1.2.3", h.released, "Downloaded relnotes v1.2.3"},
	} {
		if route.name == "download" {
			h.tool("go", "echo 'the download needs no Go' >&2; exit 127")
		}
		github := fakegithub.Start(state)
		defer github.Close()
		log, err := h.act(github, source, route.tagRef, "Tags", "push", tagPush)
		after := github.State()
		if err != nil || !strings.Contains(log, route.logged) || len(after.Releases) != 1 ||
			!strings.Contains(after.Releases[0].Body, "Fix a crash") || len(after.Issues[0].Comments) != 1 {
			t.Errorf("a tag, by %s: %v, leaving %+v\n%s", route.name, err, after, log)
		}
		log, err = h.act(github, source, route.pullRef, "Pull requests", "pull_request", pullRequest)
		if err == nil || !strings.Contains(log, route.logged) ||
			!strings.Contains(log, "::error file=CHANGELOG.md,line=3") || !strings.Contains(log, "- Fix a leak") {
			t.Errorf("a pull request with a bad changelog, by %s: %v\n%s", route.name, err, log)
		}
	}

	// The workflow's own steps run here too, and use the outputs.
	state.GitDir = filepath.Join(project.Dir, ".git")
	forRelease := fakegithub.Start(state)
	defer forRelease.Close()
	project.Write("CHANGELOG.md", "# Changelog\n\n## 1.0.1 - 2024-01-01\n\n- Fix a crash.\n")
	project.Commit("fix: stop a stall", "main.c")
	for _, want := range []string{"pull-request=12", "Build and upload v1.0.2 here"} {
		log, err := h.act(forRelease, source, "v1.2.3", "A release pull request", "push", `{"ref": "refs/heads/main"}`)
		if err != nil || !strings.Contains(log, want) {
			t.Fatalf("a push: %v, and no %q in\n%s", err, want, log)
		}
		project.Git("merge", "-q", "--ff-only", "relnotes/release/main")
	}

	checksums := filepath.Join(h.root, "downloads/checksums.txt")
	text, err := os.ReadFile(checksums)
	h.check(err)
	h.write(checksums, strings.Repeat("0", 64)+string(text[64:]))
	github := fakegithub.Start(state)
	defer github.Close()
	log, err := h.act(github, source, "v1.2.3", "Tags", "push", tagPush)
	if err == nil || !strings.Contains(log, "has the SHA-256 checksum") || len(github.Requests()) > 0 {
		t.Errorf("a wrong checksum: %v, with the requests %v\n%s", err, github.Requests(), log)
	}
}

// copyOfSource leaves out what is not checked in, which act would copy for each job.
func (h actionHost) copyOfSource() string {
	source := h.TempDir()
	entries, err := os.ReadDir("../..")
	h.check(err)
	for _, entry := range entries {
		if name := entry.Name(); name[0] != '.' && name != "bin" && name != "dist" && name != "testdata" {
			h.check(exec.Command("cp", "-R", filepath.Join("../..", name), source).Run())
		}
	}
	return source
}

// realGo puts the real go on the runner's PATH. It checks that the action chose caches of its
// own, and then uses the test's caches and flags instead: a cold build takes over a minute.
func (h actionHost) realGo() {
	out, err := exec.Command("go", "env", "GOROOT", "GOCACHE", "GOMODCACHE", "GOFLAGS", "CGO_ENABLED").Output()
	h.check(err)
	env := strings.Split(string(out), "\n")
	h.tool("go", fmt.Sprintf(`if [ "$1" = build ]; then
	for dir in "$GOCACHE" "$GOMODCACHE" "$GOPATH"; do
		case $dir in "$RUNNER_TEMP"*) ;; *) echo "'$dir' belongs to the job" >&2; exit 1 ;; esac
	done
fi
HOME='%s' GOCACHE='%s' GOMODCACHE='%s' GOFLAGS='%s -buildvcs=false' CGO_ENABLED=%s exec '%s/bin/go' "$@"`,
		h.TempDir(), env[1], env[2], env[3], env[4], env[0]))
}

// act runs the first workflow under a heading of docs/ci.md, with the action at ref.
func (h actionHost) act(github *fakegithub.Server, source, ref, heading, event, payload string) (log string, err error) {
	page, err := os.ReadFile("../../docs/ci.md")
	h.check(err)
	match := regexp.MustCompile("(?s)\n## " + heading + "\n.*?```yaml\n(.*?)```").FindSubmatch(page)
	if match == nil {
		h.Fatalf("docs/ci.md has no workflow under %q", heading)
	}
	workflow := regexp.MustCompile(actionRepository+`@.*`).ReplaceAllString(string(match[1]), actionRepository+"@"+ref)
	workflow = strings.Replace(workflow, "    steps:\n", "    steps:\n"+stepBefore, 1) + stepAfter

	// act does not run actions/checkout, but copies this folder, which is as shallow as that would be.
	checkout, files := testrepo.New(h, h.TempDir()), h.TempDir()
	refspec, target := "refs/tags/v1.0.1:refs/tags/v1.0.1", []string{"v1.0.1"}
	if strings.Contains(payload, "refs/heads/main") {
		refspec, target = "main:refs/remotes/origin/main", []string{"-B", "main", "origin/main"}
	}
	checkout.Git("fetch", "-q", "--no-tags", "--depth=1", "file://"+filepath.Join(h.root, "example/project"), refspec)
	checkout.Git(append([]string{"checkout", "-q"}, target...)...)
	checkout.Git("remote", "add", "origin", h.url+"/example/project")
	h.write(filepath.Join(files, "workflow.yml"), workflow)
	h.write(filepath.Join(files, "event.json"), payload)

	cmd := exec.Command("act", event, "-W", filepath.Join(files, "workflow.yml"), "-e", filepath.Join(files, "event.json"),
		"-P", "ubuntu-latest=-self-hosted", "--no-cache-server", "--artifact-server-addr", "127.0.0.1",
		"--container-daemon-socket", "-", "--action-offline-mode", "--local-repository", actionRepository+"@"+ref+"="+source,
		"-s", "GITHUB_TOKEN="+fakegithub.Token, "--env", "GITHUB_SERVER_URL="+h.url,
		"--env", "GOOS=plan9", "--env", "GOEXPERIMENT=unknown") // for the job's own code
	for _, variable := range github.Env() {
		if !strings.HasPrefix(variable, "GH_TOKEN=") {
			cmd.Args = append(cmd.Args, "--env", variable)
		}
	}
	cmd.Dir, cmd.Env = checkout.Dir, append(h.env(), "ACT_DISABLE_VERSION_CHECK=1")
	out, err := cmd.CombinedOutput()
	return string(out), err
}
