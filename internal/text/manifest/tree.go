package manifest

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"path"
	"strings"

	"github.com/tidwall/gjson"
	"gopkg.in/yaml.v3"

	"github.com/relnotes/relnotes/internal/base/lazyre"
)

var (
	utf8BOM       = []byte("\ufeff")
	trailingComma = lazyre.New(`,(\s*[}\]])`)
)

// node is a value, list or table of a JSON, TOML or YAML file. Methods that read accept a nil node.
type node struct {
	Value
	// key is its name in the table that holds it.
	key string
	// keyValue has the key's place too, in YAML.
	keyValue Value
	children []*node
	byKey    map[string]*node
}

// get follows keys through tables, and returns nil if one is missing.
func (n *node) get(keys ...string) *node {
	for _, key := range keys {
		if n == nil {
			break
		}
		n = n.byKey[key]
	}
	return n
}

func (n *node) value(keys ...string) Value {
	if n = n.get(keys...); n == nil {
		return Value{}
	}
	return n.Value
}

func (n *node) text(keys ...string) string { return n.value(keys...).Text }

// each returns the items of a list or table, in the file's order.
func (n *node) each(keys ...string) []*node {
	if n = n.get(keys...); n == nil {
		return nil
	}
	return n.children
}

// strings returns the plain values of a list.
func (n *node) strings(keys ...string) []string {
	var texts []string
	for _, item := range n.each(keys...) {
		if item.Text != "" {
			texts = append(texts, item.Text)
		}
	}
	return texts
}

// add appends a child; an item of a list has no key.
func (n *node) add(key string, child *node) *node {
	if n.byKey == nil {
		n.byKey = map[string]*node{}
	}
	child.key, n.byKey[key], n.children = key, child, append(n.children, child)
	return child
}

// parseTree reads a file in the syntax that its name tells. Of YAML's documents it takes the last, since
// pnpm puts one about itself before the lock file proper.
func parseTree(file string, data []byte) (*node, error) {
	documents, err := parseDocuments(file, data)
	if len(documents) == 0 {
		return nil, err
	}
	return documents[len(documents)-1], nil
}

func parseDocuments(file string, data []byte) (documents []*node, err error) {
	start := len(data) - len(bytes.TrimPrefix(data, utf8BOM))
	documents = make([]*node, 1)
	switch extension := path.Ext(file); {
	case bytes.IndexByte(data, 0) >= 0:
		err = errors.New("it is not UTF-8 text; save it as UTF-8")
	case extension == ".json":
		documents[0], err = parseJSON(data, start)
	case path.Base(file) == bunLock:
		documents[0], err = parseJSON(trailingComma().ReplaceAll(data, []byte(" $1")), start)
	case extension == ".yaml" || extension == ".yml" || path.Base(file) == yarnLock:
		documents, err = parseYAML(data, start)
	default:
		documents[0], err = parseTOML(data, start)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", file, err)
	}
	return documents, nil
}

func parseJSON(data []byte, start int) (*node, error) {
	if syntax, ok := errors.AsType[*json.SyntaxError](json.Unmarshal(data[start:], new(json.RawMessage))); ok {
		return nil, fmt.Errorf("line %d is not valid JSON: %w", lineOf(data, max(start+int(syntax.Offset)-1, 0)),
			syntax)
	}
	var convert func(gjson.Result) *node
	convert = func(value gjson.Result) *node {
		n := &node{}
		if value.Type != gjson.JSON {
			n.Value = valueIn(data, start+value.Index, start+value.Index+len(value.Raw), value.String())
			return n
		}
		for key, child := range value.ForEach {
			n.add(key.Str, convert(child))
		}
		return n
	}
	return convert(gjson.ParseBytes(data[start:])), nil
}

func parseYAML(data []byte, start int) (documents []*node, err error) {
	lineStarts := []int{start}
	for line := range strings.Lines(strings.NewReplacer("\r\n", "\r\n", "\r", "\n").Replace(string(data[start:]))) {
		lineStarts = append(lineStarts, lineStarts[len(lineStarts)-1]+len(line))
	}
	var convert func(*yaml.Node) *node
	convert = func(from *yaml.Node) *node {
		n := &node{}
		switch {
		case from.Kind == yaml.AliasNode:
			n.Text = from.Alias.Value
		case from.Kind == yaml.MappingNode:
			for i := 0; i+1 < len(from.Content); i += 2 {
				n.add(from.Content[i].Value, convert(from.Content[i+1])).keyValue = convert(from.Content[i]).Value
			}
		case from.Kind == yaml.SequenceNode:
			for _, item := range from.Content {
				n.add("", convert(item))
			}
		case from.Tag == "!!null":
		case from.Line < len(lineStarts):
			// Columns count characters, so as a count of bytes this is at or before the value.
			end := lineStarts[from.Line]
			n.Value = valueIn(data, min(lineStarts[from.Line-1]+from.Column-1, end), end, from.Value)
		default: // YAML knows more line ends than CR and LF
			n.Text = from.Value
		}
		return n
	}
	for decoder := yaml.NewDecoder(bytes.NewReader(data[start:])); ; {
		var document yaml.Node
		if err := decoder.Decode(&document); errors.Is(err, io.EOF) {
			return documents, nil
		} else if err != nil {
			return nil, err
		}
		if len(document.Content) > 0 && document.Content[0].Tag != "!!null" {
			documents = append(documents, convert(document.Content[0]))
		}
	}
}
