// Package claims holds written lines to the evidence. It finds the names, numbers, versions, advisories and links
// in a line, and tells which of them neither the line's changes nor the release's source bear out.
package claims

import (
	"strings"

	"github.com/relnotes/relnotes/internal/base/lazyre"
	"github.com/relnotes/relnotes/internal/release/notes"
	"github.com/relnotes/relnotes/internal/repo/sourcenames"
	"github.com/relnotes/relnotes/internal/text/cite"
	"github.com/relnotes/relnotes/internal/text/markdown"
)

// Kind is a sort of claim, as messages call it.
type Kind string

// The kinds of claims.
const (
	Name     Kind = "name"
	Number   Kind = "number"
	Version  Kind = "version"
	Advisory Kind = "advisory"
	Link     Kind = "link"
)

// Claim is something in a line that can be looked up.
type Claim struct {
	Kind Kind
	// Text is as the line has it, with a number's "%", "x" or "#".
	Text string
	// Certain is set where a person who wrote the claim, and not only a model, would need evidence for it. It is
	// not for a word that may be no name, for what is said to be gone, for an example's values, or for a link.
	Certain bool
	// before and after are the words on either side of a number or a version, if they say what it is of.
	before, after string
}

var (
	address = lazyre.New("(?i)\\]\\(\\s*<?([^\\s)>]+)|\\b((?:[a-z]+://|www\\.|mailto:)[^\\s<>`\"]*[^\\s<>`\".,;:!?')\\]*_]|" +
		`[\w.+-]+@(?:[\w-]+\.)+[a-z]{2,}\b)`)
	// figure is a number or a version, with the letters before it and what makes it a measurement.
	figure = lazyre.New(`([a-z_]*)([#!]?\d+(?:(?:\.\d+)+|(?:[,_]\d{3}\b)*))(%|x\b|×)?`)
)

// In returns the claims in an entry's Markdown. removed says that it stands under a heading for what is gone.
func In(entry string, removed bool) (found []Claim) {
	seen := map[string]bool{}
	add := func(claim Claim) {
		if !seen[claim.Text] {
			found, seen[claim.Text] = append(found, claim), true
		}
	}
	text := markdown.Unescape(entry)
	for _, match := range address().FindAllStringSubmatch(text, -1) {
		add(Claim{Kind: Link, Text: match[1] + match[2]})
	}
	advisories := notes.AdvisoriesIn(text)
	for _, id := range advisories {
		add(Claim{Kind: Advisory, Text: id, Certain: true})
	}
	for _, mention := range sourcenames.Mentions(entry, removed) {
		if name := mention.Name; !strings.Contains(strings.Join(advisories, " "), name) {
			add(Claim{Kind: Name, Text: name, Certain: mention.Asserted})
		}
	}
	prose := ""
	if doc, err := markdown.Parse(entry); err == nil {
		prose = doc.Words()
	}
	for i, part := range []string{markdown.Unescape(prose), text} {
		part = address().ReplaceAllString(strings.ToLower(part), " ")
		for _, id := range advisories {
			part = strings.ReplaceAll(part, strings.ToLower(id), " ")
		}
		for _, at := range figure().FindAllStringSubmatchIndex(part, -1) {
			letters, number, unit := part[at[0]:at[4]], part[at[4]:at[5]], part[at[5]:at[1]]
			claim := Claim{Kind: Number, Text: number + unit, Certain: i == 0}
			claim.before, claim.after = wordsAround(part[:at[4]], part[at[1]:])
			switch {
			case strings.Contains(number, ".") && unit == "":
				claim.Kind = Version
				add(claim)
			case letters != "" && letters != "v" && number[0] != '#': // it is part of a name
			case startsCommit(part[at[4]:], text):
			case unit != "" || number != "0" && number != "1": // those two are words for none and one
				add(claim)
			}
		}
	}
	return found
}

// startsCommit reports whether rest starts with a commit's id. One that is all digits takes a link in the entry to tell.
func startsCommit(rest, entry string) bool {
	word := rest[:len(rest)-len(strings.TrimLeft(rest, "0123456789abcdefghijklmnopqrstuvwxyz"))]
	return cite.IsCommit(word) && (strings.ContainsAny(word, "abcdef") || strings.Contains(entry, "/commit/"+word))
}

// hasFigure reports whether text has a number or a version, whole or as the start of a longer version.
func hasFigure(text, figure string) bool {
	plain := strings.NewReplacer(",", "", "_", "").Replace(figure)
	spellings := []string{figure, plain}
	if at := len(plain) - 3; at > 0 && !strings.Contains(plain, ".") {
		spellings = append(spellings, plain[:at]+","+plain[at:], plain[:at]+"_"+plain[at:])
	}
	if short, cut := strings.CutSuffix(figure, ".0"); cut && strings.Contains(short, ".") {
		spellings = append(spellings, short)
	}
	at := func(i int) byte {
		if i < 0 || i >= len(text) {
			return ' '
		}
		return text[i]
	}
	for _, spelling := range spellings {
		for from := 0; ; {
			found := strings.Index(text[from:], spelling)
			if found < 0 {
				break
			}
			start := from + found
			from = start + len(spelling)
			inNumber := isDigit(at(start-1)) || isDigit(at(from)) || at(start-1) == '.' && isDigit(at(start-2))
			if inHash := isLetter(at(start-1)) && isLetter(at(from)); !inNumber && !inHash {
				return true
			}
		}
	}
	return false
}

func isDigit(b byte) bool  { return '0' <= b && b <= '9' }
func isLetter(b byte) bool { return 'a' <= b|0x20 && b|0x20 <= 'z' }
