package evidence

import (
	"cmp"
	"slices"
	"strings"

	"github.com/relnotes/relnotes/internal/base/lazyre"
	"github.com/relnotes/relnotes/internal/git"
	"github.com/relnotes/relnotes/internal/text/classify"
)

// Excerpt returns the most telling lines of the change's patches in about so many bytes, each patch under its path.
func (c *Change) Excerpt(budget int) (lines []string) {
	const least = 200 // bytes, below which a patch says nothing
	patches := c.Patches[:min(len(c.Patches), max(budget/least, 1))]
	words := strings.Fields(string(classify.WordsOf(c.Change.Title)))
	// What a small patch leaves over goes to the larger ones.
	bySize := slices.Clone(patches)
	slices.SortStableFunc(bySize, func(a, b *git.Patch) int { return cmp.Compare(len(a.Lines), len(b.Lines)) })
	chosen := map[*git.Patch][]string{}
	for i, patch := range bySize {
		var size int
		chosen[patch], size = telling(patch.Lines, words, budget/(len(bySize)-i))
		budget -= size
	}
	for _, patch := range patches {
		if chosen[patch] != nil {
			lines = append(append(lines, "=== "+patch.Path), chosen[patch]...)
		}
	}
	return lines
}

// How much a line of a patch tells, from most to nothing.
const (
	namesSomething = iota
	changedLine
	contextLine
	noise
)

// telling picks lines by their worth, and keeps their order.
func telling(patch, titleWords []string, budget int) (picked []string, size int) {
	const longest, mostLines = 180, 250
	patch = patch[:min(len(patch), mostLines)]
	shown, worths := make([]string, len(patch)), make([]int, len(patch))
	inLicence := false
	for i, line := range patch {
		text := strings.TrimSpace(line[1:])
		inLicence = strings.Contains(text, "Copyright ") || inLicence && i < 20 && !declares(text)
		if worths[i] = worthOf(line[0], text, titleWords); inLicence {
			worths[i] = noise
		}
	}
	for worth := range noise {
		for i, line := range patch {
			if worths[i] != worth || size >= budget {
				continue
			}
			if line[0] != '@' {
				line = line[:1] + " " + strings.TrimSpace(line[1:])
			}
			shown[i] = Shorten(line, longest)
			size += len(shown[i]) + 1
		}
	}
	return slices.Compact(slices.DeleteFunc(shown, func(line string) bool { return line == "" })), size
}

var goImport = lazyre.New(`^(?:[\w.]+ )?"[\w./-]+"$`)

func worthOf(mark byte, text string, titleWords []string) int {
	first, _, _ := strings.Cut(text, " ")
	switch {
	case len(strings.Trim(text, "{}()[],;/*#@ ")) < 2, mark == '@' && strings.HasPrefix(text, "@ import"),
		first == "import", first == "use", first == "package", first == "from" && strings.Contains(text, " import "),
		strings.HasSuffix(text, `"`) && goImport().MatchString(text):
		return noise
	case mark == ' ' || mark == '@':
		return contextLine
	case declares(text), strings.Contains(text, "--"), strings.Contains(text, "lag."), strings.Contains(text, "eprecat"):
		return namesSomething
	}
	lower, shared := strings.ToLower(text), 0
	for _, word := range titleWords {
		if len(word) > 3 && strings.Contains(lower, word) {
			shared++
		}
	}
	if shared > 1 {
		return namesSomething
	}
	return changedLine
}

// declares reports whether a line of code starts a function, a type or the like, in the common languages.
func declares(line string) bool {
	switch first, _, _ := strings.Cut(line, " "); first {
	case "func", "type", "pub", "def", "class", "export", "public", "interface", "enum", "module", "package", "fun":
		return true
	}
	return false
}

// Shorten cuts text to about so many bytes, and marks the cut.
func Shorten(text string, most int) string {
	if len(text) <= most {
		return text
	}
	return strings.ToValidUTF8(text[:most], "") + "…"
}
