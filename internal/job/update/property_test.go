package update_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/relnotes/relnotes/internal/release/next"

	"github.com/relnotes/relnotes/changelog"
	"github.com/relnotes/relnotes/internal/job/update"
	"github.com/relnotes/relnotes/internal/release"
	"github.com/relnotes/relnotes/internal/release/plan"
	"github.com/relnotes/relnotes/internal/repo/changelogfile"
	"github.com/relnotes/relnotes/internal/repo/workspace"
	"github.com/relnotes/relnotes/internal/testing/testrepo"
)

func pick(random *rand.Rand, choices ...string) string { return choices[random.IntN(len(choices))] }

func drawSubject(random *rand.Rand, n int) string {
	title := pick(random, "", "", "", "", "fix: ", "fix(lid): ", "perf: ", "feat: ", "feat!: ", "Automated cherry pick of #"+fmt.Sprint(50+n)+": ") +
		pick(random, "Fix", "Change", "Remove", "Remove", "Deprecate", "Add", "Avoid breaking") + fmt.Sprintf(" vent %c", 'A'+n) +
		pick(random, "", "", "", "", " for #99", " at step #99", " (other/lib#99)", " (non-breaking)", " `BREAKING:`", " (breaking)")
	return title + pick(random, "", fmt.Sprintf(" (#%d)", 10+n), fmt.Sprintf(" (#%d)", 10+n))
}

func describe(entries []changelog.Entry) (lines []string) {
	for _, e := range entries {
		lines = append(lines, fmt.Sprintf("%v backports %v commits %.7s %s breaking %v", e.PRs, e.Backports, e.Commits, e.Kind, e.Breaking))
	}
	slices.Sort(lines)
	return lines
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err) // the subtest's name has the seed
	}
	return value
}

// TestUpdateChangesNoMeaning checks, from commits to the file and back, that show gives
// what was generated and that next is the same before and after.
func TestUpdateChangesNoMeaning(t *testing.T) {
	for seed := range uint64(25) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			random := rand.New(rand.NewPCG(seed, 0))
			repo := testrepo.New(t, t.TempDir())
			if seed%2 == 0 {
				repo.Git("remote", "add", "origin", "https://github.com/acme/kiln")
			}
			repo.Commit("Start")
			repo.Tag(pick(random, "v0.3.0", "v1.0.0"))
			for n := range 1 + random.IntN(3) {
				repo.Commit(drawSubject(random, n))
			}
			where := workspace.Options{Dir: workspace.Dir{Path: repo.Dir}, Offline: true}
			g := must(release.Open(t.Context(), release.Options{Options: where, Now: time.Date(2024, 3, 4, 0, 0, 0, 0, time.UTC)}))
			defer g.Close()
			due := func() string { return must(next.One(t.Context(), g, release.Request{}, next.Options{})).Tag }

			before, generated := due(), describe(must(g.Notes(t.Context(), release.Request{})).Release.Entries)
			for _, version := range []string{"unreleased", before} {
				must(update.Run(t.Context(), g, plan.ChangelogOptions{Request: release.Request{Version: version}}))
				shown := must(changelogfile.Show(t.Context(), where, changelogfile.ShowOptions{Version: version}))[0]
				if read := describe(shown.Release.Entries); !slices.Equal(read, generated) {
					t.Errorf("%s: read %q, generated %q\n%s", version, read, generated, shown.Body)
				}
				if after := due(); after != before {
					t.Errorf("next is %s before writing %s, and %s after\n%s", before, version, after, shown.Body)
				}
			}
		})
	}
}
