package versionline

import (
	"bytes"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/relnotes/relnotes/internal/text/version"
)

// form is a way to write a version.
type form int

const (
	// whole is 1.2.3, and series the 1.2 of it.
	whole form = iota
	series
	// parts is three numbers in a row, as in (1, 2, 3) or MAJOR, MINOR and PATCH macros.
	parts
	// packed is one number, as in 10203 or 0x010203.
	packed
	// nextPatch and nextMinor are the development version that follows, as the 1.3.0-SNAPSHOT of a README at 1.2.0.
	nextPatch
	nextMinor
)

var packings = []string{
	"%d%02d%02d", "%d%03d%03d", "%d%02d%03d", "%d%03d%02d",
	"0x%02X%02X%02X", "0x%02x%02x%02x", "0x%02d%02d%02d",
}

// spelling is how a file writes the version in one place.
type spelling struct {
	form form
	// detail is what follows the numbers, such as the ".0" of 1.2.3.0, or a packed one's format.
	detail string
}

// write returns the text of each of the place's numbers.
func (s spelling) write(v version.Version) []string {
	switch s.form {
	case whole:
		if s.detail != "" {
			return []string{v.Core() + s.detail}
		}
		return []string{v.Text}
	case series:
		return []string{v.Line() + s.detail}
	case nextPatch:
		return []string{fmt.Sprintf("%s.%d%s", v.Line(), v.Patch()+1, s.detail)}
	case nextMinor:
		return []string{fmt.Sprintf("%d.%d.0%s", v.Major(), v.Minor()+1, s.detail)}
	case parts:
		return []string{decimal(v.Major()), decimal(v.Minor()), decimal(v.Patch())}
	default:
		text := fmt.Sprintf(s.detail, v.Major(), v.Minor(), v.Patch())
		if !strings.HasPrefix(text, "0x") {
			text = strings.TrimLeft(text, "0")
		}
		return []string{text}
	}
}

// isVersion is false where the text is only derived from the version, and may be the same for several.
func (s spelling) isVersion() bool { return s.form == whole || s.form == parts || s.form == packed }

func decimal(n uint64) string { return strconv.FormatUint(n, 10) }

// says reports whether texts spell v. A whole version may have another spelling than its tag, as 1.0.0rc1 does.
func (s spelling) says(texts []string, v version.Version) bool {
	return slices.Equal(texts, s.write(v)) || s == spelling{} && version.Parse(texts[0]).Same(v)
}

// place is where a text may have a version: one of its numbers, or three.
type place struct {
	spelling
	numbers []int
}

// placesOf returns where a text has a version, whether or not by chance.
func (t *text) placesOf(v version.Version) (found []place) {
	byText := map[string][]spelling{}
	for _, format := range packings {
		s := spelling{packed, format}
		byText[s.write(v)[0]] = append(byText[s.write(v)[0]], s)
	}
	core, line, wanted := v.Core(), v.Line(), spelling{form: parts}.write(v)
	ahead := []string{spelling{form: nextPatch}.write(v)[0], spelling{form: nextMinor}.write(v)[0]}
	var run []int
	for i, number := range t.numbers {
		add := func(s spelling) { found = append(found, place{s, []int{i}}) }
		switch text := number.Text; {
		case !number.IsVersion():
			for _, s := range byText[text] {
				add(s)
			}
			run = append(run[max(len(run)-2, 0):], i)
			if len(run) == 3 && text == wanted[2] && slices.Equal(t.texts(run), wanted) && t.areNear(run) {
				found = append(found, place{spelling{form: parts}, slices.Clone(run)})
			}
		case !strings.HasPrefix(text, line):
		case text == v.Text || text == core && v.Stable() || !v.Stable() && version.Parse(text).Same(v):
			add(spelling{})
		case len(text) > len(core) && strings.HasPrefix(text, core) && strings.ContainsAny(text[len(core):][:1], "-.+"):
			add(spelling{whole, text[len(core):]})
		}
		for at, next := range []form{nextPatch, nextMinor} {
			detail, ok := strings.CutPrefix(number.Text, ahead[at])
			if ok && strings.ContainsFunc(detail, unicode.IsLetter) {
				add(spelling{next, detail})
			}
		}
		if detail, ok := strings.CutPrefix(number.Text, line); ok && slices.Contains([]string{"", ".0", ".0.0"}, detail) {
			add(spelling{series, detail})
		}
	}
	return found
}

func (t *text) texts(numbers []int) []string {
	texts := make([]string, len(numbers))
	for i, number := range numbers {
		texts[i] = t.numbers[number].Text
	}
	return texts
}

// areNear leaves room for a comment above each of three macros.
func (t *text) areNear(numbers []int) bool {
	const mostLines = 24
	start, _ := t.numbers[numbers[0]].Span()
	_, end := t.numbers[numbers[len(numbers)-1]].Span()
	return bytes.Count(t.data[start:end], []byte("\n")) <= mostLines
}

// placeIn returns the counterpart of one of t's places in another copy, and false if it has none.
func (t *text) placeIn(p place, other *text) (place, bool) {
	there := place{p.spelling, make([]int, len(p.numbers))}
	for i, number := range p.numbers {
		there.numbers[i] = t.counterpart(number, other)
		if at := there.numbers[i]; at < 0 || other.numbers[at].IsVersion() != t.numbers[number].IsVersion() {
			return there, false
		}
	}
	return there, true
}
