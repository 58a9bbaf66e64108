package importer_test

import (
	"io/fs"
	"reflect"
	"strings"
	"testing"

	"github.com/relnotes/relnotes/internal/config"
	"github.com/relnotes/relnotes/internal/repo/importer"
)

func filesOf(files map[string]string) importer.ReadFile {
	return func(name string) ([]byte, error) {
		if content, ok := files[name]; ok {
			return []byte(content), nil
		}
		return nil, fs.ErrNotExist
	}
}

func TestImportAll(t *testing.T) {
	tests := []struct {
		name, file, content string
		want                string   // as .relnotes.yaml
		left                []string // a part of each sentence
	}{
		{"github", ".github/release.yml", `
changelog:
  exclude: {labels: [ignore-for-release], authors: release-bot}
  categories:
    - {title: "Breaking Changes 🛠", labels: [Semver-Major]}
    - {title: Non-breaking changes, labels: [tweak, 1.10]}
    - {title: ":new: Security fixes", labels: [cve]}
    - {title: Features & fixes, labels: [type/feature, type/bug, other]}
    - {title: Bugs, labels: [régression, CVE], exclude: {labels: [tweak, flaky]}}
    - {title: Documentation, labels: [docs], colour: blue}
    - {title: Other Changes, labels: ["*"]}
`, `
labels: {breaking: Semver-Major, changed: [tweak, "1.10"], security: cve, added: type/feature, fixed: [type/bug, régression]}
skip: {labels: ignore-for-release, authors: release-bot}
`, []string{`"Features & fixes" is no one kind of change; put other `, `flaky can't be excluded from "Bugs"`, "put docs", `colour in "Documentation"`}},

		{"github catch-all", ".github/release.yaml", `
changelog:
  categories:
    - {title: All, labels: "*", exclude: {labels: [fix, no-note], authors: [release-bot]}}
    - {title: Fixes, labels: [fix]}
`, `{labels: {fixed: fix}, skip: {labels: no-note}}`, []string{"release-bot can't be excluded"}},

		{"cliff, groups by wording", "cliff.toml", `
[git]
commit_parsers = [{message = "^.*: add", group = "Added"}, {message = "^(docs|style|refactor|test|build|ci|chore)", skip = true}, {message = ".*", group = "Changed"}]
`, `
skip: {types: [docs, style, refactor, test, build, ci, chore]}
sections: [{title: Changed, kinds: [changed], types: [fix, perf, revert]}]
`, []string{"is no choice of types"}},

		{"drafter, older form", ".github/release-drafter.yml", `
name-template: v$RESOLVED_VERSION
template: "$CHANGES by $CONTRIBUTORS"
exclude-labels: [quiet]
categories:
  - {title: 🚀 Features, labels: [feature, enhancement]}
  - {title: 🐛 Bug Fixes, label: bug}
  - {title: Manual, label: docs}
version-resolver:
  major: {labels: [major]}
  minor: {labels: [minor, feature]}
  patch: {labels: tiny}
  default: minor
autolabeler: []
history-limit: 5
`, `
labels: {added: [feature, enhancement], fixed: bug, major: major, minor: [minor, feature], patch: tiny}
sections:
  - {title: 🚀 Features, kinds: added, labels: [feature, enhancement]}
  - {title: 🐛 Bug Fixes, kinds: fixed, labels: bug}
  - {title: Manual, labels: docs}
skip: {labels: quiet}
contributors: true
`, []string{"version-resolver.default: ", "autolabeler: labels are read", "name-template, template: choose a layout", "nothing like history-limit"}},

		{"drafter, newer form", ".github/release-drafter.yaml", `
categories:
  - title: Features
    semver-increment: minor
    exclusive: true
    when: [{labels: [feature]}, {conventional: {type: feat}}, {conventional: {type: new}}, {label: ui, path: "web/**"}]
  - {type: pre-exclude, when: [{label: quiet}, {labels: [a, b], labels-mode: all}]}
  - {type: pre-include, when: {label: public}}
  - {type: version-resolver, semver-increment: major, when: {label: major}}
`, `
labels: {added: feature, major: major, minor: feature}
sections: [{title: Features, kinds: added, types: [feat, new], labels: feature}]
skip: {labels: quiet}
`, []string{`"Features" has a condition`, "a commit's type has a fixed bump", `"pre-exclude" has a condition`, "pre-include: every change"}},

		{"git-cliff", "cliff.toml", `
[changelog]
body = "{% for c in gitlab.contributors %}{% endfor %}"
postprocessors = []
[git]
filter_unconventional = true
split_commits = false
limit_commits = 40
exclude_paths = ["tools/**"]
commit_parsers = [
  { message = '^chore\(release\)', skip = true },
  { message = "^fix:", skip = true },
  { message = "^(fix|oops)", group = "<!-- 10 -->Repairs" },
  { message = "^feat|^doc", group = "<!-- 9 -->Features" },
  { message = "^Merge (?!x)", skip = true },
  { body = "leak", group = "Security" },
  { field = "remote.pr_labels", pattern = "^quiet$", skip = true },
  { message = "^(style|test|ci|build|chore|perf)", group = "Other" },
  { message = ".*", skip = true },
]
[remote.gitlab]
owner = "group/sub"
repo = "kiln"
[bump]
features_always_bump_minor = false
`, `
repository: group/sub/kiln
forge: gitlab
contributors: true
sections:
  - {title: Other, types: [perf, style, test, build, ci, chore]}
  - {title: Features, kinds: added, types: [feat, docs]}
  - {title: Repairs, types: [fix, oops]}
skip:
  labels: quiet
  paths: tools/**
  titles: ['^chore\(release\)', '^fix:']
  types: [revert, refactor]
  keep: [refactoring, tests-only, ci-only, docs-only]
`, []string{`"^Merge (?!x)" goes by more`, `"leak" goes by more`, `".*" applies to typed commits only`, "changelog.body: choose",
			"git.filter_unconventional: every change", "bump.features_always_bump_minor: ", "nothing like git.limit_commits"}},

		{"git-cliff's group for the rest", "cliff.toml", `[git]
commit_parsers = [{message = "^perf", group = "Performance"}, {message = "^chore|^ci", skip = true}, {message = ".*", group = "Rest"}]
`, `
sections:
  - {title: Performance, types: perf}
  - {title: Rest, kinds: changed, types: [feat, fix, revert, docs, style, refactor, test, build]}
skip: {types: [ci, chore], keep: [docs-only, refactoring, tests-only]}
`, nil},

		{"release-please", ".github/release-please-config.json", `{
	"release-type": "go", "signoff": "x",
	"packages": {
		"a": {"component": "a", "changelog-sections": [
			{"type": "feat", "section": "Features"}, {"type": "fix", "section": "Bug Fixes"}, {"type": "docs", "section": "Manual"},
			{"type": "chore", "scope": "deps", "section": "Dependencies"}, {"type": "wip", "section": "Work", "hidden": true}]},
		"b": {"draft": true, "changelog-sections": [{"type": "feat", "section": "New"}]}
	}}`, `
sections: [{title: Features, kinds: added, types: feat}, {title: Bug Fixes, kinds: fixed, types: fix}, {title: Manual, types: docs}]
skip: {keep: docs-only, types: [perf, revert, style, refactor, test, build, ci, wip]}
`, []string{"changelog-sections of b", "chore(deps)", "release-type: ", "draft: ", "nothing like signoff"}},

		{"a group for style alone", "cliff.toml", `[git]
commit_parsers = [{message = "^style", group = "Styling"}, {message = "^refactor", skip = true}]
`, `{sections: [{title: Styling, types: style}], skip: {types: refactor, keep: refactoring}}`, nil},

		{"empty", ".github/release.yml", "# nothing yet\n", "", nil},
	}
	for _, test := range tests {
		for _, content := range []string{test.content, "\ufeff" + strings.ReplaceAll(test.content, "\n", "\r\n")} {
			t.Run(test.name, func(t *testing.T) {
				got, err := importer.All(filesOf(map[string]string{test.file: content}))
				if err != nil {
					t.Fatal(err)
				}
				if want, err := config.Parse("want", []byte(test.want)); err != nil || !reflect.DeepEqual(got.Config, want) {
					t.Errorf("got  %+v\nwant %+v, %v", got.Config, want, err)
				}
				if len(got.NotImported) != len(test.left) {
					t.Fatalf("left:\n%s", strings.Join(got.NotImported, "\n"))
				}
				for i, sentence := range got.NotImported {
					if !strings.HasPrefix(sentence, test.file+": ") || !strings.Contains(sentence, test.left[i]) {
						t.Errorf("%q does not say %q", sentence, test.left[i])
					}
				}
			})
		}
	}
}

func TestImportGitHubLeavesDrafterAlone(t *testing.T) {
	got, err := importer.GitHub(filesOf(map[string]string{".github/release-drafter.yml": "exclude-labels: [quiet]"}))
	if err != nil || !reflect.DeepEqual(got, importer.Imported{}) {
		t.Errorf("got %+v, %v", got, err)
	}
}

func TestImportNamesTheLineOfAFault(t *testing.T) {
	for name, content := range map[string]string{
		".github/release.yml":        "changelog:\n  categories: 3\n",
		"cliff.toml":                 "[git]\ncommit_parsers = 3\n",
		"release-please-config.json": "{\n\"packages\": {},}",
	} {
		if _, err := importer.All(filesOf(map[string]string{name: content})); err == nil || !strings.HasPrefix(err.Error(), name+":2: ") {
			t.Errorf("%s: got %v", name, err)
		}
	}
}
