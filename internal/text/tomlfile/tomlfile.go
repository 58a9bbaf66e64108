// Package tomlfile decodes other programs' TOML settings, and says on which line they are wrong.
package tomlfile

import (
	"errors"
	"fmt"
	"strings"

	"github.com/pelletier/go-toml/v2"
)

// Decode fills target from text, which name stands for in errors. It passes over the keys that T lacks.
func Decode[T any](name, text string, target *T) error {
	err := toml.Unmarshal([]byte(text), target)
	if at, ok := errors.AsType[*toml.DecodeError](err); ok {
		line, _ := at.Position()
		return fmt.Errorf("%s:%d: %s; check the TOML there", name, line, strings.TrimPrefix(err.Error(), "toml: "))
	} else if err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	return nil
}
