package changelog

import (
	"slices"
	"strings"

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
