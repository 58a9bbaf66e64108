package config_test

import (
	"fmt"
	"reflect"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/relnotes/relnotes/internal/config"
	"github.com/relnotes/relnotes/internal/text/version"
)

func TestFaultsNameTheirLineAndTheMend(t *testing.T) {
	for text, want := range map[string]string{
		"layout: flat\nlayuot: x":                              `c.yaml:2: unknown key "layuot"; did you mean "layout"?`,
		"components:\n  - name: a\n    path: [a]":              `c.yaml:3: unknown key "path"; did you mean "paths"?`,
		"layout: providers":                                    `c.yaml:1: layout can't be "providers"; did you mean "provider"?`,
		"contributors: maybe":                                  `c.yaml:1: contributors needs true or false`,
		"labels: [bug]":                                        "c.yaml:1: labels needs `key: value` lines",
		"version: 2":                                           "upgrade relnotes",
		"repository: example.org/owner/name":                   "must be OWNER/NAME",
		"skip:\n  titles: ['(']":                               "c.yaml:2: error parsing regexp",
		"skip:\n  paths: ['a[']":                               "c.yaml:2: \"a[\" is not a valid path pattern",
		"skip:\n  labels:\n    - #wip":                         "c.yaml:3: labels has an empty item",
		"images:\n  - name: r.example/a:{{.Version}}":          "c.yaml:2: \"r.example/a:{{.Version}}\" is not an image reference",
		"images:\n  - name: r.example/a-{arch}:1":              "list the architectures too",
		"images:\n  - {name: r.example/a, versions: recently}": "not a range of versions",
		"areas:\n  - paths: [a]":                               "c.yaml:2: an area needs a name",
		"components: [{name: a}, {name: a}]":                   `two components are named "a"`,
		"layout: flat\nlayout: kind":                           `c.yaml:2: mapping key "layout" already defined`,
		"layout: flat\nLayout: kind":                           `c.yaml:2: mapping key "layout" already defined`,
		"layout: flat\n---\nlayout: kind":                      "c.yaml:2: a second YAML document",
		"skip:\n\tlabels: [a]":                                 "indent with spaces",
		"just words":                                           "c.yaml:1: the file needs `key: value` lines",
		"areas: &a [*a]":                                       "c.yaml:1:",
		strings.Repeat("# padding\n", 500_000):                 "over the limit",
	} {
		if _, err := config.Parse("c.yaml", []byte(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.60q: got %v, want %q", text, err, want)
		}
	}
}

func TestAliasBombIsRefused(t *testing.T) {
	text := "areas:\n  - &a0 {name: x}\n"
	for level := 1; level < 30; level++ {
		text += fmt.Sprintf("  - &a%d {<<: [*a%d, *a%[2]d, *a%[2]d, *a%[2]d]}\n", level, level-1)
	}
	if _, err := config.Parse("c.yaml", []byte(text)); err == nil || !strings.Contains(err.Error(), "alias") {
		t.Errorf("got %v, want a refusal that names aliases", err)
	}
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	const clean = "layout: flat\ncontributors: true\nskip:\n  labels: [déjà vu]\nimages:\n  - name: r.example/a\n    versions: '1.10'\n"
	want, err := config.Parse("c.yaml", []byte(clean))
	if err != nil || want.Images[0].Versions != "1.10" || want.Skip.Labels[0] != "déjà vu" {
		t.Fatalf("%+v, %v", want, err)
	}
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(clean)
	if err != nil {
		t.Fatal(err)
	}
	for name, text := range map[string]string{
		"CRLF":             strings.ReplaceAll(clean, "\n", "\r\n"),
		"BOM":              "\uFEFF" + clean,
		"UTF-16":           utf16,
		"document marks":   "---\n" + clean + "---\n",
		"unquoted version": strings.ReplaceAll(clean, "'", ""),
		"letter case":      strings.ReplaceAll(clean, "layout: flat", "Layout: FLAT"),
		"yes":              strings.ReplaceAll(clean, "true", "yes"),
		"quoted true":      strings.ReplaceAll(clean, "true", `"true"`),
		"one for a list":   strings.NewReplacer("[", "", "]", "").Replace(clean),
		"empty sections":   clean + "labels:\nareas:\n",
	} {
		if got, err := config.Parse("c.yaml", []byte(text)); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%s: %+v, %v", name, got, err)
		}
	}
}

func TestImagesFollowTheVersion(t *testing.T) {
	moved := config.Image{Name: "new.example/app-{arch}:v{version}", Architectures: []string{"amd64", "arm64"}, Versions: ">= 1.24"}
	for v, want := range map[string]string{
		"1.23.9":        "",
		"1.24.0-beta.1": "new.example/app-amd64:v1.24.0-beta.1 new.example/app-arm64:v1.24.0-beta.1 ",
		"2.0.0+k1":      "new.example/app-amd64:v2.0.0_k1 new.example/app-arm64:v2.0.0_k1 ",
	} {
		got := ""
		for _, image := range moved.For(version.Parse(v), "v"+v) {
			got += image.Ref + " "
		}
		if got != want {
			t.Errorf("%s: got %q, want %q", v, got, want)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add("components:\n  - &a {name: a, paths: b, images: {name: c}}\n  - <<: *a\n    name: b\nlint: {rules: {a: off}}")
	f.Fuzz(func(t *testing.T, text string) {
		if _, err := config.Parse("c.yaml", []byte(text)); err != nil && !strings.HasPrefix(err.Error(), "c.yaml") {
			t.Errorf("the error does not name the file: %v", err)
		}
	})
}
