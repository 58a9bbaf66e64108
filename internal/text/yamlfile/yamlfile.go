// Package yamlfile decodes the YAML files that people write for relnotes, and
// says on which line they are wrong.
//
// Struct tags describe a file: `yaml` names the key, `doc` explains it, and
// `enum` lists the values that a string, or the strings of a list or map, may have.
package yamlfile

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"reflect"
	"strings"

	"gopkg.in/yaml.v3"

	"github.com/relnotes/relnotes/internal/base/lazyre"
)

// MaxSize is the largest YAML file that relnotes reads.
const MaxSize = 4 << 20

var (
	libraryLine = lazyre.New(`^line (\d+): `)
	// syntaxFault starts the messages that lack a line only if it is the first.
	syntaxFault = lazyre.New(`^(?:found |did not find |could not find |mapping values |block sequence )`)
)

// Error is a fault at a line of a file.
type Error struct {
	File    string
	Line    int
	Message string
}

func (e *Error) Error() string {
	return fmt.Sprintf("%s:%d: %s", e.File, e.Line, e.Message)
}

// Validator is a value that can check itself. Decode gives its error the value's line.
type Validator interface {
	Validate() error
}

// Decode fills target from data, which name stands for in errors. It refuses
// unknown keys, takes keys and enum values in any letter case, and takes a
// single value for a list of one. An empty file leaves target as it is.
func Decode[T any](name string, data []byte, target *T) error {
	return decode(checker{file: name}, data, target)
}

// DecodeKnown is Decode for another program's file: it passes over the keys that T lacks.
func DecodeKnown[T any](name string, data []byte, target *T) error {
	return decode(checker{file: name, skipsUnknown: true}, data, target)
}

// Located is a single value, trimmed, with its line. Line is 0 where the key is missing.
type Located struct {
	Text string
	Line int
}

// UnmarshalYAML keeps the value as it is written, so that 1.10 stays 1.10.
func (l *Located) UnmarshalYAML(node *yaml.Node) error {
	if node.Kind != yaml.ScalarNode {
		return fmt.Errorf(`line %d: this needs a single value; quote it if it starts with [ or {, or has ": " in it`,
			node.Line)
	}
	*l = Located{strings.TrimSpace(node.Value), node.Line}
	return nil
}

func decode[T any](c checker, data []byte, target *T) error {
	name := c.file
	if len(data) > MaxSize {
		return fmt.Errorf("%s is over the limit of %d MiB for YAML; check that it is the right file", name, MaxSize>>20)
	}
	root, err := onlyDocument(name, data)
	if err != nil || root == nil {
		return err
	}
	if err := c.check(root, reflect.TypeFor[T](), Field{Key: "the file"}); err != nil {
		return err
	}
	return libraryError(name, root.Decode(target))
}

func onlyDocument(name string, data []byte) (root *yaml.Node, err error) {
	decoder := yaml.NewDecoder(bytes.NewReader(data))
	for {
		var document yaml.Node
		if err := decoder.Decode(&document); errors.Is(err, io.EOF) {
			return root, nil
		} else if err != nil {
			return nil, fmt.Errorf("%w; check the YAML there: indent with spaces, "+
				`and quote text that has ": " or starts with a symbol`, libraryError(name, err))
		}
		content := document.Content[0]
		if content.Tag == nullTag {
			continue
		}
		if root != nil {
			return nil, &Error{name, document.Line, `a second YAML document starts here; remove the "---" line`}
		}
		root = content
	}
}

// libraryError gives yaml.v3's errors the form "file:line: message".
func libraryError(name string, err error) error {
	if err == nil {
		return nil
	}
	message := strings.TrimPrefix(err.Error(), "yaml: ")
	if mistyped, ok := errors.AsType[*yaml.TypeError](err); ok {
		message = mistyped.Errors[0]
	}
	if match := libraryLine().FindStringSubmatch(message); match != nil {
		return fmt.Errorf("%s:%s: %s", name, match[1], message[len(match[0]):])
	}
	if syntaxFault().MatchString(message) {
		return fmt.Errorf("%s:1: %s", name, message)
	}
	return fmt.Errorf("%s: %s", name, message)
}
