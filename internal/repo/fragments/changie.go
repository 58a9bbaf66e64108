package fragments

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/relnotes/relnotes/changelog"
	"github.com/relnotes/relnotes/internal/text/yamlfile"
)

type changieSettings struct {
	ChangesDir    string        `yaml:"changesDir"`
	UnreleasedDir string        `yaml:"unreleasedDir"`
	Kinds         []changieKind `yaml:"kinds"`
}

type changieKind struct {
	Key   string `yaml:"key"`
	Label string `yaml:"label"`
	// Auto is a bump, or a template, which is not run.
	Auto     string `yaml:"auto"`
	SkipBody bool   `yaml:"skipBody"`
}

func openChangie(folder, file, text string) (*tool, error) {
	settings := changieSettings{ChangesDir: ".changes", UnreleasedDir: "unreleased"}
	if err := yamlfile.DecodeKnown(file, []byte(text), &settings); err != nil {
		return nil, err
	}
	unreleased := path.Join(folder, settings.ChangesDir, settings.UnreleasedDir)
	has := func(file string) bool { return isIn(file, unreleased, ".yaml", ".yml") }
	return &tool{name: "changie", has: has, parse: settings.parse}, nil
}

func (s changieSettings) parse(file, text string) (f fragment, err error) {
	var change struct {
		Project   string           `yaml:"project"`
		Component string           `yaml:"component"`
		Kind      yamlfile.Located `yaml:"kind"`
		Body      yamlfile.Located `yaml:"body"`
	}
	if err := yamlfile.DecodeKnown(file, []byte(text), &change); err != nil {
		return f, err
	}
	kind, err := s.kind(file, change.Kind)
	if err != nil {
		return f, err
	}
	if change.Body.Text == "" && !kind.SkipBody {
		return f, malformed(file, change.Body.Line, "the fragment has no text; write it after body:")
	}
	f.Note = Note{Text: change.Body.Text, Type: cmp.Or(kind.Key, kind.Label),
		Section: kind.Label, Bump: level(kind.Auto).bump()}
	if level(kind.Auto).isNone() { // it is listed, and must not raise the version that others call for
		f.Bump = changelog.Patch
	}
	f.Breaking, f.component = f.Bump == changelog.Major, change.Component
	if change.Project != "" {
		f.packages = map[string]level{change.Project: ""}
	}
	return f, nil
}

func (s changieSettings) kind(file string, named yamlfile.Located) (changieKind, error) {
	if len(s.Kinds) == 0 {
		return changieKind{Key: named.Text}, nil
	}
	at := slices.IndexFunc(s.Kinds, func(k changieKind) bool {
		return named.Text != "" && (strings.EqualFold(k.Key, named.Text) || strings.EqualFold(k.Label, named.Text))
	})
	if at >= 0 {
		return s.Kinds[at], nil
	}
	var known []string
	for _, k := range s.Kinds {
		known = append(known, cmp.Or(k.Key, k.Label))
	}
	return changieKind{}, malformed(file, named.Line, "kind can't be %q; changie's settings have %s",
		named.Text, strings.Join(known, ", "))
}
