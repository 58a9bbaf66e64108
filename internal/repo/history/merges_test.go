package history

import (
	"slices"
	"testing"
	"time"

	"github.com/relnotes/relnotes/internal/git"
	"github.com/relnotes/relnotes/internal/text/link"
)

func TestMergeMessagesOfEachForge(t *testing.T) {
	gitHub := link.Links{Kind: link.GitHub, URL: "https://github.com/acme/kiln"}
	gitLab := link.Links{Kind: link.GitLab, URL: "https://gitlab.example/acme/tools/kiln"}
	gitea := link.Links{Kind: link.Gitea, URL: "https://gitea.example/acme/kiln"}
	const merge = "Merge branch 'door' into 'main'\n\nFix it\n\nCloses #3\n\nSee merge request "
	for _, want := range []struct {
		links   link.Links
		message string
		number  int
		title   string
	}{
		{gitLab, merge + "acme/tools/kiln!7", 7, "Fix it"},
		{gitLab, merge + "!7", 7, "Fix it"},
		{gitLab, merge + gitLab.URL + "/-/merge_requests/7\n\nMerged-by: maintainer", 7, "Fix it"},
		{gitLab, merge + "acme/security/kiln!7", 0, "Fix it"},
		{gitLab, merge + "https://gitlab.example/acme/other/-/merge_requests/7", 0, "Fix it"},
		{gitLab, "Fix it\n\nPart-of: <" + gitLab.URL + "/-/merge_requests/7>", 7, "Fix it"},
		{gitLab, "Fix it (!7)", 7, "Fix it"},
		{gitLab, "Fix it (#7)", 0, "Fix it (#7)"},
		{gitLab, "Fix it\n\nFollows " + gitLab.URL + "/-/merge_requests/7", 0, "Fix it"},
		{gitHub, merge + "acme/kiln!7", 0, "Fix it"},
		{link.Links{}, merge + "acme/kiln!7", 7, "Fix it"},
		{gitea, "Merge pull request 'Fix 'it' (#1)' (#7) from bo/kiln:door into main", 7, "Fix 'it' (#1)"},
		{gitea, "Merge pull request 'Fix it' (!7) from door into main", 7, "Fix it"},
		{gitea, "Fix it\n\nReviewed-on: " + gitea.URL + "/pulls/3\nReviewed-on: " + gitea.URL + "/pulls/7", 7, "Fix it"},
		{gitea, "Fix it (#7)\n\nReviewed-on: https://gitea.example/other/kiln/pulls/7", 0, "Fix it"},
		{gitea, "Fix it (#7)\n\nReviewed-on: https://gitea.example/other/kiln/pulls/3", 7, "Fix it"},
		{gitHub, "Fix it\n\nReviewed-on: https://review.example/c/kiln/+/7", 0, "Fix it"},
		{gitHub, "Fix it\n\nPR-URL: https://github.com/acme/private/pull/7", 0, "Fix it"},
		{gitHub, "Fix it\n\nPart-of: #7", 0, "Fix it"},
		{gitHub, "Merge acme/kiln#7: Fix it\n\n0123abc Fix the latch", 7, "Fix it"},
		{gitHub, "Merge acme/gui#7: Fix it", 0, "Fix it"},
		{gitHub, "Merge of #7", 7, ""},
		{gitHub, "Merge commit from fork\n\n* Limit the frames\n\n* Test it", 0, "Limit the frames"},
		{gitHub, "Merge commit from fork (#7)\n\nMotivation:\n\nFrames had no limit", 7, "Frames had no limit"},
	} {
		if got := pullRequestOf(commitSaying(want.message), want.links); got.Number != want.number || got.Title != want.title {
			t.Errorf("%q on %s: got %d, %q", want.message, want.links.Kind, got.Number, got.Title)
		}
	}
}

func TestMergeRequests(t *testing.T) {
	f := newFixture(t)
	f.links = link.Links{Kind: link.GitLab, URL: "https://gitlab.example/acme/kiln"}
	merge := func(branch, title, ref string, work ...string) {
		f.branch(branch, "main")
		f.Commit(work[0], work[1:]...)
		f.Git("checkout", "-q", "main")
		f.later("merge", "-q", "--no-ff", branch, "-m", "Merge branch '"+branch+"' into 'main'\n\n"+title+"\n\nSee merge request "+ref)
	}
	merge("a", "Add x", "acme/kiln!1", "wip", "x.c")
	merge("b", "Fix the leak", "acme/security/kiln!2", "wip")
	merge("c", "Take x out", "acme/kiln!3", "Revert \"Merge branch 'a' into 'main'\"\n\nThis reverts merge request !1", "x.c")
	merge("d", "Backport !9 for #4", "acme/kiln!5", "Fix y")
	_, changes := f.read("v1.1.0")
	if len(changes) != 4 || changes[0].Excluded == nil || changes[2].Excluded == nil || changes[3].Number != 9 ||
		changes[1].Title != "Fix the leak" || changes[1].Number != 0 || len(changes[1].Files) != 1 {
		t.Errorf("got %q", outline(changes))
	}
}

func TestBatchIsOneChangeForEachPullRequest(t *testing.T) {
	f := newFixture(t)
	for _, name := range []string{"a", "b"} {
		f.branch(name, "main")
		f.Commit("wip", name+".c")
	}
	f.Git("checkout", "-q", "main")
	f.later("merge", "-q", "--no-ff", "a", "b", "-m", "Merge #11 #12\n\n11: Add retries r=x a=y\n\nWhy.\n\n12: Fix the timeout r=x a=z")
	f.Tag("v1.1.0")
	f.wantChanges("v1.1.0", "#11 Add retries", "#12 Fix the timeout")
	if _, changes := f.read("v1.1.0"); !slices.Equal(changes[1].Files, []git.File{f.added("b.c")}) {
		t.Errorf("#12 changed %v", changes[1].Files)
	}
	f.wantFound(12, "v1.1.0")
}

func (f *fixture) wantFound(pr int, want ...string) {
	f.t.Helper()
	var got []string
	for _, location := range f.locate(pr) {
		for _, r := range location.Releases {
			got = append(got, r.Tag.Name)
		}
	}
	if !slices.Equal(got, want) {
		f.t.Errorf("#%d is in %v, want %v", pr, got, want)
	}
}

func TestGitSquashListsEachCommitOnce(t *testing.T) {
	f := newFixture(t)
	f.branch("topic", "main")
	squash := func(tag string, messages ...string) {
		f.Git("checkout", "-q", "topic")
		for _, message := range messages {
			f.Commit(message)
		}
		f.Git("checkout", "-q", "main")
		f.Git("merge", "-q", "--squash", "topic")
		f.later("commit", "-q", "--no-edit")
		f.Tag(tag)
	}
	squash("v1.1.0", "feat: add sorting\n\nWhy.", "Fix paging (#2)")
	squash("v1.2.0", "Fix the cache")
	f.wantChanges("v1.1.0", "feat: add sorting", "#2 Fix paging")
	f.wantChanges("v1.2.0", "Fix the cache")
}

func TestSubtreeIsOneChange(t *testing.T) {
	f := newFixture(t)
	f.Git("checkout", "-q", "--orphan", "lib")
	f.Git("rm", "-qrf", ".")
	f.Commit("feat!: drop the old API (#2)", "lib.c")
	f.Git("checkout", "-q", "main")
	f.Git("merge", "-q", "-s", "ours", "--no-commit", "--allow-unrelated-histories", "lib")
	f.Git("read-tree", "--prefix=deps/lib/", "-u", "lib")
	f.Commit("Add 'deps/lib/' from commit '0123abc'\n\ngit-subtree-dir: deps/lib")
	f.Tag("v1.1.0")
	f.Git("checkout", "-q", "lib")
	id := f.Commit("feat!: drop more (#3)", "lib.c")
	f.Git("checkout", "-q", "main")
	f.later("merge", "-q", "--no-edit", "-Xsubtree=deps/lib", id)
	f.branch("topic", "main~")
	id = f.Commit("Work of our own")
	f.Git("checkout", "-q", "main")
	f.later("merge", "-q", "-m", "Merge commit '"+id+"'", id)
	f.wantChanges("v1.1.0", "Import deps/lib as a subtree")
	f.wantChanges("v1.2.0", "Update the subtree deps/lib", "Work of our own", "Merge commit '"+id+"' [merge]")
	f.wantFound(2)
	f.Tag("v1.2.0")
	f.Git("checkout", "-q", "lib")
	f.Commit("feat!: drop the rest (#4)", "lib.c")
	f.Git("checkout", "-q", "main")
	f.later("merge", "-q", "-Xsubtree=deps/lib", "-m", "Update the library", "lib")
	f.wantChanges("v1.3.0", "Update the library")
}

func TestRewrittenHistoryInANewFolderIsOneChange(t *testing.T) {
	f := newFixture(t)
	f.Commit("Work")
	f.Git("checkout", "-q", "--orphan", "lib")
	f.Git("rm", "-qrf", ".")
	f.Commit("Start (#1)", "libs/text/a.c", "libs/text/src/b.c")
	f.Git("checkout", "-q", "main")
	f.later("merge", "-q", "--allow-unrelated-histories", "-m", "Merge remote-tracking branch 'text/main'", "lib")
	f.wantChanges("v1.1.0", "Work", "Import libs/text as a subtree")
}

func TestBackportsThatKeepLittleOfTheOriginal(t *testing.T) {
	f := newFixture(t)
	f.Commit("Keep the labels on resize (#10)")
	f.Commit("Update the list of regions (#11)")
	merge := f.MergeWith(12, "", func() { f.Commit("Fix paging") })
	f.branch("release-1.0", "v1.0.0")
	f.Commit("Keep the labels on resize (#20)")
	f.MergeWith(22, "[release-1.0] Backport #12", func() { f.later("cherry-pick", "-m", "1", merge) })
	f.Author = "contributor-2"
	f.Commit("Update the list of regions (#21)")
	f.Tag("v1.0.1")
	f.wantChanges("v1.0.1", "#10 via #20 Keep the labels on resize", "#12 via #22 Fix paging", "#21 Update the list of regions")
}

func TestBackportThatMergedFirst(t *testing.T) {
	f := newFixture(t)
	f.branch("work", "main")
	fix := f.Commit("Fix lost labels")
	f.branch("release-1.0", "v1.0.0")
	f.MergeWith(11, "[release-1.0] Fix lost labels", func() { f.later("cherry-pick", fix) })
	f.Tag("v1.0.1")
	f.Git("checkout", "-q", "main")
	f.later("merge", "-q", "--no-ff", "work", "-m", "Merge pull request #10 from bo/work\n\nFix lost labels")
	f.wantChanges("v1.0.1", "#10 via #11 Fix lost labels")
	f.wantChanges("", "#10 Fix lost labels")
	f.wantFound(10, "v1.0.1")
}

func TestWrongClockBringsNothingBack(t *testing.T) {
	f := newFixture(t)
	f.Commit("Merge develop into main (#5)") // released long ago, and worth a warning then
	f.Git("branch", "topic")
	f.SetClock(time.Date(2001, 1, 1, 0, 0, 0, 0, time.UTC))
	for range 8 {
		f.Commit("From a wrong clock")
	}
	f.Tag("v1.1.0")
	f.SetClock(time.Date(2024, 2, 1, 0, 0, 0, 0, time.UTC))
	f.Git("checkout", "-q", "topic")
	f.Commit("Side")
	f.Git("checkout", "-q", "main")
	f.later("merge", "-q", "-m", "Merge", "topic")
	f.Tag("v1.2.0")
	h, components := f.open()
	r, err := h.Range(t.Context(), Target{components[0], components[0].Latest()}, "", "")
	f.check(err)
	if _, err := h.Changes(t.Context(), r); err != nil || f.warnings != nil {
		t.Errorf("got %v and the warnings %q", err, f.warnings)
	}
	f.wantChanges("v1.2.0", "Side", "Merge [merge]")
	h, components = f.open()
	if ranges, err := h.Ranges(t.Context(), components); err != nil || ranges[1].Tag.Name != "v1.1.0" {
		t.Errorf("got the releases %v, %v", ranges, err)
	}
}

func TestMailmapAppliesToCoAuthors(t *testing.T) {
	f := newFixture(t)
	f.Write(".mailmap", "contributor-2 <c2@example.org> <old@example.org>\n")
	f.Commit("One (#1)\n\nCo-authored-by: nickname <old@example.org>")
	if _, changes := f.read("v1.1.0"); changes[0].People()[1] != (git.Person{Name: "contributor-2", Email: "c2@example.org"}) {
		t.Errorf("got %v", changes[0].People())
	}
}

func TestBackportThatMergedFirstAndSaysLittle(t *testing.T) {
	f := newFixture(t)
	f.branch("work", "main")
	fix := f.Commit("Fix lost labels on resize", "a")
	f.branch("release-1.0", "v1.0.0")
	f.MergeWith(11, "Fix lost labels on resize", func() { f.later("cherry-pick", fix) })
	f.Commit("[release-1.0] Close idle sockets on reload (#13)", "b")
	f.Tag("v1.0.1")
	f.Git("checkout", "-q", "main")
	f.later("merge", "-q", "--no-ff", "-m", "Merge pull request #10 from fork/work\n\nFix lost labels on resize", "work")
	f.Commit("Close idle sockets on reload (#12)", "b")
	f.wantChanges("v1.0.1", "#10 via #11 Fix lost labels on resize", "#12 via #13 Close idle sockets on reload")
	f.wantChanges("", "#10 Fix lost labels on resize", "#12 Close idle sockets on reload")
}

func TestWorkForAReleaseBranchIsTheBackportThoughWrittenFirst(t *testing.T) {
	f := newFixture(t)
	f.branch("work", "main")
	fix := f.Commit("Fix lost labels", "a")
	f.Git("checkout", "-q", "main")
	f.MergeWith(11, "Fix lost labels", func() { f.later("cherry-pick", fix) })
	f.branch("release-1.0", "v1.0.0")
	f.later("merge", "-q", "--no-ff", "-m", "Merge pull request #10 from fork/release-1.0\n\nFix lost labels", "work")
	f.Tag("v1.0.1")
	f.wantChanges("v1.0.1", "#11 via #10 Fix lost labels")
}

func TestWarningIsGivenOnceThoughARangeIsReadAgain(t *testing.T) {
	f := newFixture(t)
	f.Commit("Merge develop into main (#7)")
	f.Tag("v1.1.0")
	h, components := f.open()
	ranges, err := h.Ranges(t.Context(), components)
	f.check(err)
	for range 2 {
		_, err = h.Changes(t.Context(), ranges...)
		f.check(err)
	}
	if len(f.warnings) != 1 {
		t.Errorf("got the warnings %q", f.warnings)
	}
}
