package history

import (
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"

	"github.com/relnotes/relnotes/internal/git"
)

// The shortcuts by way of the trunk must agree with following every parent.
func TestAncestryOfRandomGraphs(t *testing.T) {
	const size = 40
	for seed := range uint64(100) {
		random := rand.New(rand.NewPCG(seed, 0))
		var commits []*git.Commit
		var has [size][size]bool
		for i := range size {
			commit := &git.Commit{ID: strconv.Itoa(i)}
			has[i][i] = true
			for range 1 + random.IntN(2) {
				parent := i - 1 - random.IntN(8) // one below zero is not loaded
				commit.Parents = append(commit.Parents, strconv.Itoa(parent))
				for j := 0; j <= parent; j++ {
					has[i][j] = has[i][j] || has[parent][j]
				}
			}
			commits = slices.Insert(commits, 0, commit)
		}
		g := newGraph(commits)
		for i := range size {
			for j := range size {
				a, b := g.byID[strconv.Itoa(i)], g.byID[strconv.Itoa(j)]
				got := []bool{contains(a, b), g.ancestorsOf(a).has(b), g.descendants(b).has(a)}
				if slices.Contains(got, !has[i][j]) {
					t.Fatalf("seed %d: whether %d contains %d is %v, want %v", seed, i, j, got, has[i][j])
				}
			}
		}
	}
}
