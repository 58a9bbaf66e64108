package notes

import (
	"cmp"
	"strings"

	"github.com/relnotes/relnotes/changelog"
	"github.com/relnotes/relnotes/internal/history"
)

// A clue is wording that suggests a kind: words that open the text, or words anywhere in it.
type clue struct {
	kind            changelog.Kind
	opening, within phrases
	// unless are words that take the clue's force away.
	unless phrases
}

// clues are tried in order. The opening verb says most, so it goes before words further in.
var clues = []clue{
	{kind: changelog.Security, within: listOf("cve-*, ghsa-*, cves, security fix+, security issue+, security patch+, security update+, security advisor*, vulnerabilit*"),
		unless: listOf("scan*, assessment+, support+, resource+, report+")},
	{kind: changelog.Changed, opening: listOf("revert+, bump+, upgrad+")},
	{kind: changelog.Fixed, opening: listOf(`fix+, bugfix+, hotfix+, bug, correct+, correctly, properly, resolv+, prevent+, avoid+, handl+, ensur+,
		repair+, restor+, don't, dont, do not, not, never, stop, guard+, workaround, work around, working around, make sure, respect+, honor+, honour+, tolerat+`)},
	{kind: changelog.Deprecated, opening: listOf("deprecat+"), within: listOf("is deprecated, are deprecated, as deprecated, been deprecated, now deprecated")},
	{kind: changelog.Removed, opening: listOf("remov+, drop+, delet+"), within: listOf("is removed, are removed, been removed, was removed, were removed"),
		unless: listOf("unused, unnecessary, redundant, leftover, duplicate+, usage+, call+, check+, validation+, warning+, when, if, after, before")},
	{kind: changelog.Fixed, opening: listOf("add missing, add a missing, add the missing, adds missing, added missing, adding missing"),
		within: listOf("nil check+, null check+, to fix, to prevent, to ensure")},
	{kind: changelog.Added, opening: listOf("add+, new, introduc+, implement+, support+, allow+, enabl+, expos+, export+, provid+, feature")},
	{kind: changelog.Fixed, within: listOf(`fix, fixes, fixing, bugfix+, bug, crash+, panic+, nil, npe, leak+, deadlock+, race, regression, incorrect, incorrectly,
		correct, correctly, properly, wrong, wrongly, broken, no longer, doesn't, does not, don't, won't, should, shouldn't, not found, fails, workaround`)},
	{kind: changelog.Added, within: listOf("support+, add, adds, new, now accepts, can now, allows, configurable")},
}

func (c clue) find(parts []wording) string {
	words := c.within.within(parts[0])
	for _, part := range parts {
		words = cmp.Or(words, c.opening.opening(part))
	}
	if words != "" && c.unless.within(parts[0]) != "" {
		return ""
	}
	return words
}

// kindInWords reads the first line of text. A scope may say the kind ("New
// resource: x"), or the words after it may.
func kindInWords(text string) (changelog.Kind, string) {
	text, _, _ = strings.Cut(text, "\n")
	parts := []wording{wordingOf(text)}
	for range maxPrefixes {
		_, scope := leadingScope(text)
		if scope == "" {
			break
		}
		text = text[len(scope):]
		parts = append(parts, wordingOf(text))
	}
	for _, clue := range clues {
		if words := clue.find(parts); words != "" {
			return clue.kind, `guessed from the wording, "` + words + `"`
		}
	}
	return "", ""
}

// guessKind guesses for the change as a whole, where nothing declares a kind.
func guessKind(change *history.Change, t title) (changelog.Kind, string) {
	if isBump(change) && strings.Contains(strings.ToLower(change.Title), "[security]") {
		return changelog.Security, "guessed from the bot's [security] mark"
	}
	if kind, rule := kindInWords(t.text); kind != "" {
		return kind, rule
	}
	// Later commits mend the first, so only that one speaks for the change.
	if len(change.Commits) > 0 {
		if typ := conventional(change.Commits[0].Subject).typ; typ == "feat" || typ == "fix" {
			return kindOfName(typ), "guessed from its first commit's type, " + typ
		}
	}
	if kind := kindOfName(strings.ToLower(firstWord(change.HeadRef))); kind != "" {
		return kind, "guessed from the branch's name, " + change.HeadRef
	}
	return changelog.Changed, "nothing says otherwise"
}

func firstWord(text string) string {
	if end := strings.IndexAny(text, "/-_ "); end >= 0 {
		return text[:end]
	}
	return text
}
