package outline

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"

	"github.com/relnotes/relnotes/internal/base/lazyre"
	"github.com/relnotes/relnotes/internal/base/sliceutil"
	"github.com/relnotes/relnotes/internal/text/markdown"
)

// Date is the date in a release's heading. Its span is empty if there is none.
type Date struct {
	markdown.Span
	// Time is zero if the date is impossible, ambiguous or lacks a day.
	Time time.Time
	// Readings is set for a date such as 01/02/2024 while nothing in the file
	// settles which number is the day. It holds the readings.
	Readings []time.Time
	// Impossible is set for a date that no calendar has.
	Impossible bool

	// Whole also has the weekday before the date and the time of day after it.
	Whole markdown.Span

	weekday, clock markdown.Span
	// parts are the three fields as written, and order says which is which: "ymd", "dmy" or "mdy".
	parts [3]markdown.Span
	order string
}

const (
	monthName = `(jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:t|tember)?|` +
		`oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)`
	dayNumber = `(\d{1,2}(?:st|nd|rd|th)?)`
)

type dateForm struct {
	order   string
	pattern func() *regexp.Regexp
}

func dateFormOf(order, pattern string) dateForm {
	return dateForm{order, lazyre.New(`(?i)(?:^|[^\da-z.])` + pattern + `(?:\D|$)`)}
}

var dateForms = []dateForm{
	dateFormOf("ymd", `(\d{4,5})(?:[-/. _年]|‐|‑|–)(\d{1,3})(?:[-/. _月]|‐|‑|–)(\d{1,3})`),
	dateFormOf("mdy", monthName+`[-.,/ ]+`+dayNumber+`[-,/ ]+(\d{4})`),
	dateFormOf("dmy", dayNumber+`(?: of)?[-.,/ ]+`+monthName+`[-.,/ ]+(\d{4})`),
	dateFormOf("ymd", `(\d{4})[-./ ]`+monthName+`[-./ ]+`+dayNumber),
	dateFormOf("", `(\d{1,2})[-/.](\d{1,2})[-/.](\d{4})`),
	dateFormOf("", `(\d\d?)/(\d\d?)/(\d\d)`),
	dateFormOf("", `(\d\d)[-.](\d\d)[-.](\d\d)`),
	dateFormOf("ymd", `(20\d\d)([01]\d)([0-3]\d)`),
	dateFormOf("my", monthName+`[., ]+()(\d{4})`),
}

// findDate returns the first date in text, which lies at offset in source.
func findDate(source, text string, offset int) Date {
	if !strings.ContainsAny(text, "0123456789") { // spares a file without dates compiling dateForms
		return Date{}
	}
	for _, form := range dateForms {
		match := form.pattern().FindStringSubmatchIndex(text)
		if match == nil {
			continue
		}
		date := Date{Span: markdown.Span{Start: offset + match[2], End: offset + match[7]}, order: form.order}
		for i := range date.parts {
			date.parts[i] = markdown.Span{Start: offset + match[2+2*i], End: offset + match[3+2*i]}
		}
		date.read(source)
		date.findWeekdayAndClock(text[:match[2]], text[match[7]:])
		return date
	}
	return Date{}
}

var (
	weekdayPattern = lazyre.New(`(?i)(?:^|[^a-z])(mon|tue|wed|thu|fri|sat|sun|(?:mon|tues|wednes|thurs|fri|satur|sun)day)[.,]* $`)
	clockPattern   = lazyre.New(`^(?:T|,? (?:at )?)\d\d?:\d\d(?::\d\d)?(?: ?(?i:[ap]m))?(?: ?(?:Z|GMT|UTC))?(?: ?[+-]\d\d:?\d\d)?`)
)

// findWeekdayAndClock sets Whole, given the text on both sides of the date.
func (d *Date) findWeekdayAndClock(before, after string) {
	d.Whole = d.Span
	if strings.HasSuffix(before, " ") && strings.ContainsFunc(before, unicode.IsLetter) {
		if match := weekdayPattern().FindStringSubmatchIndex(before); match != nil {
			d.Whole.Start -= len(before) - match[2]
			d.weekday = markdown.Span{Start: d.Whole.Start, End: d.Whole.Start + match[3] - match[2]}
		}
	}
	if strings.HasPrefix(after, "日") {
		d.Whole.End += len("日")
	} else if clock := clockPattern().FindString(after); clock != "" {
		d.Whole.End += len(clock)
		d.clock = markdown.Span{Start: d.End, End: d.Whole.End}
	}
}

func (d *Date) read(source string) {
	switch d.order {
	case "my":
	case "":
		d.readAmbiguous(source)
	default:
		d.Time = d.inOrder(source, d.order)
		d.Impossible = d.Time.IsZero()
	}
}

// readAmbiguous reads three numbers whose form doesn't give their order.
func (d *Date) readAmbiguous(source string) {
	orders := []string{"dmy", "mdy"}
	if written := d.In(source); len(written) == len("yy-mm-dd") && written[2] == '-' {
		orders = append(orders, "ymd")
	}
	orders = slices.DeleteFunc(orders, func(order string) bool { return d.inOrder(source, order).IsZero() })
	var readings []time.Time
	for _, order := range orders {
		readings = sliceutil.AppendNew(readings, d.inOrder(source, order))
	}
	if len(orders) == 1 {
		d.order = orders[0]
	}
	switch len(readings) {
	case 0:
		d.Impossible = true
	case 1:
		d.Time = readings[0]
	default:
		d.Readings = readings
	}
}

// inOrder returns the date with its fields in that order, or zero if there is no such day.
func (d Date) inOrder(source, order string) time.Time {
	field := func(name byte) int { return fieldValue(d.parts[strings.IndexByte(order, name)].In(source)) }
	year, month, day := field('y'), time.Month(field('m')), field('d')
	if year < 70 {
		year += 2000
	} else if year < 100 {
		year += 1900
	}
	date := time.Date(year, month, day, 0, 0, 0, 0, time.UTC)
	if year < 1970 || year > 2999 || date.Month() != month || date.Day() != day {
		return time.Time{}
	}
	return date
}

func fieldValue(field string) int {
	if size := leadingDigits(field); size > 0 {
		number, _ := strconv.Atoi(field[:size]) // the patterns allow five digits at most
		return number
	}
	month, _ := time.Parse("Jan", field[:min(3, len(field))])
	return int(month.Month())
}

// resolveAmbiguousDates reads dates such as 03.04.2025 in the order that the file's other
// numeric dates prove, if they all prove the same one.
func (f *File) resolveAmbiguousDates() {
	proven := map[string]bool{}
	for _, release := range f.Releases {
		if date := release.Date; date.numeric(f.Source) && (date.order == "dmy" || date.order == "mdy") {
			proven[date.order] = true
		}
	}
	if len(proven) != 1 {
		return
	}
	order := "mdy"
	if proven["dmy"] {
		order = "dmy"
	}
	for _, release := range f.Releases {
		if date := &release.Date; !date.Empty() && date.order == "" && !date.Impossible {
			date.Time, date.order, date.Readings = date.inOrder(f.Source, order), order, nil
		}
	}
}

func (d Date) numeric(source string) bool {
	return !d.Empty() && isDigit(source[d.parts[0].Start]) && isDigit(source[d.parts[1].Start])
}
