package overrides

import (
	"os"
	"reflect"
	"strings"
	"testing"

	"github.com/relnotes/relnotes/changelog"
	"github.com/relnotes/relnotes/render"
)

func TestApply(t *testing.T) {
	for _, test := range []struct{ file, notes, effect string }{
		{"entries: {for: 40, text: Flex.}", "- Flex. #4 (backport #40)\n", `rewords it as "Flex."`},
		{"entries: {for: [1, '#2'], area: aws}", "## AWS\n\n- Add dry runs. #1\n- Fix a leak. #2\n", "moves it from General to AWS"},
		{"entries: {for: 3, area: Edge}", "## Edge\n\n- Add spot pools. #3\n- Deprecate launch configs. #3\n", "moves it from AWS to Edge"},
		{"entries: {for: 7, dependency: false}", "- Fix a leak. #2\n- Bump lib from 1.0 to 1.2. #7, #6\n", "takes it out of Dependencies"},
		{"entries: {for: [1, 5], text: Both.}", "## Breaking changes\n\n- Both. #1, #5\n\n  Use v2.\n", "merges 2 entries into one"},
		{"entries: {for: ABC1234, breaking: true}", "Use v2.\n- List pools: abc1234\n", "marks it as breaking"},
		{"entries: {for: 8}", "configs. #3\n- Explain pools. #8\n", "omitted as docs-only"},
		{"entries: {for: 2, Kind: Security}", "- Fix a leak. #2\n", "changes its kind from fixed to security"},
		{"entries: {by-hand: true, text: \"New\\e[2J.\"}", "- New[2J.\n", "by hand"},
		{"entries: {for: 1, text: Other.}\nhide: 1", "## General\n\n- Fix a leak.", `hides "Add dry runs."`},
	} {
		result := apply(sample(), "edits.yaml", parsed(t, test.file))
		if notes := draftOf(t, result.Release, render.ByProvider); !strings.Contains(notes, test.notes) {
			t.Errorf("%s: no %q in\n%s", test.file, test.notes, notes)
		}
		if len(result.Effects) == 0 || !strings.Contains(result.Effects[0].What, test.effect) {
			t.Errorf("%s: effects %+v, want %q", test.file, result.Effects, test.effect)
		}
		if lost := unaccounted(sample(), result.Release); lost != nil || result.Warnings != nil {
			t.Errorf("%s: lost %v, warnings %q", test.file, lost, result.Warnings)
		}
	}
}

func TestAnEmptyFileChangesNothing(t *testing.T) {
	if got := apply(sample(), "", File{}).Result; !reflect.DeepEqual(got, Result{Release: sample()}) {
		t.Errorf("got %+v", got)
	}
}

func TestOverridesThatMatchNothingWarn(t *testing.T) {
	result := apply(sample(), "edits.yaml", parsed(t, "entries: {for: 90, text: Gone.}\nhide: 3 Another note.\norder: 92\nareas: Edge"))
	said := strings.Join(result.Warnings, "\n")
	for _, want := range []string{"edits.yaml: #90 under entries", `"3 Another note." under hide`, "#92 under order", `"Edge" under areas`} {
		if !strings.Contains(said, want) {
			t.Errorf("no %q in\n%s", want, said)
		}
	}
	if !reflect.DeepEqual(result.Release, sample()) {
		t.Errorf("the release changed: %+v", result.Release)
	}
}

func TestParseNamesTheFault(t *testing.T) {
	for file, want := range map[string]string{
		"version: 3\nnovelty: 1":                       "upgrade relnotes",
		"entries:\n- for: 1\n  txt: x":                 `edits.yaml:3: unknown key "txt"; did you mean "text"?`,
		"entries:\n- text: x":                          "edits.yaml:2: an entry needs a pull request",
		"entries:\n- by-hand: true":                    "needs a text",
		"entries:\n- for: 1\n  text: Undo #12 at last": `edits.yaml:3: YAML reads "#12" as the start of a comment`,
		"hide: #12\n":                                  `YAML reads "#12"`,
		"sections:\n- body: x":                         "needs a title",
	} {
		if _, err := Parse("edits.yaml", []byte(file)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: error %v, want %q", file, err, want)
		}
	}
}

func TestTheManualsExampleReadsAndEveryKeyIsExplained(t *testing.T) {
	manual, err := os.ReadFile("../../../docs/reference/config.md")
	if err != nil {
		t.Fatal(err)
	}
	_, section, _ := strings.Cut(string(manual), "\n## Overrides\n")
	_, example, _ := strings.Cut(section, "```yaml")
	example, _, _ = strings.Cut(example, "```")
	if len(parsed(t, example).Entries) == 0 {
		t.Errorf("no entries in\n%s", example)
	}
	for _, shape := range []reflect.Type{reflect.TypeFor[File](), reflect.TypeFor[Entry](), reflect.TypeFor[Section]()} {
		for f := range shape.Fields() {
			if key, _, _ := strings.Cut(f.Tag.Get("yaml"), ","); !strings.Contains(section, "`"+key+"`") {
				t.Errorf("the manual doesn't explain %q", key)
			}
		}
	}
}

func TestInherit(t *testing.T) {
	release := sample()
	release.Sections = []changelog.Section{{Title: "Notable", Body: "First."}}
	result := Layers{Release: release}.Inherit("", parsed(t, "sections: {title: notable, body: Second.}\nhide: [1, 90]\nimages: a.example/x:rc1"))
	if got := result.Release; got.Sections[0].Body != "First.\n\nSecond." || len(got.Omitted) != 2 || !reflect.DeepEqual(got.Images, release.Images) {
		t.Errorf("got %+v", result)
	}
	if got := (Layers{Release: release}).Inherit("", parsed(t, "intro: Of another branch.\nhide: 90")); got.Release.Intro != "" {
		t.Errorf("took the intro %q from a file about other changes", got.Release.Intro)
	}
}
