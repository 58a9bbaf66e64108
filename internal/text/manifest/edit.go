package manifest

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// Value is a piece of text in a file, without its quotes.
type Value struct {
	Text string
	// The file has Text from start to end, letter for letter: only its beginning if an escape follows.
	start, end int
}

// ValueAt returns the text between two offsets of data.
func ValueAt(data []byte, start, end int) Value { return Value{string(data[start:end]), start, end} }

// Span returns the value's offsets in its file.
func (v Value) Span() (start, end int) { return v.start, v.end }

// valueIn finds text between two offsets of data.
func valueIn(data []byte, from, to int, text string) Value {
	plain, _, escapes := bytes.Cut(data[from:to], []byte(`\`))
	if at := bytes.Index(plain, []byte(text)); at >= 0 && text != "" {
		return Value{text, from + at, from + at + len(text)}
	}
	if head, quoted := bytes.CutPrefix(plain, []byte(`"`)); escapes && quoted && strings.HasPrefix(text, string(head)) {
		return Value{text, from + 1, from + len(plain)}
	}
	return Value{Text: text}
}

func (v Value) replaceable() bool { return v.end > 0 && v.end-v.start == len(v.Text) }

// Part returns Text[from:to] with its place in the file.
func (v Value) Part(from, to int) Value {
	if v.start+to > v.end {
		return Value{Text: v.Text[from:to]}
	}
	return Value{v.Text[from:to], v.start + from, v.start + to}
}

// Overlaps reports whether two values of one file share a byte.
func (v Value) Overlaps(other Value) bool { return v.start < other.end && other.start < v.end }

// Edit replaces a value.
type Edit struct {
	Old Value
	New string
}

// Apply returns data, from which the edits' values were read, with the edits made.
func Apply(data []byte, edits []Edit) ([]byte, error) {
	edits = slices.DeleteFunc(slices.Clone(edits), func(e Edit) bool { return e.Old.Text == e.New })
	slices.SortStableFunc(edits, func(a, b Edit) int { return cmp.Compare(a.Old.start, b.Old.start) })
	var edited []byte
	done := 0
	for _, edit := range slices.Compact(edits) {
		switch {
		case !edit.Old.replaceable():
			return nil, fmt.Errorf("%q is written with escapes or an alias, so it can't be replaced; write it plainly",
				edit.Old.Text)
		case edit.Old.start < done:
			line := lineOf(data, edit.Old.start)
			return nil, fmt.Errorf("line %d would get two different versions; let one component own it", line)
		}
		edited = append(append(edited, data[done:edit.Old.start]...), edit.New...)
		done = edit.Old.end
	}
	return append(edited, data[done:]...), nil
}

func lineOf(data []byte, offset int) int { return bytes.Count(data[:offset], []byte("\n")) + 1 }
