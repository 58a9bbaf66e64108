package gate

import (
	"fmt"
	"slices"
	"strings"

	"github.com/relnotes/relnotes/changelog"
	"github.com/relnotes/relnotes/internal/base/lazyre"
	"github.com/relnotes/relnotes/internal/text/link"
	"github.com/relnotes/relnotes/internal/text/markdown"
)

func sameChange(a, b changelog.Entry) bool {
	return a.Text == b.Text || citesSame(a.Refs, b.Refs)
}

func citesSame(a, b changelog.Refs) bool {
	return slices.ContainsFunc(a.PRs, b.Cites) || slices.ContainsFunc(a.Backports, b.Cites) ||
		slices.ContainsFunc(a.Commits, func(id string) bool {
			// A changelog may give only the start of an id.
			return slices.ContainsFunc(b.Commits, func(other string) bool {
				return strings.HasPrefix(id, other) || strings.HasPrefix(other, id)
			})
		})
}

var inlineLink = lazyre.New(`\[([^\[\]]+)\]\(https?://[^)\s]*\)`)

// nameEntry names an entry in a message: its pull requests and the start of its text.
func nameEntry(entry changelog.Entry, links link.Links) string {
	return strings.TrimSpace(nameRefs(entry.Refs, links) + " " + quote(entry))
}

func quote(entry changelog.Entry) string {
	const maxCharacters = 80
	plain := markdown.Unescape(inlineLink().ReplaceAllString(entry.Text, "$1"))
	text := []rune(strings.TrimSuffix(markdown.OneLine(plain), "."))
	if len(text) > maxCharacters {
		text = append(text[:maxCharacters-1], '…')
	}
	return `"` + string(text) + `"`
}

func nameRefs(refs changelog.Refs, links link.Links) string {
	var names []string
	for _, pr := range refs.PRs {
		names = append(names, links.Cite(pr))
	}
	for _, id := range refs.Commits {
		names = append(names, fmt.Sprintf("commit %.7s", id))
	}
	return strings.Join(names, ", ")
}
