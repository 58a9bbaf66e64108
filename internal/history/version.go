// Package history answers from git what a release holds: its tags and range,
// and the pull requests, backports and reverts among its commits.
package history

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/Masterminds/semver/v3"

	"github.com/relnotes/relnotes/internal/lazyre"
)

const versionPattern = `(\d+)\.(\d+)(?:\.(\d+))?(?:-([0-9A-Za-z][0-9A-Za-z.-]*)|\.?((?:a|b|rc|alpha|beta|pre|dev)\.?\d*))?(?:\+[0-9A-Za-z.-]+)?`

var (
	tagName     = lazyre.New(`^(|.*?[-/@_]|.*?[A-Za-z])([vV]?)(` + versionPattern + `)$`)
	digitsOrNot = lazyre.New(`\d+|[^\d.-]+`)
)

// Version is a tag's version.
type Version struct {
	*semver.Version
	// Written is the version as the tag spells it, without a "v".
	Written string
	// short is set for "1.2", which may be a release or a moving alias of 1.2.x.
	short bool
}

// SplitTag cuts a tag such as "app/v1.2.3" into its prefix, "app/v", and its version.
func SplitTag(name string) (prefix string, version Version, ok bool) {
	match := tagName().FindStringSubmatch(name)
	if match == nil {
		return "", Version{}, false
	}
	var numbers [3]uint64
	for i, digits := range match[4:7] {
		var err error
		if numbers[i], err = strconv.ParseUint(cmp.Or(digits, "0"), 10, 64); err != nil {
			return "", Version{}, false
		}
	}
	parsed := semver.New(numbers[0], numbers[1], numbers[2], match[7]+match[8], "")
	return match[1] + match[2], Version{parsed, match[3], match[6] == ""}, true
}

// Stable reports whether v is no prerelease.
func (v Version) Stable() bool { return v.Prerelease() == "" }

// Order compares as semver does, but reads the digits in "rc10" as a number.
func (v Version) Order(other Version) int {
	if order := cmp.Or(v.orderLine(other), cmp.Compare(v.Patch(), other.Patch())); order != 0 {
		return order
	}
	if v.Stable() || other.Stable() {
		return v.Compare(other.Version)
	}
	ours, theirs := digitsOrNot().FindAllString(v.Prerelease(), -1), digitsOrNot().FindAllString(other.Prerelease(), -1)
	for i := range min(len(ours), len(theirs)) {
		a, errA := strconv.Atoi(ours[i])
		b, errB := strconv.Atoi(theirs[i])
		order := cmp.Compare(a, b)
		if errA != nil || errB != nil {
			order = strings.Compare(strings.ToLower(ours[i]), strings.ToLower(theirs[i]))
		}
		if order != 0 {
			return order
		}
	}
	return cmp.Compare(len(ours), len(theirs))
}

func (v Version) orderLine(other Version) int {
	return cmp.Or(cmp.Compare(v.Major(), other.Major()), cmp.Compare(v.Minor(), other.Minor()))
}

func (v Version) sameLine(other Version) bool { return v.orderLine(other) == 0 }

// sameNumbers reports whether the two differ at most in their prerelease.
func (v Version) sameNumbers(other Version) bool {
	return v.sameLine(other) && v.Patch() == other.Patch()
}
