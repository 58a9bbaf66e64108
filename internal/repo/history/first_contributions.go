package history

import (
	"context"
	"slices"
	"strings"

	"github.com/relnotes/relnotes/internal/git"
)

// FirstContributions knows each person's first commit in the repository.
type FirstContributions map[string]*git.Commit

// FirstContributions reads the whole history for who appeared when.
func (h *History) FirstContributions(ctx context.Context) (FirstContributions, error) {
	g, err := h.loadWhole(ctx)
	if err != nil {
		return nil, err
	}
	commits := make([]*git.Commit, len(g.nodes))
	// A commit counts as no older than its parents, even if a clock was wrong.
	dates := make(map[*git.Commit]int64, len(g.nodes))
	for i, n := range g.nodes {
		commits[i], dates[n.Commit] = n.Commit, n.Date.Unix()
		for _, parent := range n.parents {
			dates[n.Commit] = max(dates[n.Commit], dates[parent.Commit])
		}
	}
	names, err := h.mailmapOf(ctx, commits)
	firsts := FirstContributions{}
	for _, commit := range commits {
		for _, person := range peopleOf(commit, names) {
			for _, key := range identities(person) {
				if first := firsts[key]; first == nil || dates[commit] < dates[first] {
					firsts[key] = commit
				}
			}
		}
	}
	return firsts, err
}

// identities lets someone who changed their address, or their name, stay one person.
func identities(person git.Person) []string {
	return []string{person.Name, strings.ToLower(person.Email)}
}

// In reports whether change holds the first commit of person, or a cherry-pick of it.
func (f FirstContributions) In(change *Change, person git.Person) bool {
	return !slices.ContainsFunc(identities(person), func(key string) bool {
		first := f[key]
		isFirst := func(c *git.Commit) bool { return fingerprintOf(c) == fingerprintOf(first) }
		return first == nil || !slices.ContainsFunc(change.Commits, isFirst)
	})
}
