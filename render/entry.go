package render

import (
	"strconv"
	"strings"

	"github.com/relnotes/relnotes/changelog"
	"github.com/relnotes/relnotes/internal/mdtext"
)

const shortCommit = 7

// Entry returns an entry as a "- " list item with no final line feed: its first
// paragraph, its references, then the rest of its text and its migration note,
// indented. An empty repositoryURL leaves the references unlinked.
func Entry(entry changelog.Entry, repositoryURL string) string {
	text := entry.Text
	if entry.Migration != "" {
		text += "\n\n" + entry.Migration
	}
	lines := strings.Split(strings.TrimSpace(text), "\n")
	if refs := Refs(entry.Refs, repositoryURL); refs != "" {
		if end := mdtext.ParagraphEnd(lines); end > 0 {
			lines[end-1] += " " + refs
		} else {
			lines = append([]string{refs, ""}, lines...)
		}
	}
	for at, line := range lines[1:] {
		if line != "" {
			lines[at+1] = "  " + line
		}
	}
	return "- " + strings.Join(lines, "\n")
}

// Refs returns references as Markdown, such as "#5602 (backport #5702)", linked
// unless repositoryURL is empty.
func Refs(refs changelog.Refs, repositoryURL string) string {
	link := func(label, path string) string {
		if repositoryURL == "" {
			return label
		}
		return "[" + label + "](" + repositoryURL + path + ")"
	}
	pulls := func(numbers []int) (links []string) {
		for _, number := range numbers {
			links = append(links, link("#"+strconv.Itoa(number), "/pull/"+strconv.Itoa(number)))
		}
		return links
	}
	sources := pulls(refs.PRs)
	for _, id := range refs.Commits {
		sources = append(sources, link(id[:min(len(id), shortCommit)], "/commit/"+id))
	}
	text := strings.Join(sources, ", ")
	if len(refs.Backports) > 0 {
		text += " (backport " + strings.Join(pulls(refs.Backports), ", ") + ")"
	}
	return strings.TrimSpace(text)
}

func hasArea(entry changelog.Entry) bool {
	return entry.Area != "" && entry.Area != changelog.General
}

func withArea(entry changelog.Entry) changelog.Entry {
	if hasArea(entry) {
		gap := " "
		if mdtext.ParagraphEnd(strings.Split(entry.Text, "\n")) == 0 {
			gap = "\n\n" // a fence opens only at the start of a line
		}
		entry.Text = "**" + mdtext.Plain(entry.Area) + ":**" + gap + entry.Text
	}
	return entry
}
