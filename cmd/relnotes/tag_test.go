package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// proposeWithHandEdits opens a release pull request in which a person rewords an entry and changes another file.
func proposeWithHandEdits(t *testing.T) *releasing {
	r := startReleasing(t)
	r.expect(exitDone, "opened the pull request", "prepare", "--pull-request")
	r.byHand("CHANGELOG.md", "dor", "oven door", "-m", "Reword")
	r.byHand("package.json", "a.js", "b.js", "-m", "Change the entry point")
	return r
}

func TestTagIsOnTheCommitThatMerged(t *testing.T) {
	t.Parallel()
	proposed := proposeWithHandEdits(t)
	for _, way := range []string{"merge", "squash", "rebase"} {
		t.Run(way, func(t *testing.T) {
			r := proposed.fork(t)
			merged := r.mergeProposal(way)
			r.Write("CHANGELOG.md", r.Git("show", "HEAD:CHANGELOG.md")+"\n\nThe end.\n")
			r.land("docs: end the changelog")
			r.land("feat: add a timer")
			if _, output := r.run("tag", "--push"); r.onRemote("rev-parse", "v1.0.1^{commit}") != merged {
				t.Errorf("want the tag on %s:\n%s", merged, output)
			} else {
				wantText(t, output, "!warning")
			}
			r.expect(exitDone, "opened the pull request for v1.1.0", "prepare", "--pull-request")
			wantText(t, r.onRemote("log", "--format=%s", "main.."+releaseBranch), "release v1.1.0", "!entry point")
			wantText(t, r.onRemote("show", releaseBranch+":CHANGELOG.md"), "oven door", "Add a timer", "!entry point")
		})
	}
}

func TestTagAfterARebaseFromGitAlone(t *testing.T) {
	t.Parallel()
	r := proposeWithHandEdits(t)
	merged := r.mergeProposal("rebase")
	r.land("feat: add a timer")
	earlier := len(r.server.Requests())
	r.expect(exitDone, "tagged "+merged[:7], "--offline", "tag")
	if requests := r.server.Requests()[earlier:]; len(requests) > 0 {
		t.Errorf("--offline sent %q", requests)
	}
}

func TestTagOfAPullRequestThatWasOutOfDate(t *testing.T) {
	t.Parallel()
	proposed := startReleasing(t)
	proposed.expect(exitDone, "", "prepare", "--pull-request")

	r := proposed.fork(t)
	r.land("fix: oil the hinge")
	r.mergeProposal("merge")
	r.expect(exitDone, `v1.0.1 ships what CHANGELOG.md does not list: "Oil the hinge`, "tag")

	r = proposed.fork(t)
	r.land("feat!: drop the fan")
	r.mergeProposal("squash")
	r.expect(1, "v1.0.1 is too small for what landed since", "tag", "--push")
	r.expect(exitDone, "would tag", "tag", "--force", "--dry-run")
	r.expect(exitDone, "v2.0.0 replaces v1.0.1", "prepare", "--pull-request")
	r.mergeProposal("squash")
	r.expect(exitDone, "", "tag", "--push")
	wantText(t, r.onRemote("tag"), "v2.0.0", "!v1.0.1")
}

func TestTagIsNeverMovedOnTheRemote(t *testing.T) {
	t.Parallel()
	r := startReleasing(t)
	r.expect(exitDone, "", "prepare", "--pull-request")
	r.mergeProposal("squash")
	r.onRemote("tag", "v1.0.1", "main^")
	r.expect(1, "a tag is never moved", "tag", "--push")
	r.onRemote("tag", "--force", "v1.0.1", "main")
	if r.expect(exitDone, "", "tag", "--push"); r.Git("rev-parse", "v1.0.1") != r.onRemote("rev-parse", "v1.0.1") {
		t.Error("the clone's tag is not the remote's")
	}
}

func TestTagIsSigned(t *testing.T) {
	if _, err := exec.LookPath("ssh-keygen"); err != nil {
		t.Skip("signing needs ssh-keygen")
	}
	t.Parallel()
	key := filepath.Join(t.TempDir(), "key")
	if out, err := exec.Command("ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", key).CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	public, err := os.ReadFile(key + ".pub")
	if err == nil {
		err = os.WriteFile(key+".allowed", append([]byte("* "), public...), 0o600)
	}
	if err != nil {
		t.Fatal(err)
	}
	r := startReleasing(t)
	for name, value := range map[string]string{
		"gpg.format": "ssh", "user.signingKey": key, "gpg.ssh.allowedSignersFile": key + ".allowed",
		"tag.gpgSign": "true", "commit.gpgSign": "true",
	} {
		r.Git("config", name, value)
	}
	r.expect(exitDone, "", "prepare", "--pull-request")
	r.mergeProposal("squash")
	r.Git("config", "user.signingKey", key+".missing")
	r.expect(2, "v1.0.1 was not tagged", "tag")
	r.Git("config", "user.signingKey", key)
	r.expect(exitDone, "tagged", "tag")
	wantText(t, r.Git("verify-commit", "origin/"+releaseBranch), `Good "git" signature`)
	wantText(t, r.Git("verify-tag", "v1.0.1"), `Good "git" signature`)
}

func TestGitLabGetsFourTagsAtATime(t *testing.T) {
	t.Parallel()
	r := startReleasing(t)
	r.Write("package.json", `{"private": true, "workspaces": ["packages/*"]}`)
	var tags, sources []string
	for _, name := range []string{"a", "b", "c", "d", "e", "f"} {
		tags, sources = append(tags, name+"@1.0.0"), append(sources, "packages/"+name+"/a.js")
		r.Write("packages/"+name+"/package.json", `{"name": "`+name+`", "version": "1.0.0"}`)
	}
	r.Git("tag", "-d", "v1.0.0")
	r.Commit("feat: add the packages")
	r.Tag(tags...)
	r.Commit("fix: mend them all", sources...)
	r.expect(exitDone, "", "--offline", "prepare", "--all")
	r.Git("add", ".")
	r.Commit("Release")
	r.onPush("wc -l >>pushes")
	env := []string{"CI_SERVER_URL=https://gitlab.invalid", "CI_PROJECT_PATH=acme/kiln"}
	if code, _, stderr := outcome(binary(t, env, "-C", r.Dir, "tag", "--all", "--push")); code != exitDone {
		t.Fatalf("exit %d: %s", code, stderr)
	}
	if pushes, _ := os.ReadFile(filepath.Join(r.remote, "pushes")); strings.Join(strings.Fields(string(pushes)), " ") != "4 2" {
		t.Errorf("the pushes had %q tags", pushes)
	}
}
