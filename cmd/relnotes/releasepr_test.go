package main

import (
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/relnotes/relnotes/internal/testing/fakegithub"
)

func (r *releasing) refusePushes(complaint string) { r.onPush("echo '" + complaint + "' >&2; exit 1") }

// onPush gives the remote a pre-receive hook.
func (r *releasing) onPush(script string) {
	if runtime.GOOS == "windows" {
		r.t.Skip("the remote's hook is a shell script")
	}
	hook := []byte("#!/bin/sh\n" + script + "\n")
	if err := os.WriteFile(filepath.Join(r.remote, "pre-receive"), hook, 0o755); err != nil {
		r.t.Fatal(err)
	}
	r.onRemote("config", "core.hooksPath", r.remote)
}

func TestRefusedPushesOfTheReleaseBranch(t *testing.T) {
	t.Parallel()
	r := startReleasing(t)
	r.expect(exitDone, "", "prepare", "--pull-request")
	r.land("feat: add a timer")
	before := r.state()
	r.refusePushes("GH006: Protected branch update failed. A pull request for this branch has been added to a merge queue.")
	if r.expect(exitDone, "in the merge queue", "prepare", "--pull-request"); r.state() != before {
		t.Errorf("a queued pull request was changed:\n%s", r.state())
	}
	r.refusePushes("GH013: Repository rule violations found. Cannot force-push to this branch")
	if code, output := r.run("prepare", "--pull-request"); code != exitFailed {
		t.Errorf("exit %d", code)
	} else {
		wantText(t, output, "change the rule", "!again")
	}
}

func TestGitHubSignsTheReleaseCommit(t *testing.T) {
	t.Parallel()
	r := startReleasing(t)
	r.server.Change(func(s *fakegithub.State) { s.Signs = true })
	r.expect(exitDone, "", "prepare", "--pull-request")
	r.byHand("CHANGELOG.md", "dor", "oven door", "-m", "Reword")
	r.land("feat: add a timer")
	r.expect(exitDone, "updated", "prepare", "--pull-request")
	wantText(t, r.onRemote("cat-file", "commit", releaseBranch), "gpgsig -----BEGIN", "committer GitHub",
		"Co-authored-by: contributor-1")
	wantText(t, r.onRemote("show", releaseBranch+":CHANGELOG.md"), "oven door", "Add a timer")
	r.expect(exitDone, "is up to date", "prepare", "--pull-request")
}

func TestCommandRunsBeforeTheReleaseCommit(t *testing.T) {
	t.Parallel()
	r := startReleasing(t)
	r.expect(exitFailed, "oops", "prepare", "--pull-request", "--run", "echo oops; false")
	command := []string{"prepare", "--pull-request", "--pre", "rc", "--run", `echo "$RELNOTES_TAG" >>src/banner.c`}
	r.expect(exitDone, "opened the pull request for v1.0.1-rc.1", command...)
	r.land("feat: add a timer")
	r.expect(exitDone, "", command...)
	wantText(t, r.onRemote("show", releaseBranch+":src/banner.c"), "v1.1.0-rc.1", "!1.0.1")
	if left := r.Git("status", "--porcelain") + r.Git("worktree", "list"); strings.Contains(left, "\n") {
		t.Errorf("the checkout has %s", left)
	}
	r.server.Change(func(s *fakegithub.State) { s.PullRequests[1].Title = "Ship it" })
	r.mergeProposal("squash")
	r.expect(exitDone, "as v1.1.0-rc.1", "tag")
}

func TestWarningsAreInTheDescription(t *testing.T) {
	t.Parallel()
	r := startReleasing(t)
	r.Write("go.mod", "module example.org/kiln\n")
	r.land("feat!: drop the dial", "kiln.go")
	r.expect(exitDone, "", "prepare", "--pull-request")
	wantText(t, r.proposals()[0].Body, "Check before merging", "example.org/kiln/v2")
	r.mergeProposal("merge")
	r.expect(exitFindings, "example.org/kiln/v2", "tag")
	r.Write("go.mod", "module example.org/kiln/v2\n")
	r.land("build: move to v2")
	r.expect(exitDone, "tagged "+r.Git("rev-parse", "--short=7", "HEAD"), "tag", "v2.0.0")
}

func TestSectionInProgressGetsAPullRequest(t *testing.T) {
	t.Parallel()
	r := startReleasing(t)
	r.Git("rm", "-q", "package.json")
	r.Write("CHANGELOG.md", "# Changelog\n\n## v1.1.0\n\n- Close the door. #1\n- Add a timer. #2\n\n## v1.0.0\n\n- Start.\n")
	r.land("feat: add a timer", "src/timer.c")
	r.expect(exitDone, "v1.1.0 is not tagged, since", "tag", "--push")
	r.expect(exitDone, "opened the pull request for v1.1.0", "prepare", "--pull-request") // whose commit is empty
	merged := r.mergeProposal("merge")
	r.land("fix: seal the lid")
	r.expect(exitDone, "tagged "+merged[:7], "tag", "--push")
}

func TestLineFollowsItsFragment(t *testing.T) {
	t.Parallel()
	r := startReleasing(t)
	fragment := func(name, text string) { r.Write(".changeset/"+name+".md", "---\nkiln: patch\n---\n\n"+text+"\n") }
	r.Write(".changeset/config.json", "{}")
	fragment("a", "Stop the ratle.")
	r.land("Fan work")
	fragment("b", "Spin evenly.")
	r.land("More fan work")
	fragment("c", "Hum a tune.")
	r.land("Yet more fan work")
	r.expect(exitDone, "", "prepare", "--pull-request")
	r.byHand("CHANGELOG.md", "Spin evenly", "Spin like a top", "-m", "Reword")
	fragment("a", "Stop the rattle.")
	fragment("b", "Spin slowly.")
	r.Git("rm", "-q", ".changeset/c.md")
	r.land("docs: mend the changesets")
	r.expect(exitDone, "has been edited, and so has its line", "prepare", "--pull-request")
	wantText(t, r.onRemote("show", releaseBranch+":CHANGELOG.md"), "Stop the rattle", "Spin like a top", "!ratle", "!slowly",
		"!tune")
}

func TestComponentAloneHasItsOwnPullRequest(t *testing.T) {
	t.Parallel()
	r := startReleasing(t)
	r.Write("package.json", `{"private": true, "workspaces": ["packages/*"]}`)
	r.Write("packages/fan/package.json", `{"name": "fan", "version": "1.0.0"}`)
	r.Write("packages/oven/package.json", `{"name": "oven", "version": "3.0.0"}`)
	r.land("chore: split the packages")
	r.Tag("fan@1.0.0", "oven@3.0.0")
	r.land("fix: stop the rattle", "packages/fan/a.js")
	r.land("feat: add a timer", "packages/oven/a.js")
	for _, name := range []string{"fan", "oven", "fan"} {
		r.expect(exitDone, "the pull request for "+name, "prepare", "--component", name, "--pull-request")
	}
	wantText(t, r.onRemote("show", releaseBranch+"--fan:packages/fan/CHANGELOG.md"), "rattle")
	wantText(t, r.onRemote("diff", "--name-only", "main", releaseBranch+"--oven"), "oven/CHANGELOG.md", "!fan")
}

func TestBranchOvertakenByAnotherRelease(t *testing.T) {
	t.Parallel()
	proposed := startReleasing(t)
	proposed.expect(exitDone, "", "prepare", "--pull-request")
	for _, edited := range []bool{false, true} {
		r := proposed.fork(t)
		if edited {
			r.byHand("CHANGELOG.md", "dor", "oven door", "-m", "Reword")
		}
		r.Tag("v1.0.1")
		r.land("feat: add a timer")
		if edited {
			r.expect(exitFindings, "from before v1.0.1 was released", "prepare", "--pull-request")
			continue
		}
		r.expect(exitDone, "", "prepare", "--pull-request")
		wantText(t, r.onRemote("show", releaseBranch+":CHANGELOG.md"), "Add a timer", "!dor")
	}
}
