package notes

import (
	"cmp"
	"slices"
	"strings"

	"github.com/relnotes/relnotes/changelog"
	"github.com/relnotes/relnotes/internal/git"
	"github.com/relnotes/relnotes/internal/repo/history"
	"github.com/relnotes/relnotes/internal/text/classify"
	"github.com/relnotes/relnotes/internal/text/markdown"
)

// isBotUpdate recognises a bot's update of a dependency.
func isBotUpdate(change *history.Change) bool {
	onBotBranch := strings.HasPrefix(change.HeadRef, "dependabot/") || strings.HasPrefix(change.HeadRef, "renovate/")
	if !change.Bot && !onBotBranch || !classify.HasBumpVerb(change.Title) {
		return false
	}
	return onBotBranch || classify.IsUpdateBot(change.Author) || classify.ParseBump(change.Title).Name != "" ||
		slices.ContainsFunc(change.People(), func(p git.Person) bool { return classify.IsUpdateBot(p.Name) })
}

// beforeBump returns what a person's entry says before the verb of its update.
func beforeBump(d *Decision) string {
	if isBotUpdate(d.Change) {
		return ""
	}
	return classify.BeforeBumpVerb(d.Entries[0].Text)
}

func bumpText(b classify.Bump) string { return markdown.Plain(b.Title() + ".") }

// isPlainBotUpdate is false where a person wrote a note on the update, which says that it matters.
func isPlainBotUpdate(entry changelog.Entry, n note, s *changeFacts, d *Decision) bool {
	plain := !d.Written || strings.HasPrefix(strings.ToLower(cmp.Or(n.typ, n.section)), "dependenc")
	return s.botUpdate && plain && entry.Kind != changelog.Security && !entry.Breaking
}
