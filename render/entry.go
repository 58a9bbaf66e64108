package render

import (
	"strings"

	"github.com/relnotes/relnotes/changelog"
	"github.com/relnotes/relnotes/internal/text/cite"
	"github.com/relnotes/relnotes/internal/text/link"
	"github.com/relnotes/relnotes/internal/text/markdown"
)

// Entry returns an entry as a "- " list item with no final line feed: its first
// paragraph, its references, then the rest of its text and its migration note,
// indented. An empty repositoryURL leaves the references unlinked.
func Entry(entry changelog.Entry, repositoryURL string) string {
	return EntryIn(changelog.Release{RepositoryURL: repositoryURL}, entry)
}

// EntryIn is Entry for any forge: it takes the shape of links from the release.
func EntryIn(release changelog.Release, entry changelog.Entry) string {
	text := entry.WithRemark().Text
	if entry.Migration != "" {
		text += "\n\n" + entry.Migration
	}
	return cite.Style{}.Item("- ", text, cite.Refs(entry.Refs), linksOf(release))
}

// Refs returns references as Markdown, such as "#5602 (backport #5702)", linked
// unless repositoryURL is empty.
func Refs(refs changelog.Refs, repositoryURL string) string {
	return refsIn(changelog.Release{RepositoryURL: repositoryURL}, refs)
}

// UpgradeLine returns an upgrade note as an entry: its title, a link to the guide and, if it is short, its text.
func UpgradeLine(note changelog.UpgradeNote) changelog.Entry {
	const mostBytes, mostLines = 1500, 40
	line := markdown.Code(note.Path)
	if note.URL != "" {
		line = "[" + line + "](" + strings.NewReplacer("(", "%28", ")", "%29", " ", "%20").Replace(note.URL) + ")"
	}
	if title := markdown.Plain(strings.TrimRight(note.Title, ".: ")); title != "" {
		line = title + ": see " + line + "."
	} else {
		line = "See " + line + "."
	}
	if text := strings.TrimSpace(note.Text); text != "" && len(text) <= mostBytes && strings.Count(text, "\n") < mostLines {
		line += "\n"
		for quoted := range strings.SplitSeq(markdown.Note(text), "\n") {
			line += strings.TrimRight("\n> "+quoted, " ")
		}
	}
	return changelog.Entry{Text: line}
}

func refsIn(release changelog.Release, refs changelog.Refs) string {
	return cite.Style{}.Write(cite.Refs(refs), linksOf(release))
}

func linksOf(release changelog.Release) link.Links {
	return link.Links{Kind: link.Kind(release.Forge), URL: release.RepositoryURL}
}

func hasArea(entry changelog.Entry) bool {
	return entry.Area != "" && entry.Area != changelog.General
}

func withArea(entry changelog.Entry) changelog.Entry {
	if hasArea(entry) {
		entry.Text = markdown.Lead("**"+markdown.Plain(entry.Area)+":**", entry.Text)
	}
	return entry
}

// listOf joins items, with a blank line after one that ends in a code block or a quote.
func listOf(item func(changelog.Entry) string) func([]changelog.Entry) string {
	return func(entries []changelog.Entry) string {
		items := make([]string, len(entries))
		for at, entry := range entries {
			if items[at] = item(entry); endsInBlock(items[at]) && at < len(entries)-1 {
				items[at] += "\n"
			}
		}
		return strings.Join(items, "\n")
	}
}

func endsInBlock(item string) bool {
	return strings.HasSuffix(item, "```") || strings.HasPrefix(item[strings.LastIndex(item, "\n")+1:], "  >")
}
