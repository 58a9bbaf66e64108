package changelog

import (
	"slices"
	"strings"

	"github.com/relnotes/relnotes/internal/base/lazyre"

	"github.com/relnotes/relnotes/internal/text/markdown"
)

// AsFix returns the entry as it should read where no heading or tag says that it is a fix:
// "Fix: slow start." for "Slow start.". A text that has been edited stays as it is.
func (e Entry) AsFix() Entry {
	if e.FixText != "" && e.Kind == Fixed &&
		strings.Replace(strings.ToLower(e.FixText), "fix: ", "", 1) == strings.ToLower(e.Text) {
		e.Text, e.FixText = e.FixText, ""
	}
	return e
}

// WithRemark returns the entry with its Remark in its text, as notes show it.
func (e Entry) WithRemark() Entry {
	if e.FixText != "" {
		e.FixText = markdown.Aside(e.FixText, e.Remark)
	}
	e.Text, e.Remark = markdown.Aside(e.Text, e.Remark), ""
	return e
}

// Wordings returns Text, and each other way in which notes may word the entry.
func (e Entry) Wordings() []string {
	wordings := []string{e.Text}
	for _, worded := range []Entry{e.AsFix(), e.WithRemark(), e.AsFix().WithRemark()} {
		if !slices.Contains(wordings, worded.Text) {
			wordings = append(wordings, worded.Text)
		}
	}
	return wordings
}

// Bare returns the item's text without what Update puts before an entry's: a tag, the mark of a
// breaking change and the name of the given area.
func (item Item) Bare(area string) string {
	_, text := cutAnyTag(item.Text)
	text = strings.TrimSpace(strings.TrimPrefix(text, breakingLabel))
	if rest, ok := strings.CutPrefix(text, boldScope.around(markdown.Plain(area))); ok {
		return strings.TrimSpace(rest)
	}
	if scope, rest := cutLabel(text); area != "" && sectionKey(scope.name) == sectionKey(area) {
		return rest
	}
	return text
}

// fenceLanguage is lost where code is written as reStructuredText.
var fenceLanguage = lazyre.New("(?m)^(\\s*```+)[\\w+-]+$")

// Says reports whether the item has an entry's words, in whatever style Update gave them.
func (item Item) Says(entry Entry) bool {
	key := func(text string) string {
		// Twice, since an entry's own text may start with a tag, or with its area.
		for range 2 {
			text = Item{Entry: Entry{Text: text}}.Bare(entry.Area)
		}
		scope, text := cutScope(text)
		first := firstParagraph(text)
		text = strings.TrimSuffix(first, ".") + fenceLanguage().ReplaceAllString(text[len(first):], "$1")
		words := []string{sectionKey(scope.name)}
		for line := range strings.Lines(markdown.Unescape(text)) {
			fields := strings.Fields(line)
			if markdown.IsListItem(line) && len(fields[0]) == 1 { // a nested list has the file's bullet
				fields[0] = "-"
			}
			words = append(words, fields...)
		}
		return strings.Join(words, " ")
	}
	said := key(item.Text)
	return slices.ContainsFunc(entry.Wordings(), func(text string) bool {
		return key(Entry{Text: text, Migration: entry.Migration}.body()) == said
	})
}
