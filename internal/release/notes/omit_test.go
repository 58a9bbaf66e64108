package notes_test

import (
	"testing"

	"github.com/relnotes/relnotes/internal/config"
	"github.com/relnotes/relnotes/internal/forge"
	"github.com/relnotes/relnotes/internal/release/notes"
	"github.com/relnotes/relnotes/internal/text/classify"
)

const listed = ""

func checkOmissions(t *testing.T, scope notes.Scope, cases map[string][]pr) {
	t.Helper()
	for want, prs := range cases {
		for _, p := range prs {
			result := decide(t, scope, p)
			if got := result.Decisions[0].Omitted; got != want || len(result.Entries)+len(result.Omitted) != 1 {
				t.Errorf("%+v: got %s, want the reason %q", p, summary(result), want)
			}
		}
	}
}

func TestOmissionsByFiles(t *testing.T) {
	checkOmissions(t, notes.Scope{}, map[string][]pr{
		classify.DocsOnly:   {{files: "README.MD docs/conf.py a_test.go"}, {files: "pkg/examples/main.go"}, {files: "website/a.tsx"}, {files: "CHANGELOG.md"}, {title: "v2 docs", files: "a.md b.md a.go"}},
		classify.TestsOnly:  {{files: "a_test.go pkg/testdata/a.json"}, {files: "spec/helper.rb"}, {title: "Reproduce CVE-2024-1", files: "a_test.go"}, {title: "security: fuzz the parser", files: "a_test.go"}, {title: "Test the network", files: "a.go b.go a_test.go b_test.go"}},
		classify.CIOnly:     {{files: ".github/workflows/ci.yml .golangci.yml"}, {files: "hack/verify.sh"}},
		classify.OwnersOnly: {{files: "docs/OWNERS .github/CODEOWNERS"}},
		listed: {
			{files: "README.md app.go"}, {files: "go.mod go.sum"}, {files: "pkg/docs/render.go"}, {files: "src/com/example/App.java"},
			{files: "spec/openapi.yaml"}, {files: "api.spec.yaml"}, {files: "templates/page.md"}, {files: ".pre-commit-hooks.yaml"}, {files: "pkg/ci/run.go"},
			{files: ".github/workflows/release.yml CHANGES.md"},
			{files: "README.md", body: block("Explain x")}, {files: "README.md", labels: "breaking"}, {files: "README.md", labels: "security"},
		},
	})
}

func TestOmissionsByWords(t *testing.T) {
	checkOmissions(t, notes.Scope{}, map[string][]pr{
		classify.Refactoring: {
			{title: "refactor(api): split the config loader"}, {title: "Small refactoring of the loop"}, {title: "Fix a typo"}, {title: "Refactor the loop to use a map"}, {title: "Fix lint errors"},
			{title: "chore(lint): enable more"}, {labels: "refactoring"},
		},
		classify.DocsOnly:  {{title: "docs: explain x"}, {labels: "kind/documentation"}},
		classify.TestsOnly: {{title: "Add unit tests for x"}, {title: "Fix TestQueue flake"}},
		classify.CIOnly:    {{title: "Fix CI"}, {title: "chore(ci): cache modules"}},
		classify.ReleaseChore: {{title: "Cut v1.2.0 release", files: "app.go CHANGELOG.md"}, {title: "chore(release): prepare for v1.2.0"}, {title: "Version Packages (next)"},
			{title: "release: @scope/lib@0.5.5 app@2.2.3"}, {title: "chore(main): release kiln 1.2.0"}, {title: "chore(fan): release v1.2.0"},
			{title: "[maven-release-plugin] prepare release kiln-1.2.0"}, {title: "Bump version: 1.0.0 → 1.0.1"}, {title: "1.2.0"},
			{title: "version: bump up to 3.6.5"}, {title: "Bump patch version."}, {title: "Prepare release 2.7.2 (part of #10)"},
			{title: "Setting version to 1.3.0-SNAPSHOT"}, {title: "chore: Release", files: "Cargo.toml"}, {title: "Publish", files: "lerna.json"},
			{title: "🔖 Release 1.0.1"}, {title: "Release 1.2.0 (2024-01-02)"}, {title: "chore: Release kiln version 0.4.0"},
			{title: "RELEASING: Releasing 2 package(s)", files: "package.json"}, {title: "Updating version to 1.7.0"},
			{title: "Releasing 3 package(s)", files: "package.json"},
			{title: "Bump to 10.4.2"}, {title: "Prepare release candidate 0 for v1.21.1"}, {title: ":bookmark: 1.0.1"},
			{title: "REL: set version to 1.0.1"},
			{title: "[artifactory-release] Next development version"}, {title: "Applying package updates.", files: "package.json"},
			{title: "[jgitflow-maven-plugin]updating poms for 1.1-SNAPSHOT development"},
			{title: "Increment version"}, {title: "Back to development: 1.4"}, {title: "Bump package version to 2.0.1"},
			{title: "chore(release): update package versions"}, {title: "[maven-release-plugin] rollback the release of kiln-1.2"},
			{title: "[Gradle Release Plugin] - new version commit:  '1.2-SNAPSHOT'."},
			{title: "(cargo-release) start next development iteration 0.2.1-alpha.0"}, {title: "Version bump", files: "lib/version.rb"},
			{title: "*: release 0.4.0-rc.0", files: "VERSION"}, {title: "Release v1.2.0", files: "go.sum VERSION CHANGELOG.md"}},
		listed: {
			{title: "refactor: split the loader & add validation"}, {title: "refactor: rename --old"}, {title: "Refactor the loop to fix a hang"},
			{title: "Refactor the command line", files: "app.go .changeset/a.md"},
			{title: "Fix typo in flag name"}, {title: "Fix comments being dropped"}, {title: "Fix lint rule for tabs"}, {title: "lint: report tabs"},
			{title: "feat(lint): report tabs"}, {title: "Detect dead code"}, {title: "Add x", labels: "documentation"},
			{title: "Put the status code in the log"}, {title: "Merge variables from two files"}, {title: "Remove unused packages on upgrade"},
			{title: "Go 1.22"}, {title: "Update go version to 1.22"}, {title: "Rollback to 1.2"}, {title: "Update packages"},
			{title: "Upgrade npm to 10.2.0"}, {title: "Upgrade npm version to 10.2.0"}, {title: "Upgrade to 1.27.0"}, {title: "Update package.json"},
			{title: "Refactor the client to retry"}, {title: "Publish packages"}, {title: "Update next 16.2.6 → 16.2.7 (patch)"}, {title: "Release the lock"}, {title: "Update version", files: "Dockerfile"}, {title: "Update to 1.27"}, {title: "Update Go to 1.22"}, {title: "chart: release 1.2.0"}, {title: "Release 1.2.0", files: "go.sum"},
			{title: "Release 1.2.1", files: "VERSION client.go client_test.go"},
		},
	})
}

func TestSkips(t *testing.T) {
	skip := config.Skip{Labels: []string{"Internal"}, Authors: []string{"@sync-bot"}, Titles: []config.Pattern{"^Sync"}, Paths: []config.Glob{"tools"}, Keep: []string{classify.DocsOnly}}
	checkOmissions(t, notes.Scope{Config: config.Config{Skip: skip}}, map[string][]pr{
		notes.None:           {{body: block("NONE"), labels: "internal,breaking"}},
		notes.SkipLabel:      {{labels: "internal", body: block("Add x")}, {labels: "Skip-Changelog"}, {labels: "release-note-none"}, {labels: "release-note/none"}},
		notes.SkippedAuthor:  {{author: "Sync-Bot[bot]"}},
		notes.SkippedTitle:   {{title: "Sync the lists"}},
		classify.SkippedPath: {{files: "tools/a.go"}},
		listed:               {{files: "tools/a.go", body: block("Add x")}, {files: "README.md"}, {labels: "priority/none"}},
	})
}

func TestComponents(t *testing.T) {
	others := []config.Component{{Name: "resizer"}}
	checkOmissions(t, notes.Scope{Component: config.Component{Name: "scaler", Paths: []config.Glob{"scaler"}}, Others: others}, map[string][]pr{
		notes.OutsideComponent: {{files: "resizer/a.go", body: block("NONE")}, {files: "scaler-chart/a.yaml"}, {title: "feat!: drop x", files: "scaler/README.md resizer/a.go"}},
		classify.DocsOnly:      {{files: "scaler/README.md resizer/a.go"}},
		classify.TestsOnly:     {{files: "scaler/a_test.go resizer/a_test.go"}},
		listed:                 {{files: "lib/a.go", labels: "Area/Scaler"}, {files: "scaler/a.go", labels: "area/resizer"}, {files: "scaler/a_test.go lib/a.go"}},
	})
	checkOmissions(t, notes.Scope{Component: config.Component{Name: "scaler"}, Others: others}, map[string][]pr{
		notes.OutsideComponent: {{labels: "area/resizer"}},
		listed:                 {{labels: "area/scaler"}, {labels: "area/scaler,area/resizer"}, {}},
	})
	checkOmissions(t, notes.Scope{Limit: []config.Glob{"examples"}}, map[string][]pr{
		notes.OutsidePath: {{files: "app.go"}},
		listed:            {{files: "examples/a.yaml"}},
	})
}

func TestABackportsSkipLabelLeavesTheOriginalsNote(t *testing.T) {
	change := pr{body: block("Add x")}.change(1)
	change.Backport = &forge.PullRequest{Number: 2, Body: block(""), Labels: []string{"release-note-none"}}
	if got := summary(decideChanges(t, notes.Scope{}, change)); got != "Add x" {
		t.Errorf("got %q", got)
	}
}
