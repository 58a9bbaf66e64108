// Package versionline finds where a file of any kind holds a project's version, by comparing the copies of it that
// the last releases had, and sets the version there.
package versionline

import (
	"slices"
	"strings"
	"time"

	"github.com/relnotes/relnotes/internal/base/lazyre"
	"github.com/relnotes/relnotes/internal/text/manifest"
	"github.com/relnotes/relnotes/internal/text/version"
)

// Release is one of the project's, with its copy of the file.
type Release struct {
	Version version.Version
	Date    time.Time
	// Read returns nil if the release lacks the file. It is called only if the file may hold the version.
	Read func() []byte
}

// History is what is known of a file's past.
type History struct {
	// Releases are the last one to three, newest first.
	Releases []Release
	// Before returns the file as it was before the last release's own commit.
	Before func() []byte
	// Released reports whether the project has had a version.
	Released func(version.Version) bool
	// Known are versions with a suffix that only they can tell from other text; see manifest.Numbers.
	Known []string
}

// Lines are the places in which a file has followed the releases.
type Lines struct {
	history History
	// copies has a text for each release, and before the one before the last release's commit.
	copies []*text
	before *text
	places []place
	// counters and dates are numbers of the last copy that moved with the version.
	counters, dates []int
	toggles         []toggle
}

// Find returns nil if no place in the file has followed the releases.
func Find(h History) *Lines {
	if len(h.Releases) == 0 {
		return nil
	}
	last := read(h.Releases[0].Read(), h.Known)
	candidates := last.placesOf(h.Releases[0].Version)
	if candidates == nil {
		return nil
	}
	l := &Lines{history: h, copies: []*text{last}, before: read(h.Before(), h.Known)}
	for _, release := range h.Releases[1:] {
		l.copies = append(l.copies, read(release.Read(), h.Known))
	}
	taken := map[int]bool{}
	for _, p := range candidates {
		if !slices.ContainsFunc(p.numbers, func(n int) bool { return taken[n] }) && l.followed(p) {
			l.places = append(l.places, p)
			for _, number := range p.numbers {
				taken[number] = true
			}
		}
	}
	if l.places == nil {
		return nil
	}
	l.findCompanions(taken)
	l.toggles = l.findToggles()
	return l
}

func (l *Lines) last() *text { return l.copies[0] }

// verdict is what a place had at an earlier time.
type verdict int

const (
	absent verdict = iota
	// held is the version of that time, lagging another of the project's, and foreign any other.
	held
	lagging
	foreign
)

// followed reports whether a place that has the last version has it for more than chance: it had the two before it
// too, or the release's own commit moved it there from another of the project's versions.
func (l *Lines) followed(p place) bool {
	releases := l.history.Releases
	verdicts, moved := make([]verdict, 3), 0
	for i := 1; i < len(releases); i++ {
		verdicts[i] = l.judge(p, l.copies[i], releases[i].Version)
		if verdicts[i] == held && !slices.Equal(p.write(releases[i].Version), p.write(releases[i-1].Version)) {
			if moved++; (i == 1 || verdicts[1] == held) && l.accumulates(p, i) {
				return false
			}
		}
	}
	switch {
	case slices.Contains(verdicts, foreign):
		return false
	case p.form == series:
		// Two numbers can keep pace by chance for years, as with Go's 1.22 and 1.23, so they need both signs.
		return moved > 0 && l.judge(p, l.before, releases[0].Version) == lagging
	case verdicts[1] == held && (moved == 2 || moved == 1 && l.isYoung()):
		return true
	}
	before := l.judge(p, l.before, releases[0].Version)
	if before == foreign && verdicts[1] == held && moved > 0 { // another version was planned in between
		return true
	}
	// A file that is new since the release before may have had any version until it joined in.
	return before == lagging || before == foreign && p.form == whole && verdicts[1] == absent && l.isOnlyVersion(p)
}

var versionKey = lazyre.New(`(?i)(?:^|[^a-z_.-])_*version_*[:=>]*v?$`)

// isOnlyVersion reports whether a place is the only one in its file that is called "version" and no more.
func (l *Lines) isOnlyVersion(p place) bool {
	lead := l.last().lead(p.numbers[0])
	return versionKey().MatchString(lead) && len(l.last().byLead[lead]) == 1
}

// isYoung reports whether no third release has the file. In an older one, a line that has had two versions may be a
// remark such as "changed in 1.2.0" that was rewritten.
func (l *Lines) isYoung() bool { return len(l.copies) < 3 || l.copies[2].data == nil }

func (l *Lines) judge(p place, then *text, v version.Version) verdict {
	there, found := l.last().placeIn(p, then)
	if !found {
		return absent
	}
	texts := then.texts(there.numbers)
	if p.says(texts, v) && l.addedTail(p, then, there) == "" {
		return held
	}
	had := l.versionAt(p, then, there)
	if isDevelopment(had) && v.Stable() && !l.history.Releases[0].Version.Stable() {
		return foreign // it names prereleases only, as a remark on the next one does
	}
	if p.form != whole && p.form != parts {
		if slices.ContainsFunc(l.history.Releases, func(r Release) bool { return p.says(texts, r.Version) }) {
			return lagging
		}
	} else if had.SameNumbers(v) || isDevelopment(had) && had.Compare(l.oldest()) >= 0 ||
		had.Compare(v) < 0 && l.history.Released(had) {
		return lagging
	}
	return foreign
}

// oldest is the lowest version that the copies may have been on the way to.
func (l *Lines) oldest() version.Version {
	if releases := l.history.Releases; len(releases) > 1 {
		return version.Parse(releases[len(releases)-1].Version.Core() + "-0")
	}
	return version.Version{}
}

// accumulates reports whether a release added its version beside that of the one before, as in a list of releases.
func (l *Lines) accumulates(p place, earlier int) bool {
	later, v := l.copies[earlier-1], l.history.Releases[earlier].Version
	there, _ := l.last().placeIn(p, later)
	then, _ := l.last().placeIn(p, l.copies[earlier])
	return later.hasBeside(there, v) && !l.copies[earlier].hasBeside(then, v)
}

// hasBeside reports whether the like number before or after a place starts a version.
func (t *text) hasBeside(p place, v version.Version) bool {
	first, count := p.numbers[0], len(p.numbers)
	if first < 0 {
		return false
	}
	like := t.byLead[t.lead(first)]
	rank, _ := slices.BinarySearch(like, first)
	for _, number := range like[max(rank-count, 0):min(rank+count+1, len(like))] {
		run := []int{number, number + 1, number + 2}[:count]
		if number != first && number+count <= len(t.numbers) && p.says(t.texts(run), v) {
			return true
		}
	}
	return false
}

// addedTail returns what another copy has joined to a version, beyond what the last release had: the "-wip" of
// 1.3.0-wip. It needs no list of such words.
func (l *Lines) addedTail(p place, other *text, there place) string {
	if p.form != whole {
		return ""
	}
	ours, theirs := l.last().tail(p.numbers[0]), other.tail(there.numbers[0])
	if added, ok := strings.CutSuffix(theirs, ours); ok && !strings.HasPrefix(ours, "+") && !isBuildNumber(added) {
		return added
	}
	return ""
}

func isBuildNumber(tail string) bool {
	return strings.HasPrefix(tail, "+") && strings.Trim(tail, "+0123456789") == ""
}

// valueAt returns a whole version in another copy, with its addedTail.
func (l *Lines) valueAt(p place, other *text, there place) manifest.Value {
	start, end := other.numbers[there.numbers[0]].Span()
	return manifest.ValueAt(other.data, start, end+len(l.addedTail(p, other, there)))
}

// versionAt returns the version that another copy has in a place, or zero where it is packed or derived.
func (l *Lines) versionAt(p place, other *text, there place) version.Version {
	switch p.form {
	case whole, series:
		return version.Parse(strings.TrimSuffix(l.valueAt(p, other, there).Text, p.detail))
	case parts:
		return version.Parse(strings.Join(other.texts(there.numbers), "."))
	default:
		return version.Version{}
	}
}

// isDevelopment is true for 1.3.0-SNAPSHOT, 1.3.0rc1 and 1.2.0+dev.
func isDevelopment(v version.Version) bool { return v.Numbered() && (!v.Stable() || v.Build() != "") }
