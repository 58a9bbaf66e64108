package history

import (
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/relnotes/relnotes/internal/forge"
	"github.com/relnotes/relnotes/internal/git"
	"github.com/relnotes/relnotes/internal/text/link"
)

func commitSaying(message string) *git.Commit {
	subject, body, _ := strings.Cut(message, "\n\n")
	return &git.Commit{Subject: subject, Body: body}
}

func changeSaying(title, branch, body string) *Change {
	commit := &git.Commit{Subject: title, Body: body}
	return &Change{PullRequest: forge.PullRequest{Number: 900, Title: title, HeadRef: branch}, Landing: commit, Commits: []*git.Commit{commit}}
}

func TestNamed(t *testing.T) {
	for _, want := range []struct {
		message       string
		number        int
		title, branch string
	}{
		{"Merge pull request #12 from owner/fix/paging\n\nFix paging", 12, "Fix paging", "fix/paging"},
		{"Merge pull request #12 from owner/topic\n\nSigned-off-by: maintainer", 12, "", "topic"},
		{"Merge pull request #12 from owner/topic\n\nAutomatic merge from submit-queue. If you want to cherry-pick this, ask.\n\nFix paging\n\nMore.", 12, "Fix paging", "topic"},
		{"Auto merge of #12 - owner:topic, r=maintainer\n\nFix paging", 12, "Fix paging", "topic"},
		{"Merge #12\n\n12: Fix paging r=maintainer a=contributor-1", 12, "Fix paging", ""},
		{"Fix paging (#12)", 12, "Fix paging", ""},
		{"Fix paging (#7) (#12)", 12, "Fix paging (#7)", ""},
		{"Fix paging\n\nPR-URL: https://github.com/owner/name/pull/12", 12, "Fix paging", ""},
		{"Fix paging (#12) again", 0, "Fix paging (#12) again", ""},
		{"Fix #12", 0, "Fix #12", ""},
		{`Revert "Fix paging (#12)"`, 0, `Revert "Fix paging (#12)"`, ""},
	} {
		if got := pullRequestOf(commitSaying(want.message), link.Links{}); got.Number != want.number || got.Title != want.title || got.HeadRef != want.branch {
			t.Errorf("%q: got #%d %q from %q", want.message, got.Number, got.Title, got.HeadRef)
		}
	}
}

var backportWordings = []struct {
	title, branch, body string
	certain, likely     []int
	rest                string
}{
	{title: "Automated cherry pick of #10: Fix paging", certain: []int{10}, rest: "Fix paging"},
	{title: "Automated cherry pick of #10 #11", certain: []int{10, 11}},
	{title: "Cherry-pick #10, #11 and #12 to 1.26", certain: []int{10, 11, 12}},
	{title: "Cherry-pick of #10 to master: Fix paging", certain: []int{10}, rest: "Fix paging"},
	{title: "Backport #10 into release-1.2", certain: []int{10}},
	{title: "Backport PR #10 on branch 1.2.x (Fix paging)", certain: []int{10}, rest: "Fix paging"},
	{title: "Backport of Fix paging into release/1.2.x", body: "This PR is auto-generated from #10 to be assessed for backporting.", branch: "backport/fix-paging/word", likely: []int{10}, rest: "Fix paging"},
	{title: "fix: backport #10 to 1.2", certain: []int{10}},
	{title: "#10 cherry-pick: Fix paging", certain: []int{10}, rest: "Fix paging"},
	{title: "Fix paging (backport #10)", certain: []int{10}, rest: "Fix paging"},
	{title: "Fix paging (cherry-pick #10 for 1.2)", certain: []int{10}, rest: "Fix paging"},
	{title: "Merge pull request #10 from owner/topic", certain: []int{10}},
	{title: "Cherry pick 3308 onto 1.19 - Fix paging", likely: []int{3308}, rest: "Fix paging"},
	{title: "[1.2] Fix paging (#10)", likely: []int{10}, rest: "Fix paging"},
	{title: "[release/1.2] Fix paging", body: "Backport of #10", certain: []int{10}, rest: "Fix paging"},
	{title: "[release-1.2] Fix paging", branch: "cherry-pick-10-to-release-1.2", certain: []int{10}, rest: "Fix paging"},
	{title: "[v1.2.x] Fix paging", body: "Backport 0123abc from #10", certain: []int{10}, rest: "Fix paging"},
	{title: "[Backport 1.x] Fix paging", branch: "backport/backport-10-to-1.x", certain: []int{10}, rest: "Fix paging"},
	{title: "Fix paging", branch: "mergify/bp/release-1.2/pr-10", certain: []int{10}, rest: "Fix paging"},
	{title: "Fix paging", branch: "automated-cherry-pick-of-#10-upstream-release-1.2", certain: []int{10}, rest: "Fix paging"},
	{title: "Fix paging", body: "Backport of: #10", certain: []int{10}, rest: "Fix paging"},
	{title: "Fix paging", body: "Why.\n\nBackport-of: #10", certain: []int{10}, rest: "Fix paging"},
	{title: "Fix paging", body: "Cherry-picked-from: #10", certain: []int{10}, rest: "Fix paging"},
	{title: "Fix paging", body: "This is an automated cherry-pick of #10", certain: []int{10}, rest: "Fix paging"},
	{title: "Fix paging", body: "Backport https://github.com/owner/name/pull/10", likely: []int{10}, rest: "Fix paging"},
	{title: `[release-1.2] Revert "Add paging"`, branch: "cherry-pick-10-to-release-1.2", certain: []int{10}, rest: `Revert "Add paging"`},
	{title: "Cherry-picks for 1.2", body: "* Fix paging (#10)\n\n* Adapt it\n\n* Fix sorting (#11)", likely: []int{10, 11}},
	{title: "Cherry-pick to 1.26: Fix paging", rest: "Fix paging"},
}

func TestBackportWordings(t *testing.T) {
	for _, want := range backportWordings {
		got := readBackport(changeSaying(want.title, want.branch, want.body))
		if !got.marked || !slices.Equal(got.certain, want.certain) || !slices.Equal(got.likely, want.likely) || got.title != want.rest {
			t.Errorf("%q: got %+v", want.title, got)
		}
	}
}

func TestTitlesThatOnlySpeakOfBackports(t *testing.T) {
	for _, title := range []string{
		"Fix bad cherry-pick of #10",
		"Fix the build after cherry-picking #10",
		`Revert "Automated cherry pick of #10"`,
		"Add a backport workflow",
		"Handle cherry-pick conflicts in the editor",
		"Relax our backporting guidelines",
		"Add the Cherry Servers provider",
	} {
		got := readBackport(changeSaying(title, "topic", "We may backport #10 later."))
		if len(got.certain)+len(got.likely) > 0 || got.ownTitle != title {
			t.Errorf("%q: got %+v", title, got)
		}
	}
}

var revertWordings = []struct {
	title, branch, body string
	prs                 []int
	undoes              string
}{
	{title: `Revert "Add paging"`, undoes: "Add paging"},
	{title: `Revert "Add paging (#10)"`, prs: []int{10}, undoes: "Add paging"},
	{title: `Revert "Add paging"`, branch: "revert-10-paging", prs: []int{10}, undoes: "Add paging"},
	{title: `Revert "Add paging"`, body: "Reverts owner/name#10", prs: []int{10}, undoes: "Add paging"},
	{title: `[release-1.2] 🌱 Revert "Add paging"`, undoes: "Add paging"},
	{title: `:bug: Revert "Add paging"`, undoes: "Add paging"},
	{title: "revert(api): add paging", undoes: "add paging"},
	{title: "fix(api): Revert PR 10", prs: []int{10}, undoes: "PR 10"},
	{title: "Revert #10", prs: []int{10}, undoes: "#10"},
	{title: `Revert "Revert "Add paging (#10)" (#11)"`, prs: []int{11}, undoes: `Revert "Add paging (#10)"`},
	{title: `Reapply "Add paging (#10)"`, undoes: `Revert "Add paging (#10)"`},
	{title: "Partially revert #10"},
	{title: "Revert part of the paging", body: "Reverts #10"},
	{title: "Add a button to revert #10"},
}

func TestRevertWordings(t *testing.T) {
	for _, want := range revertWordings {
		got, ok := readRevert(changeSaying(want.title, want.branch, want.body))
		if ok != (want.undoes != "") || ok && (!slices.Equal(got.prs, want.prs) || got.title != want.undoes) {
			t.Errorf("%q: got %+v, %t", want.title, got, ok)
		}
	}
}

// FuzzWordings holds that no parser invents a number, and that no change loses its title.
func FuzzWordings(f *testing.F) {
	for _, seed := range backportWordings {
		f.Add(seed.title, seed.branch, seed.body)
	}
	for _, seed := range revertWordings {
		f.Add(seed.title, seed.branch, seed.body)
	}
	f.Fuzz(func(t *testing.T, title, branch, body string) {
		change := changeSaying(title, branch, body)
		backport := readBackport(change)
		revert, _ := readRevert(change)
		for _, n := range slices.Concat(backport.certain, backport.likely, revert.prs, []int{pullRequestOf(change.Landing, link.Links{}).Number}) {
			if n != 0 && !strings.Contains(title+" "+branch+" "+body, strconv.Itoa(n)) {
				t.Errorf("#%d is not in the text", n)
			}
		}
		s := backportCandidate{change: change, wording: backport, originals: backport.certain}
		for _, resolved := range s.resolve(indexView{index: &index{}}, &pullRequestCache{}, nil) {
			if title != "" && resolved.Title == "" {
				t.Errorf("%s has no title", resolved.Name())
			}
		}
	})
}

// BenchmarkReadWordings reads a change that is neither a backport nor a revert, as most are.
func BenchmarkReadWordings(b *testing.B) {
	change := changeSaying("Keep the labels of a group when it is resized", "labels", strings.Repeat("Some words. ", 80))
	for b.Loop() {
		readBackport(change)
		readRevert(change)
	}
}
