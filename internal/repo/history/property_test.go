package history_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/relnotes/relnotes/changelog"
	"github.com/relnotes/relnotes/internal/git"
	"github.com/relnotes/relnotes/internal/release/notes"
	"github.com/relnotes/relnotes/internal/repo/history"
	"github.com/relnotes/relnotes/internal/testing/testrepo"
)

// randomHistory commits on four branches, merges them into each other in every way, and tags here and there.
func randomHistory(repo *testrepo.Repo, random *rand.Rand, titles ...string) {
	bulk, branches := repo.Bulk(), []string{"main", "develop", "release/1.0", "topic"}
	root := bulk.Commit("main", "Start", "src/main.c")
	tips := []int{root, root, root, root}
	for pr := 101; pr <= 180; pr++ {
		on, other, earlier := random.IntN(len(tips)), random.IntN(len(tips)), 100+random.IntN(pr-100)
		title := strings.ReplaceAll(titles[random.IntN(len(titles))], "N", fmt.Sprint(earlier))
		parents, message := []int{tips[on]}, title
		switch shape := random.IntN(8); {
		case shape < 2:
			message = fmt.Sprintf("%s (#%d)", title, pr)
		case shape == 2:
			message = fmt.Sprintf("%s (#%d)", title, earlier)
		case shape == 3:
			message = fmt.Sprintf("%s (#%d)\n\n* One (#%d)\n\n* Two (#%d)", title, pr, earlier, pr+100)
		case shape == 4 && tips[other] != tips[on]:
			parents, message = append(parents, tips[other]), "Merge branch '"+branches[other]+"'"
		case shape <= 6 && tips[other] != tips[on]:
			parents, message = append(parents, tips[other]), fmt.Sprintf("Merge pull request #%d from owner/%s\n\n%s", pr, branches[other], title)
		}
		tips[on] = bulk.Commit(branches[on], message, []string{"src/a.c", "src/b.c", "docs/a.md"}[random.IntN(3)], parents...)
		if pr%10 == 0 {
			bulk.Tag(fmt.Sprintf("v1.%d.%d", random.IntN(3), pr/10-11), tips[on])
		}
	}
	bulk.Import()
}

func TestNothingIsLostInRandomHistories(t *testing.T) {
	for seed := range uint64(25) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			t.Parallel()
			source := testrepo.New(t, t.TempDir())
			randomHistory(source, rand.New(rand.NewPCG(seed, 0)),
				"Add feature N", "Fix bug N", "Backport #N", "Cherry-pick #N and #101", "[release-1.0] Fix bug N (#N)",
				"Revert #N", `Revert "Add feature N"`, `Reapply "Add feature N"`, "Develop", "Release 1.0.0")
			repo := &git.Repo{Root: source.Dir}
			refs, err := repo.Refs(t.Context())
			check(t, err)
			h := &history.History{Git: repo, Warn: func(string) {}}
			ranges, err := h.Ranges(t.Context(), history.Components(refs.Tags, nil))
			check(t, err)
			all, err := h.Changes(t.Context(), ranges...)
			check(t, err)
			for i, r := range ranges {
				checkCommitsBelong(t, parentsIn(source, r), all[i])
				checkChangesAreCited(t, all[i])
			}
		})
	}
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// parentsIn returns the commits of a range, as git itself sees it, with their parents.
func parentsIn(repo *testrepo.Repo, r history.Range) map[string][]string {
	parents := map[string][]string{}
	for line := range strings.Lines(repo.Git("rev-list", "--parents", r.String())) {
		ids := strings.Fields(line)
		parents[ids[0]] = ids[1:]
	}
	return parents
}

func reach(parents map[string][]string, id string, found map[string]bool) map[string]bool {
	if !found[id] {
		found[id] = true
		for _, parent := range parents[id] {
			reach(parents, parent, found)
		}
	}
	return found
}

// checkCommitsBelong holds that each commit is a change's own. The exceptions lie inside
// a pull request's merge: other merges, and copies for which a backport has the originals.
func checkCommitsBelong(t *testing.T, parents map[string][]string, changes []*history.Change) {
	owned := map[string]bool{}
	for _, change := range changes {
		above, inRange := parents[change.Landing.ID]
		if !inRange {
			t.Errorf("%s landed outside the range", change.Name())
		}
		for _, commit := range change.Messages() {
			owned[commit.ID] = true
		}
		if len(above) > 1 && change.Number != 0 {
			before := reach(parents, above[0], map[string]bool{})
			for id := range reach(parents, above[1], map[string]bool{}) {
				owned[id] = owned[id] || !before[id] && (len(parents[id]) > 1 || change.Backport != nil)
			}
		}
	}
	for id := range parents {
		if !owned[id] {
			t.Errorf("%s belongs to no change", id)
		}
	}
}

func checkChangesAreCited(t *testing.T, changes []*history.Change) {
	result, err := notes.Decide(changes, notes.Scope{})
	check(t, err)
	var cited changelog.Refs
	for _, entry := range result.Entries {
		cited = cited.Join(entry.Refs)
	}
	for _, omission := range result.Omitted {
		cited = cited.Join(omission.Refs)
	}
	for _, change := range changes {
		if !cited.Cites(change.Number) && !slices.Contains(cited.Commits, change.Landing.ID) {
			t.Errorf("%s is neither listed nor omitted", change.Name())
		}
	}
}

// router gives the changes that it wants to all components.
type router struct {
	components []*history.Component
	wants      func(*history.Change) bool
}

func (router) Routes(*history.Component) bool { return true }
func (router) Learn([]*history.Change) error  { return nil }

func (r router) Concerned(change *history.Change) []*history.Component {
	if r.wants(change) {
		return r.components
	}
	return nil
}

func TestRoutingLosesNothingInRandomHistories(t *testing.T) {
	t.Parallel()
	inA := func(change *history.Change) bool {
		return slices.ContainsFunc(change.Files, func(f git.File) bool { return f.Path == "src/a.c" })
	}
	commitsOf := func(changes []*history.Change, wanted func(*history.Change) bool) map[string]bool {
		ids := map[string]bool{}
		for _, change := range changes {
			for _, commit := range change.Messages() {
				ids[commit.ID] = ids[commit.ID] || wanted(change)
			}
		}
		return ids
	}
	dropped := 0
	for seed := range uint64(12) {
		source := testrepo.New(t, t.TempDir())
		randomHistory(source, rand.New(rand.NewPCG(seed, 1)), "Add feature N", "Fix bug N", "Develop")
		h := &history.History{Git: &git.Repo{Root: source.Dir}, Warn: func(string) {}}
		refs, err := h.Git.Refs(t.Context())
		check(t, err)
		components := history.Components(refs.Tags, nil)
		ranges, err := h.Ranges(t.Context(), components)
		check(t, err)
		full, err := h.Changes(t.Context(), ranges...)
		check(t, err)
		routed, err := h.RoutedChanges(t.Context(), ranges, router{components, inA})
		check(t, err)
		for i, r := range ranges {
			dropped += len(full[i]) - len(routed[i])
			got, want := commitsOf(routed[i], inA), commitsOf(full[i], inA)
			for id, wanted := range want {
				if _, kept := got[id]; wanted && !kept {
					t.Errorf("seed %d: %s lost %s", seed, r, id)
				}
			}
			for id := range got {
				if _, inRange := want[id]; !inRange {
					t.Errorf("seed %d: %s gained %s", seed, r, id)
				}
			}
		}
	}
	if dropped == 0 {
		t.Error("routing left nothing out")
	}
}
