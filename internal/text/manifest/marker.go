package manifest

import (
	"bytes"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/relnotes/relnotes/internal/base/lazyre"
)

// The words that mark a line as holding the version. They are written in pieces so that this file is not marked.
const (
	Marker              = "relnotes" + ":version"
	ReleasePleaseMarker = "x-release" + "-please-"
)

var (
	releasePleaseMarker = lazyre.New(ReleasePleaseMarker + `(start-)?(major|minor|patch|version-date|version|date|end)`)
	number              = lazyre.New(`\d+\b`)
	isoDate             = lazyre.New(`\b\d{4}-\d\d-\d\d`)
	// versionText takes the suffix of a placeholder or a prerelease, but not the "-linux" of a file's name.
	versionText = lazyre.New(`0\.0\.0-[\w.-]*\w|\d+(?:\.\d+)+` +
		`(?:(?i:[-.]?(?:alpha|beta|rc|preview|pre|dev|post|next|canary|snapshot)|a|b)(?:[.-]?\d+)*\b)?`)
	assignment = lazyre.New(
		`(?m)^\x{feff}?\s*(?:__version__|VERSION|version)\b[^=\n]*=.*$|\A\x{feff}?\s*v?\d\S*\s*\z`)
)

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

// Marks returns what the markers in a text file point to. For known, see Versions.
func Marks(data []byte, known ...string) (marks []Mark) {
	block, end := "", 0
	for line := range bytes.Lines(data) {
		start := end
		end += len(line)
		parts, ours := block, bytes.Contains(line, []byte(Marker))
		switch found := releasePleaseMarker().FindSubmatch(line); {
		case ours:
			parts = "version"
		case found == nil:
		case string(found[2]) == "end":
			block = ""
			continue
		case len(found[1]) > 0:
			block = string(found[2])
		default:
			parts = string(found[2])
		}
		for part := range strings.FieldsFuncSeq(parts, func(r rune) bool { return r == '-' }) {
			value := markedValue(part, data, start, end, known)
			if value.Text != "" || ours || part == "date" && block == "" {
				marks = append(marks, Mark{value, part, lineOf(data, start), !ours})
			}
		}
	}
	return marks
}

// markedValue chooses among the numbers of a line, which may have others, as "golang:1.22.1" and "int32" do.
func markedValue(part string, data []byte, from, to int, known []string) Value {
	switch part {
	case "version":
		return likeliest(versionsIn(data, from, to, known),
			func(v Value) bool { return slices.Contains(known, v.Text) },
			func(v Value) bool { return strings.Count(v.Text, ".") >= 2 })
	case "date":
		return likeliest(matches(isoDate(), data, from, to))
	default:
		return likeliest(matches(number(), data, from, to),
			func(v Value) bool { return v.start == 0 || !unicode.IsLetter(rune(data[v.start-1])) })
	}
}

// likeliest returns the first value that passes the earliest test that any passes, or else the first.
func likeliest(values []Value, tests ...func(Value) bool) Value {
	for _, test := range tests {
		if at := slices.IndexFunc(values, test); at >= 0 {
			return values[at]
		}
	}
	return append(values, Value{})[0]
}

// Versions returns all that looks like a version in a text file. One of the known
// versions is taken whole, whatever its suffix, as in 1.0.0-oven.1 and 1.0.0+build.5.
func Versions(data []byte, known ...string) []Value { return versionsIn(data, 0, len(data), known) }

// Assigned returns the version of a file that holds nothing else, or the first that
// __version__, VERSION or version is set to. For known, see Versions.
func Assigned(data []byte, known ...string) (Value, bool) {
	for _, line := range matches(assignment(), data, 0, len(data)) {
		if values := versionsIn(data, line.start, line.end, known); values != nil {
			return values[0], true
		}
	}
	return Value{}, false
}

func versionsIn(data []byte, from, to int, known []string) (values []Value) {
	for _, value := range matches(versionText(), data, from, to) {
		if last := len(values) - 1; last >= 0 && value.start < values[last].end {
			continue // a part of a known version's suffix
		}
		for _, text := range known {
			rest, found := bytes.CutPrefix(data[value.start:to], []byte(text))
			if found && len(text) > len(value.Text) && (len(rest) == 0 || rest[0] < '0' || rest[0] > '9') {
				value.Text, value.end = text, value.start+len(text)
			}
		}
		values = append(values, value)
	}
	return values
}

func matches(pattern *regexp.Regexp, data []byte, from, to int) (values []Value) {
	for _, at := range pattern.FindAllIndex(data[from:to], -1) {
		values = append(values, Value{string(data[from+at[0] : from+at[1]]), from + at[0], from + at[1]})
	}
	return values
}
