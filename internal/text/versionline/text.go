package versionline

import (
	"bytes"
	"slices"

	"github.com/relnotes/relnotes/internal/text/manifest"
)

// blank stands for a number in a text's outline. A file that has this byte is no text.
const blank = 0

// largest is the size above which a file is taken for data.
const largest = 8 << 20

// text is one copy of a file, read so that its numbers can be found again in another.
type text struct {
	data    []byte
	numbers []manifest.Value
	// outline is the file without numbers, spaces, quotes and empty lines. at has each number's place in it.
	outline []byte
	at      []int
	// byLead has the numbers that follow the same words.
	byLead map[string][]int
}

func read(data []byte, known []string) *text {
	if len(data) > largest || bytes.IndexByte(data, blank) >= 0 {
		data = nil
	}
	return &text{data: data, numbers: manifest.Numbers(data, known...)}
}

// index is put off until a number is looked for, which in most files none is.
func (t *text) index() {
	if t.byLead != nil {
		return
	}
	t.byLead, t.outline = map[string][]int{}, append(make([]byte, 0, len(t.data)+1), '\n')
	done := len(t.data) - len(bytes.TrimPrefix(t.data, []byte("\ufeff")))
	for i, number := range t.numbers {
		start, end := number.Span()
		t.outline = appendOutline(t.outline, t.data[done:start])
		t.at = append(t.at, len(t.outline))
		t.outline, done = append(t.outline, blank), end
		t.byLead[t.lead(i)] = append(t.byLead[t.lead(i)], i)
	}
	t.outline = appendOutline(t.outline, t.data[done:])
}

func appendOutline(outline, data []byte) []byte {
	for _, c := range data {
		switch {
		case c == ' ', c == '\t', c == '\r', c == '"', c == '\'':
		case c == '\n' && len(outline) > 0 && outline[len(outline)-1] == '\n':
		default:
			outline = append(outline, c)
		}
	}
	return outline
}

// lead returns what stands before a number, back to the start of its line or the number before it.
func (t *text) lead(number int) string {
	const longest = 40
	t.index()
	before := t.outline[max(t.at[number]-longest, 0):t.at[number]]
	return string(before[max(bytes.LastIndexAny(before, "\n\x00"), 0):])
}

// counterpart returns the number of another copy that stands where one of t's does, or -1. It has the same lead, and
// of all such numbers each is the one whose surroundings are most like the other's.
func (t *text) counterpart(number int, other *text) int {
	found := t.likest(number, other)
	if found < 0 || other.likest(found, t) != number {
		return -1
	}
	return found
}

func (t *text) likest(number int, other *text) int {
	const farthest = 256 // bounds the work in a file of many like lines
	lead := t.lead(number)
	other.index()
	ours, theirs := t.byLead[lead], other.byLead[lead]
	rank, _ := slices.BinarySearch(ours, number)
	rank = min(rank, len(theirs)-1)
	found, best := -1, -1
	for step := 0; step <= 2*farthest && step <= 2*len(theirs) && best < 2*surroundings; step++ {
		at := rank + step/2 // nearest first, so that rank decides between equals
		if step%2 == 1 {
			at = rank - 1 - step/2
		}
		if at < 0 || at >= len(theirs) {
			continue
		}
		if likeness := t.likeness(number, other, theirs[at]); likeness > best {
			found, best = theirs[at], likeness
		}
	}
	return found
}

// surroundings is how many bytes of the outline are compared on each side of a number.
const surroundings = 200

func (t *text) likeness(number int, other *text, theirs int) (same int) {
	for _, direction := range []int{-1, 1} {
		a, b := t.at[number]+direction, other.at[theirs]+direction
		for n := 0; n < surroundings && min(a, b) >= 0 && a < len(t.outline) && b < len(other.outline) &&
			t.outline[a] == other.outline[b]; n++ {
			a, b, same = a+direction, b+direction, same+1
		}
	}
	return same
}

// tail returns the word that is joined to the end of a number, such as "-wip" or "-linux.tar.gz".
func (t *text) tail(number int) string {
	_, start := t.numbers[number].Span()
	end := start
	for end < len(t.data) && (isAlphanumeric(t.data[end]) || bytes.IndexByte([]byte("-+._~"), t.data[end]) >= 0) {
		end++
	}
	for end > start && !isAlphanumeric(t.data[end-1]) {
		end--
	}
	return string(t.data[start:end])
}

func isAlphanumeric(c byte) bool { return '0' <= c && c <= '9' || 'a' <= c|0x20 && c|0x20 <= 'z' }

// line is one that is not empty, without its indentation.
type line struct {
	manifest.Value
	outline string
}

func (t *text) lines() (lines []line) {
	t.index()
	outlines := bytes.Split(t.outline[1:], []byte("\n"))
	end := len(t.data) - len(bytes.TrimPrefix(t.data, []byte("\ufeff")))
	for raw := range bytes.Lines(t.data[end:]) {
		start := end + len(raw) - len(bytes.TrimLeft(raw, " \t"))
		end += len(raw)
		if len(bytes.Trim(raw, " \t\r\n\"'")) > 0 && len(lines) < len(outlines) {
			value := manifest.ValueAt(t.data, start, start+len(bytes.TrimRight(t.data[start:end], " \t\r\n")))
			lines = append(lines, line{value, string(outlines[len(lines)])})
		}
	}
	return lines
}
