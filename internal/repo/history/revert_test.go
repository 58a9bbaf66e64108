package history

import (
	"slices"
	"strings"
	"testing"
)

// TestReverts lands each message as a squash. "|" starts its files, and "$1" is the first commit's id.
func TestReverts(t *testing.T) {
	const elsewhere = "\n\nThis reverts commit 0123456789012345678901234567890123456789."
	for _, test := range []struct {
		name    string
		commits []string
		listed  []int
	}{
		{"by id", []string{"Add x (#1)|a", "Revert \"Other words\" (#2)\n\nThis reverts commit $1.|b"}, nil},
		{"by number", []string{"Add x (#1)|a", "Revert #1 (#2)|a"}, nil},
		{"by title", []string{"Add x (#1)|a", `Revert "Add x" (#2)|a`}, nil},
		{"by title after a rebase", []string{"Add x (#1)|a", `Revert "Add x" (#2)` + elsewhere + "|a"}, nil},
		{"by a Refs footer", []string{"Add x (#1)|a", "Add y (#2)|a", "revert: take both out (#3)\n\nRefs: $1, $2|a"}, nil},
		{"by a list of ids", []string{"Add x (#1)|a", "Add y (#2)|a", "Revert both (#3)\n\nThis reverts commits $1 and\n$2.|a"}, nil},
		{"by a list of numbers", []string{"Add x (#1)|a", "Add y (#2)|a", "Revert #1 and #2 (#3)|a"}, nil},
		{"by an id in the title", []string{"Add x (#1)|a", "Revert $1 (#2)|a"}, nil},
		{"behind a ticket key", []string{"Add x (#1)|a", `KILN-7 Revert "Add x" (#2)|a`}, nil},
		{"in curly quotes", []string{"Add x (#1)|a", "Revert “Add x” (#2)|a"}, nil},
		{"with a reason", []string{"Add x (#1)|a", `Revert "Add x (#1)" because it hangs (#2)|a`}, nil},
		{"by number, with a reason", []string{"Add x (#1)|a", "Revert #1 due to a hang (#2)|a"}, nil},
		{"of a part, by number", []string{"Add x (#1)|a", "Revert #1 on Windows (#2)|a"}, []int{1, 2}},
		{"by a tag", []string{"feat: add x (#1)|a", "[Revert] feat: add x (#2)|a"}, nil},
		{"by an emoji", []string{"feat: add x (#1)|a", "⏪️ feat: add x (#2)|a"}, nil},
		{"with the type replaced", []string{"feat(api): add x (#1)|a", "revert(api): add x (#2)|a"}, nil},
		{"of another scope's namesake", []string{"feat(cli): add x (#1)|b", "revert(api): add x (#2)|a"}, []int{1, 2}},
		{"called a back-out", []string{"Add x (#1)|a", `Back out "Add x" (#2)|a`}, nil},
		{"called a rollback", []string{"Add x (#1)|a", "Roll back #1 (#2)|a"}, nil},
		{"in Mercurial's words", []string{"Add x (#1)|a", "Backed out changeset $1 (bug 7) for hangs (#2)|a"}, nil},
		{"by a rollback tool", []string{"Add x (#1)|a", "Automated rollback of commit $1. (#2)|a"}, nil},
		{"by an id, with a reason", []string{"Add x (#1)|a", "Revert $1 because it hangs (#2)|a"}, nil},
		{"of the changes from a number", []string{"Add x (#1)|a", "Revert the changes from #1 (#2)|a"}, nil},
		{"a feature called undo", []string{"History (#1)|a", "Undo history (#2)|a"}, []int{1, 2}},
		{"with a subject of its own", []string{"Add x (#1)|a", "fix: drop x (#2)\n\nThis reverts commit $1.|a"}, nil},
		{"that may redo the work", []string{"Add x (#1)|a", "Add x lazily (#2)\n\nThis reverts commit $1.\n\nNow on first use.|a"}, []int{2}},
		{"as one item of a squash", []string{"Add x (#1)|a", "Tune x (#2)\n\n* Revert\n\nThis reverts commit $1.\n\n* Restore|a"}, []int{1, 2}},
		{"partial by its body", []string{"Add x (#1)|a", "Revert \"Add x\" (#2)\n\nThis partially reverts commit $1.|a"}, []int{1, 2}},
		{"of a namesake", []string{"Add x (#1)|a", `Revert "Add x" (#2)` + elsewhere + "|b"}, []int{1, 2}},
		{"of the latest namesake", []string{"Update (#1)|a", "Update (#2)|a", `Revert "Update" (#3)|a`}, []int{1}},
		{"of released work", []string{"Add y (#10)|a", `Revert "Add x (#1)" (#11)` + elsewhere + "|a"}, []int{10, 11}},
		{"of a revert", []string{"Add x (#1)|a", `Revert "Add x (#1)" (#2)|a`, `Revert "Revert "Add x (#1)" (#2)" (#3)|a`}, []int{1}},
		{"three times", []string{"Add x (#1)|a", "Revert #1 (#2)|a", "Revert #2 (#3)|a", "Revert #3 (#4)|a"}, nil},
		{"reapplied", []string{"Add x (#1)|a", `Revert "Add x (#1)" (#2)|a`, "Reapply \"Add x (#1)\" (#3)\n\nThis reverts commit $2.|a"}, []int{1}},
		{"reapplied by title", []string{"Add x (#1)|a", `Revert "Add x (#1)" (#2)|a`, `Reapply "Add x (#1)" (#3)|a`}, []int{1}},
		{"partial by its word", []string{"Add x (#1)|a", "Revert parts of x (#2)\n\nThis reverts commit $1.|a"}, []int{1, 2}},
		{"partial by its files", []string{"Add x (#1)|a b c", "Revert the default of x (#2)\n\nThis reverts commit $1.|a"}, []int{1, 2}},
		{"with new work", []string{"Add x (#1)|a", "Revert x and add y (#2)\n\nThis reverts commit $1.|a b"}, []int{2}},
		{"of new and of released work", []string{"Add x (#1)|a", "Revert both (#2)\n\nThis reverts commit $1." + elsewhere + "|a"}, []int{2}},
	} {
		t.Run(test.name, func(t *testing.T) {
			f := newFixture(t)
			var ids []string
			for i, commit := range test.commits {
				message, files, _ := strings.Cut(strings.NewReplacer(ids...).Replace(commit), "|")
				ids = append(ids, "$"+string(rune('1'+i)), f.Commit(message, strings.Fields(files)...))
			}
			_, changes := f.read("v1.1.0")
			var listed []int
			for _, change := range changes {
				if change.Excluded == nil {
					listed = append(listed, change.Number)
				}
			}
			if !slices.Equal(listed, test.listed) {
				t.Errorf("got %q, want %v listed", outline(changes), test.listed)
			}
		})
	}
}

func TestRevertUnderAnotherTitle(t *testing.T) {
	f := newFixture(t)
	merge := f.Merge(1, "Add x")
	f.MergeWith(2, "Roll back x", func() { f.later("revert", "--no-edit", merge+"^2") })
	f.wantChanges("v1.1.0", "#1 Add x [reverted]", "#2 Roll back x [reverted]")
}

func TestRevertOfOneCommitOfSeveral(t *testing.T) {
	f := newFixture(t)
	merge := f.MergeWith(1, "Add x", func() {
		f.Commit("Add x")
		f.Commit("Turn x on")
	})
	f.later("revert", "--no-edit", merge+"^2")
	f.wantChanges("v1.1.0", "#1 Add x", `Revert "Turn x on"`)
}

func TestBackportedRevertCancelsTheBackport(t *testing.T) {
	f := newFixture(t)
	added := f.Merge(10, "Add x") + "^2"
	reverted := f.MergeWith(11, "Roll back x", func() { f.later("revert", "--no-edit", added) }) + "^2"
	f.branch("release-1.0", "v1.0.0")
	f.MergeWith(20, "Backport #10", func() { f.pick(added) })
	f.MergeWith(21, "Backport #11", func() { f.pick(reverted) })
	f.Tag("v1.0.1")
	f.wantChanges("v1.0.1", "#10 via #20 Add x [reverted]", "#11 via #21 Roll back x [reverted]")
}

func TestRevertOfAMergeWithNoPullRequest(t *testing.T) {
	f := newFixture(t)
	f.branch("work", "main")
	f.Commit("Add x", "x")
	f.Commit("Add y", "y")
	f.Git("checkout", "-q", "main")
	f.later("merge", "-q", "--no-ff", "-m", "Merge branch 'work'", "work")
	f.later("revert", "-m1", "--no-edit", "HEAD")
	_, changes := f.read("v1.1.0")
	if len(changes) != 4 || slices.ContainsFunc(changes, func(c *Change) bool { return c.Excluded == nil }) {
		t.Errorf("got %q", outline(changes))
	}
	f.later("revert", "--no-edit", "HEAD")
	if _, changes = f.read("v1.1.0"); changes[0].Excluded != nil || changes[1].Excluded != nil {
		t.Errorf("brought back: got %q", outline(changes))
	}
}
