package polish

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/tidwall/gjson"
)

func TestParseAnswer(t *testing.T) {
	const object, read = `{"omit": [{"for": [4, "9f2c1ab"]}]}`, "[4 9f2c1ab]"
	for reply, want := range map[string]string{
		object: read,
		"Use {braces}:\n```json\n" + object + "\n```\nDone {": read,
		`<think>{"omit": [{"for": [1</think>` + object:        read,
		`{"omit": [{"for": [1]}]} No, rather: ` + object:      read,
		`{"omit": [{"for": 4, "why": 1}], "entries": null}`:   "[4]",
		"```json\n{}\n```": "",
		`{"omit": [4, {"for": "#5", "reason": ["x"]}]}`: "[4][#5]",
		object + ` It follows {"omit": [ID]}.`:          read,
		`<think>Perhaps ` + object:                      "cut off",
		`Like {"omit": []}: {"omit": [{"for": [4]},]}`:  "not valid JSON",
		"Sorry, I can't use {} here.":                   "no JSON object",
		`{"error": "no credit"}`:                        "no JSON object",
		`{"omit": [{"for": [4]}, {"for"`:                "cut off",
		`{"omit": [{"for": [4]},]}`:                     "not valid JSON",
		`{"omit": [{"for": [4]}], "intro": 3}`:          `number where "intro" belongs`,
	} {
		a, err := parseAnswer(reply)
		got := ""
		for _, omit := range a.Omit {
			got += fmt.Sprint(omit.For)
		}
		if err == nil && got != want || err != nil && (want == "" || !strings.Contains(err.Error(), want)) {
			t.Errorf("%q: got %q, %v; want %q", reply, got, err, want)
		}
	}
}

func FuzzParseAnswer(f *testing.F) {
	f.Add("Here: ```json\n{\"entries\": [{\"for\": [1, \"abc\"], \"text\": \"x\"}], \"intro\": \"y\"}\n```")
	f.Fuzz(func(t *testing.T, reply string) {
		first, err := parseAnswer(reply)
		if err != nil {
			return
		}
		encoded, _ := json.Marshal(first)
		if second, err := parseAnswer(string(encoded)); err != nil || len(second.Entries) != len(first.Entries) {
			t.Errorf("%s reads back as %v, %v", encoded, second, err)
		}
	})
}

// OpenAI's strict mode refuses a schema with an optional key, or an object that takes further ones.
func TestSchemaIsStrict(t *testing.T) {
	if !json.Valid(schema()) {
		t.Fatalf("%s is no JSON", schema())
	}
	root := gjson.ParseBytes(schema())
	objects := append(root.Get("properties.@values.#.items").Array(), root)
	for _, object := range objects {
		if object.Get("required").Raw != object.Get("properties.@keys").Raw || object.Get("additionalProperties").Raw != "false" {
			t.Errorf("%s is not strict", object)
		}
	}
	if len(objects) != len(answerKeys) { // the intro is no object, and the root is one
		t.Errorf("the schema has %d objects", len(objects))
	}
}
