package lint

import (
	"slices"
	"time"

	"github.com/relnotes/relnotes/internal/text/finding"
	"github.com/relnotes/relnotes/internal/text/outline"
)

var (
	ruleDateFormat = finding.Define("date-format", finding.Error,
		"A date doesn't exist, or lacks the leading zeros that the file's other dates have. --fix adds the zeros.")
	ruleDateAmbiguous = finding.Define("date-ambiguous", finding.Warning,
		"A date such as 01/02/2024 can be read two ways, and no other date in the file settles which.")
	ruleDateAhead = finding.Define("date-ahead", finding.Warning,
		"A release's date is after tomorrow.")
	ruleDateMissing = finding.Define("date-missing", finding.Warning,
		"A release has no date, though most releases in the file have one.")
)

func (c *fileCheck) checkDates() {
	released := outline.Released(outline.NewestFirst(c.Releases))
	var dated, padded, unpadded int
	for _, release := range released {
		if !release.Date.Empty() {
			dated++
		}
		if c.lacksZeros(release.Date) {
			unpadded++
		} else if day := release.Date.Time; !day.IsZero() && (day.Day() < 10 || day.Month() < 10) {
			padded++
		}
	}
	// Several undated releases at the newest end show that the project has stopped dating them.
	newestDated := slices.IndexFunc(released, func(r *outline.Release) bool { return !r.Date.Empty() })
	for i, release := range released {
		date, written := release.Date, release.Date.In(c.Source)
		switch {
		case date.Empty() && dated*2 >= len(released) && (i > newestDated || newestDated == 1):
			c.report(ruleDateMissing, release.Heading.Text.Start,
				"%s has no date that can be read; add the day it was released", release.Name())
		case date.Impossible:
			c.report(ruleDateFormat, date.Start, "%s is not a day of the calendar; write the date of %s as YYYY-MM-DD",
				written, release.Name())
		case date.Readings != nil:
			c.report(ruleDateAmbiguous, date.Start, "%s can be read two ways; write %s or %s",
				written, date.Readings[0].Format(time.DateOnly), date.Readings[1].Format(time.DateOnly))
		case !c.options.Now.IsZero() && date.Time.After(c.options.Now.AddDate(0, 0, 1)): // it is tomorrow somewhere
			c.report(ruleDateAhead, date.Start, "%s is dated %s, which lies ahead; correct the date, or mark the "+
				"release as unreleased", release.Name(), date.ISO())
		case c.lacksZeros(date) && unpadded <= max(1, padded):
			corrected := date.Spell(c.Source, date.Time)
			c.report(ruleDateFormat, date.Start, "%s lacks a leading zero; write %s", written,
				corrected).fixWith(date.Span, corrected)
		}
	}
}

func (c *fileCheck) lacksZeros(date outline.Date) bool {
	return date.YearFirst(c.Source) && !date.Time.IsZero() && date.Spell(c.Source, date.Time) != date.In(c.Source)
}
