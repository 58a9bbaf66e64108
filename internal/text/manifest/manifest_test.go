package manifest

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

// samples have @ where the package's own version stands.
var samples = []struct {
	file, text, name, requires string
	members, dependencies      []string
}{
	{
		file: "go.mod", name: "example.org/kiln/v2", requires: "1.24",
		text: `module example.org/kiln/v2
go 1.24
require (
	example.org/heat v0.0.0
	example.org/fork v1.0.0
	example.org/kiln/api v0.1.0
	example.org/far v1.1.0 // indirect
)
replace example.org/heat => example.org/heat v0.27.1
replace example.org/fork v1.0.0 => example.org/spoon v1.0.1
replace example.org/far v1.0.0 => example.org/far v1.0.5
replace example.org/kiln/api => ./api
`,
		dependencies: []string{"direct example.org/heat v0.27.1", "direct example.org/fork v1.0.1 example.org/spoon",
			"direct example.org/kiln/api v0.1.0 ./api", "indirect example.org/far v1.1.0"},
	},
	{
		file: "web/package.json", name: "kiln", requires: ">=20", members: []string{"packages/*"},
		text: `
 {"description": "über 1.2.3", "config": {"version": "1.2.3"}, "name": "kiln",
	"version" : "@", "engines": {"node": ">=20"}, "workspaces": {"packages": ["packages/*"]},
	"devDependencies": {"lint": "~2.0.0"}, "dependencies": {"left": "^1.2.3", "lid": "file:../lid"}}`,
		dependencies: []string{"direct left ^1.2.3", "direct lid ../lid", "development lint ~2.0.0"},
	},
	{
		file: "Cargo.toml", name: "kiln", requires: "1.80", members: []string{"crates/*", "!crates/old"},
		text: `# version = "1.2.3"
[[bin]]
name = "fire"
[package]
name = "kiln"
version = '@' # ours
rust-version = "1.80"
[workspace]
members = ["crates/*"]
exclude = ["crates/old"]
[dependencies]
heat = "1.2.3"
air = { package = "fan", path = "crates/fan", version = "=0.3.0" }
lid.workspace = true
[target.'cfg(unix)'.dev-dependencies.probe]
git = "https://example.org/probe"
tag = "v2"
`,
		dependencies: []string{"direct heat 1.2.3", "direct fan =0.3.0 crates/fan", "direct lid",
			"development probe v2 https://example.org/probe"},
	},
	{
		file: "pyproject.toml", name: "Kiln", requires: ">=3.10",
		text: `[project]
name = "Kiln"
version = "@"
requires-python = ">=3.10"
dependencies = ["Heat_Pump[fast] >=1.0, <2 ; os_name == 'nt'", "lid", "fan (==2.0)"]
optional-dependencies = { color = ["glaze~=1.1"], test = ["probe"] }
[dependency-groups]
all = [{ include-group = "x" }, "lint>=3"]
`,
		dependencies: []string{"direct heat-pump >=1.0, <2", "direct lid", "direct fan ==2.0", "direct glaze ~=1.1",
			"development probe", "development lint >=3"},
	},
	{
		file: "poetry/pyproject.toml", name: "kiln", requires: "^3.9",
		text: `[tool.poetry]
name = "kiln"
version = "@"
[tool.poetry.dependencies]
python = "^3.9"
heat = [{ version = "^1", python = "<3.11" }, { version = "^2", python = ">=3.11" }]
[tool.poetry.group.dev.dependencies]
lint = "*"
`,
		dependencies: []string{"direct heat ^1", "direct heat ^2", "development lint *"},
	},
	{
		file: "charts/kiln/Chart.yaml", name: "kiln",
		text: `name: kiln
appVersion: "1.2.3"
version: &own "@" # 1.2.3
dependencies:
  - {name: fan, version: 1.10, repository: "file://../fan"}
  - name: heat
    version: ~2.0.0
    repository: https://example.org/charts
`,
		dependencies: []string{"direct fan 1.10 ../fan", "direct heat ~2.0.0 https://example.org/charts"},
	},
}

var savedAs = map[string]func(string) string{
	"plain":        func(text string) string { return text },
	"BOM and CRLF": func(text string) string { return "\ufeff" + strings.ReplaceAll(text, "\n", "\r\n") },
}

func TestParseAndEdit(t *testing.T) {
	for _, sample := range samples {
		for variant, save := range savedAs {
			t.Run(sample.file+" "+variant, func(t *testing.T) {
				with := func(version string) string { return save(strings.ReplaceAll(sample.text, "@", version)) }
				m, err := Parse(sample.file, []byte(with("1.2.3")))
				if err != nil {
					t.Fatal(err)
				}
				var dependencies []string
				for _, d := range m.Dependencies {
					line := fmt.Sprintln(d.Kind, d.Name, d.Version.Text, d.Source, d.Path)
					dependencies = append(dependencies, strings.Join(strings.Fields(line), " "))
				}
				if m.Name != sample.name || m.Requires != sample.requires || !slices.Equal(m.Members, sample.members) ||
					!slices.Equal(dependencies, sample.dependencies) {
					t.Errorf("got %q, %q, %q, %q", m.Name, m.Requires, m.Members, dependencies)
				}
				if m.Format == GoMod {
					return
				}
				edited, err := Apply([]byte(with("1.2.3")), []Edit{{m.Version, "1.10.0"}})
				if err != nil || string(edited) != with("1.10.0") {
					t.Errorf("edited to %q, %v", edited, err)
				}
			})
		}
	}
}

func TestBadFilesAreNamed(t *testing.T) {
	for _, c := range [][3]string{
		{"a/package.json", "{\n\"name\": \"x\",\n<<<<<<< HEAD\n", "a/package.json: line 3 is not valid JSON"},
		{"package.json", "", "package.json: line 1"},
		{"package.json", "\xff\xfe{\x00}\x00", "save it as UTF-8"},
		{"Cargo.toml", "[package]\nname = \"x\"\nversion = \n", "Cargo.toml: line 3 is not valid TOML"},
		{"Chart.yaml", "name: x\n  version: [\n", "Chart.yaml: yaml: line 2"},
		{"go.mod", "module x\nrequire (\n", "go.mod:3"},
	} {
		if _, err := Parse(c[0], []byte(c[1])); err == nil || !strings.Contains(err.Error(), c[2]) {
			t.Errorf("%q: got %v, want %s", c[1], err, c[2])
		}
	}
}

func TestApplyRefuses(t *testing.T) {
	data := []byte(`{"version": "1.0.0", "dependencies": {"a": "\u0031.0.0"}}`)
	m, _ := Parse("package.json", data)
	for want, edits := range map[string][]Edit{
		"write it plainly":       {{m.Dependencies[0].Version, "2.0.0"}},
		"two different versions": {{m.Version, "2.0.0"}, {m.Version, "3.0.0"}},
	} {
		if _, err := Apply(data, edits); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestHasMember(t *testing.T) {
	m := Manifest{File: "web/package.json", Members: []string{"./packages/*/", "!packages/old"}}
	for folder, want := range map[string]bool{"web/packages/a": true, "web/packages/old": false, "packages/a": false} {
		if m.HasMember(folder) != want {
			t.Errorf("%s: want %v", folder, want)
		}
	}
}

func FuzzParse(f *testing.F) {
	for i, sample := range samples {
		f.Add(uint8(i), []byte(strings.ReplaceAll(sample.text, "@", "1.2.3")))
	}
	f.Fuzz(func(t *testing.T, format uint8, data []byte) {
		m, err := Parse(samples[int(format)%len(samples)].file, data)
		if err != nil {
			return
		}
		values := []Value{m.Version, m.SharedVersion, m.AppVersion}
		for _, dependency := range m.Dependencies {
			values = append(values, dependency.Version)
		}
		for _, v := range values {
			if v.end > 0 && string(data[v.start:v.end]) != v.Text {
				t.Errorf("%q is said to be where %q is", v.Text, data[v.start:v.end])
			}
		}
	})
}
