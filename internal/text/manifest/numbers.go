package manifest

import (
	"bytes"
	"slices"
	"strings"

	"github.com/relnotes/relnotes/internal/base/lazyre"
)

var (
	// versionSuffix is that of a prerelease or a development version, but not the "-linux" of a file's name.
	versionSuffix = lazyre.New(`^(?:(?i:[-.+]?(?:alpha|beta|rc|preview|pre|dev|post|next|canary|snapshot)|a|b)` +
		`(?:[.-]?\d+)*\b)+`)
	placeholderSuffix = lazyre.New(`^-[\w.-]*\w`)
	assignment        = lazyre.New(
		`(?m)^\x{feff}?\s*(?:(?:const|var) +)?(?:__version__|VERSION|[Vv]ersion)\b[^=\n]*=.*$|\A\x{feff}?\s*v?\d\S*\s*\z`)
)

// Numbers returns the versions, the dates like 2024-01-31 and the whole numbers of a text file, in order. One of the
// known versions is taken whole, whatever its suffix, as in 1.0.0-oven.1 and 1.0.0+build.5.
func Numbers(data []byte, known ...string) []Value { return numbersIn(data, 0, len(data), known) }

// Versions returns those of the Numbers that are versions.
func Versions(data []byte, known ...string) []Value { return versionsIn(data, 0, len(data), known) }

// VersionIn returns the likeliest version within a value, such as the 1.2.3 of "kiln:v1.2.3", or the zero value.
func VersionIn(value Value, known ...string) Value {
	found := likeliestVersion(Versions([]byte(value.Text), known...), known)
	return value.Part(found.start, found.end)
}

// Assigned returns the version of a file that holds nothing else, or the first that
// __version__, VERSION or version is set to. For known, see Numbers.
func Assigned(data []byte, known ...string) (Value, bool) {
	for _, line := range assignment().FindAllIndex(data, -1) {
		if values := versionsIn(data, line[0], line[1], known); len(values) > 0 {
			return values[0], true
		}
	}
	return Value{}, false
}

// IsVersion reports whether one of the Numbers is a version.
func (v Value) IsVersion() bool { return strings.Contains(v.Text, ".") }

// IsDate reports whether one of the Numbers is a date.
func (v Value) IsDate() bool { return !v.IsVersion() && strings.Contains(v.Text, "-") }

func versionsIn(data []byte, from, to int, known []string) []Value {
	return slices.DeleteFunc(numbersIn(data, from, to, known), func(v Value) bool { return !v.IsVersion() })
}

// numbersIn is written by hand, since it reads every file that the last releases changed.
func numbersIn(data []byte, from, to int, known []string) (values []Value) {
	data = data[:to]
	for at := from; at < to; at++ {
		if !isDigit(data[at]) {
			continue
		}
		start := at
		at += numberLength(data[at:], known)
		// The digits of "int32" are a part of its name.
		inName := start > 0 && isLetter(data[start-1]) &&
			(data[start-1]|0x20 != 'v' || start > 1 && isLetter(data[start-2]))
		if !inName || bytes.IndexByte(data[start:at], '.') >= 0 {
			values = append(values, ValueAt(data, start, at))
		}
	}
	return values
}

// numberLength measures the number that text starts with.
func numberLength(text []byte, known []string) int {
	const dateShape, longestSuffix = "0000-00-00", 64
	digits := runOf(text, isDigit)
	end := digits
	for end+1 < len(text) && text[end] == '.' && isDigit(text[end+1]) {
		end += 1 + runOf(text[end+1:], isDigit)
	}
	switch {
	case bytes.HasPrefix(text, []byte("0x")):
		return 2 + runOf(text[2:], func(c byte) bool { return isDigit(c) || 'a' <= c|0x20 && c|0x20 <= 'f' })
	case digits == 4 && len(text) >= len(dateShape) && text[4] == '-' && text[7] == '-' &&
		runOf(text[5:], isDigit) == 2 && runOf(text[8:], isDigit) == 2:
		return len(dateShape)
	case end == digits:
		return end
	}
	if rest := text[end:min(len(text), end+longestSuffix)]; len(rest) > 0 && bytes.HasPrefix(text, []byte("0.0.0-")) {
		end += len(placeholderSuffix().Find(rest))
	} else if len(rest) > 0 && (isLetter(rest[0]) || rest[0] == '-' || rest[0] == '.' || rest[0] == '+') {
		end += len(versionSuffix().Find(rest))
	}
	for _, whole := range known {
		if rest, found := bytes.CutPrefix(text, []byte(whole)); found && len(whole) > end && runOf(rest, isDigit) == 0 {
			end = len(whole)
		}
	}
	return end
}

func runOf(text []byte, is func(byte) bool) (length int) {
	for length < len(text) && is(text[length]) {
		length++
	}
	return length
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

func isLetter(c byte) bool { return 'a' <= c|0x20 && c|0x20 <= 'z' }
