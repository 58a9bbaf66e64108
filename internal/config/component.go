package config

import (
	"errors"
	"path"
	"slices"

	"github.com/relnotes/relnotes/internal/base/sliceutil"
	"github.com/relnotes/relnotes/internal/text/spelling"
)

// Component is a part of the repository that is released under its own tags.
type Component struct {
	Name         string   `yaml:"name,omitempty" doc:"What --component takes. Leave it out for the component whose tags have no prefix."`
	Title        string   `yaml:"title,omitempty" doc:"The name in headings. Default: the name, spelled as words."`
	Tags         []string `yaml:"tags,omitempty,flow" doc:"What stands before the version in its tags, such as 'app-' or 'app/v'. The first is used for new tags. Default: the name with any usual separator."`
	Paths        []Glob   `yaml:"paths,omitempty,flow" doc:"Its files. Default: the folder whose manifest has its name, else a folder of its name, else the whole repository."`
	Exclude      []Glob   `yaml:"exclude,omitempty,flow" doc:"Files within its paths that are not its own, beside nested packages that have their own version line."`
	Labels       []string `yaml:"labels,omitempty,flow" doc:"Labels that put a pull request in this component, beside area/NAME and component/NAME."`
	Main         bool     `yaml:"main,omitempty" doc:"The component that is meant when nothing else tells, and whose releases may be marked Latest. Default: the one whose tags have no prefix, or the only one."`
	Changelog    string   `yaml:"changelog,omitempty" doc:"Its changelog file; with {version}, {major} or {minor}, a file for each release or line. Default: CHANGELOG.md in its folder."`
	VersionFiles []Glob   `yaml:"version-files,omitempty,flow" doc:"More files in which prepare replaces its last version with the new one."`
	Areas        []Area   `yaml:"areas,omitempty" doc:"Its provider headings, in order."`
	Images       []Image  `yaml:"images,omitempty" doc:"Its container images; [] for none. Default: those that its files name."`
}

// Files returns the component's files. With no Paths they are the whole repository's.
func (c Component) Files() PathSet {
	paths := c.Paths
	if len(paths) == 0 {
		paths = []Glob{"."}
	}
	files := NewPathSet(paths)
	if len(c.Exclude) > 0 {
		files.except = new(NewPathSet(c.Exclude))
	}
	return files
}

// Folders returns the folder of each of a component's paths; with none, the top.
func Folders(paths []Glob) []string {
	if len(paths) == 0 {
		return []string{""}
	}
	return sliceutil.Map(paths, Glob.Folder)
}

// Area is a provider heading.
type Area struct {
	Name   string   `yaml:"name" doc:"The heading. It also respells a detected provider that has the same letters or folder."`
	Paths  []Glob   `yaml:"paths,omitempty,flow" doc:"Its files."`
	Labels []string `yaml:"labels,omitempty,flow" doc:"Labels that put a pull request here, beside area/NAME and area/provider/NAME."`
	Words  []string `yaml:"words,omitempty,flow" doc:"Other names that titles use for it."`
}

// Validate refuses an area with no heading.
func (a Area) Validate() error {
	if spelling.Key(a.Name) == "" {
		return errors.New("an area needs a name, which becomes its heading")
	}
	return nil
}

// DetectedArea is the area that a folder or a label of this name stands for.
func DetectedArea(name string) Area {
	return Area{Name: spelling.Spell(name), Words: append([]string{name}, spelling.VendorNames(name)...)}
}

// PluginArea is the area of a plugin's folder, which titles may also call as "plugin/cache" does.
// A name that has no well-known spelling stays as the project writes it.
func PluginArea(folder string) Area {
	name := path.Base(folder)
	area := DetectedArea(name)
	if !spelling.IsVendor(name) && !spelling.IsTerm(name) {
		area.Name = name
	}
	area.Paths, area.Words = []Glob{Glob(folder)}, append(area.Words, path.Base(path.Dir(folder))+"/"+name)
	return area
}

// IsPlugin reports whether the area has a name as PluginArea gives it. Its own is often a common word.
func (a Area) IsPlugin() bool {
	return slices.ContainsFunc(a.Words, func(word string) bool { return spelling.IsFamily(path.Dir(word)) })
}

// Answers reports whether name is one of the area's names, in any spelling.
func (a Area) Answers(name string) bool {
	key := spelling.Key(name)
	for _, word := range a.Words {
		if spelling.Key(word) == key {
			return true
		}
	}
	return spelling.Key(a.Name) == key
}
