package prepare

import (
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"github.com/relnotes/relnotes/internal/text/outline"
)

// lineEdit replaces the lines from one index up to another.
type lineEdit struct {
	from, to int
	lines    []string
}

func splitLines(text string) []string { return slices.Collect(strings.Lines(text)) }

func lineEdits(before, after string) (edits []lineEdit) {
	for _, edit := range udiff.Lines(before, after) {
		from, to := len(splitLines(before[:edit.Start])), len(splitLines(before[:edit.End]))
		if last := len(edits) - 1; last >= 0 && edits[last].to == from {
			edits[last].to, edits[last].lines = to, append(edits[last].lines, splitLines(edit.New)...)
		} else {
			edits = append(edits, lineEdit{from, to, splitLines(edit.New)})
		}
	}
	return edits
}

// regenerated is a changelog as it is written now, set against the one that somebody edited.
type regenerated struct {
	lines []string
	// position has for each old line, and for the end, its index in lines or where it would stand.
	position []int
	survives []bool
	// fresh are the indexes of the lines that the old text lacks there.
	fresh []int
}

func align(before, current string) regenerated {
	count := len(splitLines(before))
	r := regenerated{lines: splitLines(current), position: make([]int, count+1), survives: make([]bool, count)}
	old, now := 0, 0
	for _, edit := range append(lineEdits(before, current), lineEdit{from: count, to: count}) {
		for ; old < edit.from; old, now = old+1, now+1 {
			r.position[old], r.survives[old] = now, true
		}
		for ; old < edit.to; old++ {
			r.position[old] = now
		}
		for range edit.lines {
			r.fresh, now = append(r.fresh, now), now+1
		}
	}
	r.position[count] = now
	return r
}

// find returns where an old line is now, also if it has moved, or -1.
func (r regenerated) find(old int, text string) int {
	if r.survives[old] {
		return r.position[old]
	}
	if at := slices.IndexFunc(r.fresh, func(i int) bool { return r.lines[i] == text }); at >= 0 && !isBlank(text) {
		return r.fresh[at]
	}
	return -1
}

// says reports whether the new lines have the words of a line, as they do once its override applies.
func (r regenerated) says(line string) bool {
	letters := outline.Letters(line)
	return slices.ContainsFunc(r.fresh, func(i int) bool {
		return r.lines[i] == line || letters != "" && strings.Contains(outline.Letters(r.lines[i]), letters)
	})
}

func isBlank(line string) bool { return strings.TrimSpace(line) == "" }

// keepHandEdits repeats in current what a person changed from before to edited, as far as it is not there yet.
// Unlike git's merge it accepts new entries next to an edited one, which is the usual case.
func keepHandEdits(before, edited, current string) (string, error) {
	old, r := splitLines(before), align(before, current)
	deleted, inserted := map[int]bool{}, map[int][]string{}
	for _, edit := range lineEdits(before, edited) {
		var found []int
		vanished, remains := false, false
		for i := edit.from; i < edit.to; i++ {
			if at := r.find(i, old[i]); at >= 0 {
				found, remains = append(found, at), remains || !isBlank(old[i])
			} else {
				vanished = vanished || !isBlank(old[i])
			}
		}
		missing := slices.DeleteFunc(slices.Clone(edit.lines), func(line string) bool {
			return !isBlank(line) && r.says(line) &&
				!slices.ContainsFunc(found, func(at int) bool { return r.says(r.lines[at]) })
		})
		if !slices.ContainsFunc(missing, func(line string) bool { return !isBlank(line) }) {
			if missing = nil; !remains {
				continue
			}
		} else if vanished {
			return "", errConflict
		}
		at := r.position[edit.from]
		for _, i := range slices.Backward(found) {
			deleted[i], at = true, i
		}
		inserted[at] = append(inserted[at], missing...)
	}
	var merged []string
	for i, line := range append(r.lines, "") {
		if merged = append(merged, inserted[i]...); !deleted[i] {
			merged = append(merged, line)
		}
	}
	return strings.Join(merged, ""), nil
}
