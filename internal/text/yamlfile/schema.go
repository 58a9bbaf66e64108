package yamlfile

import (
	"encoding/json"
	"reflect"
)

// Key is one key of a file, for reference pages.
type Key struct {
	// Path is dotted, with "[]" for the items of a list.
	Path, Type, Doc string
	Values          []string
}

// Keys lists every key that a file of type T may have, parents first.
func Keys[T any]() []Key {
	return keysOf(reflect.TypeFor[T](), "")
}

func keysOf(t reflect.Type, prefix string) []Key {
	var keys []Key
	for _, f := range fieldsOf(t) {
		keys = append(keys, Key{prefix + f.key, typeName(f.typ), f.doc, f.enum})
		inner, path := withoutPointer(f.typ), prefix+f.key
		if inner.Kind() == reflect.Slice {
			inner, path = inner.Elem(), path+"[]"
		}
		if inner.Kind() == reflect.Struct {
			keys = append(keys, keysOf(inner, path+".")...)
		}
	}
	return keys
}

// typeName uses JSON Schema's words.
func typeName(t reflect.Type) string {
	switch withoutPointer(t).Kind() {
	case reflect.Struct, reflect.Map:
		return "object"
	case reflect.Slice:
		return "array"
	case reflect.Bool:
		return "boolean"
	case reflect.Int:
		return "integer"
	default:
		return "string"
	}
}

func withoutPointer(t reflect.Type) reflect.Type {
	if t.Kind() == reflect.Pointer {
		return t.Elem()
	}
	return t
}

type schema struct {
	Dialect     string             `json:"$schema,omitempty"`
	Title       string             `json:"title,omitempty"`
	Description string             `json:"description,omitempty"`
	Type        []string           `json:"type,omitempty"`
	Enum        []string           `json:"enum,omitempty"`
	AnyOf       []*schema          `json:"anyOf,omitempty"`
	Items       *schema            `json:"items,omitempty"`
	Properties  map[string]*schema `json:"properties,omitempty"`
	Values      map[string]*schema `json:"patternProperties,omitempty"`
	Others      *bool              `json:"additionalProperties,omitempty"`
}

// Schema returns the JSON Schema of a file of type T, for editors.
func Schema[T any](title string) ([]byte, error) {
	root := schemaOf(reflect.TypeFor[T](), nil)
	root.Dialect, root.Title = "http://json-schema.org/draft-07/schema#", title
	data, err := json.MarshalIndent(root, "", "  ")
	return append(data, '\n'), err
}

func schemaOf(t reflect.Type, enum []string) *schema {
	s := &schema{Type: []string{typeName(t)}}
	switch t = withoutPointer(t); t.Kind() {
	case reflect.Struct:
		s.Properties, s.Others = map[string]*schema{}, new(false)
		for _, f := range fieldsOf(t) {
			s.Properties[f.key] = schemaOf(f.typ, f.enum)
			s.Properties[f.key].Description = f.doc
		}
	case reflect.Map:
		s.Values = map[string]*schema{".": schemaOf(t.Elem(), enum)}
	case reflect.Slice:
		if s.Items = schemaOf(t.Elem(), enum); t.Elem().Kind() != reflect.Struct { // one value may stand for a list
			return &schema{AnyOf: []*schema{s, s.Items}}
		}
	case reflect.String:
		if s.Enum = enum; len(enum) == 0 {
			s.Type = append(s.Type, "number") // 1.10 is read as written
		}
	}
	return s
}
