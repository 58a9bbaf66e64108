package history

import (
	"testing"
	"time"
)

func (f *fixture) pick(commit string) { f.later("cherry-pick", commit) }

func TestBackportsFindTheirOriginals(t *testing.T) {
	f := newFixture(t)
	f.Merge(10, "Fix paging")
	copied := f.Merge(11, "Fix sorting")
	f.Merge(12, "Fix a crash on empty groups")
	squashed := f.Commit("Fix the limit (#13)")
	f.Merge(14, "Fix the cache")
	f.Merge(15, "Fix the lock")
	f.Author = "contributor-2"
	f.branch("release-1.0", "v1.0.0")
	f.Merge(20, "Automated cherry pick of #10")
	f.MergeWith(21, "Sorting", func() { f.pick(copied + "^2") })
	f.Merge(22, "[release-1.0] Fix a crash on empty groups")
	f.pick(squashed)
	f.Merge(24, "Cherry-pick #14 and #15 to 1.0")
	f.Merge(25, "[release-1.0] Update Go")
	f.Tag("v1.0.1")
	f.wantChanges("v1.0.1", "#10 via #20 Fix paging", "#11 via #21 Fix sorting", "#12 via #22 Fix a crash on empty groups",
		"#13 Fix the limit", "#14 via #24 Fix the cache", "#15 via #24 Fix the lock", "#25 Update Go")
	if _, changes := f.read("v1.0.1"); changes[0].People()[0].Name != "contributor-1" {
		t.Errorf("the backport credits %v", changes[0].People())
	}
}

func TestBackportKeepsWordingOfItsOwn(t *testing.T) {
	f := newFixture(t)
	f.Merge(10, "Paging")
	fix := f.Merge(11, "Fix sorting")
	f.branch("release-1.0", "v1.0.0")
	f.Merge(20, "Backport #10: Stop at the last page")
	f.MergeWith(21, "Cut 1.0.1 with a bug fix", func() {
		f.pick(fix + "^2")
		f.Commit("Set the version")
	})
	f.Tag("v1.0.1")
	f.wantChanges("v1.0.1", "#10 via #20 Stop at the last page", "#11 via #21 Fix sorting")
}

func TestPlainPicksOfOnePullRequestAreOneChange(t *testing.T) {
	f := newFixture(t)
	var commits []string
	commit := func(subjects ...string) func() {
		return func() {
			for _, subject := range subjects {
				commits = append(commits, f.Commit(subject))
			}
		}
	}
	f.MergeWith(10, "Fix paging", commit("Try again with another cursor", "Apply suggestions from code review"))
	f.MergeWith(11, "Add sorting", commit("Fix a leak", "Sort", "Test"))
	f.branch("release-1.0", "v1.0.0")
	for _, id := range commits[:3] {
		f.pick(id)
	}
	f.Tag("v1.0.1")
	f.wantChanges("v1.0.1", "#10 via #0 Fix paging", "#11 via #0 Fix a leak")
}

func TestBackportOfABackport(t *testing.T) {
	f := newFixture(t)
	f.release("v1.1.0")
	f.Merge(10, "Fix paging")
	f.branch("release-1.1", "v1.1.0")
	f.Merge(20, "Backport #10")
	sibling := f.Merge(21, "[release-1.1] Update Go")
	f.branch("release-1.0", "v1.0.0")
	f.Merge(30, "Backport #20")
	f.MergeWith(31, "[release-1.0] Update Go", func() { f.pick(sibling + "^2") })
	f.Tag("v1.0.1")
	f.wantChanges("v1.0.1", "#10 via #30 Fix paging", "#31 Update Go")
}

func TestLandingAgainIsNoBackport(t *testing.T) {
	f := newFixture(t)
	first := f.Merge(10, "Add paging")
	f.later("revert", "--no-edit", "-m", "1", first)
	f.MergeWith(12, "Add paging, safely", func() { f.pick(first + "^2") })
	f.Tag("v1.0.1")
	f.wantChanges("v1.0.1", "#10 Add paging [reverted]", `Revert "Merge pull request #10 from contributor-1/topic-10" [reverted]`, "#12 Add paging, safely")
}

func TestRepeatedBackports(t *testing.T) {
	f := newFixture(t)
	f.Merge(10, "Fix paging")
	f.Merge(11, "Fix sorting")
	f.branch("release-1.0", "v1.0.0")
	f.Merge(20, "Backport #10")
	f.Tag("v1.0.1")
	f.Git("checkout", "-q", "main")
	f.release("v1.1.0")
	f.Git("checkout", "-q", "release-1.0")
	f.Merge(21, "Backport #11") // too late to count
	f.Tag("v1.0.2")
	f.wantChanges("v1.1.0", "#10 Fix paging", "#11 Fix sorting", "Work for v1.1.0")
	f.config.RepeatedBackports = "omit"
	f.wantChanges("v1.1.0", "#10 Fix paging [already-released]", "#11 Fix sorting", "Work for v1.1.0")
}

func TestOriginalThatIsMergedNotPicked(t *testing.T) {
	f := newFixture(t)
	f.MergeWith(120, "Backport #110", func() { f.Merge(110, "Fix paging") })
	f.Tag("v1.0.1")
	f.wantChanges("v1.0.1", "#110 via #120 Fix paging", "#120 Backport #110 [merge]")
}

func TestOriginalOfAnOldBackportIsFoundWithoutTodaysBranches(t *testing.T) {
	f := newFixture(t)
	fix := f.Merge(10, "Fix paging") + "^2"
	f.branch("release-1.0", "v1.0.0")
	f.MergeWith(20, "Fix paging", func() { f.pick(fix) })
	f.Tag("v1.0.1")
	f.Git("checkout", "-q", "main")
	f.SetClock(time.Date(2025, 1, 1, 0, 0, 0, 0, time.UTC))
	f.release("v1.1.0")
	f.wantChanges("v1.0.1", "#10 via #20 Fix paging")
}

func TestOriginalIsFoundBelowAWrongClock(t *testing.T) {
	f := newFixture(t)
	fix := f.Commit("Fix paging (#10)", "paging.c")
	f.SetClock(time.Date(2001, 1, 1, 0, 0, 0, 0, time.UTC))
	f.Commit("From a wrong clock (#11)")
	f.SetClock(time.Date(2024, 2, 1, 0, 0, 0, 0, time.UTC))
	f.release("v1.1.0")
	f.branch("release-1.0", "v1.0.0")
	f.Commit("Mend the pages (#20)\n\n(cherry picked from commit "+fix+")", "paging.c")
	f.Tag("v1.0.1")
	f.wantChanges("v1.0.1", "#10 via #20 Fix paging")
}
