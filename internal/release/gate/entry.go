package gate

import (
	"fmt"
	"strings"

	"github.com/relnotes/relnotes/changelog"
	"github.com/relnotes/relnotes/internal/base/lazyre"
	"github.com/relnotes/relnotes/internal/text/link"
	"github.com/relnotes/relnotes/internal/text/markdown"
)

// SameChange reports whether two entries have one text or cite one change.
func SameChange(a, b changelog.Entry) bool {
	return a.Text == b.Text || a.Overlaps(b.Refs)
}

var inlineLink = lazyre.New(`\[([^\[\]]+)\]\(https?://[^)\s]*\)`)

// NameEntry names an entry in a message: its pull requests and the start of its text.
func NameEntry(entry changelog.Entry, links link.Links) string {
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
