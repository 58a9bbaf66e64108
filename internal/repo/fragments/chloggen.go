package fragments

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/relnotes/relnotes/internal/text/yamlfile"
)

func openChloggen(folder, file, text string) (*tool, error) {
	var settings struct {
		EntriesDir string `yaml:"entries_dir"`
		Template   string `yaml:"template_yaml"`
	}
	if err := yamlfile.DecodeKnown(file, []byte(text), &settings); err != nil {
		return nil, err
	}
	entries := path.Join(folder, cmp.Or(settings.EntriesDir, ".chloggen"))
	template := path.Join(folder, settings.Template)
	has := func(name string) bool {
		return isIn(name, entries, ".yaml", ".yml") && name != file && name != template
	}
	return &tool{name: "chloggen", has: has, parse: parseChloggen}, nil
}

// chloggenHeadings are those of chloggen's own template.
var chloggenHeadings = map[string]string{
	"breaking": "Breaking changes", "deprecation": "Deprecations", "new_component": "New components",
	"enhancement": "Enhancements", "bug_fix": "Bug fixes",
}

func parseChloggen(file, text string) (f fragment, err error) {
	var entry struct {
		Type      yamlfile.Located `yaml:"change_type"`
		Component yamlfile.Located `yaml:"component"`
		Note      yamlfile.Located `yaml:"note"`
		Subtext   yamlfile.Located `yaml:"subtext"`
	}
	if err := yamlfile.DecodeKnown(file, []byte(text), &entry); err != nil {
		return f, err
	}
	const types = "breaking, deprecation, new_component, enhancement, bug_fix, telemetry"
	f.Type, f.Text, f.component = strings.ToLower(entry.Type.Text), entry.Note.Text, entry.Component.Text
	if !slices.Contains(strings.Split(types, ", "), f.Type) {
		return f, malformed(file, entry.Type.Line, "change_type can't be %q; it is one of %s", entry.Type.Text, types)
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
	f.Breaking, f.Section = f.Type == "breaking", chloggenHeadings[f.Type]
	return f, nil
}
