package main

import (
	"os"
	"os/exec"
	"regexp"
	"strings"
	"testing"
)

const module = "github.com/relnotes/relnotes/"

// layers reads each package's row from the table in the manual.
func layers(t *testing.T) map[string]int {
	page, err := os.ReadFile("../../docs/architecture.md")
	if err != nil {
		t.Fatal(err)
	}
	rows := map[string]int{}
	for row, line := range regexp.MustCompile("(?m)^\\| `([\\w/`, ]+)` \\|").FindAllStringSubmatch(string(page), -1) {
		for name := range strings.SplitSeq(line[1], "`, `") {
			rows[module+name] = row + 1
		}
	}
	return rows
}

func TestImportsPointOneWay(t *testing.T) {
	out, err := exec.Command("go", "list", "-f", `{{.ImportPath}} {{join .Imports " "}}`, module+"...").Output()
	if err != nil {
		t.Fatal(err)
	}
	rows := layers(t)
	for line := range strings.Lines(string(out)) {
		importer, imports, _ := strings.Cut(strings.TrimSpace(line), " ")
		if rows[importer] == 0 {
			t.Errorf("%s is missing from docs/architecture.md", importer)
		}
		for imported := range strings.FieldsSeq(imports) {
			switch {
			case strings.HasPrefix(imported, module) && rows[imported] <= rows[importer],
				strings.HasPrefix(imported, module+"internal/fake"), imported == module+"internal/testrepo",
				strings.Contains(imported, "go-github") && importer != module+"ghsource",
				importer == module+"changelog" && (imported == "os" || strings.HasPrefix(imported, "net/http")):
				t.Errorf("%s may not import %s", importer, imported)
			}
		}
	}
}
