package actions

import (
	"errors"
	"fmt"
	"os"
	"strconv"
	"strings"
	"time"
)

// Inputs reads what action.yml passes in INPUT_ variables. An empty input is the
// zero value, and so is a malformed one, which is added to Err.
type Inputs struct{ Err error }

// String returns an input without the white space around it.
func (*Inputs) String(name string) string {
	return strings.TrimSpace(os.Getenv("INPUT_" + strings.ToUpper(strings.ReplaceAll(name, "-", "_"))))
}

// Bool reads true or false.
func (in *Inputs) Bool(name string) bool { return parsed(in, name, "true or false", strconv.ParseBool) }

// Int reads a whole number.
func (in *Inputs) Int(name string) int { return parsed(in, name, "a whole number", strconv.Atoi) }

// Duration reads a length of time.
func (in *Inputs) Duration(name string) time.Duration {
	return parsed(in, name, "a length of time such as 20m", time.ParseDuration)
}

func parsed[T any](in *Inputs, name, expected string, parse func(string) (T, error)) T {
	text := in.String(name)
	value, err := parse(text)
	if err != nil && text != "" {
		in.Err = errors.Join(in.Err, fmt.Errorf("the input %s needs %s, not %q", name, expected, text))
	}
	return value
}
