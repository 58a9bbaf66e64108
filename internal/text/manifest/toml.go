package manifest

import (
	"errors"
	"fmt"

	"github.com/pelletier/go-toml/v2/unstable"
)

// tomlReader builds nodes from the library's syntax tree, which alone tells where values are.
type tomlReader struct {
	data  []byte
	start int
	// arrays are the nodes that [[headers]] add to.
	arrays map[*node]bool
}

func parseTOML(data []byte, start int) (*node, error) {
	r := tomlReader{data, start, map[*node]bool{}}
	root := &node{}
	table := root
	var parser unstable.Parser
	for parser.Reset(data[start:]); parser.NextExpression(); {
		switch expression := parser.Expression(); expression.Kind {
		case unstable.Table:
			table = r.enter(root, expression.Key())
		case unstable.ArrayTable:
			array := r.enter(root, expression.Key())
			r.arrays[array], table = true, array.add("", &node{})
		case unstable.KeyValue:
			r.fill(r.enter(table, expression.Key()), expression.Value())
		}
	}
	if syntax, ok := errors.AsType[*unstable.ParserError](parser.Error()); ok {
		// The highlight is a slice of data, so their capacities give its offset.
		offset := min(max(cap(data)-cap(syntax.Highlight), 0), len(data))
		return nil, fmt.Errorf("line %d is not valid TOML: %w", lineOf(data, offset), syntax)
	}
	return root, parser.Error()
}

// enter returns the node of a dotted key, and creates what is missing.
func (r tomlReader) enter(n *node, keys unstable.Iterator) *node {
	for keys.Next() {
		if r.arrays[n] {
			n = n.children[len(n.children)-1]
		}
		key := string(keys.Node().Data)
		if n.get(key) == nil {
			n.add(key, &node{})
		}
		n = n.get(key)
	}
	return n
}

func (r tomlReader) fill(n *node, value *unstable.Node) {
	switch children := value.Children(); value.Kind {
	case unstable.Array:
		for children.Next() {
			r.fill(n.add("", &node{}), children.Node())
		}
	case unstable.InlineTable:
		for children.Next() {
			r.fill(r.enter(n, children.Node().Key()), children.Node().Value())
		}
	default:
		from := r.start + int(value.Raw.Offset)
		n.Value = valueIn(r.data, from, from+int(value.Raw.Length), string(value.Data))
	}
}
