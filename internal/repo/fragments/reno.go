package fragments

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"gopkg.in/yaml.v3"

	"github.com/relnotes/relnotes/internal/text/markdown"
	"github.com/relnotes/relnotes/internal/text/yamlfile"
)

type renoSettings struct {
	NotesDir string `yaml:"notesdir"`
	// Sections has a key and a title for each, and perhaps a level.
	Sections [][]string `yaml:"sections"`
}

func openReno(folder, file, text string) (*tool, error) {
	settings := renoSettings{NotesDir: "notes"}
	if err := yamlfile.DecodeKnown(file, []byte(text), &settings); err != nil {
		return nil, err
	}
	if settings.Sections == nil {
		settings.Sections = [][]string{
			{"features", "New Features"}, {"issues", "Known Issues"}, {"upgrade", "Upgrade Notes"},
			{"deprecations", "Deprecation Notes"}, {"critical", "Critical Issues"}, {"security", "Security Issues"},
			{"fixes", "Bug Fixes"}, {"other", "Other Notes"},
		}
	}
	notes := path.Join(folder, "releasenotes", settings.NotesDir) + "/"
	has := func(file string) bool {
		return strings.HasPrefix(file, notes) && path.Ext(file) == ".yaml" && !isReadmeOrTemplate(file)
	}
	return &tool{name: "reno", has: has, parse: settings.parse, keepsFiles: true}, nil
}

// renoTexts is a section of a note: one text, or a list of them.
type renoTexts []string

// UnmarshalYAML takes either form.
func (t *renoTexts) UnmarshalYAML(node *yaml.Node) error {
	if node.Kind == yaml.ScalarNode {
		*t = renoTexts{node.Value}
		return nil
	}
	return node.Decode((*[]string)(t))
}

// parse also takes the prelude, and any section that the settings lack: somebody wrote it to be read.
func (s renoSettings) parse(file, text string) (f fragment, err error) {
	var sections map[string]renoTexts
	if err := yaml.Unmarshal([]byte(text), &sections); err != nil {
		return f, malformed(file, 1, "a note has a list of texts under keys such as features and fixes: %s",
			markdown.OneLine(err.Error()))
	}
	var keys []string
	titles := map[string]string{}
	for _, section := range s.Sections {
		if len(section) > 1 {
			keys, titles[section[0]] = append(keys, section[0]), section[1]
		}
	}
	for _, key := range append(keys, slices.Sorted(maps.Keys(sections))...) {
		for _, rst := range sections[key] {
			if text := strings.TrimSpace(markdown.FromRST(rst)); text != "" && key != "" {
				section := cmp.Or(titles[key], strings.ToUpper(key[:1])+key[1:])
				f.more = append(f.more, Note{Text: text, RST: rst, Type: key, Section: section})
			}
		}
		delete(sections, key)
	}
	return f, nil
}
