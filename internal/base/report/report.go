// Package report is how a job speaks to its user: notices and warnings as it
// goes, and errors that come with a next step. It prints nothing itself.
package report

import (
	"context"
	"fmt"
	"strings"
	"time"
)

// Log takes one line at a time for standard error. The zero value discards them.
type Log struct{ OnNotice, OnWarning, OnProgress func(message string) }

// Progressf tells a person who is watching how far long work has come. Done ends that.
func (l Log) Progressf(format string, args ...any) {
	if l.OnProgress != nil {
		l.OnProgress(fmt.Sprintf(format, args...))
	}
}

// Done takes back the last progress.
func (l Log) Done() { l.Progressf("") }

// Notice tells what is being done.
func (l Log) Notice(message string) {
	if l.OnNotice != nil {
		l.OnNotice(message)
	}
}

// Noticef is Notice with a format.
func (l Log) Noticef(format string, args ...any) { l.Notice(fmt.Sprintf(format, args...)) }

// Warn tells of something that the user should check.
func (l Log) Warn(message string) {
	if l.OnWarning != nil {
		l.OnWarning(message)
	}
}

// Warnf is Warn with a format.
func (l Log) Warnf(format string, args ...any) { l.Warn(fmt.Sprintf(format, args...)) }

// Waiting tells why the job pauses.
func (l Log) Waiting(reason string, d time.Duration) {
	l.Noticef("%s; waiting %s", reason, d.Round(time.Second/10))
}

// Pause waits, and says why if there is a reason.
func (l Log) Pause(ctx context.Context, reason string, d time.Duration) error {
	if reason != "" {
		l.Waiting(reason, d)
	}
	select {
	case <-ctx.Done():
	case <-time.After(d):
	}
	return ctx.Err()
}

// Count writes "1 entry" or "2 entries".
func Count(n int, one, many string) string {
	if n == 1 {
		return "1 " + one
	}
	return fmt.Sprintf("%d %s", n, many)
}

// List joins up to limit names with commas, and counts the rest: "a, b and 3 more".
func List(names []string, limit int) string {
	if len(names) <= limit {
		return strings.Join(names, ", ")
	}
	return fmt.Sprintf("%s and %d more", strings.Join(names[:limit], ", "), len(names)-limit)
}
