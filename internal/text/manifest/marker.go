package manifest

import (
	"bytes"
	"slices"
	"strings"

	"github.com/relnotes/relnotes/internal/base/lazyre"
)

// The words that mark a line as holding the version. They are written in pieces so that this file is not marked.
const (
	Marker              = "relnotes" + ":version"
	ReleasePleaseMarker = "x-release" + "-please-"
)

var releasePleaseMarker = lazyre.New(ReleasePleaseMarker + `(start-)?(major|minor|patch|version-date|version|date|end)`)

// Mark is a version, a part of one or a date that a marker points to.
type Mark struct {
	// Value is empty for a line that has relnotes' marker and no version, or a date marker and no date like 2024-01-31.
	Value
	// Part is "version", "major", "minor", "patch" or "date".
	Part string
	Line int
	// ReleasePlease is set for release-please's markers.
	ReleasePlease bool
}

// Marks returns what the markers in a text file point to. For known, see Numbers.
func Marks(data []byte, known ...string) (marks []Mark) {
	if !bytes.Contains(data, []byte(Marker)) && !bytes.Contains(data, []byte(ReleasePleaseMarker)) {
		return nil
	}
	block, end, number := "", 0, 0
	for line := range bytes.Lines(data) {
		start := end
		end, number = end+len(line), number+1
		parts, inBlock, from, to := block, true, start, end
		for _, at := range releasePleaseMarker().FindAllSubmatchIndex(line, -1) {
			switch word := string(line[at[4]:at[5]]); {
			case word == "end":
				block, to = "", start+at[0]
			case at[2] >= 0:
				block, parts = word, word
				if to < end { // a second block on the line
					to = end
				} else {
					from = start + at[1]
				}
			default:
				parts, inBlock, from, to = word, false, start, end
			}
		}
		ours := bytes.Contains(line, []byte(Marker))
		if ours {
			parts, from, to = "version", start, end
		}
		for part := range strings.FieldsFuncSeq(parts, func(r rune) bool { return r == '-' }) {
			values := markedValues(part, numbersIn(data, from, to, known), known)
			if values == nil && (ours || part == "date" && !inBlock) {
				values = []Value{{}}
			}
			for _, value := range values {
				marks = append(marks, Mark{value, part, number, !ours})
			}
		}
	}
	return marks
}

// markedValues chooses among the numbers of a line, which may have others, as "golang:1.22.1" does.
// A version may stand there several times, as in a badge.
func markedValues(part string, numbers []Value, known []string) (values []Value) {
	chosen := likeliestVersion(numbers, known)
	for _, n := range numbers {
		switch {
		case part == "version":
			if n.Text == chosen.Text {
				values = append(values, n)
			}
		case part == "date" && n.IsDate():
			return []Value{n}
		case part != "date" && !n.IsDate():
			return []Value{n.Part(0, runOf([]byte(n.Text), isDigit))}
		}
	}
	return values
}

// likeliestVersion prefers a known version, and then one with three numbers.
func likeliestVersion(numbers []Value, known []string) Value {
	for _, test := range []func(Value) bool{
		func(v Value) bool { return slices.Contains(known, v.Text) },
		func(v Value) bool { return strings.Count(v.Text, ".") >= 2 },
		Value.IsVersion,
	} {
		if at := slices.IndexFunc(numbers, test); at >= 0 {
			return numbers[at]
		}
	}
	return Value{}
}
