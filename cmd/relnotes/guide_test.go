package main

import (
	"os"
	"os/exec"
	"regexp"
	"runtime"
	"strings"
	"testing"

	"github.com/relnotes/relnotes/internal/testing/fakegithub"
)

func TestGuideWorksWhenNothingIsEdited(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("the guide's commands are for a shell")
	}
	t.Parallel()
	guide, err := os.ReadFile("../../docs/guide.md")
	if err != nil {
		t.Fatal(err)
	}
	_, steps, _ := strings.Cut(string(guide), "\n## 1.")
	script := ""
	for _, block := range regexp.MustCompile("(?s)```sh\n(.*?)```").FindAllStringSubmatch(steps, -1) {
		script += block[1]
	}
	r := startReleasing(t)
	r.Write("package.json", `{"name": "kiln", "version": "1.3.2"}`)
	r.Commit("Release 1.3.2")
	r.Tag("v1.3.2")
	pr := fakegithub.PullRequest{MergeCommit: r.Commit("feat: add a timer (#412)")}
	pr.Number, pr.Title = 412, "feat: add a timer"
	r.server.Change(func(s *fakegithub.State) { s.PullRequests = append(s.PullRequests, pr) })
	r.Git("config", "user.name", "maintainer")
	r.Git("config", "user.email", "maintainer@example.org")

	shell := exec.CommandContext(t.Context(), "sh", "-exc", script)
	shell.Dir, shell.Env = r.Dir, binary(t, append(r.server.Env(), "EDITOR=true")).Env
	if out, err := shell.CombinedOutput(); err != nil || len(r.server.State().Releases) != 1 {
		t.Fatalf("%v, and %d releases:\n%s", err, len(r.server.State().Releases), out)
	}
	wantText(t, r.onRemote("show", "v1.4.0:CHANGELOG.md"), "Add a timer")
	wantText(t, r.onRemote("show", "v1.4.0:package.json"), "1.4.0")
	wantText(t, r.server.State().Releases[0].Body, "Add a timer")
}
