package classify

import (
	"slices"
	"strings"
	"unicode"

	"github.com/relnotes/relnotes/internal/base/lazyre"
	"github.com/relnotes/relnotes/internal/text/spelling"
)

// labelFamilies stand before a label's own word, as in "kind/bug" and "C-bug".
var labelFamilies = strings.Fields(`kind/ kind: kind- type/ type: type- category/ category: impact/ impact: pr/ pr:
	changelog/ changelog: release-note/ release-note: compat/ t- t: c- c:`)

// LabelKey makes "kind/bug", "Type: Bug" and ":bug: bug" one word.
func LabelKey(label string) string {
	bare := strings.Map(func(r rune) rune {
		if r > unicode.MaxASCII && !unicode.IsLetter(r) || r == '[' || unicode.IsSpace(r) {
			return -1
		}
		return r
	}, withoutShortcodes(strings.ToLower(label)))
	for _, family := range labelFamilies {
		if rest, ok := strings.CutPrefix(bare, family); ok {
			return spelling.Key(rest)
		}
	}
	return spelling.Key(bare)
}

// TopicOfLabel returns the kind, or Breaking, that a label stands for, or "".
func TopicOfLabel(label string) Topic { return index().byTag[LabelKey(label)] }

var skipLabels = strings.Fields(`releasenotenone none skip skipchangelog nochangelog changelogskip ignoreforrelease
	skipreleasenotes skipreleasenote noreleasenotes noreleasenote skipnews notrequired`)

// IsSkipLabel reports whether a label keeps its pull request out of the notes.
func IsSkipLabel(label string) bool { return slices.Contains(skipLabels, LabelKey(label)) }

var noneWords = strings.Fields(`none na no nope nothing notapplicable releasenotenone noreleasenote noreleasenotes
	noreleasenoteneeded noreleasenotesneeded noreleasenoterequired noreleasenotesrequired
	nouserfacingchange nouserfacingchanges`)

// SaysNone reports whether a whole note is NONE or the like, whatever its quotes, case and punctuation.
func SaysNone(text string) bool {
	const longest = 80
	return len(text) < longest && slices.Contains(noneWords, spelling.Key(strings.TrimFunc(text, isSeparator)))
}

// bumpFamilies stand before or after the size in a label such as "semver:patch" or "minor release".
var bumpFamilies = []string{"semver", "bump", "release", "version"}

// BumpOfLabel returns "major", "minor" or "patch" for a label that declares that step, or "".
// "priority/major" declares none.
func BumpOfLabel(label string) string {
	words := slices.DeleteFunc(strings.Fields(NameOf(label)), func(word string) bool {
		return slices.Contains(bumpFamilies, word)
	})
	if len(words) == 1 && slices.Contains([]string{"major", "minor", "patch"}, words[0]) {
		return words[0]
	}
	return ""
}

var nonBreakingLabel = lazyre.New(`(?i)^non?\W?breaking(?:\Wchange)?$`)

// IsNonBreakingLabel reports whether a label promises that nothing breaks, in those words or by a small bump.
func IsNonBreakingLabel(label string) bool {
	bump := BumpOfLabel(label)
	return bump == "minor" || bump == "patch" || nonBreakingLabel().MatchString(label)
}
