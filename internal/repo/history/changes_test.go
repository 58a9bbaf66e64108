package history

import (
	"slices"
	"testing"
	"time"

	"github.com/relnotes/relnotes/internal/git"
)

func TestOneChangeForEachWayOfMerging(t *testing.T) {
	f := newFixture(t)
	f.MergeWith(1, "feat: add x", func() {
		f.Commit("feat: add x")
		f.Commit("Answer the review")
	})
	f.Commit("Squashed (#2)\n\n* First\n\n* Second")
	f.Commit("Rebased (#3)", "a.c")
	f.Commit("Test it (#3)", "b.c")
	f.Commit("Plain")
	f.wantChanges("v1.1.0", "#1 feat: add x", "#2 Squashed", "#3 Rebased", "Plain")
	_, changes := f.read("v1.1.0")
	if want := []git.File{f.added("a.c"), f.added("b.c")}; !slices.Equal(changes[2].Files, want) {
		t.Errorf("the rebased pull request changed %v", changes[2].Files)
	}
}

func TestCommitsThatShareAnIssueNumberStayApart(t *testing.T) {
	f := newFixture(t)
	f.Commit("Add a context flag (#7)")
	f.Commit("Plain")
	f.Commit("Log less with a context (#7)")
	f.wantChanges("v1.1.0", "#7 Add a context flag", "Plain", "#7 Log less with a context")
}

func TestMergeWithoutAPullRequestShowsItsCommits(t *testing.T) {
	f := newFixture(t)
	f.branch("topic", "main")
	f.Commit("Plain")
	f.Merge(1, "One")
	f.Git("checkout", "-q", "main")
	f.later("merge", "-q", "--no-ff", "-m", "Merge branch 'topic'", "topic")
	f.wantChanges("v1.1.0", "Plain", "#1 One", "Merge branch 'topic' [merge]")
}

func TestPullRequestsInsideAPullRequest(t *testing.T) {
	f := newFixture(t)
	f.MergeWith(103, "Bring in paging", func() {
		f.Merge(101, "One")
		f.Merge(102, "Two")
	})
	f.MergeWith(104, "From a fork", func() { f.Merge(1, "Numbered by the fork") })
	f.MergeWith(105, "Fix an issue", func() { f.Commit("Fix an issue (#99)") })
	f.wantChanges("v1.0.1", "#101 One", "#102 Two", "#103 Bring in paging [merge]", "#104 From a fork", "#105 Fix an issue")
}

func TestMergeOfDevelopHidesNothing(t *testing.T) {
	f := newFixture(t)
	f.branch("develop", "main")
	f.Commit("Squashed (#1)")
	f.Commit("Pushed straight to develop")
	f.branch("dev", "main")
	f.Commit("First try")
	f.Git("checkout", "-q", "main")
	f.later("merge", "-q", "--no-ff", "-m", "Merge pull request #2 from owner/develop\n\nDevelop", "develop")
	f.later("merge", "-q", "--no-ff", "-m", "Merge pull request #3 from contributor-1/dev\n\nAdd paging", "dev")
	f.wantChanges("v1.1.0", "#1 Squashed", "Pushed straight to develop", "#2 Develop [merge]", "#3 Add paging")
}

func TestMergeOfAReleaseBranchShowsItsCommits(t *testing.T) {
	f := newFixture(t)
	f.MergeWith(1, "Merge release-1.0 back into main", func() { f.Commit("Fix paging") })
	f.MergeWith(2, "Merge the helpers into main package", func() { f.Commit("Move files") })
	f.wantChanges("v1.1.0", "Fix paging", "#1 Merge release-1.0 back into main [merge]", "#2 Merge the helpers into main package")
}

func TestBranchForAVersionShowsItsCommits(t *testing.T) {
	f := newFixture(t)
	f.MergeWith(6, "Prepare for v2.0", func() {
		for _, subject := range []string{"A (#1)", "B (#2)", "C (#3)", "D (#4)", "E (#5)", "Plain"} {
			f.Commit(subject)
		}
	})
	f.wantChanges("v2.0.0", "#1 A", "#2 B", "#3 C", "#4 D", "#5 E", "Plain", "#6 Prepare for v2.0 [merge]")
}

func TestSquashOfDevelopIsExpandedOnce(t *testing.T) {
	f := newFixture(t)
	f.Commit("Develop (#3)\n\n* One (#1)\n\n* Two (#2)")
	f.Tag("v1.1.0")
	f.Commit("Develop (#5)\n\n* One (#1)\n\n* Two (#2)\n\n* Four (#4)")
	f.Tag("v1.2.0")
	f.wantChanges("v1.1.0", "#1 One", "#2 Two", "#3 Develop [merge]")
	f.wantChanges("v1.2.0", "#4 Four", "#5 Develop [merge]")
}

func TestSquashedReleaseKeepsItsCherryPicks(t *testing.T) {
	f := newFixture(t)
	f.Commit("Prepare release 1.0.1 (#9)\n\n* Close idle streams (#7)\n\n* prepare release 1.0.1")
	f.Tag("v1.0.1")
	f.Commit("Release 1.0.2 (#12)\n\n* Mend the timer (#4)\n* Say more")
	f.Tag("v1.0.2")
	f.wantChanges("v1.0.1", "#7 Close idle streams", "#9 Prepare release 1.0.1 [merge]")
	f.wantChanges("v1.0.2", "#12 Release 1.0.2")
	f.Commit("Release 1.0.3 (#15)\n\n* fix: mend the door (#13)\n\n* Adapt it")
	f.Tag("v1.0.3")
	f.wantChanges("v1.0.3", "#13 fix: mend the door", "#15 Release 1.0.3")
}

func TestMergeAfterTheTagIsAlreadyReleased(t *testing.T) {
	f := newFixture(t)
	f.MergeWith(1, "One", func() { f.release("v1.1.0") })
	f.wantChanges("v1.2.0", "#1 One [already-released]")
}

func TestCoAuthors(t *testing.T) {
	f := newFixture(t)
	f.Commit("One (#1)\n\nCo-authored-by: contributor-2 <c2@example.org>\nCo-Authored-By: Contributor One <CONTRIBUTOR-1@example.org>")
	_, changes := f.read("v1.1.0")
	want := []git.Person{{Name: "contributor-1", Email: "contributor-1@example.org"}, {Name: "contributor-2", Email: "c2@example.org"}}
	if got := changes[0].People(); !slices.Equal(got, want) {
		t.Errorf("got %v", got)
	}
}

func TestPreviewHasTheFilesBeforeBackportsAreResolved(t *testing.T) {
	f := newFixture(t)
	fix := f.Commit("Keep the door shut (#5)", "door.go")
	f.branch("release-1.0", "v1.0.0")
	f.later("cherry-pick", "-x", fix)
	f.later("commit", "--amend", "-m", "Backport #5 (#6)")
	f.Tag("v1.0.1")
	h, _ := f.open()
	r, _ := f.read("v1.0.1")
	var likely []*Change
	changes, err := h.PreviewChanges(t.Context(), []Range{r}, func(copies []*Change) { likely = copies })
	f.check(err)
	if len(likely) != 1 || likely[0].Number != 6 || len(likely[0].Files) != 1 || likely[0].Files[0].Path != "door.go" {
		t.Errorf("the preview is %q", outline(likely))
	}
	if got := outline(changes[0]); !slices.Equal(got, []string{"#5 via #6 Keep the door shut"}) {
		t.Errorf("got %q", got)
	}
}

func TestOriginalIsFoundOnABranchThatWasLeftYearsBeforeTheLine(t *testing.T) {
	f := newFixture(t)
	f.branch("abandoned", "v1.0.0")
	fix := f.Commit("Keep the door shut (#5)", "door.go")
	f.branch("release-1.1", "v1.0.0")
	f.SetClock(time.Date(2035, 1, 1, 0, 0, 0, 0, time.UTC))
	f.Commit("Turn the dial")
	f.Tag("v1.1.0")
	f.later("cherry-pick", "-x", fix)
	f.later("commit", "--amend", "-m", "Keep the door shut\n\n(cherry picked from commit "+fix+")")
	f.Tag("v1.1.1")
	f.wantChanges("v1.1.1", "#5 via #0 Keep the door shut")
}

func TestSearchForOriginalsStartsAfterALinesAlphas(t *testing.T) {
	f := newFixture(t)
	for i, tag := range []string{"v1.1.0-alpha.1", "v1.1.0-rc.1", "v1.1.0", "v1.1.1"} {
		f.SetClock(time.Date(2030+i, 6, 1, 0, 0, 0, 0, time.UTC))
		f.release(tag)
	}
	r, _ := f.read("v1.1.1")
	if start, known := (&rangeChanges{Range: r}).lineStart(); !known || start.Year() != 2031 {
		t.Errorf("it starts at %v", start)
	}
}
