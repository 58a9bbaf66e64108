package outline

import (
	"cmp"
	"strings"
)

// Version is a version as people write them in headings: semantic, calendar,
// PEP 440 ("21.4b2") or RubyGems ("1.2.0.pre.rc"), with any number of parts.
type Version struct {
	// Text is as written, without a leading "v".
	Text string
	// numbers have no leading zeros, and can be longer than an int.
	numbers []string
	tail    []string
}

// ParseVersion reads text, which starts with a digit or with "v" and a digit.
func ParseVersion(text string) Version {
	text = strings.TrimLeft(text, "vV")
	version := Version{Text: text}
	rest, _, _ := strings.Cut(strings.ToLower(text), "+")
	for {
		size := leadingDigits(rest)
		if size == 0 {
			break
		}
		version.numbers = append(version.numbers, strings.TrimLeft(rest[:size], "0"))
		rest = strings.TrimPrefix(rest[size:], ".")
	}
	for rest != "" {
		size := leadingDigits(rest)
		if size == 0 {
			size = len(rest) - len(strings.TrimLeft(rest, "abcdefghijklmnopqrstuvwxyz"))
		}
		if size > 0 {
			version.tail = append(version.tail, rest[:size])
		}
		rest = rest[max(size, 1):]
	}
	return version
}

func leadingDigits(text string) int {
	size := 0
	for size < len(text) && isDigit(text[size]) {
		size++
	}
	return size
}

func isDigit(c byte) bool  { return '0' <= c && c <= '9' }
func isLetter(c byte) bool { return 'a' <= c|0x20 && c|0x20 <= 'z' }
func isWord(c byte) bool   { return isDigit(c) || isLetter(c) }

// Compare orders versions by precedence.
func (v Version) Compare(other Version) int {
	for i := range max(len(v.numbers), len(other.numbers)) {
		if order := compareNumbers(v.number(i), other.number(i)); order != 0 {
			return order
		}
	}
	if order := v.standing() - other.standing(); order != 0 {
		return order
	}
	for i := range min(len(v.tail), len(other.tail)) {
		a, b := v.tail[i], other.tail[i]
		order := strings.Compare(a, b)
		if isDigit(a[0]) && isDigit(b[0]) {
			order = compareNumbers(strings.TrimLeft(a, "0"), strings.TrimLeft(b, "0"))
		}
		if order != 0 {
			return order
		}
	}
	return len(v.tail) - len(other.tail)
}

// Same reports whether both name one release: 1.2 is 1.2.0, but 1.2.0+a is not 1.2.0+b.
func (v Version) Same(other Version) bool {
	_, build, _ := strings.Cut(v.Text, "+")
	_, otherBuild, _ := strings.Cut(other.Text, "+")
	return v.Text != "" && other.Text != "" && v.Compare(other) == 0 && build == otherBuild
}

func compareNumbers(a, b string) int {
	return cmp.Or(len(a)-len(b), strings.Compare(a, b))
}

func (v Version) number(i int) string {
	if i < len(v.numbers) {
		return v.numbers[i]
	}
	return ""
}

// standing is below zero for a prerelease, and above for a fix of the release.
func (v Version) standing() int {
	switch {
	case len(v.tail) == 0:
		return 0
	case v.tail[0] == "post" || v.tail[0] == "p" || v.tail[0] == "patch" || v.tail[0] == "hotfix":
		return 1
	default:
		return -1
	}
}

// Numbered reports whether the text starts with a number, as every version does.
func (v Version) Numbered() bool { return len(v.numbers) > 0 }

// Stable reports whether the version is numbers alone.
func (v Version) Stable() bool { return len(v.tail) == 0 }

// LeadsTo reports whether the version is a prerelease of the other, as 1.2.0-rc.1 is of 1.2.0.
func (v Version) LeadsTo(other Version) bool {
	return v.standing() < 0 && other.Stable() && Version{numbers: v.numbers}.Compare(other) == 0
}

// Patch reports whether the version follows the first of its line.
func (v Version) Patch() bool { return v.number(2) != "" || v.number(3) != "" }

// Line returns the major.minor line.
func (v Version) Line() string {
	return v.Major() + "." + cmp.Or(v.number(1), "0")
}

// Calendar reports whether the version starts with a four-digit year.
func (v Version) Calendar() bool { return len(v.number(0)) >= 4 }

// Major returns the first number.
func (v Version) Major() string { return cmp.Or(v.number(0), "0") }

// Stage returns the "rc" of "1.0.0-rc.1", or "" for a stable version.
func (v Version) Stage() string {
	if v.Stable() {
		return ""
	}
	return v.tail[0]
}
