package history

import (
	"strings"
	"testing"
)

func (f *fixture) release(tags ...string) {
	f.Commit("Work for " + tags[0])
	f.Tag(tags...)
}

func TestStableVersionRollsUpItsPrereleases(t *testing.T) {
	f := newFixture(t)
	f.Merge(1, "One")
	f.Tag("v2.0.0-rc.1")
	f.Merge(2, "Two")
	f.Tag("v2.0.0-rc.2", "v2.0.0")
	f.wantChanges("v2.0.0", "#1 One", "#2 Two")
	f.wantRange("v2.0.0-rc.1", "v1.0.0..v2.0.0-rc.1")
	f.wantRange("v2.0.0-rc.2", "v2.0.0-rc.1..v2.0.0-rc.2")
	f.config.Prereleases = "cumulative"
	f.wantRange("v2.0.0-rc.2", "v1.0.0..v2.0.0-rc.2")
}

func TestNewestTagIsOnAnOldLine(t *testing.T) {
	f := newFixture(t)
	f.release("v2.0.0")
	f.release("v2.1.0")
	f.branch("release-1", "v1.0.0")
	f.release("v1.0.1")
	f.Commit("Fix the old line")
	f.wantChanges("", "Fix the old line")
	f.wantRange("v1.0.2", "v1.0.1..HEAD")
	f.Git("checkout", "-q", "main")
	f.Commit("Last")
	f.wantChanges("", "Last")
}

func TestVersionsCompareAsNumbers(t *testing.T) {
	f := newFixture(t)
	f.release("v1.9.0")
	f.release("v1.10.0")
	f.wantRange("v1.10.0", "v1.9.0..v1.10.0")
	f.wantRange("", "v1.10.0..HEAD")
}

func TestFirstReleaseHasAllHistory(t *testing.T) {
	newFixture(t).wantChanges("v1.0.0", "Start")
}

func TestHotfixCountsOnlyOnceItIsMerged(t *testing.T) {
	f := newFixture(t)
	f.release("v1.1.0")
	f.branch("hotfix", "v1.1.0")
	f.release("v1.1.1")
	f.Git("checkout", "-q", "main")
	f.Git("merge", "-q", "--squash", "hotfix")
	f.Commit("Squash the hotfix")
	f.wantRange("v1.2.0", "v1.1.0..HEAD")
	f.later("merge", "-q", "--no-edit", "hotfix")
	f.wantRange("v1.2.0", "v1.1.1..HEAD")
}

func TestHigherPatchTaggedOnAnEarlierCommit(t *testing.T) {
	f := newFixture(t)
	f.release("v1.1.1")
	f.Commit("Between the two")
	f.Tag("v1.1.0")
	f.Commit("Last")
	f.Tag("v1.2.0")
	f.wantRange("v1.2.0", "v1.1.1..v1.2.0")
	f.wantChanges("v1.2.0", "Between the two", "Last")
}

func TestEveryTagIsOnAReleaseBranch(t *testing.T) {
	f := newFixture(t)
	for _, line := range []string{"1.1", "1.2"} {
		f.Commit("Work on main before " + line)
		f.branch("release-"+line, "main")
		f.release("v" + line + ".0")
		f.release("v" + line + ".1")
		f.Git("checkout", "-q", "main")
	}
	f.Commit("Last")
	f.wantRange("v1.2.0", "v1.1.0..v1.2.0")
	f.wantRange("v1.2.1", "v1.2.0..v1.2.1")
	f.wantChanges("", "Last")
	f.Git("checkout", "-q", "release-1.1")
	f.wantRange("", "v1.1.1..HEAD")
}

func TestGitFlowTagsCountOnDevelop(t *testing.T) {
	f := newFixture(t)
	f.branch("develop", "main")
	for _, tag := range []string{"v1.1.0", "v1.1.1"} {
		f.Commit("Work for " + tag)
		f.Git("checkout", "-q", "main")
		f.later("merge", "-q", "--no-ff", "--no-edit", "develop")
		f.Tag(tag)
		f.Git("checkout", "-q", "develop")
	}
	f.Commit("Last")
	f.wantChanges("", "Last")
}

func TestTagsOnOneCommitAreOneRelease(t *testing.T) {
	f := newFixture(t)
	f.release("v1.1.0", "v1.1.1")
	f.release("v1.2.0", "v0.102.0") // as Go modules get a v0 twin
	f.wantRange("v1.1.0", "v1.0.0..v1.1.0")
	f.wantRange("v1.1.1", "v1.0.0..v1.1.1")
	f.wantRange("v1.2.0", "v1.1.1..v1.2.0")
	f.wantRange("v0.102.0", "v1.1.1..v0.102.0")
	h, components := f.open()
	ranges, err := h.Ranges(t.Context(), components)
	if err != nil || len(ranges) != 3 || ranges[1].SameAs[0].Name != "v1.1.0" {
		t.Errorf("got the releases %v, %v", ranges, err)
	}
}

func TestPrereleaseFollowsTheLastThatItContains(t *testing.T) {
	f := newFixture(t)
	for _, tag := range []string{"2.0.0.dev0", "v2.0.0-canary.1", "v2.0.0-beta.2", "v2.0.0-canary.3"} {
		f.release(tag)
	}
	for _, tag := range []string{"v2.0.0-rc.1", "v2.0.0-rc.2"} { // each on a commit that main never gets
		f.Git("checkout", "-q", "--detach")
		f.release(tag)
		f.Git("checkout", "-q", "main")
	}
	f.wantRange("v2.0.0-canary.1", "v1.0.0..v2.0.0-canary.1")
	f.wantRange("v2.0.0-beta.2", "v2.0.0-canary.1..v2.0.0-beta.2")
	f.wantRange("v2.0.0-canary.3", "v2.0.0-beta.2..v2.0.0-canary.3")
	f.wantRange("v2.0.0-rc.1", "v2.0.0-canary.3..v2.0.0-rc.1")
	f.wantRange("v2.0.0-rc.2", "v2.0.0-rc.1..v2.0.0-rc.2")
	f.wantAllToAgree()
}

func TestEveryFormOfVersionEndsARelease(t *testing.T) {
	f := newFixture(t)
	previous := "v1.0.0"
	for _, tag := range []string{"v1.0.0.post1", "v1.0.0.1", "v1.0.1+dist1", "v1.0.1+dist2", "v1_0_2", "v1.1.0.Final"} {
		f.release(tag)
		f.wantRange(tag, previous+".."+tag)
		f.wantRange("", tag+"..HEAD")
		previous = tag
	}
	f.wantRange("1.0.1", "v1.0.1+dist1..v1.0.1+dist2")
}

func TestDatesAreVersionsOnlyWhereMostTagsAre(t *testing.T) {
	f := newFixture(t)
	f.release("2024-01-05", "nightly-2024-01-05", "v1")
	f.wantRange("", "v1.0.0..HEAD")
	f.Git("tag", "-d", "v1.0.0", "v1")
	f.release("2024-01-05.2")
	f.wantRange("2024-01-05.2", "2024-01-05..2024-01-05.2")
	if r, _ := f.read("2024-02-01"); r.Tag.Name != "2024-02-01" || r.From.Name != "2024-01-05.2" {
		t.Errorf("got %s as %s", r, r.Tag.Name)
	}
}

func TestUnreadTagIsNamedWhereItMatters(t *testing.T) {
	f := newFixture(t)
	f.release("v1.0.x")
	f.release("v1.1.0")
	if f.read(""); len(f.warnings) > 0 {
		t.Errorf("got %q", f.warnings)
	}
	if f.read("v1.1.0"); len(f.warnings) != 1 || !strings.Contains(f.warnings[0], "v1.0.x") {
		t.Errorf("got %q", f.warnings)
	}
}

func TestMaintenanceBranchStaysInItsSeries(t *testing.T) {
	f := newFixture(t)
	cut := f.Commit("Fix x")
	f.release("v2.0.0")
	for branch, want := range map[string]string{
		"release-1.0": "v1.0.0", "stable/1.0.x": "v1.0.0", "1-0-stable": "v1.0.0", "kiln-v1.0": "v1.0.0",
		"1.x": "v1.0.0", "release/v1": "v1.0.0", "fix-1": "v2.0.0", "go-1.22": "v2.0.0",
	} {
		f.branch(branch, cut)
		f.Commit("Fix y on " + branch)
		f.wantRange("", want+"..HEAD")
	}
}
