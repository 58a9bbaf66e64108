package git

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

// Mailmap returns what .mailmap makes of each person. Log has done that for authors.
func (r *Repo) Mailmap(ctx context.Context, people []Person) (map[Person]Person, error) {
	mapped := map[Person]Person{}
	if len(people) == 0 {
		return mapped, nil
	}
	_, err := os.Lstat(filepath.Join(r.Root, ".mailmap"))
	if settings, failure := r.settings(ctx); err != nil && !r.Bare && !settings.mapsNames {
		return mapped, failure
	}
	var stdin strings.Builder
	for _, person := range people {
		fmt.Fprintf(&stdin, "%s <%s>\n", person.Name, person.Email)
	}
	out, err := r.Pipe(ctx, stdin.String(), "check-mailmap", "--stdin")
	lines := strings.Split(out, "\n")
	for i, person := range people[:min(len(people), len(lines))] {
		if known, ok := ParsePerson(lines[i]); ok {
			mapped[person] = known
		}
	}
	return mapped, err
}
