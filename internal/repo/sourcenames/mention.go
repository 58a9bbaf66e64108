// Package sourcenames finds the flags and identifiers that notes mention, and
// looks for them in a commit's source.
package sourcenames

import (
	"slices"
	"strings"
	"unicode"

	"github.com/relnotes/relnotes/internal/base/lazyre"
	"github.com/relnotes/relnotes/internal/text/markdown"
	"github.com/relnotes/relnotes/internal/text/spelling"
)

var (
	// urlOrMention are addresses and people.
	urlOrMention = lazyre.New(`https?://\S+|@[\w/-]+`)
	word         = lazyre.New(`--?[\w-]+(?:\.[\w-]*[A-Za-z0-9])+|[\w-]*[A-Za-z0-9]`)
	flag         = lazyre.New(`^--[A-Za-z][\w.-]+$`)
	oneDash      = lazyre.New(`^-[A-Za-z][\w.-]*$`)
	numbered     = lazyre.New(`^[A-Za-z]+\d[A-Za-z0-9]*$`)
	version      = lazyre.New(`^v\d+$`)
	snake        = lazyre.New(`^[A-Za-z][A-Za-z0-9]*(?:_[A-Za-z0-9]+)+$`)
	camel        = lazyre.New(`^[A-Za-z][A-Za-z0-9]*[a-z][A-Z][A-Za-z0-9]+$`)

	removal = lazyre.New(`(?i)\b(?:remov|drop|delet|renam|replac|retir|supersed|deprecat|revert)\w*|no longer|` +
		`instead of|rather than|typo|spel|formerly|previously`)
	renaming  = lazyre.New(`(?i)renam|typo|spel`)
	successor = lazyre.New("(?i)(?:\\buse|\\busing|favou?r of|(?:replaced|superseded) (?:by|with)) " +
		"(?:the )?(?:new )?`?$")
	newName          = lazyre.New("(?i)\\bto (?:the )?`?$|` (?:->|→) `$")
	otherSystemsName = lazyre.New("^`? (?:error|exception|status|response)")
)

// commonTools are the programs whose flags an example is most likely to show beside the project's own.
var commonTools = strings.Fields("git go cargo npm npx yarn pnpm pip pipx uv gem bundle composer mvn gradle dotnet " +
	"docker podman kubectl helm curl wget apt apt-get brew make cmake cosign gh")

// Mention is a flag, with its dashes, or another name in an entry.
type Mention struct {
	Name string
	// Asserted is set for a flag or an identifier that the entry says is there. It is not for one that is said
	// to be gone or to be another program's, nor for a word that may be no name in the source.
	Asserted bool
}

// Mentions returns the names in an entry: its flags and identifiers, and every word of its code. With removed set,
// it asserts only those that it sends users to.
func Mentions(entry string, removed bool) []Mention {
	doc, err := markdown.Parse(entry)
	if err != nil {
		return nil
	}
	var found mentions
	removed = found.inProse(urlOrMention().ReplaceAllString(markdown.Unescape(doc.Words()), " "), removed)
	fence := ""
	for line := range strings.Lines(entry) {
		switch marker, _, opens := markdown.Fence(strings.TrimRight(line, "\r\n")); {
		case fence == "" && opens:
			fence = marker
		case fence == "":
		case markdown.Closes(line, fence):
			fence = ""
		default:
			found.inExample(urlOrMention().ReplaceAllString(line, " "), removed)
		}
	}
	return found.list
}

// mentions has each name once.
type mentions struct {
	list []Mention
	at   map[string]int
}

func (m *mentions) add(name string, asserted bool) {
	if at, known := m.at[name]; known {
		m.list[at].Asserted = m.list[at].Asserted || asserted
		return
	}
	if m.at == nil {
		m.at = map[string]int{}
	}
	m.at[name], m.list = len(m.list), append(m.list, Mention{name, asserted})
}

// inProse reports whether the entry says that something is gone.
func (m *mentions) inProse(text string, removed bool) bool {
	code := make([]bool, len(text))
	for _, span := range markdown.CodeSpans(text) {
		for at := span.Start; at < span.End; at++ {
			code[at] = true
		}
	}
	words := word().FindAllStringIndex(text, -1)
	var prose []string
	for _, at := range words {
		if w := text[at[0]:at[1]]; !code[at[0]] && !isName(w) {
			prose = append(prose, w)
		}
	}
	removed = removed || removal().MatchString(strings.Join(prose, " "))
	renames := renaming().MatchString(text)
	for _, at := range words {
		name, before, after := strings.TrimLeft(text[at[0]:at[1]], "_"), text[max(at[0]-40, 0):at[0]], text[at[1]:]
		switch {
		case isPattern(before, after) && !IsFlag(name):
		case isName(name) || code[at[0]] && camel().MatchString(name):
			gone := removed && !successor().MatchString(before) && (!renames || !newName().MatchString(before))
			m.add(name, !gone && !isPattern(before, after) && !otherSystemsName().MatchString(after))
		case oneDash().MatchString(name) && startsWord(before, code[at[0]]): // a flag as Go's, or a short one
			m.add(name, false)
		case code[at[0]]:
			m.addWord(name)
		default: // "DaemonSets" and "IPv6-only" name something too
			for piece := range strings.SplitSeq(name, "-") {
				if (camel().MatchString(piece) || numbered().MatchString(piece)) && !version().MatchString(piece) &&
					spelling.SpellWord(strings.ToLower(piece)) != piece {
					m.add(piece, false)
				}
			}
		}
	}
	return removed
}

// inExample reads a line of a code block, where most names are the user's own.
func (m *mentions) inExample(line string, removed bool) {
	command, _, _ := strings.Cut(strings.TrimLeft(line, " \t$>"), " ")
	for _, name := range word().FindAllString(line, -1) {
		if IsFlag(name) {
			m.add(name, !removed && !slices.Contains(commonTools, command))
		} else if snake().MatchString(name) || camel().MatchString(name) {
			m.add(name, false)
		}
	}
}

// addWord adds a word of code, unless it is a number or a single letter.
func (m *mentions) addWord(name string) {
	if name = strings.TrimLeft(name, "-"); len(name) > 1 && unicode.IsLetter(rune(name[0])) && !version().MatchString(name) {
		m.add(name, false)
	}
}

// IsFlag reports whether a name is a long command-line flag.
func IsFlag(name string) bool { return flag().MatchString(name) }

// isName reports whether a word is code even outside backticks, which "GitHub" is not.
func isName(word string) bool { return flag().MatchString(word) || snake().MatchString(word) }

// startsWord tells a word's own dash from that of "`cone`-based".
func startsWord(before string, inCode bool) bool {
	return before == "" || strings.HasSuffix(before, " ") || inCode && strings.HasSuffix(before, "`")
}

// isPattern reports whether a word is only a piece of a name, as in "cache_*_total" or "<pool_name>".
func isPattern(before, after string) bool {
	after = strings.TrimLeft(after, "-_")
	return strings.HasSuffix(before, "<") || strings.HasSuffix(before, "}") || strings.HasSuffix(before, ">") ||
		strings.HasSuffix(before, "*") && !strings.HasSuffix(before, "**") ||
		strings.HasPrefix(after, "{") || strings.HasPrefix(after, "<") ||
		strings.HasPrefix(after, "*") && !strings.HasPrefix(after, "**")
}
