package version

import (
	"math"
	"slices"
	"strings"

	"github.com/relnotes/relnotes/internal/base/lazyre"
)

const (
	prefixPattern = `^((?:|.*?[-/@_]|.+?==|.*?[A-Za-z])[vV]?|(?:|.*?[-/@_])[vV]\.)`
	// After a hyphen semver allows any word. Elsewhere "1.2.x" and "1.2.3.bak" are no releases.
	stagePattern  = `(?i:a|b|c|m|rc|cr|alpha|beta|pre|preview|dev|snapshot|post|p|patch|hotfix|sp|final|ga|release)`
	suffixPattern = `((?:-[0-9A-Za-z][0-9A-Za-z.-]*|(?:[._]?` + stagePattern + `(?:[._-]?\d+(?:\.\d+)*)?)+|[a-wyz])?` +
		`(?:\+[0-9A-Za-z.-]+)?)$`
)

var (
	dottedTag     = lazyre.New(prefixPattern + `(\d+(?:\.\d+){1,3})` + suffixPattern)
	underscoreTag = lazyre.New(prefixPattern + `(\d+(?:_\d+){1,3})` + suffixPattern)
	dateTag       = lazyre.New(prefixPattern + `((?:19|20)\d\d-[01]\d-[0-3]\d)((?:[.-]\d+)?)$`)
	numberTag     = lazyre.New(`^([vVr]?|release[-/][vV]?)(\d+)` + suffixPattern)
	twoNumbers    = lazyre.New(`\d[._]\d`)
)

// SplitTag cuts a tag such as "app/v1.2.3" or "R_2_6_4" into its prefix, "app/v" or "R_", and its version.
func SplitTag(name string) (prefix string, v Version, ok bool) {
	if strings.Count(name, "-") > 1 && dateTag().MatchString(name) { // 2024-01-05.2 is not version 5.2
		return "", Version{}, false
	}
	if prefix, v, ok = split(dottedTag().FindStringSubmatch(name), ""); ok || strings.Contains(name, ".") {
		return prefix, v, ok
	}
	return split(underscoreTag().FindStringSubmatch(name), "_")
}

// SplitLooseTag reads a date, "2024-01-05", or a lone number, "v42". Some projects release
// under such tags, but more use them for snapshots and moving aliases.
func SplitLooseTag(name string) (prefix string, v Version, ok bool) {
	if prefix, v, ok = split(dateTag().FindStringSubmatch(name), "-"); ok {
		return prefix, v, ok
	}
	return split(numberTag().FindStringSubmatch(name), "")
}

func split(match []string, separator string) (prefix string, v Version, ok bool) {
	if match == nil {
		return "", Version{}, false
	}
	numbers := match[2]
	if separator != "" {
		numbers = strings.ReplaceAll(numbers, separator, ".")
	}
	if v = Parse(numbers + match[3]); slices.Contains(v.numbers, math.MaxUint64) {
		return "", Version{}, false
	}
	v.separator = separator
	return match[1], v, true
}

// InTag spells text, a version, with the separators that v has in its tag: "2_6_5" after R_2_6_4.
func (v Version) InTag(text string) string {
	switch v.separator {
	case "_":
		return strings.Replace(text, ".", "_", len(Parse(text).numbers)-1)
	case "-":
		return strings.Replace(text, ".", "-", 2)
	}
	return text
}

// Resembles reports whether a tag has what might be a version in it.
func Resembles(name string) bool { return twoNumbers().MatchString(name) }
