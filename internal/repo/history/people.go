package history

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/relnotes/relnotes/internal/git"
	"github.com/relnotes/relnotes/internal/text/classify"
)

// People returns the authors and co-authors of the change's commits, the first
// author first. For a backport they are the original's.
func (c *Change) People() []git.Person {
	if c.original != nil {
		return c.original.People()
	}
	var people []git.Person
	for _, commit := range c.Commits {
		for _, person := range peopleOf(commit, c.mailmap) {
			same := func(p git.Person) bool { return p.Name == person.Name || strings.EqualFold(p.Email, person.Email) }
			if !slices.ContainsFunc(people, same) {
				people = append(people, person)
			}
		}
	}
	return people
}

// mailmap gives co-authors their proper names and addresses.
type mailmap map[git.Person]git.Person

func peopleOf(commit *git.Commit, names mailmap) []git.Person {
	people := []git.Person{commit.Author}
	for value := range commit.Trailers("Co-authored-by") {
		if person, ok := git.ParsePerson(value); ok {
			people = append(people, cmp.Or(names[person], person))
		}
	}
	return people
}

// mailmapOf asks git about the co-authors of commits, which unlike authors it does not map by itself.
func (h *History) mailmapOf(ctx context.Context, commits []*git.Commit) (mailmap, error) {
	coAuthors := map[git.Person]bool{}
	for _, commit := range commits {
		for _, person := range peopleOf(commit, nil)[1:] {
			coAuthors[person] = true
		}
	}
	return h.Git.Mailmap(ctx, slices.Collect(maps.Keys(coAuthors)))
}

func (h *History) mapCoAuthors(ctx context.Context, changes []*Change) error {
	var commits []*git.Commit
	for _, change := range changes {
		commits = append(commits, cmp.Or(change.original, change).Commits...)
	}
	names, err := h.mailmapOf(ctx, commits)
	for _, change := range changes {
		cmp.Or(change.original, change).mailmap = names
	}
	return err
}

func (c *Change) committedByBot() bool {
	return len(c.Commits) > 0 && classify.IsBot(c.Commits[0].Author.Name)
}
