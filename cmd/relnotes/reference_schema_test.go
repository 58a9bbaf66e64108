package main

import (
	"encoding/json"
	"reflect"

	"github.com/relnotes/relnotes/internal/config"
	"github.com/relnotes/relnotes/internal/text/yamlfile"
)

// configKeys lists the keys below a struct type, parents first. Each Key is a dotted path, with "[]" for a list's items.
func configKeys(t reflect.Type, prefix string) (keys []yamlfile.Field) {
	for _, f := range yamlfile.FieldsOf(t) {
		f.Key = prefix + f.Key
		keys = append(keys, f)
		inner, path := yamlfile.WithoutPointer(f.Type), f.Key
		if inner.Kind() == reflect.Slice {
			inner, path = inner.Elem(), path+"[]"
		}
		if inner.Kind() == reflect.Struct {
			keys = append(keys, configKeys(inner, path+".")...)
		}
	}
	return keys
}

// typeName uses JSON Schema's words.
func typeName(t reflect.Type) string {
	switch yamlfile.WithoutPointer(t).Kind() {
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

type schemaNode struct {
	Dialect     string                 `json:"$schema,omitempty"`
	Title       string                 `json:"title,omitempty"`
	Description string                 `json:"description,omitempty"`
	Type        []string               `json:"type,omitempty"`
	Enum        []string               `json:"enum,omitempty"`
	AnyOf       []*schemaNode          `json:"anyOf,omitempty"`
	Items       *schemaNode            `json:"items,omitempty"`
	Properties  map[string]*schemaNode `json:"properties,omitempty"`
	Values      map[string]*schemaNode `json:"patternProperties,omitempty"`
	Others      *bool                  `json:"additionalProperties,omitempty"`
}

// configSchema returns the JSON Schema of the config, for editors.
func configSchema() ([]byte, error) {
	root := schemaOf(reflect.TypeFor[config.Config](), nil)
	root.Dialect, root.Title = "http://json-schema.org/draft-07/schema#", config.FileName
	data, err := json.MarshalIndent(root, "", "  ")
	return append(data, '\n'), err
}

func schemaOf(t reflect.Type, enum []string) *schemaNode {
	s := &schemaNode{Type: []string{typeName(t)}}
	switch t = yamlfile.WithoutPointer(t); t.Kind() {
	case reflect.Struct:
		s.Properties, s.Others = map[string]*schemaNode{}, new(false)
		for _, f := range yamlfile.FieldsOf(t) {
			s.Properties[f.Key] = schemaOf(f.Type, f.Enum)
			s.Properties[f.Key].Description = f.Doc
		}
	case reflect.Map:
		s.Values = map[string]*schemaNode{".": schemaOf(t.Elem(), enum)}
	case reflect.Slice:
		if s.Items = schemaOf(t.Elem(), enum); t.Elem().Kind() != reflect.Struct { // one value may stand for a list
			return &schemaNode{AnyOf: []*schemaNode{s, s.Items}}
		}
	case reflect.String:
		if s.Enum = enum; len(enum) == 0 {
			s.Type = append(s.Type, "number") // 1.10 is read as written
		}
	}
	return s
}
