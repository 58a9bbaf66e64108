// Package version reads and orders versions, in tags and in changelogs alike.
package version

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/Masterminds/semver/v3"
)

// Version is a version as projects spell them: semantic, calendar, PEP 440 ("21.4b2"),
// RubyGems ("1.2.0.pre.rc") or Maven ("4.1.0.Final"). The zero value is no version.
type Version struct {
	// Text is as written, without a leading "v", and with dots between the numbers.
	Text    string
	numbers []uint64
	// suffix is what follows the numbers, without build metadata.
	suffix string
	// tail is the words and numbers of suffix, in lower case and with abbreviations written out.
	tail []string
	// separator is what a tag has between the numbers instead of dots, as in "R_2_6_4".
	separator string
}

const digits, letters = "0123456789", "abcdefghijklmnopqrstuvwxyz"

// devRelease stands for the "dev" of PEP 440, which sorts before all else. In semver it is a word like any other.
const devRelease = ".dev"

// Parse reads text, which starts with a digit or with "v" and a digit. Other text is not Numbered.
func Parse(text string) Version {
	v := Version{Text: strings.TrimLeft(text, "vV")}
	rest, _, _ := strings.Cut(v.Text, "+")
	v.suffix = rest
	for size := prefixLength(rest, digits); size > 0; size = prefixLength(rest, digits) {
		number, _ := strconv.ParseUint(rest[:size], 10, 64) // too large a number reads as the largest
		v.numbers, v.suffix = append(v.numbers, number), rest[size:]
		rest = strings.TrimPrefix(v.suffix, ".")
	}
	v.tail = v.readSuffix()
	return v
}

func (v Version) readSuffix() []string {
	tail := words(v.suffix)
	switch {
	case len(tail) == 0,
		len(tail) == 1 && slices.Contains([]string{"final", "ga", "release", "stable", "lts"}, tail[0]):
		return nil
	case len(v.suffix) == 1 && v.Numbered(), v.Calendar() && len(tail) == 1 && prefixLength(tail[0], digits) > 0:
		return []string{"post", tail[0]} // 1.1.1w and 2024.01.05-2
	case v.suffix[0] == '-':
		return tail
	}
	for i, word := range tail {
		tail[i] = longStage(word)
	}
	return tail
}

// longStage writes out the abbreviations of PEP 440 and Maven.
func longStage(word string) string {
	switch word {
	case "a":
		return "alpha"
	case "b":
		return "beta"
	case "c", "cr":
		return "rc"
	case "dev":
		return devRelease
	}
	return word
}

// words returns the runs of letters and of digits in text, in lower case.
func words(text string) (found []string) {
	for rest := strings.ToLower(text); rest != ""; {
		size := max(prefixLength(rest, digits), prefixLength(rest, letters))
		if size > 0 {
			found = append(found, rest[:size])
		}
		rest = rest[max(size, 1):]
	}
	return found
}

// prefixLength is the length of the run of characters that text starts with.
func prefixLength(text, characters string) int {
	return len(text) - len(strings.TrimLeft(text, characters))
}

func (v Version) number(i int) uint64 {
	if i < len(v.numbers) {
		return v.numbers[i]
	}
	return 0
}

// Numbered reports whether the text starts with a number, as every version does.
func (v Version) Numbered() bool { return len(v.numbers) > 0 }

// Short reports whether v is like "1.2", which may be a release or a moving alias of 1.2.x.
func (v Version) Short() bool { return len(v.numbers) < 3 }

// Stable reports whether v is no prerelease.
func (v Version) Stable() bool { return v.stageOrder() >= 0 && !slices.Contains(v.tail, devRelease) }

// Marker reports whether v is a ".dev0", which Python projects tag where work on a version starts.
func (v Version) Marker() bool { return slices.Equal(v.tail, []string{devRelease, "0"}) }

// IsPatch reports whether v follows the first release of its line.
func (v Version) IsPatch() bool { return v.Patch() > 0 || v.number(3) > 0 || v.stageOrder() > 0 }

// Calendar reports whether v starts with a four-digit year. Scheme.Calendar also knows two-digit ones.
func (v Version) Calendar() bool { return v.Major() >= 1970 }

// Major returns the first number.
func (v Version) Major() uint64 { return v.number(0) }

// Minor returns the second number.
func (v Version) Minor() uint64 { return v.number(1) }

// Patch returns the third number.
func (v Version) Patch() uint64 { return v.number(2) }

// Line returns the "1.2" of 1.2.3.
func (v Version) Line() string { return fmt.Sprintf("%d.%d", v.Major(), v.Minor()) }

// Core returns the "1.2.0" of 1.2-rc.1.
func (v Version) Core() string { return fmt.Sprintf("%s.%d", v.Line(), v.Patch()) }

// Build returns the "b5" of 1.0.0+b5.
func (v Version) Build() string {
	_, build, _ := strings.Cut(v.Text, "+")
	return build
}

// Prerelease returns the "rc.1" of 1.0.0-rc.1, or "" for a stable version.
func (v Version) Prerelease() string {
	if v.Stable() {
		return ""
	}
	return strings.TrimLeft(v.suffix, "-._")
}

// Stage returns the "rc" of 1.0.0-rc.1 or the "post" of 1.0.post1, or "".
func (v Version) Stage() string {
	if len(v.tail) == 0 {
		return ""
	}
	return strings.TrimPrefix(v.tail[0], ".")
}

// Semver returns the first three numbers and the prerelease, for ranges and increments.
func (v Version) Semver() *semver.Version {
	return semver.New(v.Major(), v.Minor(), v.Patch(), v.Prerelease(), "")
}
