package version

import (
	"cmp"
	"strings"
)

// Compare orders versions by precedence, in which build metadata has no part. Unlike semver it reads
// the digits in "rc10" as a number, and puts a post-release such as "1.0.1-hotfix.1" after its release.
func (v Version) Compare(other Version) int {
	return cmp.Or(v.compareNumbers(other), v.stageOrder()-other.stageOrder(), compareWords(v.tail, other.tail))
}

// Order is like Compare, but lets build metadata break a tie, so that only the Same versions are equal.
func (v Version) Order(other Version) int {
	if order := v.Compare(other); order != 0 {
		return order
	}
	return cmp.Or(compareWords(words(v.Build()), words(other.Build())), strings.Compare(v.Build(), other.Build()))
}

func (v Version) compareNumbers(other Version) int {
	for i := range max(len(v.numbers), len(other.numbers)) {
		if order := cmp.Compare(v.number(i), other.number(i)); order != 0 {
			return order
		}
	}
	return 0
}

// stageOrder is below zero for a prerelease, and above for a post-release.
func (v Version) stageOrder() int {
	switch v.Stage() {
	case "":
		return 0
	case "post", "p", "patch", "hotfix", "sp":
		return 1
	}
	return -1
}

func compareWords(ours, theirs []string) int {
	// An ended list sorts as "/": after devRelease, and before digits and letters.
	at := func(list []string, i int) string {
		if i < len(list) {
			return list[i]
		}
		return "/"
	}
	for i := range max(len(ours), len(theirs)) {
		a, b := at(ours, i), at(theirs, i)
		order := strings.Compare(a, b)
		if prefixLength(a, digits) > 0 && prefixLength(b, digits) > 0 {
			a, b = strings.TrimLeft(a, "0"), strings.TrimLeft(b, "0")
			order = cmp.Or(cmp.Compare(len(a), len(b)), strings.Compare(a, b))
		}
		if order != 0 {
			return order
		}
	}
	return 0
}

// Same reports whether both name one release: 1.2 is 1.2.0, but 1.2.0+a is not 1.2.0+b.
func (v Version) Same(other Version) bool {
	return v.Text != "" && other.Text != "" && v.Order(other) == 0
}

// SameLine reports whether both have one major and minor number.
func (v Version) SameLine(other Version) bool {
	return v.Major() == other.Major() && v.Minor() == other.Minor()
}

// SameNumbers reports whether the two differ at most in what follows their numbers.
func (v Version) SameNumbers(other Version) bool { return v.compareNumbers(other) == 0 }

// Follows reports whether v is one step above previous: it has the same numbers, or raises one and resets the rest.
func (v Version) Follows(previous Version) bool {
	for i := range max(len(v.numbers), len(previous.numbers)) {
		if v.number(i) != previous.number(i) {
			return v.number(i) == previous.number(i)+1 && v.head(i+1).SameNumbers(v)
		}
	}
	return v.Compare(previous) > 0
}

// LeadsTo reports whether v is a prerelease of the other, as 1.2.0-rc.1 is of 1.2.0.
func (v Version) LeadsTo(other Version) bool {
	return !v.Stable() && other.Stable() && v.SameNumbers(other)
}

// Step returns the highest part in which two versions differ, and at least Patch.
func Step(from, to Version) Part {
	switch {
	case from.Major() != to.Major():
		return Major
	case from.Minor() != to.Minor():
		return Minor
	default:
		return Patch
	}
}
