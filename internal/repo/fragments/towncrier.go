package fragments

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/relnotes/relnotes/internal/text/markdown"
	"github.com/relnotes/relnotes/internal/text/tomlfile"
)

type towncrierSettings struct {
	Directory    string   `toml:"directory"`
	Package      string   `toml:"package"`
	PackageDir   string   `toml:"package_dir"`
	Filename     string   `toml:"filename"`
	Template     string   `toml:"template"`
	OrphanPrefix string   `toml:"orphan_prefix"`
	Ignore       []string `toml:"ignore"`
	Sections     []struct {
		Path string `toml:"path"`
	} `toml:"section"`
	// Types and Fragments are two ways to write the same thing.
	Types     []towncrierType          `toml:"type"`
	Fragments map[string]towncrierType `toml:"fragment"`
}

type towncrierType struct {
	Directory   string `toml:"directory"`
	Name        string `toml:"name"`
	ShowContent *bool  `toml:"showcontent"`
}

// towncrier is its settings, made ready for many files.
type towncrier struct {
	*towncrierSettings
	folders []string
	types   map[string]towncrierType
}

func openTowncrier(folder, file, text string) (*tool, error) {
	if !strings.Contains(text, "towncrier") {
		return nil, nil // a fault in a pyproject.toml without it is not ours to report
	}
	var document struct {
		Tool struct {
			Towncrier *towncrierSettings `toml:"towncrier"`
		} `toml:"tool"`
	}
	if err := tomlfile.Decode(file, text, &document); err != nil {
		return nil, err
	}
	s := document.Tool.Towncrier
	if s == nil {
		return nil, nil
	}
	t := towncrier{s, s.foldersIn(folder), s.allTypes()}
	return &tool{name: "towncrier", has: t.has, parse: t.parse}, nil
}

func (s *towncrierSettings) foldersIn(base string) (folders []string) {
	sections := []string{""}
	for _, section := range s.Sections {
		sections = append(sections, section.Path)
	}
	for _, section := range sections {
		if s.Directory != "" {
			folders = append(folders, path.Join(base, s.Directory, section))
		} else {
			folders = append(folders, path.Join(base, s.PackageDir, s.Package, section, "newsfragments"))
		}
	}
	return folders
}

// allTypes returns the types by their lower-case names in file names.
func (s *towncrierSettings) allTypes() map[string]towncrierType {
	types := map[string]towncrierType{}
	for key, t := range s.Fragments {
		types[strings.ToLower(key)] = t
	}
	for _, t := range s.Types {
		types[strings.ToLower(cmp.Or(t.Directory, t.Name))] = t
	}
	if len(types) > 0 {
		return types
	}
	return map[string]towncrierType{
		"feature": {Name: "Features"},
		"bugfix":  {Name: "Bugfixes"},
		"doc":     {Name: "Improved Documentation"},
		"removal": {Name: "Deprecations and Removals"},
		"misc":    {Name: "Misc", ShowContent: new(false)},
	}
}

// typeOf returns the last part of "ISSUE.TYPE.COUNTER.EXT" that is a type, or "".
func (t towncrier) typeOf(name string) string {
	for _, part := range slices.Backward(strings.Split(strings.ToLower(name), ".")[1:]) {
		if _, ok := t.types[part]; ok {
			return part
		}
	}
	return ""
}

// has also takes a file with an issue's number and no known type, so that parse reports it.
func (t towncrier) has(file string) bool {
	if !slices.ContainsFunc(t.folders, func(folder string) bool { return isIn(file, folder) }) {
		return false
	}
	name := path.Base(file)
	ignored := slices.ContainsFunc(t.Ignore, func(pattern string) bool {
		matches, _ := path.Match(strings.ToLower(pattern), strings.ToLower(name))
		return matches
	})
	if ignored || name == path.Base(t.Template) {
		return false
	}
	issue, rest, _ := strings.Cut(name, ".")
	isNumbered := strings.Trim(issue, "0123456789") == "" && strings.IndexAny(rest, "0123456789") != 0 // not 1.2.0.rst
	return t.typeOf(name) != "" || isNumbered || strings.HasPrefix(name, cmp.Or(t.OrphanPrefix, "+"))
}

func (t towncrier) parse(file, text string) (f fragment, err error) {
	if f.Type = t.typeOf(path.Base(file)); f.Type == "" {
		types := strings.Join(slices.Sorted(maps.Keys(t.types)), ", ")
		return f, malformed(file, 1, "the name has no type; rename it to ISSUE.TYPE with one of %s", types)
	}
	// Without an extension, a fragment is written like the file that it ends up in.
	if ext := strings.ToLower(path.Ext(file)); ext == ".rst" || ext != ".md" && path.Ext(t.Filename) != ".md" {
		f.RST, text = strings.TrimSpace(text), markdown.FromRST(text)
	}
	typ := t.types[f.Type]
	f.Text, f.Section, f.None = strings.TrimSpace(text), typ.Name, typ.ShowContent != nil && !*typ.ShowContent
	return f, nil
}
