package classify_test

import (
	"slices"
	"testing"

	"github.com/relnotes/relnotes/internal/text/classify"
)

func checkAll[T comparable](t *testing.T, function func(string) T, cases map[T][]string) {
	t.Helper()
	for want, inputs := range cases {
		for _, input := range inputs {
			if got := function(input); got != want {
				t.Errorf("%q: got %v, want %v", input, got, want)
			}
		}
	}
}

func TestHeadings(t *testing.T) {
	checkAll(t, classify.TopicOf, map[classify.Topic][]string{
		classify.Added:        {"🚀 Features", "Minor Changes", "Hinzugefügt", "ДОБАВЛЕНО", "新增"},
		classify.Changed:      {"ENHANCEMENTS:", "What's Changed", "Patch Changes", "Modifié"},
		classify.Fixed:        {":bug: Bug Fixes", "Bug fixes :bug::wrench:", "**Corrigido**"},
		classify.Dependencies: {"Dependency changes", "Go dependencies", "Bumped deps"},
		classify.Breaking:     {":warning: Breaking Changes", "Urgent Upgrade Notes", "破壊的変更"},
		"":                    {"Azure", "Dependency injection", "Fixed:width:fonts", "Unveröffentlicht"},
	})
	checkAll(t, classify.TranslatesUnreleased, map[bool][]string{true: {"[Unveröffentlicht]", "Não publicado"}, false: {"Behoben", ""}})
}

func TestTranslate(t *testing.T) {
	for want, titles := range map[string][]string{
		"Behoben": {"Azure", "Hinzugefügt"}, "Corrigido": {"Obsoleto", "Adicionado"}, "": {"Added", "Changed"},
	} {
		if got := classify.Translate(classify.Fixed, titles); got != want {
			t.Errorf("%q: got %q, want %q", titles, got, want)
		}
	}
}

func TestTopicsIn(t *testing.T) {
	for title, want := range map[string][]classify.Topic{
		"🔒 Security fixes":         {classify.Security},
		"Features and fixes":       {classify.Added, classify.Fixed},
		":new: Other stuff":        nil,
		"Non-breaking changes":     {classify.Changed},
		"Backwards-incompatible":   {classify.Breaking},
		"Deprecations & removals ": {classify.Deprecated, classify.Removed},
	} {
		if got := classify.TopicsIn(title); !slices.Equal(got, want) {
			t.Errorf("%q: got %v, want %v", title, got, want)
		}
	}
}

func TestLabels(t *testing.T) {
	checkAll(t, classify.TopicOfLabel, map[classify.Topic][]string{
		classify.Fixed: {"bug", "BUG", "Kind/Bug", "Type: Bug", "type : bug", "C-bug", ":bug: bug", "🐛 Bug", "🐛 type: bug",
			"bug-fix", "kind/regression"},
		classify.Breaking: {"Compat/Breaking", "breaking-change", "release-note-action-required"},
		"":                {"not-a-bug", "area/security", "debug", "非bug", "non-breaking", "new", ""},
	})
}

func TestBreakingMarks(t *testing.T) {
	checkAll(t, classify.MarksBreaking, map[bool][]string{
		true: {
			"**BREAKING CHANGE** x", "BREAKING CHANGES: x", "**Breaking:** x", "api: [**breaking**] x", `x \[breaking\].`,
			"x. *breaking :warning:* y", "⚠️ Breaking change - x", "feat(api)!: x", "ACTION REQUIRED x", "[action-required] x",
			"x\n  - BREAKING: y", "x (breaking)", "_Breaking_ x", "BREAKING: none of the dials turn", "BREAKING: <Dial> is gone",
		},
		false: {
			"Avoid breaking changes: x", "Breaking out of a loop works", "(non-breaking) x", "This is not a **breaking** change",
			"Handle links in BREAKING_CHANGE notes", "Fix line breaking", "BREAKING CHANGE footers are read once",
			"**Breaking changes:** None", "**Breaking changes**: n/a", "Add x. ACTION REQUIRED: none #12", "Wow!: faster",
		},
	})
}

func TestPaths(t *testing.T) {
	checkAll(t, classify.ClassOf, map[classify.FileClass][]string{
		classify.SourceFile:     {"pkg/docs/render.go", "spec/openapi.yaml", "templates/page.md", "pkg/hack/a.sh", "scripts/a.sh"},
		classify.DependencyFile: {"go.sum", "a/vendor/b/README.md", "Godeps/a.go"},
		classify.DocsFile: {"docs/conf.py", "pkg/docs/a.png", "charts/a/README.md.gotmpl",
			"NEWS", "changelog.d/12.bugfix", ".chloggen/a.yaml"},
		classify.TestFile:   {"a_test.go", "spec/helper.rb", "pkg/testdata/a.json"},
		classify.CIFile:     {"hack/a.sh", ".golangci.yml"},
		classify.OwnersFile: {"docs/OWNERS"},
	})
	checkAll(t, classify.IsReleaseNotes, map[bool][]string{
		true:  {"CHANGELOG.md", "lib/History.md", "CHANGES", ".changeset/a.md", "changelogs/unreleased/12-a"},
		false: {"changelog.go", "history/log.go", ".changeset/config.json", "exchange/a.md", "README.md"},
	})
	checkAll(t, classify.IsSideFolder, map[bool][]string{true: {"Docs", "test-infra", "scripts"}, false: {"contest", "aws"}})
	checkAll(t, classify.IsImportable, map[bool][]string{true: {"doc", "testing", "api"}, false: {"hack", "vendor-x", "e2e"}})
}

func BenchmarkParseTitle(b *testing.B) {
	titles := []string{
		"Add a second shelf to the kiln", "Fix the door when the hinge is cold", "Update the firing schedule",
		"docs: say how long a firing takes", "[glaze] Mix the colours in order", "feat(door)!: open to the left",
	}
	for b.Loop() {
		for _, title := range titles {
			classify.ParseTitle(title)
		}
	}
}
