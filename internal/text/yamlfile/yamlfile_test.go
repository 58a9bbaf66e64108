package yamlfile_test

import (
	"reflect"
	"strings"
	"testing"

	"github.com/relnotes/relnotes/internal/text/yamlfile"
)

type settings struct {
	Mode  string           `yaml:"mode" enum:"fast,slow"`
	Names []string         `yaml:"names"`
	On    bool             `yaml:"on"`
	Note  yamlfile.Located `yaml:"note"`
}

func TestDecodeTakesWhatPeopleType(t *testing.T) {
	for text, want := range map[string]settings{
		"Mode: FAST\nnames: a\non: 'true'\n": {Mode: "fast", Names: []string{"a"}, On: true},
		"\uFEFF---\r\nnote: 1.10\r\n---\r\n": {Note: yamlfile.Located{Text: "1.10", Line: 2}},
		"on: false\nnote:\n":                 {Note: yamlfile.Located{Line: 2}},
		"# nothing\n":                        {},
	} {
		var got settings
		if err := yamlfile.Decode("f", []byte(text), &got); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%q gave %+v, %v", text, got, err)
		}
	}
}

func TestErrorsNameTheLine(t *testing.T) {
	for text, want := range map[string]string{
		"on: true\nmoed: fast\n":    `f:2: unknown key "moed"; did you mean "mode"?`,
		"on: true\nmode: fats\n":    `f:2: mode can't be "fats"; did you mean "fast"?`,
		"on: maybe\n":               "f:1: on needs true or false",
		"on: true\nnote: [a]\n":     "f:2: this needs a single value",
		"on: true\n---\non: true\n": "f:2: a second YAML document",
		"note: `a`\n":               "f:1: found character",
	} {
		if err := yamlfile.Decode("f", []byte(text), &settings{}); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("%q gave %v, want %s", text, err, want)
		}
	}
}

func TestDecodeKnownPassesOverOtherKeys(t *testing.T) {
	var got settings
	if err := yamlfile.DecodeKnown("f", []byte("other: {a: 1}\nmode: slow\n"), &got); err != nil || got.Mode != "slow" {
		t.Errorf("got %+v, %v", got, err)
	}
}
