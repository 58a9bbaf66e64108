package history

import (
	"slices"
	"strings"

	"github.com/relnotes/relnotes/internal/base/lazyre"
)

// batchSubject is that of a merge in which bors lands several pull requests, with a parent for each.
var batchSubject = lazyre.New(`^Merge (?:pull requests |PRs )?#\d{1,9}(?:,?(?: and)? #\d{1,9})+$`)

// splitBatch returns the merges that a batch stands for, all with its id. For any other commit it returns nil.
func splitBatch(n *node) (merges []*node) {
	if !isMerge(n.Commit) || !batchSubject().MatchString(n.Subject) {
		return nil
	}
	numbers := anyNumber().FindAllString(n.Subject, -1)
	// Each description starts with a line "12: Title r=reviewer a=author".
	bodies, current := map[string]string{}, ""
	for line := range strings.Lines(n.Body) {
		if start, _, ok := strings.Cut(line, ": "); ok && bodies[start] == "" && slices.Contains(numbers, start) {
			current = start
		}
		bodies[current] += line
	}
	for i, pr := range numbers {
		// Git leaves out a parent that another contains, so the last pull requests may share one.
		from, to := min(i+1, len(n.parents)-1), min(i+2, len(n.parents))
		if i == len(numbers)-1 {
			to = len(n.parents)
		}
		commit := *n.Commit
		commit.Subject, commit.Body = "Merge #"+pr, strings.TrimSpace(bodies[pr])
		commit.Parents = slices.Concat(n.Parents[:1], n.Parents[from:to])
		merge := *n
		merge.Commit, merge.parents = &commit, slices.Concat(n.parents[:1], n.parents[from:to])
		merges = append(merges, &merge)
	}
	return merges
}
