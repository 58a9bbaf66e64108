package release

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/relnotes/relnotes/changelog"
	"github.com/relnotes/relnotes/internal/base/sliceutil"
	"github.com/relnotes/relnotes/internal/release/notes"
	"github.com/relnotes/relnotes/internal/release/overrides"
	"github.com/relnotes/relnotes/internal/repo/history"
)

// editFiles are the overrides files that exist.
type editFiles struct {
	// byName has them by their folded stems, and byPrefix by the folded prefixes of their tags.
	byName   map[string][]string
	byPrefix map[string][]overrides.Name
	// components has those that use each folded prefix. More than one compete for its files.
	components map[string][]*history.Component
	read       map[string]editFile
}

type editFile struct {
	overrides.File
	data []byte
}

// listEditFiles reads the folder once, so that releases without edits cost nothing.
func (g *Generator) listEditFiles() (editFiles, error) {
	files := editFiles{map[string][]string{}, map[string][]overrides.Name{},
		map[string][]*history.Component{}, map[string]editFile{}}
	names, err := g.Files.List(overrides.Folder)
	for _, name := range names {
		name = overrides.Folder + "/" + name
		if slices.Contains([]string{".yaml", ".yml"}, strings.ToLower(path.Ext(name))) {
			key := overrides.Fold(overrides.Stem(name))
			files.byName[key] = append(files.byName[key], name)
			if parsed, ok := overrides.ParseName(name); ok {
				files.byPrefix[parsed.Prefix] = append(files.byPrefix[parsed.Prefix], parsed)
			}
		}
	}
	for _, component := range g.Components.All {
		for _, prefix := range foldedPrefixes(component) {
			files.components[prefix] = append(files.components[prefix], component)
		}
	}
	return files, err
}

func foldedPrefixes(component *history.Component) (prefixes []string) {
	for _, prefix := range component.Prefixes() {
		prefixes = sliceutil.AppendNew(prefixes, overrides.FoldPrefix(prefix))
	}
	return prefixes
}

// editFinder finds the files of one release. It keeps its first error.
type editFinder struct {
	*Generator
	editFiles
	notes *Notes
	// changes are those of the release that are the component's.
	changes overrides.Changes
	// all are the files of any of the component's versions.
	all []overrides.Name
	err error
}

func (f *editFinder) prepare() {
	own := f.notes.Release
	own.Omitted = slices.DeleteFunc(slices.Clone(own.Omitted), func(o changelog.Omission) bool {
		return o.Reason == notes.OutsideComponent
	})
	f.changes, f.all = overrides.ChangesOf(own), f.versionFiles()
}

func (f *editFinder) file(name string) editFile {
	file, known := f.read[name]
	if !known && f.err == nil {
		if file.data, f.err = f.Files.Bytes(name); f.err == nil {
			file.File, f.err = overrides.Parse(name, file.data)
		}
		if f.err == nil {
			f.read[name] = file
		}
	}
	return file
}

// find returns the file that exists for a name, which may be spelled otherwise, or "".
func (f *editFinder) find(name string) string {
	candidates := f.byName[overrides.Fold(overrides.Stem(name))]
	if len(candidates) == 0 {
		return ""
	}
	candidates = slices.DeleteFunc(slices.Clone(candidates), f.isOthersFirstFile)
	if rivals := f.competingComponents(name); len(rivals) > 0 {
		isExact := func(file string) bool { return overrides.Stem(file) == overrides.Stem(name) }
		if slices.ContainsFunc(candidates, isExact) {
			candidates = sliceutil.Filter(candidates, isExact)
		}
		candidates = sliceutil.Filter(candidates, func(file string) bool { return f.ownsFile(file, name, rivals) })
	}
	if len(candidates) > 1 && f.err == nil {
		f.err = fmt.Errorf("%s and %s are for the same release; join them into one", candidates[0], candidates[1])
	}
	if len(candidates) == 0 {
		return ""
	}
	return candidates[0]
}

// isOthersFirstFile reports whether a file has the very name that another component uses before its first tag.
func (f *editFinder) isOthersFirstFile(file string) bool {
	return slices.ContainsFunc(f.Components.All, func(c *history.Component) bool {
		return c.Name != f.notes.Range.Component.Name &&
			overrides.Stem(overrides.UnreleasedPath(c.Name, "")) == overrides.Stem(file)
	})
}

// competingComponents returns the other components whose files could be spelled like name.
func (f *editFinder) competingComponents(name string) []*history.Component {
	parsed, ok := overrides.ParseName(name)
	if !ok {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(f.components[parsed.Prefix]), func(c *history.Component) bool {
		return c == f.notes.Range.Component
	})
}

// ownsFile reports whether a file is this component's, where its name could also be another's. It goes by the
// file's `component`, then by the changes that it names, then by its spelling, then by which has that version.
func (f *editFinder) ownsFile(file, name string, rivals []*history.Component) bool {
	parsed, _ := overrides.ParseName(file)
	spelledAs := func(other string) bool { return overrides.Stem(other) == overrides.Stem(file) }
	rivalsName := slices.ContainsFunc(rivals, func(c *history.Component) bool {
		return slices.ContainsFunc(namesOf(c, parsed.Unreleased, history.Tag{Version: parsed.Version}), spelledAs)
	})
	// Only the current naming scheme has a "~".
	if strings.Contains(file, "~") {
		return spelledAs(name) || !rivalsName && strings.Contains(name, "~")
	}
	rivalsTag := slices.ContainsFunc(rivals, func(c *history.Component) bool {
		_, tagged := c.Release(parsed.Version)
		return tagged
	})
	switch contents := f.file(file).File; {
	case contents.Component != "":
		return contents.Component == f.notes.Range.Component.Flag()
	case contents.NamesChanges():
		return f.changes.AreNamedIn(contents)
	case spelledAs(name) || !rivalsTag:
		return true
	case !rivalsName:
		f.Log.Warn(fmt.Sprintf("%s is not used, since it could be another component's; if it is this one's, rename it to %s",
			file, name))
	}
	return false
}

// namesOf returns the files of tags, or of the changes since them, also as they were spelled before the tags were made.
func namesOf(component *history.Component, since bool, tags ...history.Tag) (names []string) {
	for _, tag := range tags {
		spellings := []string{tag.Name}
		for _, prefix := range component.Prefixes() {
			prefix = strings.TrimSuffix(prefix, "v")
			spellings = append(spellings, prefix+tag.Version.Text, prefix+"v"+tag.Version.Text)
		}
		for _, spelling := range spellings {
			name := overrides.Path(spelling)
			if since {
				name = overrides.UnreleasedPath("", spelling)
			}
			if spelling != "" && !slices.Contains(names, name) {
				names = append(names, name)
			}
		}
	}
	return names
}
