package version

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"
)

// Calendar reports whether the versions start with a year, so that their numbers promise nothing.
// Two digits are a year if they matched the date twice in a row, or since the project jumped to them.
func (s Scheme) Calendar() bool {
	if len(s) > 0 && s[len(s)-1].Calendar() {
		return true
	}
	majors, matched := s.firstOfEachSeries(1), 0
	for _, r := range slices.Backward(majors) {
		if !r.near(func(day time.Time) bool { return day.Year() > 2000 && r.Major() == uint64(day.Year()%100) }) {
			break
		}
		matched++
	}
	if matched != 1 || len(majors) == 1 {
		return matched > 0
	}
	return majors[len(majors)-1].Major() > majors[len(majors)-2].Major()+1
}

// firstOfEachSeries returns, of the stable releases that start with the same count numbers, the lowest.
func (s Scheme) firstOfEachSeries(count int) Scheme {
	var firsts Scheme
	for _, r := range s {
		if r.Stable() && (firsts == nil || !r.head(count).SameNumbers(firsts[len(firsts)-1].head(count))) {
			firsts = append(firsts, r)
		}
	}
	return firsts
}

// near reports whether a day around the release's date matches: a version is often named some days ahead.
func (r Release) near(matches func(day time.Time) bool) bool {
	const slack = 7
	for days := -slack; days <= slack; days++ {
		if matches(r.Date.AddDate(0, 0, days)) {
			return true
		}
	}
	return false
}

// isDateField reports whether the number at a position, in the last few releases that changed it,
// is a field of the date, whose values run from 1 to highest.
func (s Scheme) isDateField(at int, highest uint64, field func(time.Time) int) bool {
	const recent = 5
	firsts := s.firstOfEachSeries(at + 1)
	year := firsts[len(firsts)-1].Major()
	for _, r := range firsts[max(len(firsts)-recent, 0):] {
		if r.Major()+recent < year { // from before the project took to the calendar
			continue
		}
		number, dated := r.number(at), uint64(r.Date.Year()%100) == r.Major()%100
		if number < 1 || number > highest {
			return false
		}
		if dated && !r.near(func(day time.Time) bool { return uint64(field(day)) == number }) {
			return false
		}
	}
	return true
}

// dateNumbers returns today as the project writes dates: the year, and perhaps the month and the day.
func (s Scheme) dateNumbers(previous Version, today time.Time) []string {
	date := []string{today.Format("2006")}
	switch size := len(previous.writtenNumbers()[0]); size {
	case 6, 8:
		return []string{today.Format("20060102"[:size])}
	case 1, 2:
		date[0] = today.Format("06")
	}
	if s.isDateField(1, 12, func(day time.Time) int { return int(day.Month()) }) {
		date = append(date, s.padded(1, int(today.Month())))
		if s.isDateField(2, 31, time.Time.Day) {
			date = append(date, s.padded(2, today.Day()))
		}
	}
	return date
}

// padded writes a month or a day with a leading zero if the last one below 10 had it.
func (s Scheme) padded(at, number int) string {
	for _, r := range slices.Backward(s) {
		if at < len(r.numbers) && r.number(at) < 10 && r.Major()+100 > s[len(s)-1].Major() {
			return fmt.Sprintf("%0*d", len(r.writtenNumbers()[at]), number)
		}
	}
	return strconv.Itoa(number)
}

func (s Scheme) nextByCalendar(previous Version, part Part, today time.Time) Version {
	stable := s.stable()
	if len(stable) == 0 || !previous.Numbered() {
		return s.raise(previous, min(part, Minor))
	}
	date := stable.dateNumbers(previous, today)
	// A release branch that newer lines have overtaken keeps its date.
	onOldLine := !previous.SameLine(stable[len(stable)-1].Version)
	if !onOldLine && Parse(strings.Join(date, ".")).compareNumbers(previous.head(len(date))) > 0 {
		// Counters start again where they did in the period before.
		first := s.firstOfSeries(previous, len(date)).writtenNumbers()
		for i, counter := range first[min(len(date), len(first)):] {
			if i > 0 || strings.Trim(counter, "0") != "1" {
				counter = "0"
			}
			date = append(date, counter)
		}
		return Parse(strings.Join(date, ".") + s.usualSuffix(previous))
	}
	numbers := previous.writtenNumbers()
	at := max(len(date), len(numbers)-1)
	if len(date) == 1 && len(numbers) > 1 { // 24.2.1 has a minor and a patch number
		at = 2
		if part > Patch && !onOldLine {
			at = 1
		}
	}
	for len(numbers) <= at {
		numbers = append(numbers, "0")
	}
	numbers[at] = fmt.Sprintf("%0*d", len(numbers[at]), previous.number(at)+1)
	numbers = numbers[:at+1]
	for range len(s.firstOfSeries(previous, at+1).numbers) - len(numbers) {
		numbers = append(numbers, "0")
	}
	return Parse(strings.Join(numbers, ".") + s.usualSuffix(previous))
}
