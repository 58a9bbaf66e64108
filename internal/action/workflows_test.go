package action

import (
	"go/version"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/rhysd/actionlint"
)

const root = "../.."

var (
	yamlBlock  = regexp.MustCompile("(?s)```yaml\n(.*?)```")
	thisAction = regexp.MustCompile(`relnotes/relnotes@\S+`)
)

// lintWorkflow points uses of this action at action.yml, so that inputs and outputs are checked too.
func lintWorkflow(t *testing.T, name, workflow string) []*actionlint.Error {
	t.Helper()
	linter, err := actionlint.NewLinter(io.Discard, &actionlint.LinterOptions{})
	if err != nil {
		t.Fatal(err)
	}
	project, err := actionlint.NewProject(root)
	if err != nil {
		t.Fatal(err)
	}
	problems, err := linter.Lint(name, []byte(thisAction.ReplaceAllString(workflow, "./")), project)
	if err != nil {
		t.Fatal(err)
	}
	return problems
}

func TestWorkflowsPassActionlint(t *testing.T) {
	for pattern, atLeast := range map[string]int{".github/workflows/*.yml": 3, "docs/*.md": 6, "README.md": 0} {
		paths, _ := filepath.Glob(filepath.Join(root, pattern))
		count := 0
		for _, path := range paths {
			for _, workflow := range workflowsIn(t, path) {
				count++
				for _, problem := range lintWorkflow(t, path, workflow) {
					t.Errorf("%v, in\n%s", problem, workflow)
				}
			}
		}
		if count < atLeast {
			t.Errorf("found %d workflows in %s, want at least %d", count, pattern, atLeast)
		}
	}
}

func workflowsIn(t *testing.T, path string) (workflows []string) {
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	if filepath.Ext(path) != ".md" {
		return []string{string(data)}
	}
	for _, block := range yamlBlock.FindAllStringSubmatch(string(data), -1) {
		if strings.Contains(block[1], "\njobs:") {
			workflows = append(workflows, block[1])
		}
	}
	return workflows
}

func TestActionlintKnowsTheInputs(t *testing.T) {
	problems := lintWorkflow(t, "typo.yml", `
on: push
jobs:
  release:
    runs-on: ubuntu-latest
    steps:
      - uses: relnotes/relnotes@main
        with: {drafted: true}
`)
	if len(problems) != 1 || !strings.Contains(problems[0].Message, `input "drafted" is not defined`) {
		t.Errorf("got %v", problems)
	}
}

// Organisations that require pinned actions apply that to the ones nested in an action too.
func TestActionsArePinnedByCommit(t *testing.T) {
	paths, _ := filepath.Glob(filepath.Join(root, ".github/workflows/*.yml"))
	uses, pinned := regexp.MustCompile(`uses: *(\S+)`), regexp.MustCompile(`^\./|@[0-9a-f]{40}$`)
	for _, path := range append(paths, filepath.Join(root, "action.yml")) {
		for _, match := range uses.FindAllStringSubmatch(workflowsIn(t, path)[0], -1) {
			if !pinned.MatchString(match[1]) {
				t.Errorf("%s uses %s", path, match[1])
			}
		}
	}
}

// pre-commit builds the hook with exactly the Go that it names.
func TestPreCommitHookNamesAGoThatCanBuildIt(t *testing.T) {
	find := func(file, pattern string) string {
		match := regexp.MustCompile(pattern).FindStringSubmatch(workflowsIn(t, filepath.Join(root, file))[0])
		if match == nil {
			t.Fatalf("%s has no %s", file, pattern)
		}
		return "go" + match[1]
	}
	hook, needed := find(".pre-commit-hooks.yaml", `language_version: (\d+\.\d+\.\d+)`), find("go.mod", `\ngo (\S+)`)
	if version.Compare(hook, needed) < 0 {
		t.Errorf("the hook has %s, and go.mod needs %s", hook, needed)
	}
}
