package yamlfile

import (
	"fmt"
	"reflect"
	"slices"
	"strings"

	"gopkg.in/yaml.v3"

	"github.com/relnotes/relnotes/internal/base/nearest"
)

const (
	nullTag  = "!!null"
	mergeTag = "!!merge"
	// maxValues counts values after aliases are expanded, which is what stops an alias bomb.
	maxValues = 200_000
	maxDepth  = 100
)

// Field is a key of a struct, as its tags describe it.
type Field struct {
	Key, Doc string
	Enum     []string
	Type     reflect.Type
}

// FieldsOf returns the keys of a struct type.
func FieldsOf(t reflect.Type) []Field {
	var fields []Field
	for f := range t.Fields() {
		key, options, _ := strings.Cut(f.Tag.Get("yaml"), ",")
		switch {
		case options == "inline":
			fields = append(fields, FieldsOf(f.Type)...)
		case key != "" && key != "-":
			enum := strings.FieldsFunc(f.Tag.Get("enum"), func(r rune) bool { return r == ',' })
			fields = append(fields, Field{key, f.Tag.Get("doc"), enum, f.Type})
		}
	}
	return fields
}

// checker checks a YAML tree against a Go type, and corrects its spelling in place.
type checker struct {
	file          string
	skipsUnknown  bool
	values, depth int
}

func (c *checker) errorf(node *yaml.Node, format string, args ...any) error {
	return &Error{c.file, node.Line, fmt.Sprintf(format, args...)}
}

func (c *checker) check(node *yaml.Node, t reflect.Type, f Field) error {
	c.values++
	c.depth++
	defer func() { c.depth-- }()
	if c.values > maxValues || c.depth > maxDepth {
		return c.errorf(node, "the file expands to over %d values or %d levels; remove aliases that repeat other aliases",
			maxValues, maxDepth)
	}
	if node.Kind == yaml.AliasNode {
		*node = *node.Alias // a copy, since the anchor may stand for another type
	}
	if node.Tag == nullTag {
		if t == reflect.TypeFor[Located]() { // or the library would pass over it, and its line be lost
			node.Tag, node.Value = "!!str", ""
		}
		return nil
	}
	t = WithoutPointer(t)
	if !reflect.PointerTo(t).Implements(reflect.TypeFor[yaml.Unmarshaler]()) {
		if err := c.checkShape(node, t, f); err != nil {
			return err
		}
	}
	if value, ok := reflect.New(t).Interface().(Validator); ok {
		if err := node.Decode(value); err != nil {
			return libraryError(c.file, err)
		}
		if err := value.Validate(); err != nil {
			return c.errorf(node, "%v", err)
		}
	}
	return nil
}

func (c *checker) checkShape(node *yaml.Node, t reflect.Type, f Field) error {
	switch t.Kind() {
	case reflect.Struct, reflect.Map:
		return c.checkMapping(node, t, f)
	case reflect.Slice:
		if node.Kind != yaml.SequenceNode {
			only := *node
			*node = yaml.Node{Kind: yaml.SequenceNode, Line: node.Line, Content: []*yaml.Node{&only}}
		}
		for _, item := range node.Content {
			if item.Tag == nullTag {
				return c.errorf(item, "%s has an empty item; remove it, or quote it if it starts with #", f.Key)
			}
			if err := c.check(item, t.Elem(), f); err != nil {
				return err
			}
		}
		return nil
	default:
		return c.checkScalar(node, t, f)
	}
}

func (c *checker) checkMapping(node *yaml.Node, t reflect.Type, f Field) error {
	if node.Kind != yaml.MappingNode {
		return c.errorf(node, "%s needs `key: value` lines here", f.Key)
	}
	for at := 0; at < len(node.Content); at += 2 {
		key, value := node.Content[at], node.Content[at+1]
		var err error
		switch {
		case key.Tag == mergeTag:
			err = c.check(value, reflect.SliceOf(t), f)
		case t.Kind() == reflect.Map:
			if err = c.check(key, t.Key(), Field{Key: f.Key}); err == nil {
				err = c.check(value, t.Elem(), Field{Key: key.Value, Enum: f.Enum})
			}
		default:
			err = c.checkField(key, value, FieldsOf(t))
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (c *checker) checkField(key, value *yaml.Node, fields []Field) error {
	var known []string
	for _, f := range fields {
		if strings.EqualFold(f.Key, key.Value) {
			key.Value = f.Key
			return c.check(value, f.Type, f)
		}
		known = append(known, f.Key)
	}
	if c.skipsUnknown {
		return nil
	}
	meant, _ := nearest.Word(key.Value, known)
	return c.errorf(key, "unknown key %q; did you mean %q? The keys here are %s", key.Value,
		meant, strings.Join(known, ", "))
}

func (c *checker) checkScalar(node *yaml.Node, t reflect.Type, f Field) error {
	if node.Kind != yaml.ScalarNode {
		return c.errorf(node, "%s needs a single value; quote it if it starts with [ or {, or has \": \" in it", f.Key)
	}
	if t.Kind() != reflect.String && node.Style != 0 {
		node.Tag, node.Style = "", 0 // "true" and "12" in quotes mean what they say
	}
	if node.Decode(reflect.New(t).Interface()) != nil {
		return c.errorf(node, "%s needs %s, not %q", f.Key, scalarName(t), node.Value)
	}
	if len(f.Enum) == 0 {
		return nil
	}
	at := slices.IndexFunc(f.Enum, func(allowed string) bool {
		return strings.EqualFold(allowed, strings.TrimSpace(node.Value))
	})
	if at < 0 {
		meant, _ := nearest.Word(node.Value, f.Enum)
		return c.errorf(node, "%s can't be %q; did you mean %q? It is one of %s", f.Key,
			node.Value, meant, strings.Join(f.Enum, ", "))
	}
	node.Value = f.Enum[at]
	return nil
}

func scalarName(t reflect.Type) string {
	switch t.Kind() {
	case reflect.Bool:
		return "true or false"
	case reflect.Int:
		return "a whole number"
	default:
		return "a " + strings.ToLower(t.Name())
	}
}

// WithoutPointer returns the type that a key's value is read as.
func WithoutPointer(t reflect.Type) reflect.Type {
	if t.Kind() == reflect.Pointer {
		return t.Elem()
	}
	return t
}
