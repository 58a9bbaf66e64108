package report

import (
	"errors"
	"fmt"
)

// Refusal is an answer of "no" from a job that was done: exit status 1, not 2. Its text may be empty.
type Refusal string

func (r Refusal) Error() string { return string(r) }

// Refusef returns a Refusal.
func Refusef(format string, args ...any) error { return Refusal(fmt.Sprintf(format, args...)) }

// IsRefusal reports whether err wraps a Refusal.
func IsRefusal(err error) bool { return errors.As(err, new(Refusal)) }

type hinted struct {
	error
	hint string
}

func (h hinted) Unwrap() error { return h.error }

// Hint adds a next step for the command line, which may name flags. It is no part of
// the error's text, since a Go program that gets the error has no flags. A nil err stays nil.
func Hint(err error, hint string) error {
	if err == nil {
		return nil
	}
	return hinted{err, hint}
}

// Message is the error's text, followed by its outermost hint.
func Message(err error) string {
	if h, ok := errors.AsType[hinted](err); ok {
		return err.Error() + "; " + h.hint
	}
	return err.Error()
}
