package claims

import (
	"bytes"
	"context"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/relnotes/relnotes/internal/release/precedent"
	"github.com/relnotes/relnotes/internal/repo/sourcenames"
)

// dropThoseInSource takes out the links and figures that the release's source has. It reads that once more, which
// only an answer with such a problem pays for.
func (c *Checker) dropThoseInSource(ctx context.Context, lines []Line, problems [][]Problem) error {
	type search struct {
		line  int
		claim Claim
		shows func(sourceLine string) bool
	}
	byText := map[string][]search{}
	var texts [][]byte
	for i, found := range problems {
		for _, p := range found {
			if shows := p.testForSource(lines[i].Claims); shows != nil {
				if byText[p.Text] == nil {
					texts = append(texts, []byte(p.Text))
				}
				byText[p.Text] = append(byText[p.Text], search{i, p.Claim, shows})
			}
		}
	}
	if texts == nil {
		return nil
	}
	return sourcenames.EachLine(ctx, c.repo, c.notes.Range.To.Commit, c.notes.Scope.Component.Paths, func(line []byte) {
		const longest = 400 // a longer line is data, or minified
		for _, text := range texts {
			if len(line) > longest || !bytes.Contains(line, text) {
				continue
			}
			for _, s := range byText[string(text)] {
				if s.shows(string(line)) {
					problems[s.line] = slices.DeleteFunc(problems[s.line], func(p Problem) bool { return p.Claim == s.claim })
				}
			}
		}
	})
}

// testForSource returns what tells a line of source that bears the claim out, or nil if none can. A source has almost
// any figure somewhere, so one counts only beside the same word, as in "Go 1.22" and "64-bit", or with a flag or an
// identifier of its entry.
func (c Claim) testForSource(entry []Claim) func(line string) bool {
	switch {
	case c.Kind == Link:
		return func(line string) bool { return hasLink(line, c.Text) }
	case c.Kind != Number && c.Kind != Version, c.figure() != c.Text:
		return nil
	}
	var shapes []string
	figure := regexp.QuoteMeta(c.Text)
	if c.before != "" {
		shapes = append(shapes, `(?:\b|_)`+c.before+`\W{0,4}`+figure)
	}
	if c.after != "" {
		shapes = append(shapes, figure+`\W?`+c.after, c.after+`\W*[=:]\W*`+figure)
	}
	for _, other := range entry {
		if other.Kind == Name && other.Certain {
			shapes = append(shapes, `\b`+regexp.QuoteMeta(strings.TrimLeft(other.Text, "-"))+`\b`)
		}
	}
	if shapes == nil {
		return nil
	}
	beside := regexp.MustCompile("(?i)" + strings.Join(shapes, "|"))
	return func(line string) bool { return hasFigure(line, c.Text) && beside.MatchString(line) }
}

// figure is a number or a version without what makes it a measurement or a reference.
func (c Claim) figure() string { return strings.Trim(c.Text, "#!%x×") }

// wordsAround returns the last word of before and the first of after, if they touch a figure between the two and
// say what it is of.
func wordsAround(before, after string) (last, first string) {
	const between = " -/`"
	before, after = strings.TrimRight(strings.TrimSuffix(before, " v"), between), strings.TrimLeft(after, between)
	telling := func(word string) string {
		if word == "version" || len(precedent.Keywords(word)) == 0 {
			return ""
		}
		return word
	}
	return telling(before[len(strings.TrimRightFunc(before, unicode.IsLetter)):]),
		telling(after[:len(after)-len(strings.TrimLeftFunc(after, unicode.IsLetter))])
}
