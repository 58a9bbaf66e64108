package git

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"github.com/relnotes/relnotes/internal/text/textfile"
)

// Mailmap returns what .mailmap makes of each person that it may know. Log has done that for authors.
func (r *Repo) Mailmap(ctx context.Context, people []Person) (map[Person]Person, error) {
	mapped := map[Person]Person{}
	if len(people) == 0 {
		return mapped, nil
	}
	settings, err := r.settings(ctx)
	if !r.Bare && !settings.mapsNames { // then this file is all that git goes by, and a line needs the address
		data, unreadable := textfile.Read(filepath.Join(r.Root, ".mailmap"))
		text := strings.ToLower(string(data))
		mentioned := func(p Person) bool { return strings.Contains(text, strings.ToLower(p.Email)) }
		if errors.Is(unreadable, fs.ErrNotExist) || unreadable == nil && !slices.ContainsFunc(people, mentioned) {
			return mapped, err
		}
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
