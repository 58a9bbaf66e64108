package surface

import (
	"fmt"
	"reflect"
	"strings"
	"testing"
)

// largeObject returns a schema in block style that is worth a part. more has further properties.
func largeObject(more string) string {
	var properties strings.Builder
	for i := range 40 {
		fmt.Fprintf(&properties, "field%d:\n  description: Text\n  type: string\n", i)
	}
	return "properties:\n" + nested(properties.String()+more) + "required:\n- field1\ntype: object\n"
}

func nested(text string) string {
	return "  " + strings.ReplaceAll(strings.TrimSuffix(text, "\n"), "\n", "\n  ") + "\n"
}

func blockCRD(spec string) string {
	schema := "schema:\n" + nested("openAPIV3Schema:\n"+nested(largeObject("spec:\n"+nested(spec))))
	return "kind: CustomResourceDefinition\nspec:\n" +
		nested("group: example.org\nnames:\n  kind: Kiln\nversions:\n- name: v1\n"+nested(schema+"served: true\n"))
}

func withoutParts(f *field) *field {
	plain := &field{properties: f.properties, children: map[string]*field{}}
	for name, child := range f.children {
		plain.children[name] = withoutParts(child)
	}
	return plain
}

func TestPartsLeaveASchemaAsItIs(t *testing.T) {
	object := nested(largeObject(""))
	for name, more := range map[string]string{
		"repeated":          "a:\n" + object + "field1x:\n" + object,
		"list and map":      "a:\n  items:\n" + nested(object) + "  type: array\nb:\n  additionalProperties:\n" + nested(object),
		"names like keys":   "properties:\n" + object + "type:\n" + object + "default:\n" + object + "description:\n" + object,
		"comments and gaps": "a:\n# Why\n\n" + object + "\n# More\nb:\n  type: string\n",
		"schema as default": "a:\n  default:\n" + nested(object) + "  type: object\n",
		"schema as example": "a:\n  example: |\n    b:\n" + nested(nested(object)) + "  type: string\n",
		"comment on a key":  "a: # these are:\n" + object + "b:\n" + object,
		"inline merge":      "a:\n  <<:\n" + nested(object) + "  required:\n  - field2\n",
		"quoted default":    "a:\n  \"default\":\n    b:\n" + nested(nested(object)) + "  type: object\n",
		"enum in allOf":     "a:\n  allOf:\n  - enum:\n    - x\n    type: object\n" + object,
		"anchor in a part":  "a:\n" + nested(largeObject("b: &b\n  type: string\n")) + "c: *b\n",
		"rule with ands":    "a:\n" + object + "  x-kubernetes-validations:\n  - rule: has(self.a) && has(self.b)\n",
		"key like our own":  "a:\n  $part: 1\n  type: string\n",
	} {
		read := func(text string) (*field, *schemaParts) {
			parts := newSchemaParts()
			found, err := parts.parseCRDs("a.yaml", []byte(text))
			if err != nil {
				t.Fatalf("%s: %v", name, err)
			}
			return withoutParts(found[crdName{"example.org", "Kiln"}]), parts
		}
		text := blockCRD(largeObject(more))
		cut, parts := read(text)
		whole, none := read(text + "status: &uncut {}\n")
		if !reflect.DeepEqual(cut, whole) || len(none.byName) > 0 {
			t.Errorf("%s: the parts change the schema", name)
		}
		if len(parts.byName) == 0 && !strings.Contains(more, "&b") {
			t.Errorf("%s: nothing was cut", name)
		}
	}
}

func TestChangeWithinARepeatedPartIsFound(t *testing.T) {
	parts := newSchemaParts()
	read := func(second string) *field {
		found, err := parts.parseCRDs("a.yaml", []byte(blockCRD(largeObject(
			"a:\n"+nested(largeObject(""))+"b:\n"+nested(largeObject(second))))))
		must(t, err)
		return found[crdName{"example.org", "Kiln"}]
	}
	var c fieldComparer
	c.compare("Kiln", read(""), read("heat:\n  type: integer\n"))
	if got := summarize(Report{Items: c.items}, false); got != "Kiln.v1.spec.b.heat: added\n" {
		t.Errorf("got %q", got)
	}
}
