package main

import "testing"

func TestRevertTakesAComponentAndItsDependentOutOfThePullRequest(t *testing.T) {
	t.Parallel()
	r := startReleasing(t)
	r.Write("package.json", `{"private": true, "workspaces": ["packages/*"]}`)
	r.Write("packages/fan/package.json", `{"name": "fan", "version": "1.0.0"}`)
	r.Write("packages/lid/package.json", `{"name": "lid", "version": "2.0.0"}`)
	r.Write("packages/oven/package.json", `{"name": "oven", "version": "3.0.0", "dependencies": {"fan": "1.0.0"}}`)
	r.land("chore: split the packages")
	r.Tag("fan@1.0.0", "lid@2.0.0", "oven@3.0.0", "v1.0.1")
	r.land("fix: seal the lid", "packages/lid/a.js")
	r.land("feat: spin", "packages/fan/a.js")
	r.expect(exitDone, "fan@1.1.0", "prepare", "--all", "--pull-request")
	r.byHand("packages/lid/CHANGELOG.md", "the lid", "it tight", "-am", "Reword")
	r.Git("revert", "--no-edit", "HEAD")
	r.Git("push", "-q", "origin", "main")
	r.expect(exitDone, "updated the pull request for lid@2.0.1\n", "prepare", "--all", "--pull-request")
	wantText(t, r.onRemote("diff", "main", releaseBranch), "it tight", "!packages/fan", "!packages/oven")
}

func TestDeletedSectionDoesNotComeBack(t *testing.T) {
	t.Parallel()
	r := startReleasing(t)
	r.expect(exitDone, "opened the pull request", "prepare", "--pull-request")
	r.byHand("CHANGELOG.md", r.onRemote("show", releaseBranch+":CHANGELOG.md"), r.Git("show", "main:CHANGELOG.md"),
		"-am", "Hold it back")
	r.land("fix: oil the hinge")
	r.expect(exitFindings, "has the section of v1.0.1 deleted", "prepare", "--pull-request")
	wantText(t, r.onRemote("show", releaseBranch+":CHANGELOG.md"), "!1.0.1")
}
