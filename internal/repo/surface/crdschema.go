package surface

import (
	"cmp"
	"maps"
	"slices"
	"strings"
)

// schema is the part of an OpenAPI schema that says what users may write.
type schema struct {
	Type                 string
	Enum                 []any
	Default              any
	Required             []string
	Properties           map[string]*schema
	Items                *schema
	AdditionalProperties *schema `yaml:"additionalProperties"`
	// AllOf is where controller-gen puts the enum if both a field and its type declare one.
	AllOf []schema `yaml:"allOf"`
	// Part, if set, names the part that has the rest.
	Part string `yaml:"$part"`
}

// UnmarshalYAML also takes true and false, as additionalProperties may be. This older form
// of the method keeps the decoder's guard against aliases that contain themselves.
func (s *schema) UnmarshalYAML(decode func(any) error) error {
	type plain schema
	if err := decode((*plain)(s)); err != nil && decode(new(bool)) != nil {
		return err
	}
	return nil
}

// enum returns, sorted, the values that every part of the schema allows, or nil if none limits them.
func (s *schema) enum() (values []string) {
	for _, value := range s.Enum {
		values = append(values, oneLine(value))
	}
	for _, part := range s.AllOf {
		if allowed := part.enum(); values == nil {
			values = allowed
		} else if allowed != nil {
			values = slices.DeleteFunc(values, func(value string) bool { return !slices.Contains(allowed, value) })
		}
	}
	slices.Sort(values)
	return values
}

// schemaReader makes fields of schemas. Like a bufio.Scanner it keeps its first error.
type schemaReader struct {
	parts *schemaParts
	err   error
}

// field shares a part's children with all that have that part.
func (r *schemaReader) field(s *schema, isRequired bool) (f *field) {
	s = cmp.Or(s, &schema{})
	shared, err := r.parts.named(s.Part)
	if r.err = cmp.Or(r.err, err); shared == nil {
		f = r.ownField(s)
	} else {
		f = &field{properties: maps.Clone(shared.properties), children: shared.children, part: s.Part}
	}
	if isRequired {
		f.properties[requiredProperty] = required
	}
	return f
}

// ownField gives a list or a map the fields and the enum of its elements.
func (r *schemaReader) ownField(s *schema) *field {
	f := &field{children: map[string]*field{}, properties: map[string]string{
		typeProperty: cmp.Or(s.Type, anything), requiredProperty: optional,
		enumProperty: anything, defaultProperty: noDefault,
	}}
	if element := cmp.Or(s.Items, s.AdditionalProperties); element != nil {
		inner := r.field(element, false)
		maps.Copy(f.children, inner.children)
		f.properties[enumProperty] = inner.properties[enumProperty]
		f.properties[typeProperty] += " of " + inner.properties[typeProperty]
	}
	if s.Default != nil {
		f.properties[defaultProperty] = oneLine(s.Default)
	}
	if values := s.enum(); values != nil {
		f.properties[enumProperty] = strings.Join(values, enumJoiner)
	}
	for name, child := range s.Properties {
		f.children[name] = r.field(child, slices.Contains(s.Required, name))
	}
	return f
}
