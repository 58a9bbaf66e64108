package versionline

import (
	"slices"
	"strconv"
	"strings"

	"github.com/relnotes/relnotes/internal/text/manifest"
	"github.com/relnotes/relnotes/internal/text/version"
)

// Edit is one that a release makes.
type Edit struct {
	manifest.Edit
	// Version is set where the text is the version itself, and not its series, a build number or a date.
	Version bool
}

// Set returns the edits that give a copy of the file a release's version, build number and date, which is written
// as 2024-01-31 and may be empty. An edit may change nothing.
func (l *Lines) Set(data []byte, v version.Version, date string) (edits []Edit) {
	last, now := l.last(), read(data, l.history.Known)
	edits = l.setToggles(now, v)
	for _, p := range l.places {
		if there, found := last.placeIn(p, now); found && l.isOwn(p, now, there) {
			edits = append(edits, l.write(p, now, there, v)...)
		}
	}
	// What is no longer as the last release left it was set by a person, or by an earlier run.
	renew := func(number int, text string) {
		if at := last.counterpart(number, now); at >= 0 && now.numbers[at].Text == last.numbers[number].Text {
			edits = append(edits, Edit{Edit: manifest.Edit{Old: now.numbers[at], New: text}})
		}
	}
	for _, number := range l.counters {
		old := last.numbers[number].Text
		n, _ := strconv.Atoi(old) // it rose, so it is one
		text := strconv.Itoa(n + 1)
		renew(number, strings.Repeat("0", max(len(old)-len(text), 0))+text)
	}
	for _, number := range l.dates {
		if date != "" {
			renew(number, date)
		}
	}
	return edits
}

// isOwn is false where a place has come to hold somebody else's version since the last release.
func (l *Lines) isOwn(p place, now *text, there place) bool {
	v, last := l.versionAt(p, now, there), l.history.Releases[0].Version
	return !v.Numbered() || isDevelopment(v) || v.Compare(last) >= 0 || l.history.Released(v) ||
		p.form == series && v.SameLine(last)
}

func (l *Lines) write(p place, now *text, there place, v version.Version) (edits []Edit) {
	for i, text := range p.write(v) {
		old := now.numbers[there.numbers[i]]
		if p.form == whole {
			old = l.valueAt(p, now, there)
			if v.Short() && v.Stable() && p.detail == "" && !version.Parse(l.last().texts(p.numbers)[0]).Short() {
				text = v.Core()
			}
		}
		edits = append(edits, Edit{manifest.Edit{Old: old, New: text}, p.isVersion()})
	}
	return edits
}

func (l *Lines) setToggles(now *text, v version.Version) (edits []Edit) {
	for _, t := range l.toggles {
		old, found := t.find(t.developing, now.lines())
		if !found {
			continue
		}
		text := t.released.Text
		offset, _ := t.released.Span()
		for _, p := range slices.Backward(l.places) {
			for _, edit := range slices.Backward(l.write(p, l.last(), p, v)) {
				if start, end := edit.Old.Span(); edit.Old.Overlaps(t.released.Value) {
					text = text[:start-offset] + edit.New + text[end-offset:]
				}
			}
		}
		edits = append(edits, Edit{Edit: manifest.Edit{Old: old, New: text}})
	}
	return edits
}

// Has returns the highest version that a copy of the file has in those places, and whether the copy is marked as
// a development version, by a suffix or by a line that each release rewords.
func (l *Lines) Has(data []byte) (highest version.Version, developing bool) {
	now := read(data, l.history.Known)
	for _, p := range l.places {
		if there, found := l.last().placeIn(p, now); found && p.isVersion() {
			v := l.versionAt(p, now, there)
			developing = developing || isDevelopment(v) && !l.history.Released(v) && !isCandidate(v)
			if !highest.Numbered() || v.Order(highest) > 0 {
				highest = v
			}
		}
	}
	return highest, developing || slices.ContainsFunc(l.toggles, func(t toggle) bool {
		_, found := t.find(t.developing, now.lines())
		return found
	})
}

// isCandidate is true for a prerelease that was meant to be tagged, as 1.3.0-rc.1 was and 1.3.0-alpha.0 was not.
func isCandidate(v version.Version) bool {
	name := strings.TrimRight(v.Text, "0123456789")
	return v.Stage() != "dev" && strings.Trim(v.Text[len(name):], "0") != ""
}

// Reopen returns the edits that take a copy from the last release to a development version with the numbers of v.
// model is the file as it was once the release before had been left behind; what kept that release's version stays.
func (l *Lines) Reopen(data, model []byte, v version.Version) (edits []manifest.Edit) {
	last, now, then := l.last(), read(data, l.history.Known), read(model, l.history.Known)
	for _, t := range l.toggles {
		_, wasToggled := t.find(t.developing, then.lines())
		if old, found := t.find(t.released, now.lines()); found && (wasToggled || model == nil) {
			edits = append(edits, manifest.Edit{Old: old, New: t.developing.Text})
		}
	}
	toggled := slices.Clone(edits)
	for _, p := range l.places {
		there, found := last.placeIn(p, now)
		example := then
		if _, existed := last.placeIn(p, then); !existed {
			example = l.before
		}
		shown, ok := last.placeIn(p, example)
		isToggled := func(e manifest.Edit) bool { return e.Old.Overlaps(now.numbers[there.numbers[0]]) }
		if !found || !ok || !p.isVersion() || len(l.copies) < 2 || slices.ContainsFunc(toggled, isToggled) ||
			l.judge(p, example, l.history.Releases[1].Version) == held {
			continue
		}
		had := l.versionAt(p, example, shown)
		if !isDevelopment(had) && (example != then || had.Numbered() && had.Compare(l.history.Releases[1].Version) < 0) {
			continue
		}
		for _, edit := range l.write(p, now, there, v) {
			if p.form == whole {
				edit.New = v.Core() + suffixOf(l.valueAt(p, example, shown).Text)
			}
			edits = append(edits, edit.Edit)
		}
	}
	return edits
}

// suffixOf returns what follows a version's first three numbers.
func suffixOf(text string) string {
	if suffix, ok := strings.CutPrefix(text, version.Parse(text).Core()); ok {
		return suffix
	}
	return strings.TrimPrefix(text, version.Parse(text).Line())
}

// Within leaves out the places that a copy has without its version, as a README may at a prerelease.
func (l *Lines) Within(data []byte, v version.Version) *Lines {
	narrowed, then := *l, read(data, l.history.Known)
	narrowed.places = slices.DeleteFunc(slices.Clone(l.places), func(p place) bool {
		there, found := l.last().placeIn(p, then)
		return found && !p.says(then.texts(there.numbers), v) && !l.versionAt(p, then, there).SameNumbers(v)
	})
	if len(narrowed.places) == 0 {
		return nil
	}
	return &narrowed
}

// Series keeps only the places that stand still through patch releases. It returns nil if there are none.
func (l *Lines) Series() *Lines {
	narrowed := *l
	narrowed.places = slices.DeleteFunc(slices.Clone(l.places), func(p place) bool {
		return p.form != series && p.form != nextMinor
	})
	narrowed.counters, narrowed.dates, narrowed.toggles = nil, nil, nil
	if len(narrowed.places) == 0 {
		return nil
	}
	return &narrowed
}

// ByChance returns those of a copy's versions that were there, or were another that the project never had, at
// the release before the last.
func ByChance(data []byte, h History) (found []manifest.Value) {
	if len(h.Releases) < 2 {
		return nil
	}
	earlier := h.Releases[1]
	now, then := read(data, h.Known), read(earlier.Read(), h.Known)
	for i, number := range now.numbers {
		v := version.Parse(number.Text)
		if !number.IsVersion() || v.Compare(earlier.Version) <= 0 || !slices.Contains(h.Known, number.Text) {
			continue
		}
		if at := now.counterpart(i, then); at >= 0 {
			had := version.Parse(then.numbers[at].Text)
			if !isDevelopment(had) && (had.Compare(earlier.Version) > 0 || !h.Released(had)) {
				found = append(found, number)
			}
		}
	}
	return found
}
