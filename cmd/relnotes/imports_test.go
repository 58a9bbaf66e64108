package main

import (
	"fmt"
	"os/exec"
	"slices"
	"strings"
	"testing"
)

const module = "github.com/relnotes/relnotes"

// levels are the layout of docs/contributing/architecture.md, lowest first. A name stands for the packages below it too.
var levels = [][]string{
	{"text", "base"},
	{"changelog", "render", "templates", "ghsource", "forge", "git", "config", "registry", "htmlpage", "model", "terminal"},
	{"repo"},
	{"release"},
	{"job"},
	{"cmd", "relnotes", "action"},
	{"testing"},
}

// soleImporters keeps each forge's own client behind the seam.
var soleImporters = map[string]string{
	"github.com/google/go-github": "ghsource", "gitlab.com/": "forge/gitlab", "code.gitea.io/": "forge/gitea",
}

// shortName is an import path as the manual writes it.
func shortName(path string) string {
	if path == module {
		return "relnotes"
	}
	return strings.TrimPrefix(strings.TrimPrefix(path, module+"/"), "internal/")
}

// levelOf is -1 for a package that has no place in the layout.
func levelOf(name string) int {
	top, _, _ := strings.Cut(name, "/")
	return slices.IndexFunc(levels, func(level []string) bool { return slices.Contains(level, top) })
}

// jobOf is empty for a package that belongs to no job.
func jobOf(name string) string {
	if parts := strings.Split(name, "/"); parts[0] == "job" {
		return parts[1]
	}
	return ""
}

// objection says why a package may not import a path, or is empty.
func objection(importer, path string) string {
	for prefix, only := range soleImporters {
		if strings.HasPrefix(path, prefix) && importer != only {
			return fmt.Sprintf("only %s may", only)
		}
	}
	switch imported := shortName(path); {
	case !strings.HasPrefix(path, module):
		if importer == "changelog" && (path == "os" || strings.HasPrefix(path, "net/http")) {
			return "it does no I/O"
		}
	case levelOf(imported) > levelOf(importer):
		return "imports never go up"
	case jobOf(importer) != "" && jobOf(imported) != "" && jobOf(imported) != jobOf(importer):
		return "no job imports another"
	}
	return ""
}

func TestImportsFollowTheLayout(t *testing.T) {
	out, err := exec.Command("go", "list", "-f", `{{.ImportPath}} {{join .Imports " "}}`, module+"/...").Output()
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(out)) {
		path, imports, _ := strings.Cut(strings.TrimSpace(line), " ")
		importer := shortName(path)
		if levelOf(importer) < 0 {
			t.Errorf("%s has no place in the layout", importer)
		}
		for imported := range strings.FieldsSeq(imports) {
			if why := objection(importer, imported); why != "" {
				t.Errorf("%s may not import %s: %s", importer, imported, why)
			}
		}
	}
}

func TestLayoutRulesCatchWrongImports(t *testing.T) {
	for importer, imported := range map[string]string{
		"text/cite": "forge", "job/audit": "job/lint", "release/plan": "job/update", "job/tag": "testing/testrepo",
	} {
		if objection(importer, module+"/internal/"+imported) == "" {
			t.Errorf("%s may import %s", importer, imported)
		}
	}
}
