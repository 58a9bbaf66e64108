package version

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/relnotes/relnotes/internal/base/lazyre"
	"github.com/relnotes/relnotes/internal/base/sliceutil"
)

// Part is the number of a version that a release raises. Its values are those of changelog.Bump.
type Part int

// The parts.
const (
	Patch Part = iota + 1
	Minor
	Major
)

// Release is a version and when it came out. Date is zero if that is not known.
type Release struct {
	Version
	Date time.Time
}

// Scheme is a project's releases, lowest first. They show how it numbers and spells the next.
type Scheme []Release

// Next returns the stable version that raises a part of previous. A calendar version follows today's date instead.
func (s Scheme) Next(previous Version, part Part, today time.Time) Version {
	if s.Calendar() {
		return s.nextByCalendar(previous, part, today)
	}
	return s.raise(previous, part)
}

func (s Scheme) raise(previous Version, part Part) Version {
	numbers := []uint64{previous.Major(), previous.Minor(), previous.Patch()}
	// The fourth number counts fixes only where releases have it from the start: 7.0.5 follows 7.0.4 and 7.0.4.1.
	if first := s.firstOfSeries(previous, 3); len(first.numbers) > 3 && part == Patch {
		return s.spell(append(numbers, previous.number(3)+1), previous)
	}
	at := int(Major - part)
	if len(s.firstOfSeries(previous, 1).numbers) == 1 && len(previous.numbers) == 1 { // v41, v42
		at = 0
	}
	numbers[at]++
	return s.spell(numbers[:at+1], previous)
}

// Final returns the stable version that has the numbers of v, such as a prerelease, in the project's spelling.
func (s Scheme) Final(v Version) Version {
	stable := s.stable()
	if len(stable) == 0 {
		return Parse(strings.Join(v.writtenNumbers(), "."))
	}
	return Parse(strings.Join(v.writtenNumbers(), ".") + s.usualSuffix(stable[len(stable)-1].Version))
}

// spell writes numbers, and as many zeros after them as the project did at this point before previous.
func (s Scheme) spell(numbers []uint64, previous Version) Version {
	model := s.firstOfSeries(previous, max(len(numbers), 2)).writtenNumbers()
	parts := make([]string, max(len(numbers), len(model)))
	for i := range parts {
		width := 1
		if i < len(model) && model[i][0] == '0' {
			width = len(model[i])
		}
		parts[i] = fmt.Sprintf("%0*d", width, Version{numbers: numbers}.number(i))
	}
	return Parse(strings.Join(parts, ".") + s.usualSuffix(previous))
}

// buildCounter is build metadata such as Flutter's "42". More digits are a date or a commit's id.
var buildCounter = lazyre.New(`^(build[.-]?)?(\d{1,6})$`)

// usualSuffix is what the project puts after the numbers of every release: ".Final", "+k3s1", or the next build number.
func (s Scheme) usualSuffix(previous Version) string {
	first, ending := s.firstOfSeries(previous, len(previous.numbers)), ""
	if len(first.tail) == 0 {
		ending = first.suffix
	}
	repeats := func(r Release) bool { return r.Build() == first.Build() && !r.SameNumbers(first) }
	switch counter := buildCounter().FindStringSubmatch(first.Build()); {
	case first.Build() != "" && slices.ContainsFunc(s, repeats):
		return ending + "+" + first.Build()
	case counter != nil:
		return fmt.Sprintf("%s+%s%0*d", ending, counter[1], len(counter[2]), s.lastBuild()+1)
	default: // other metadata names one build, as a commit's id does
		return ending
	}
}

// lastBuild returns the highest build number on any release line.
func (s Scheme) lastBuild() (highest int) {
	for _, r := range s {
		if counter := buildCounter().FindStringSubmatch(r.Build()); counter != nil {
			number, _ := strconv.Atoi(counter[2]) // the pattern took only digits
			highest = max(highest, number)
		}
	}
	return highest
}

// firstOfSeries returns the lowest stable release that starts with the same count numbers as v, else v.
func (s Scheme) firstOfSeries(v Version, count int) Version {
	for _, r := range s {
		if r.Stable() && r.head(count).SameNumbers(v.head(count)) {
			return r.Version
		}
	}
	return v
}

func (s Scheme) stable() Scheme {
	return sliceutil.Filter(s, Release.Stable)
}

func (v Version) head(count int) Version {
	return Version{numbers: v.numbers[:min(count, len(v.numbers))]}
}

// writtenNumbers returns the numbers of v with their leading zeros.
func (v Version) writtenNumbers() []string {
	if !v.Numbered() {
		return nil
	}
	core, _, _ := strings.Cut(v.Text, "+")
	return strings.Split(strings.TrimSuffix(core, v.suffix), ".")
}
