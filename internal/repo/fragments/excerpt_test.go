package fragments

import (
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/aymanbagabas/go-udiff"
)

func TestHunksAddUpToTheEdit(t *testing.T) {
	lines := []string{
		"## 1.0.0\n", "### Fixed\n", "\n", "\r\n", "- One\n", "- Two\n", "  * Three\n", "  more\n", "Text\n", "---\n", "end",
	}
	random := rand.New(rand.NewPCG(1, 2))
	text := func() (text string) {
		for range random.IntN(6) {
			text += lines[random.IntN(len(lines))]
		}
		return text
	}
	for range 3000 {
		start, middle, end := text(), text(), text()
		old, now := start+text()+middle+text()+end, start+text()+middle+text()+end
		got, err := udiff.Apply(old, hunksOf(old, now))
		if err != nil || strings.Join(strings.Fields(got), "") != strings.Join(strings.Fields(now), "") {
			t.Fatalf("%q became %q, not %q: %v", old, got, now, err)
		}
		diffExcerpts(excerpts([]byte(old), []byte(now), 1))
	}
}

func TestExcerptHasTheEntryAndItsHeadings(t *testing.T) {
	const top = "# Log\n\n## 3.0.0\n\n- Three\n\n## 2.0.0\n\n- Two\n\n## 1.0.0\n\n### Added\n\n- One\n\n### Fixed\n\n- A\n"
	_, after := excerpts([]byte(top+"- B\n  b\n- C\n"), []byte(top+"- B\n  better\n- C\n"), 1)
	const want = "## 2.0.0 ## 1.0.0 ### Fixed - B better"
	if got := strings.Join(strings.Fields(after.text.String()), " "); got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestExcerptHasTheWholeNewEntry(t *testing.T) {
	for name, c := range map[string]struct{ above, added, want string }{
		"below a comment's sample": {"<!--\n- Your entry\n-->\n\n- A\n", "- B\n", "B"},
		"below a comment's link":   {"<!--\n\n[#1]: /1\n-->\n\n- A\n", "- B\n", "B"},
		"numbered, with bullets":   {"1. A\n", "2. B:\n   - b\n", "B:\n- b"},
		"indented, above code":     {"  * A\n", "  * B\n\nSo:\n\n    modes:\n    - bake\n", "B"},
	} {
		const top, older = "## Unreleased\n\n", "\n## 1.0.0\n\nThe first.\n"
		diff := diffExcerpts(excerpts([]byte(top+c.above+older), []byte(top+c.above+c.added+older), 1))
		if len(diff.added) != 1 || diff.added[0].Text != c.want {
			t.Errorf("%s: got %+v, want only %q", name, diff.added, c.want)
		}
	}
}

func TestExcerptHasTheFirstDefinitionOfEachLinkThatChanged(t *testing.T) {
	const top, end = "## 1.0.0\n\n- A [#1]\n", "\n[#1]: /1\n[#2]: /2\n[#3]: /3\n    [#5]: code\n[#2]: /again\n[#4]: /4"
	_, after := excerpts([]byte(top+end), []byte(top+"- B [#2], [#3], [#4], [#5] and [#1](/inline)\n"+end), 1)
	if got, want := after.definitions, "[#2]: /2\n[#3]: /3\n[#4]: /4"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
