package main

import (
	"fmt"
	"strings"
	"testing"

	"github.com/relnotes/relnotes/internal/testing/fakegithub"
)

// step runs a command. In copies it fails each of its requests and its push once, and runs it again. They must
// reach the very state that the command does, so the rest of the release need not be repeated for each.
func (r *releasing) step(pushes bool, args ...string) {
	start, earlier := r.fork(r.t), len(r.server.Requests())
	r.expect(exitDone, "", args...)
	want := r.state()
	try := func(name string, fork func(*testing.T) *releasing) {
		r.t.Run(args[0]+" "+name, func(t *testing.T) {
			t.Parallel()
			failing := fork(t)
			if code, output := failing.run(args...); code == exitDone {
				t.Errorf("the fault was not reported:\n%s", output)
			}
			if failing.expect(exitDone, "", args...); failing.state() != want {
				t.Errorf("the second run left\n%s\nwant\n%s", failing.state(), want)
			}
		})
	}
	for i := range len(r.server.Requests()) - earlier { // the request takes effect, and its answer is lost
		try(fmt.Sprint("request ", i+1), func(t *testing.T) *releasing {
			return start.fork(t, fakegithub.Fault{Request: i + 1, Kind: fakegithub.Fatal, Stored: true})
		})
	}
	if pushes {
		try("push", func(t *testing.T) *releasing {
			failing := start.fork(t)
			failing.onPush(`rm "$0"; exit 1`)
			return failing
		})
	}
}

func TestReleaseSurvivesAFailureAtEachStep(t *testing.T) {
	t.Parallel()
	r := startReleasing(t)
	r.step(true, "prepare", "--pull-request")
	r.byHand("CHANGELOG.md", "dor", "oven door", "-m", "Reword")
	r.land("feat: add a timer")
	r.step(true, "prepare", "--pull-request")
	merged := r.mergeProposal("squash")
	r.land("docs: explain the timer", "docs/timer.md")
	r.step(true, "tag", "--push")
	r.step(false, "publish", "v1.1.0")
	r.step(false, "prepare", "--pull-request")

	releases := r.server.State().Releases
	if tags := r.onRemote("tag"); len(r.proposals()) != 1 || len(releases) != 1 || tags != "v1.0.0\nv1.1.0" {
		t.Fatalf("%d pull requests, %d releases and the tags %q", len(r.proposals()), len(releases), tags)
	}
	if tagged := r.onRemote("rev-parse", "v1.1.0^{commit}"); tagged != merged {
		t.Errorf("the tag is on %s, want %s", tagged, merged)
	}
	for _, text := range []string{releases[0].Body, r.Git("show", "HEAD:CHANGELOG.md"), r.proposals()[0].Body} {
		wantText(t, text, "the oven door", "Add a timer", "!dor", "!1.0.1")
	}
}

func TestReleaseBranchKeepsPeoplesWork(t *testing.T) {
	t.Parallel()
	r := startReleasing(t)
	r.land("fix: oil the hinge")
	r.Write("uncommitted.txt", "mine")
	r.expect(exitDone, "/pull/3", "prepare", "--pull-request")
	if status := r.Git("status", "--porcelain"); status != "A  uncommitted.txt" {
		t.Fatalf("the checkout has %q", status)
	}
	r.Git("rm", "-qf", "uncommitted.txt")
	r.Author = "contributor-2"
	r.byHand("CHANGELOG.md", "the dor", "the door", "-m", "Reword")
	r.byHand("CHANGELOG.md", "the door", "the oven door", "-m", "Reword again")
	r.byHand("CHANGELOG.md", "- Oil the hinge. [#2](https://github.com/example/project/pull/2)\n", "", "-m", "Hide")
	r.byHand("CHANGELOG.md", "### Fixed\n", "Mind the heat.\n\n### Fixed\n", "-m", "Add an intro")
	r.byHand("CHANGELOG.md", "Frist", "First", "-m", "Fix an old typo")
	r.byHand("package.json", "a.js", "b.js", "-m", "Change the entry point")
	r.server.Change(func(s *fakegithub.State) { s.PullRequests[2].Body += "\n\nWait for Friday." })
	for _, title := range []string{"feat: add a timer", "fix: seal the lid"} {
		r.land(title)
		r.expect(exitDone, "/pull/3", "prepare", "--pull-request")
	}
	wantText(t, r.onRemote("show", releaseBranch+":CHANGELOG.md"), "the oven door", "Mind the heat.", "First firing",
		"Add a timer", "Seal the lid", "## 1.1.0", "!hinge", "!dor", "!1.0.1")
	wantText(t, r.onRemote("show", releaseBranch+":package.json"), "1.1.0", "b.js")
	wantText(t, r.onRemote("ls-tree", "-r", "--name-only", releaseBranch), "!.relnotes", "!uncommitted")
	wantText(t, r.onRemote("log", "--format=%an: %s", "main.."+releaseBranch), "contributor-2: Change the entry point",
		"chore: release v1.1.0")
	wantText(t, r.proposals()[0].Body, "Wait for Friday.", "Seal the lid")

	tip := r.onRemote("rev-parse", releaseBranch)
	r.Tick()
	if r.expect(exitDone, "/pull/3", "prepare", "--pull-request"); r.onRemote("rev-parse", releaseBranch) != tip {
		t.Error("a run without news pushed")
	}

	// What a squash leaves on the branch is no work to keep.
	r.mergeProposal("squash")
	r.expect(exitDone, "is prepared on main already", "prepare", "--pull-request")
	r.expect(exitDone, "v1.1.0", "tag", "--push")
	r.Write("package.json", strings.Replace(r.Git("show", "HEAD:package.json"), "b.js", "c.js", 1))
	r.land("fix: load the right file")
	r.expect(exitDone, "/pull/7", "prepare", "--pull-request")
	wantText(t, r.onRemote("log", "--format=%s", "main.."+releaseBranch), "chore: release v1.1.1", "!entry point")
}

func TestReleaseBranchIsNeverOverwrittenBlindly(t *testing.T) {
	t.Parallel()
	for want, change := range map[string]func(*releasing){
		"amended": func(r *releasing) { r.byHand("package.json", "a.js", "b.js", "--amend") },
		"edit to src/a.c that conflicts": func(r *releasing) {
			r.byHand("src/a.c", "", "theirs", "-m", "Add a file")
			r.land("fix: add the same file", "src/a.c")
		},
		"none of relnotes": func(r *releasing) { r.byHand("CHANGELOG.md", "dor", "door", "--amend", "-m", "Mine") },
		"push them first":  func(r *releasing) { r.Commit("fix: only here") },
		"pull them first": func(r *releasing) {
			r.land("fix: only there")
			r.Git("reset", "-q", "--hard", "HEAD^")
		},
	} {
		t.Run(want, func(t *testing.T) {
			r := startReleasing(t)
			r.expect(exitDone, "/pull/2", "prepare", "--pull-request")
			change(r)
			tip := r.onRemote("rev-parse", releaseBranch)
			if r.expect(1, want, "prepare", "--pull-request"); r.onRemote("rev-parse", releaseBranch) != tip {
				t.Error("the branch was pushed")
			}
		})
	}
}

// updateBranch merges main into the release branch, as GitHub's button does.
func (r *releasing) updateBranch() {
	r.Git("fetch", "-q", "origin", releaseBranch)
	r.Git("switch", "-q", "--detach", "FETCH_HEAD")
	r.Git("merge", "-q", "--no-edit", "main")
	r.Git("push", "-q", "origin", "HEAD:"+releaseBranch)
	r.Git("switch", "-q", "main")
}

func TestEditsSurviveAMergeOfTheBase(t *testing.T) {
	t.Parallel()
	r := startReleasing(t)
	r.expect(exitDone, "/pull/2", "prepare", "--pull-request")
	r.byHand("CHANGELOG.md", "the dor", "the oven door", "-m", "Reword")
	r.Write("CHANGELOG.md", strings.Replace(r.Git("show", "HEAD:CHANGELOG.md"), "Frist", "First", 1)+"\n")
	r.Write("package.json", strings.Replace(r.Git("show", "HEAD:package.json"), "a.js", "b.js", 1))
	r.land("fix: load the right file")
	r.updateBranch()
	r.expect(exitDone, "/pull/2", "prepare", "--pull-request")
	notes := r.onRemote("show", releaseBranch+":CHANGELOG.md")
	if wantText(t, notes, "the oven door", "Load the right file", "!Frist"); strings.Count(notes, "First firing") != 1 {
		t.Errorf("the base's edit is not there once:\n%s", notes)
	}
}

func TestChoresOpenNoPullRequest(t *testing.T) {
	t.Parallel()
	r := startReleasing(t)
	r.Tag("v1.0.1")
	r.land("chore: tidy the build")
	r.land("build(deps): bump left from 1.0.0 to 1.1.0", "go.sum")
	if r.expect(exitDone, "nothing to release", "prepare", "--pull-request"); len(r.proposals()) > 0 {
		t.Error("a pull request was opened")
	}
}

func TestEditsFollowARenamedChangelog(t *testing.T) {
	t.Parallel()
	r := startReleasing(t)
	r.Write(".relnotes.yaml", "components:\n  - changelog: notes/{version}.md\n")
	r.land("ci: keep a file for each release")
	r.expect(exitDone, "/pull/3", "prepare", "--pull-request")
	r.byHand("notes/1.0.1.md", "the dor", "the oven door", "-m", "Reword")
	r.land("feat: add a timer")
	r.expect(exitDone, "/pull/3", "prepare", "--pull-request")
	wantText(t, r.onRemote("show", releaseBranch+":notes/1.1.0.md"), "the oven door", "Add a timer", "!dor")
	wantText(t, r.onRemote("ls-tree", "-r", "--name-only", releaseBranch), "!1.0.1")
}

func TestReleasePullRequestOfAMonorepo(t *testing.T) {
	t.Parallel()
	r := startReleasing(t)
	r.Write("package.json", `{"private": true, "workspaces": ["packages/*"]}`)
	r.Write(".changeset/config.json", "{}")
	r.Write("packages/fan/package.json", `{"name": "fan", "version": "1.0.0"}`)
	r.Write("packages/oven/package.json", `{"name": "oven", "version": "1.0.0", "dependencies": {"fan": "1.0.0"}}`)
	r.land("chore: split the packages")
	r.Tag("fan@1.0.0", "oven@1.0.0")
	r.Write(".changeset/a.md", "---\nfan: patch\n---\n\nStop the ratle.\n")
	r.land("Fan work", "packages/fan/a.js")
	r.expect(exitDone, "fan@1.0.1, oven@1.0.1", "prepare", "--all", "--pull-request")
	r.byHand("packages/fan/CHANGELOG.md", "ratle", "rattle", "-m", "Reword")
	r.byHand("packages/oven/CHANGELOG.md", "Update `fan`", "Use the quieter `fan`, up", "-m", "Reword too")
	r.Write(".changeset/b.md", "---\nfan: patch\n---\n\nSpin evenly.\n")
	r.land("More fan work", "packages/fan/b.js")
	r.expect(exitDone, "fan@1.0.1, oven@1.0.1", "prepare", "--all", "--pull-request")
	wantText(t, r.proposals()[0].Body, "Stop the rattle", "Spin evenly", "Use the quieter", "!ratle", "!Update")
	r.mergeProposal("merge")
	r.expect(exitDone, "fan@1.0.1\noven@1.0.1\n", "tag", "--all", "--push")
	r.expect(exitDone, "", "publish", "fan@1.0.1")
	wantText(t, r.server.State().Releases[0].Body, "Stop the rattle", "Spin evenly")
	wantText(t, r.Git("ls-files", ".changeset"), "!.md")
	r.expect(exitDone, "nothing to release", "prepare", "--all", "--pull-request")
}
