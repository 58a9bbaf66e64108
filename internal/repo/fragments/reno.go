package fragments

import (
	"path"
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

// parse takes the sections that the settings name, as reno does, and the prelude. Other tools, such as Istio's,
// keep files of another form in the same folder.
func (s renoSettings) parse(file, text string) (f fragment, err error) {
	const form = "a note has a list of texts under keys such as features and fixes"
	var sections map[string]yaml.Node
	if err := yaml.Unmarshal([]byte(text), &sections); err != nil {
		return f, malformed(file, 1, "%s: %s", form, markdown.OneLine(err.Error()))
	}
	for _, section := range append([][]string{{"prelude", "Prelude"}}, s.Sections...) {
		if len(section) < 2 {
			continue
		}
		node := sections[section[0]]
		texts := []string{node.Value}
		if node.Kind != yaml.ScalarNode && node.Decode(&texts) != nil {
			return f, malformed(file, node.Line, form)
		}
		for _, rst := range texts {
			if text := strings.TrimSpace(markdown.FromRST(rst)); text != "" {
				f.more = append(f.more, Note{Text: text, RST: rst, Type: section[0], Section: section[1]})
			}
		}
	}
	return f, nil
}
