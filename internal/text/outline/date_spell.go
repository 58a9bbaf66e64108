package outline

import (
	"strings"
	"time"

	"github.com/relnotes/relnotes/internal/text/markdown"
)

// ISO returns the date as YYYY-MM-DD, or "" if it is not known.
func (d Date) ISO() string {
	if d.Time.IsZero() {
		return ""
	}
	return d.Time.Format(time.DateOnly)
}

// Spell writes another day the way this date is written in source. Where that
// would be unclear, it writes YYYY-MM-DD.
func (d Date) Spell(source string, day time.Time) string {
	if len(d.order) != len(d.parts) || d.Impossible {
		return day.Format(time.DateOnly)
	}
	padded := d.numeric(source) &&
		(d.order == "ymd" || d.parts[0].End-d.parts[0].Start == 2 && d.parts[1].End-d.parts[1].Start == 2)
	var edits []markdown.Edit
	for i, part := range d.parts {
		edits = append(edits, markdown.Edit{Span: part, Text: spellField(d.order[i], part.In(source), padded, day)})
	}
	return markdown.Apply(source, d.Span, edits)
}

// EditTo returns the edit that makes the date and its weekday another day's, and drops its time of day.
func (d Date) EditTo(source string, day time.Time) markdown.Edit {
	edits := []markdown.Edit{{Span: d.Span, Text: d.Spell(source, day)}}
	if !d.weekday.Empty() {
		layout := "Monday"
		if len(d.weekday.In(source)) == len("Mon") {
			layout = "Mon"
		}
		edits = append(edits, markdown.Edit{Span: d.weekday, Text: day.Format(layout)})
	}
	if !d.clock.Empty() {
		edits = append(edits, markdown.Edit{Span: d.clock})
	}
	return markdown.Edit{Span: d.Whole, Text: markdown.Apply(source, d.Whole, edits)}
}

func spellField(name byte, model string, padded bool, day time.Time) string {
	padded = padded || model[0] == '0'
	switch {
	case name == 'y':
		return day.Format("2006")[4-min(len(model), 4):]
	case name == 'm' && !isDigit(model[0]) && (len(model) > 3 || strings.EqualFold(model, "may")):
		return day.Format("January")
	case name == 'm' && !isDigit(model[0]):
		return day.Format("Jan")
	case name == 'm' && padded:
		return day.Format("01")
	case name == 'm':
		return day.Format("1")
	case leadingDigits(model) < len(model):
		return day.Format("2") + ordinalSuffix(day.Day())
	case padded:
		return day.Format("02")
	default:
		return day.Format("2")
	}
}

func ordinalSuffix(day int) string {
	if day/10 == 1 || day%10 > 3 {
		return "th"
	}
	return []string{"th", "st", "nd", "rd"}[day%10]
}

// YearFirst reports whether the date is three numbers in the order of YYYY-MM-DD.
func (d Date) YearFirst(source string) bool { return d.order == "ymd" && d.numeric(source) }
