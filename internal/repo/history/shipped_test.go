package history

import (
	"slices"
	"strings"
	"testing"
)

// edit commits a file's contents.
func (f *fixture) edit(title string, namesAndTexts ...string) {
	for pair := range slices.Chunk(namesAndTexts, 2) {
		f.Write(pair[0], pair[1])
	}
	f.Git("add", "-A")
	f.later("commit", "-qm", title)
}

func TestWhatThePreviousReleaseHasOnItsBranchIsNotListedAgain(t *testing.T) {
	f := newFixture(t)
	f.Git("branch", "release-1.1")
	f.Commit("Fix paging (#11)", "paging.c")
	picked := f.Commit("Fix sorting", "sorting.c")
	f.edit("Seal the lid (#13)", "lid.c", "sealed = 1\n", "CHANGELOG.md", "- main\n")
	f.edit("Oil the hinge (#14)", "hinge.c", "oil = 1\n")
	f.Commit("Fix the fan (#15)", "fan.c")
	f.Tag("v1.2.0-rc.1")
	f.Git("checkout", "-q", "release-1.1")
	f.Commit("Backport #11 to release-1.1 (#21)", "paging.c")
	f.pick(picked)
	f.edit("Stop the leak (#23)", "lid.c", "sealed  =  1\n", "CHANGELOG.md", "- branch\n")
	f.edit("Dry the hinge (#24)", "hinge.c", "oil = 0\n")
	f.later("revert", "--no-edit", f.Commit("Backport #15 (#25)", "fan.c"))
	f.Tag("v1.1.0")
	f.Git("checkout", "-q", "main")
	f.release("v1.2.0")
	f.wantChanges("v1.2.0", "#11 Fix paging [already-released]", "Fix sorting [already-released]",
		"#13 Seal the lid [already-released]", "#14 Oil the hinge", "#15 Fix the fan", "Work for v1.2.0")
}

// Patches of vendored code are not read, so only the trees show this.
func TestACommitRewrittenUnderAnotherAddressIsTheSame(t *testing.T) {
	f := newFixture(t)
	f.Commit("Vendor the fan", "vendor/fan.c")
	f.Git("branch", "imported")
	f.Commit("Vendor the lid", "vendor/lid.c")
	f.Git("checkout", "-q", "imported")
	written := f.Git("log", "-1", "--format=%aI", "main")
	f.later("commit", "-q", "--amend", "--no-edit", "--author", "Imported <imported@example.com>")
	f.Write("vendor/lid.c", "another lid")
	f.Git("add", "-A")
	f.later("commit", "-qm", "Vendor the lid", "--date", written, "--author", "Imported <imported@example.com>")
	f.Tag("v1.1.0")
	f.Git("checkout", "-q", "main")
	f.release("v1.2.0")
	f.wantChanges("v1.2.0", "Vendor the fan [already-released]", "Vendor the lid", "Work for v1.2.0")
}

func TestNothingIsLeftToALaterRelease(t *testing.T) {
	f := newFixture(t)
	f.Commit("Fix paging (#11)", "paging.c")
	f.Tag("v2.0.0")
	f.branch("release-1", "v1.0.0")
	f.Commit("Backport #11 (#21)", "paging.c")
	f.Tag("v1.1.0")
	f.config.RepeatedBackports = "omit"
	f.wantChanges("v2.0.0", "#11 Fix paging")
}

func TestOmitsWhatAPatchShippedByMerging(t *testing.T) {
	f := newFixture(t)
	f.Commit("Add a fan (#2)", "fan.c")
	f.branch("release-1.0", "v1.0.0")
	f.later("merge", "-q", "--no-ff", "main", "-m", "Merge branch 'main'")
	f.Tag("v1.0.1")
	f.Git("checkout", "-q", "main")
	f.release("v1.1.0")
	f.wantChanges("v1.1.0", "#2 Add a fan", "Work for v1.1.0")
	f.config.RepeatedBackports = "omit"
	f.wantChanges("v1.1.0", "#2 Add a fan [already-released]", "Work for v1.1.0")
}

func (f *fixture) locate(pr int) []Location {
	h, components := f.open()
	finder, err := h.Finder(f.t.Context(), components)
	f.check(err)
	locations, err := finder.PullRequest(f.t.Context(), pr)
	f.check(err)
	return locations
}

func TestFindKnowsTheSamePatchUnderAnotherTitle(t *testing.T) {
	f := newFixture(t)
	f.edit("Seal the lid (#2)", "lid.c", "sealed = 1\n")
	f.Tag("v1.1.0")
	f.branch("release-1.0", "v1.0.0")
	f.edit("Stop the leak (#4)", "lid.c", "sealed = 1\n")
	f.Tag("v1.0.1")
	locations := f.locate(2)
	if len(locations) != 2 || locations[1].Change.Number != 4 || locations[1].Releases[0].Tag.Name != "v1.0.1" {
		t.Errorf("got %+v", locations)
	}
}

func TestFindLeavesOutACopyThatItsReleaseHadAlready(t *testing.T) {
	f := newFixture(t)
	f.branch("release-1.0", "v1.0.0")
	f.edit("Stop the leak", "lid.c", "sealed = 1\n")
	f.Tag("v1.0.1")
	f.Git("checkout", "-q", "main")
	f.edit("Seal the lid (#2)", "lid.c", "sealed = 1\n")
	f.later("merge", "-q", "--no-ff", "release-1.0", "-m", "Merge branch 'release-1.0'")
	f.release("v1.1.0")
	locations := f.locate(2)
	if len(locations) != 1 || len(locations[0].Releases) != 1 || locations[0].Releases[0].Tag.Name != "v1.0.1" {
		t.Errorf("got %+v", locations)
	}
}

func TestABackportOfWhatBothVersionsHadIsInBoth(t *testing.T) {
	f := newFixture(t)
	f.Commit("Add racks (#2)", "rack.c")
	f.Tag("v1.1.0")
	f.release("v1.2.0")
	f.branch("release-1.1", "v1.1.0")
	f.Commit("Backport #2 (#4)", "rack2.c")
	f.Commit("Fix the old door (#5)", "door.c")
	f.Tag("v1.1.1")
	older, onlyOlder := f.read("v1.1.1")
	newer, onlyNewer := f.read("v1.2.0")
	h, _ := f.open()
	_, inNewer, err := h.ChangeSets(t.Context(), Side{older.To.Commit, onlyOlder}, Side{newer.To.Commit, onlyNewer})
	f.check(err)
	if !inNewer.Has(onlyOlder[0]) || inNewer.Has(onlyOlder[1]) {
		t.Errorf("v1.2.0 should have the first of %q and not the second", outline(onlyOlder))
	}
}

func TestAVendoredFolderIsOneFile(t *testing.T) {
	f := newFixture(t)
	f.Commit("Update libraries", "vendor/a/a.go", "vendor/b/b.go", "tool/vendor/c.go", "tool/vendor/d.go", "z/vendor")
	f.Tag("v1.1.0")
	_, changes := f.read("v1.1.0")
	var got []string
	for _, file := range changes[0].Files {
		got = append(got, file.Path)
	}
	if want := []string{"tool/vendor/...", "vendor/...", "z/vendor"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestAnIssueNumberInsideAMergeIsNoPullRequest(t *testing.T) {
	f := newFixture(t)
	f.MergeWith(8, "Fix paging", func() {
		f.Commit("Count pages (#5)")
		f.Commit("Test paging (#8)")
	})
	f.Tag("v1.1.0")
	f.wantChanges("v1.1.0", "#8 Fix paging")
}

func TestASquashOfRevertsIsARevert(t *testing.T) {
	f := newFixture(t)
	item := func(title, file string) string {
		return "\n\n* Revert \"" + title + "\"\n\nThis reverts commit " + f.Commit(title, file) + "."
	}
	f.Commit("Take the fan out again (#4)"+item("Add a fan (#2)", "fan.c")+item("Tune the fan (#3)", "tune.c"),
		"fan.c", "tune.c")
	f.Commit("Rework the lid (#6)"+item("Add a lid (#5)", "lid.c")+"\n\n* Add a better lid", "lid.c")
	f.Tag("v1.1.0")
	f.wantChanges("v1.1.0", "#2 Add a fan [reverted]", "#3 Tune the fan [reverted]",
		"#4 Take the fan out again [reverted]", "#5 Add a lid", "#6 Rework the lid")
}

func TestAnOriginalThatOnlyAnotherComponentsTagHasIsFound(t *testing.T) {
	f := newFixture(t)
	original := f.Commit("Fix paging", "paging.c")
	f.Git("reset", "-q", "--hard", "v1.0.0")
	f.MergeWith(10, "Fix paging", func() { f.Git("merge", "-q", "--ff-only", original) })
	f.Tag("chart-9.0.0")
	f.Git("reset", "-q", "--hard", "v1.0.0")
	f.MergeWith(20, "Fix paging", func() { f.pick(original) })
	f.Tag("v1.0.1")
	for _, branch := range strings.Fields(f.Git("branch", "--format=%(refname:short)", "--no-merged")) {
		f.Git("branch", "-D", branch)
	}
	f.wantChanges("v1.0.1", "#10 via #20 Fix paging")
}
