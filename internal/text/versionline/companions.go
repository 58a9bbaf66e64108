package versionline

import (
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/relnotes/relnotes/internal/base/lazyre"
	"github.com/relnotes/relnotes/internal/text/manifest"
)

var counterName = lazyre.New(`(?i)build|version_?code|project_?version|bundleversion`)

// findCompanions finds the build numbers and the dates that the releases set beside their versions.
func (l *Lines) findCompanions(taken map[int]bool) {
	last := l.last()
	for i, number := range last.numbers {
		switch {
		case taken[i] || number.IsVersion():
		case number.IsDate():
			if l.wasReleaseDate(i) {
				l.dates = append(l.dates, i)
			}
		case taken[i-1] && last.lead(i) == "\x00+":
			if l.rises(i, false) > 0 {
				l.counters = append(l.counters, i)
			}
		case counterName().MatchString(last.lead(i)) && l.rises(i, true) > 0:
			l.counters = append(l.counters, i)
		}
	}
}

// rises returns how many releases in a row raised a number, or 0 if one did not. A number that stands apart from the
// version must have risen by one, in the release's own commit or at every release.
func (l *Lines) rises(number int, byOne bool) (times int) {
	valueIn := func(t *text) int {
		if at := l.last().counterpart(number, t); at >= 0 {
			if n, err := strconv.Atoi(t.numbers[at].Text); err == nil {
				return n
			}
		}
		return -1
	}
	later := valueIn(l.last())
	byOne = byOne && valueIn(l.before) != later-1
	for _, t := range l.copies[1:] {
		earlier := valueIn(t)
		if earlier < 0 {
			break
		} else if earlier >= later || byOne && earlier != later-1 {
			return 0
		}
		later, times = earlier, times+1
	}
	return times
}

// wasReleaseDate reports whether a date was near that of each release, and replaced the one before it.
func (l *Lines) wasReleaseDate(number int) bool {
	const near = 3 * 24 * time.Hour
	last := l.last()
	times := 0
	for i, t := range l.copies {
		at := last.counterpart(number, t)
		if at < 0 {
			break
		}
		date, err := time.Parse(time.DateOnly, t.numbers[at].Text)
		if err != nil || date.Sub(l.history.Releases[i].Date).Abs() > near {
			return false
		}
		if times++; i == 1 && len(t.byLead[last.lead(number)]) != len(last.byLead[last.lead(number)]) {
			return false
		}
	}
	return times > 1
}

// toggle is a line that the last release's commit gave other words, such as Maven's <tag>HEAD</tag>, or a flag
// that marks a development build.
type toggle struct {
	// released is a line of the last copy, and developing what it replaced.
	released, developing line
	// above and below are the outlines of their neighbours.
	above, below string
}

func neighbours(lines []line, at int) (around [2]string) {
	if at > 0 {
		around[0] = lines[at-1].outline
	}
	if at+1 < len(lines) {
		around[1] = lines[at+1].outline
	}
	return around
}

// findToggles returns those that the release before had in the same state, if it had the file. A file with many
// was generated anew, and has none.
func (l *Lines) findToggles() (found []toggle) {
	const sameStart, most = 4, 8
	before, lines := l.before.lines(), l.last().lines()
	between, had, earlier := map[[2]string][]line{}, map[string]int{}, map[string]bool{}
	for i, one := range before {
		between[neighbours(before, i)] = append(between[neighbours(before, i)], one)
		had[one.outline]++
	}
	for _, one := range lines {
		had[one.outline]--
	}
	if len(l.copies) > 1 {
		for _, one := range l.copies[1].lines() {
			earlier[one.outline] = true
		}
	}
	for i, released := range lines {
		if had[released.outline] >= 0 || len(earlier) > 0 && !earlier[released.outline] {
			continue
		}
		around := neighbours(lines, i)
		at := slices.IndexFunc(between[around], func(old line) bool {
			return had[old.outline] > 0 && len(old.Text) > sameStart && len(manifest.Versions([]byte(old.Text))) == 0 &&
				strings.HasPrefix(released.Text, old.Text[:sameStart])
		})
		if at >= 0 {
			found = append(found, toggle{released, between[around][at], around[0], around[1]})
		}
		if len(found) > most {
			return nil
		}
	}
	return found
}

// find returns the one line of a copy that is like from, and has one of the toggle's neighbours.
func (t toggle) find(from line, lines []line) (found manifest.Value, ok bool) {
	for i, one := range lines {
		if around := neighbours(lines, i); one.outline == from.outline && (around[0] == t.above || around[1] == t.below) {
			if ok {
				return found, false
			}
			found, ok = one.Value, true
		}
	}
	return found, ok
}
