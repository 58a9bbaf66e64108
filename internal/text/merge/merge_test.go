package merge

import (
	"errors"
	"testing"
)

func TestMerge(t *testing.T) {
	const base, conflict = "a\nb\nc\n", "conflict"
	for _, c := range []struct{ first, second, lines, union string }{
		{"A\nb\nc\n", "a\nB\nc\n", "A\nB\nc\n", "A\nB\nc\n"},
		{"a\nB\nc\n", "a\nB\nc\nd\n", "a\nB\nc\nd\n", "a\nB\nc\nd\n"},
		{"a\nx\nc\n", "a\ny\nc\n", conflict, conflict},
		{"a\nc\n", "a\ny\nc\n", conflict, conflict},
		{"a\nx\nb\nc\n", "a\ny\nb\nc\n", conflict, "a\nx\ny\nb\nc\n"},
	} {
		result := func(text string, err error) string {
			if errors.Is(err, ErrConflict) {
				return conflict
			}
			return text
		}
		lines, union := result(Lines(base, c.first, c.second)), result(Union(base, c.first, c.second))
		if lines != c.lines || union != c.union {
			t.Errorf("%q and %q give %q and %q, want %q and %q", c.first, c.second, lines, union, c.lines, c.union)
		}
	}
}
