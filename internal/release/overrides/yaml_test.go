package overrides

import (
	"reflect"
	"testing"
)

// Whatever is read can be applied, and is written back with the same meaning.
func FuzzParse(f *testing.F) {
	f.Add("version: 1\n# why\nintro: Hello.\nentries:\n  - for: [1, abcdef1] # both\n    text: One.\nhide: 2\n")
	f.Add("version: 2\r\nhighlights: [{for: 1, text: Look.}]\r\nsections: [{title: T, body: \"a\\n b\"}]\r\n")
	f.Add("version: 2\nmodel:\n  intro: Hi.\n  entries: [{for: [1, 2], text: Two., kind: fixed}]\n" +
		"  omit: [{for: 3, reason: tests}]\n  doubts: [{for: 1, text: Sure?}]\n  asked: [1, 2, 3]\norder: [2]\n")
	f.Fuzz(func(t *testing.T, text string) {
		file, err := Parse("f.yaml", []byte(text))
		if err != nil {
			return
		}
		release := sample()
		data, err := Encode(file, []byte(text), release)
		if err != nil {
			t.Fatal(err)
		}
		again, err := Parse("f.yaml", data)
		if err != nil {
			t.Fatalf("%v in\n%s", err, data)
		}
		before, _, _ := Layers{Release: release}.Apply("f.yaml", file)
		if after, _, _ := (Layers{Release: release}).Apply("f.yaml", again); !reflect.DeepEqual(before, after) {
			t.Errorf("the notes differ with\n%s", data)
		}
	})
}
