package surface

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/relnotes/relnotes/internal/base/paths"

	"github.com/relnotes/relnotes/internal/testing/testrepo"
)

func crd(fields string) string {
	return "kind: CustomResourceDefinition\nspec:\n  group: example.org\n  names: {kind: Kiln}\n  versions:\n" +
		"  - {name: v1, served: true, schema: {openAPIV3Schema: {properties: {" + fields + "}}}}\n"
}

func flags(definitions ...string) string {
	code := "package main\nimport (\"flag\"; \"example.org/app/config\")\n"
	for _, definition := range definitions {
		code += "var _ = flag.Int(" + definition + ", ``)\n"
	}
	return code
}

// files are what one commit writes.
type files map[string]string

// The first commit of each history is the start, and the others are pull requests 1, 2 and so on.
var histories = map[string]struct {
	commits []files
	want    string
}{
	"a flag that is added, then moved": {[]files{
		{"a/a.go": flags()},
		{"a/a.go": flags("`fast`, 1")},
		{"a/a.go": flags(), "b/b.go": flags("`fast`, 1")},
	}, "b --fast: added by [1]\n"},
	"a flag that is moved, then removed": {[]files{
		{"a/a.go": flags("`fast`, 1")},
		{"a/a.go": flags(), "b/b.go": flags("`fast`, 1")},
		{"b/b.go": flags()},
	}, "a --fast: removed by [2]\n"},
	"a flag that is added twice, and one that comes and goes": {[]files{
		{"a.go": flags()},
		{"a.go": flags("`fast`, 1", "`brief`, 1")},
		{"a.go": flags()},
		{"a.go": flags("`fast`, 1")},
		{"a.go": flags("`fast`, 2")},
	}, ". --fast: added by [3]\n"},
	"a default that changes in another package": {[]files{
		{"go.mod": "module example.org/app", "a.go": flags("`n`, config.N"), "config/c.go": "package config\nconst N = 1"},
		{"config/c.go": "package config\nconst N = 2"},
		{"a.go": flags("`n`, config.N", "`m`, 0")},
	}, ". -m: added by [2]\n. -n: changed default from 1 to 2 by [1]\n"},
	"a default that changes while its program stays the same": {[]files{
		{
			"go.mod": "module example.org/app", "cmd/a/a.go": flags("`n`, config.N"),
			"config/c.go": "package config\nconst N = 1",
		},
		{"config/c.go": "package config\nconst N = 2"},
	}, "cmd/a -n: changed default from 1 to 2 by [1]\n"},
	"a flag that is named in a package that stays the same": {[]files{
		{"go.mod": "module example.org/app", "a/a.go": flags(), "config/c.go": "package config\nconst N = `fast`"},
		{"a/a.go": flags("config.N, 1")},
	}, "a --fast: added by [1]\n"},
	"the flags and dependencies of a project's own tools": {[]files{
		{"tools/gen/a.go": flags("`out`, 1"), "tools/mod/go.mod": "require example.org/a v1.0.0", "pkg/tools/a.go": flags()},
		{"tools/gen/a.go": flags(), "tools/mod/go.mod": "require example.org/a v1.1.0", "pkg/tools/a.go": flags("`in`, 1")},
	}, "pkg/tools --in: added by [1]\n" +
		"tools/mod/go.mod example.org/a: changed from v1.0.0 to v1.1.0, unlisted by [1]\n"},
	"a CRD that is added, then changes its group and its folder": {[]files{
		{"a.txt": ""},
		{"a/crd.yaml": strings.Replace(crd(""), "example.org", "old.example.org", 1)},
		{"a/crd.yaml": crd("")},
		{"a/crd.yaml": "", "b/crd.yaml": crd("")},
	}, "example.org Kiln: added by [1]\n"},
	"a default that returns to where it began, and then changes": {[]files{
		{"a.go": flags("`n`, 1")}, {"a.go": flags("`n`, 2")}, {"a.go": flags("`n`, 1")}, {"a.go": flags("`n`, 3")},
	}, ". -n: changed default from 1 to 3 by [3]\n"},
	"a dependency that is raised, then dropped": {[]files{
		{"go.mod": "require example.org/a v1.0.0"}, {"go.mod": "require example.org/a v1.1.0"}, {"go.mod": "module m"},
	}, "go.mod example.org/a: removed by [2]\ngo.mod example.org/a: changed from  to , unlisted by []\n"},
	"a dependency with several versions, and one that is only spelled anew": {[]files{
		{"pyproject.toml": `project.dependencies = ["a>=1; os_name=='nt'", "a>=2; os_name!='nt'", "b >= 1, < 2"]`},
		{"pyproject.toml": `project.dependencies = ["a>=1; os_name=='nt'", "a>=3; os_name!='nt'", "b<2,>=1"]`},
	}, "pyproject.toml a: changed from >=2 to >=3 by [1]\n"},
	"a crate that inherits from the workspace in its own manifest": {[]files{
		{"Cargo.toml": "dependencies.a.workspace = true\nworkspace.dependencies.a = '1'"},
		{"Cargo.toml": "dependencies.a.workspace = true\nworkspace.dependencies.a = '2'"},
	}, "Cargo.toml a: changed from 1 to 2 by [1]\n"},
	"an enum under allOf, a default called none, and a required status": {[]files{
		{"crd.yaml": crd("a: {allOf: [{enum: [x, y]}, {enum: [x, y, z]}]}, b: {}, status: {properties: {c: {}}}")},
		{"crd.yaml": crd("a: {enum: [x]}, b: {default: none}, status: {required: [c], properties: {c: {}}}")},
	}, "example.org Kiln.v1.a: changed enum from x, y to x, breaks by [1]\n" +
		"example.org Kiln.v1.b: changed default from  to none by [1]\n" +
		"example.org Kiln.v1.status.c: changed required from optional to required by [1]\n"},
	"a CRD that loses its kind": {[]files{
		{"crd.yaml": crd("")},
		{"crd.yaml": strings.Replace(crd(""), "kind: Kiln", "plural: kilns", 1)},
	}, "crd.yaml is unparsed\n"},
	"files that are cut short, beside what is new": {[]files{
		{"crd.yaml": crd(""), "a.go": flags("`old`, 1")},
		{
			"crd.yaml": "a: [", "a.go": "package main\nfunc (", "b.go": flags("`new`, 1"),
			"oven.yaml": strings.Replace(crd(""), "Kiln", "Oven", 1),
		},
	}, ". --new: added by [1]\nexample.org Oven: added by [1]\na.go is unparsed\ncrd.yaml is unparsed\n"},
	"a file that never parses": {[]files{
		{"a.go": flags("`old`, 1"), "b.go": flags("{{.Name}}")},
		{"a.go": flags("`new`, 1")},
	}, ". --new: added by [1]\n. --old: removed by [1]\nb.go is unparsed\n"},
	"a date among a chart's values": {[]files{
		{"Chart.yaml": "name: kiln", "values.yaml": "since: 2020-01-01"},
		{"values.yaml": "since: 2021-01-01"},
	}, "kiln since: changed default from 2020-01-01 to 2021-01-01 by [1]\n"},
	"a field in two copies of a CRD": {[]files{
		{"a/crd.yaml": crd(""), "b/crd.yaml": crd("")},
		{"b/crd.yaml": crd("fan: {}")},
		{"a/crd.yaml": crd("fan: {}")},
		{"a/crd.yaml": crd("fan: {properties: {speed: {}}}")},
	}, "example.org Kiln.v1.fan: added by [1]\n"},
	"a value that leaves with its parent": {[]files{
		{"Chart.yaml": "name: kiln", "values.yaml": "fan: {speed: 1}"},
		{"values.yaml": ""},
		{"values.yaml": "fan: {}"},
	}, "kiln fan.speed: removed, breaks by [1]\n"},
	"a dependency that is raised twice": {[]files{
		{"package.json": `{"dependencies": {"a": "1", "a.b": "1"}}`},
		{"package.json": `{"dependencies": {"a": "2", "a.b": "1"}}`},
		{"package.json": `{"dependencies": {"a": "2", "a.b": "2"}}`},
		{"package.json": `{"dependencies": {"a": "3", "a.b": "2"}}`},
	}, "package.json a: changed from 1 to 3 by [1 3]\npackage.json a.b: changed from 1 to 2 by [2]\n"},
	"a package's own binaries": {[]files{
		{"package.json": `{"name": "a", "version": "1.0.0", "dependencies": {"a-linux": "1.0.0", "b": "1.0.0"}}`},
		{"package.json": `{"name": "a", "version": "1.1.0", "dependencies": {"a-linux": "1.1.0", "b": "1.1.0"}}`},
	}, "package.json b: changed from 1.0.0 to 1.1.0 by [1]\n"},
	"a bump that is taken back": {[]files{
		{"go.mod": "require example.org/a v1.0.0"},
		{"go.mod": "require example.org/a v1.1.0"},
		{"go.mod": "require example.org/a v1.0.0"},
	}, strings.Repeat("go.mod example.org/a: changed from  to , unlisted by []\n", 2)},
	"Go API among harmless edits": {[]files{
		{"lib/a.go": "package lib\nfunc A() {}\nfunc B() {}"},
		{"lib/a.go": "package lib\nfunc A() {}", "lib/b.go": "package lib\nfunc B() {}"},
		{"lib/a.go": "package lib\nfunc A(int) {}"},
		{"lib/a.go": "package lib\nfunc A(n int) {}"},
		{"lib/b.go": "package lib"},
	}, "lib A: changed from func() to func(int) by [2]\nlib B: removed by [4]\n"},
	"a type that is renamed behind an alias, which then goes": {[]files{
		{"a.go": "package p\ntype Old struct{}\nfunc F(*Old)"},
		{"a.go": "package p\ntype New struct{}\ntype Old = New\nfunc F(*New)"},
		{"a.go": "package p\ntype New struct{}\nfunc F(*New)"},
	}, ". F: changed from func(*Old) to func(*New) by [2]\n. Old: removed by [2]\n"},
}

func TestItemsAreTiedToTheirChanges(t *testing.T) {
	t.Setenv("GIT_NO_LAZY_FETCH", "0")
	for name, test := range histories {
		t.Run(name, func(t *testing.T) {
			r, request := testrepo.New(t, t.TempDir()), Request{GoAPI: true}
			for i, commit := range test.commits {
				for file, content := range commit {
					r.Write(file, content)
				}
				if request.To = r.Commit(fmt.Sprint("Edit ", i)); i == 0 {
					request.From = request.To
				}
			}
			r.Git("config", "uploadpack.allowFilter", "true")
			r.Git("config", "uploadpack.allowAnySHA1InWant", "true")
			blobless := filepath.Join(t.TempDir(), "clone")
			r.Git("clone", "-q", "--bare", "--filter=blob:none", "file://"+filepath.ToSlash(r.Dir), blobless)

			for _, dir := range []string{r.Dir, blobless} {
				if got := summarize(compare(t, dir, request), true); got != test.want {
					t.Errorf("got:\n%s\nwant:\n%s", got, test.want)
				}
			}
			if packs, _ := filepath.Glob(filepath.Join(blobless, "objects/pack/*.pack")); len(packs) != 2 {
				t.Errorf("%d packs, want the clone's and one download", len(packs))
			}
		})
	}
}

func TestACatalogAboveTheComponent(t *testing.T) {
	r := testrepo.New(t, t.TempDir())
	pin := func(version string) string {
		r.Write("pnpm-workspace.yaml", "catalog: {glaze: "+version+"}")
		return r.Commit("Edit")
	}
	for _, name := range []string{"a", "b"} {
		r.Write(name+"/package.json", `{"dependencies": {"glaze": "catalog:"}}`)
	}
	from, _, to := pin("1.0.0"), pin("1.1.0"), pin("1.2.0")
	inside := func(file string) bool { return paths.IsUnder(file, "b") }
	got := summarize(compare(t, r.Dir, Request{From: from, To: to, Folders: []string{"b"}, Include: inside}), true)
	if want := "b/package.json glaze: changed from 1.0.0 to 1.2.0 by [1 2]\n"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
