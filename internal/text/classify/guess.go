package classify

import (
	"cmp"
	"strings"
)

// kindPattern is wording that suggests a kind: words that start the text, or words anywhere in it.
type kindPattern struct {
	kind             Topic
	prefix, anywhere Phrases
	// unless are words that cancel the pattern.
	unless Phrases
}

// kindPatterns are tried in order. The first verb says most, so it goes before words further in.
var kindPatterns = []kindPattern{
	{
		kind: Security,
		anywhere: List(`cve-*, ghsa-*, cves, security fix+, security issue+, security patch+, security update+,
			security advisor*, vulnerabilit*`),
		unless: List("scan*, assessment+, support+, resource+, report+"),
	},
	{kind: Changed, prefix: List("revert+, bump+, upgrad+")},
	{
		kind: Fixed,
		prefix: List(`fix+, bugfix+, hotfix+, bug, correct+, correctly, properly, resolv+, prevent+, avoid+, handl+,
			ensur+, repair+, restor+, don't, dont, do not, not, never, stop, guard+, workaround, work around,
			working around, make sure, respect+, honor+, honour+, tolerat+`),
	},
	{
		kind:     Deprecated,
		prefix:   List("deprecat+"),
		anywhere: List("is deprecated, are deprecated, as deprecated, been deprecated, now deprecated"),
	},
	{
		kind:     Removed,
		prefix:   List("remov+, drop+, delet+"),
		anywhere: List("is removed, are removed, been removed, was removed, were removed"),
		unless: List(`unused, unnecessary, unneeded, redundant, leftover, duplicate+, usage+, call+, check+,
			validation+, warning+, dead code, shadow*, vendor, dependency, dependencies, makefile, test, tests, ci, when, if, after, before`),
	},
	{
		kind:     Fixed,
		prefix:   List("add missing, add a missing, add the missing, adds missing, added missing, adding missing"),
		anywhere: List("nil check+, null check+, to fix, to prevent, to ensure"),
	},
	{
		kind:   Added,
		prefix: List("add+, new, introduc+, implement+, support+, allow+, enabl+, expos+, export+, provid+, feature"),
	},
	{
		kind: Fixed,
		anywhere: List(`fix, fixes, fixing, bugfix+, bug, crash+, panic+, nil, npe, leak+, deadlock+, race,
			regression, incorrect, incorrectly, correct, correctly, properly, wrong, wrongly, broken, no longer,
			doesn't, does not, don't, won't, should, shouldn't, not found, fails, workaround`),
	},
	{kind: Changed, prefix: List("remov+, drop+, delet+")}, // a clean-up, whatever its branch is called
	{
		kind:     Added,
		anywhere: List("support, supports, supporting, add, adds, new, now accepts, can now, allows, configurable"),
		unless:   List("leftover+, unused"),
	},
}

func (p kindPattern) find(parts []Words) string {
	words := p.anywhere.Find(parts[0])
	for _, part := range parts {
		words = cmp.Or(words, p.prefix.Prefix(part))
	}
	if words != "" && p.unless.Find(parts[0]) != "" {
		return ""
	}
	return words
}

// IsAdvisoryMerge reports whether a commit's subject is the one that GitHub gives the fix for a security advisory.
func IsAdvisoryMerge(subject string) bool {
	return strings.HasPrefix(subject, "Merge commit from fork") ||
		strings.HasPrefix(subject, "Merge pull request from GHSA-")
}

// GuessKind returns the kind that the first line of text suggests, and the words that suggest it, or "".
// A scope may say the kind ("New resource: x"), or the words after it may.
func GuessKind(text string) (kind Topic, words string) {
	text, _, _ = strings.Cut(text, "\n")
	parts := []Words{WordsOf(text)}
	for range maxPrefixes {
		_, scope := leadingScope(text)
		if scope == "" {
			break
		}
		text = text[len(scope):]
		parts = append(parts, WordsOf(text))
	}
	for _, clue := range kindPatterns {
		if words := clue.find(parts); words != "" {
			return clue.kind, words
		}
	}
	return "", ""
}
