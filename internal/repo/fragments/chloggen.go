package fragments

import (
	"cmp"
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/relnotes/relnotes/internal/base/sliceutil"
	"github.com/relnotes/relnotes/internal/text/yamlfile"
)

func openChloggen(folder, file, text string) (*tool, error) {
	var settings struct {
		EntriesDir string         `yaml:"entries_dir"`
		Template   string         `yaml:"template_yaml"`
		Types      []chloggenType `yaml:"change_types"`
	}
	if err := yamlfile.DecodeKnown(file, []byte(text), &settings); err != nil {
		return nil, err
	}
	entries := path.Join(folder, cmp.Or(settings.EntriesDir, ".chloggen"))
	template := path.Join(folder, settings.Template)
	has := func(name string) bool {
		return isIn(name, entries, ".yaml", ".yml") && name != file && name != template
	}
	types := slices.Concat(settings.Types, chloggenTypes)
	parse := func(file, text string) (fragment, error) { return parseChloggen(file, text, types) }
	return &tool{name: "chloggen", has: has, parse: parse}, nil
}

type chloggenType struct{ Key, Heading string }

// chloggenTypes are those of chloggen's own template. A project may declare more.
var chloggenTypes = []chloggenType{
	{"breaking", "Breaking changes"}, {"deprecation", "Deprecations"}, {"new_component", "New components"},
	{"enhancement", "Enhancements"}, {"bug_fix", "Bug fixes"}, {"telemetry", ""},
}

func parseChloggen(file, text string, types []chloggenType) (f fragment, err error) {
	var entry struct {
		Type      yamlfile.Located `yaml:"change_type"`
		Component yamlfile.Located `yaml:"component"`
		Note      yamlfile.Located `yaml:"note"`
		Subtext   yamlfile.Located `yaml:"subtext"`
	}
	if err := yamlfile.DecodeKnown(file, []byte(text), &entry); err != nil {
		return f, err
	}
	f.Type, f.Text, f.component = strings.ToLower(entry.Type.Text), entry.Note.Text, entry.Component.Text
	at := slices.IndexFunc(types, func(t chloggenType) bool { return strings.EqualFold(t.Key, f.Type) })
	if at < 0 {
		var keys []string
		for _, t := range types {
			keys = sliceutil.AppendNew(keys, t.Key)
		}
		return f, malformed(file, entry.Type.Line, "change_type can't be %q; it is one of %s", entry.Type.Text,
			strings.Join(keys, ", "))
	}
	if f.Text == "" {
		return f, malformed(file, entry.Note.Line, "the fragment has no text; write it after note:")
	}
	if f.component != "" {
		f.Text = "`" + strings.Trim(f.component, "`") + "`: " + f.Text
	}
	if entry.Subtext.Text != "" {
		f.Text += "\n\n" + entry.Subtext.Text
	}
	isOrnament := func(r rune) bool { return unicode.In(r, unicode.So, unicode.Mn, unicode.Zs) }
	f.Breaking, f.Section = f.Type == "breaking", strings.TrimFunc(types[at].Heading, isOrnament)
	return f, nil
}
