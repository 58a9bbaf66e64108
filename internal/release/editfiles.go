package release

import (
	"fmt"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/relnotes/relnotes/internal/base/sliceutil"
	"github.com/relnotes/relnotes/internal/release/overrides"
	"github.com/relnotes/relnotes/internal/repo/history"
)

// editFile is an overrides file that exists. Its contents are read when first asked for.
type editFile struct {
	path string
	// Name has no version for the changes before a component's first tag.
	overrides.Name
	contents func() (overrides.File, []byte, error)
}

// editFiles are the overrides files, sorted by whose they are.
type editFiles struct {
	// of has each component's by its Flag, lowest version first.
	of map[string][]*editFile
	// others are named for no component's tag, as with --from and a commit. They go by their folded names.
	others map[string]*editFile
	// unclear says, by a component's Flag, why it can't be told which files are its own.
	unclear map[string]error
}

func (f editFiles) isEmpty() bool { return len(f.of)+len(f.others)+len(f.unclear) == 0 }

// claim is a component's claim to the files whose names are spelled so: a prefix of its tags, or a whole name.
type claim struct {
	component *history.Component
	spelling  string
}

// listEditFiles reads the folder once, so that releases without edits cost nothing.
func (g *Generator) listEditFiles() (editFiles, error) {
	files := editFiles{map[string][]*editFile{}, map[string]*editFile{}, map[string]error{}}
	names, err := g.Files.List(overrides.Folder)
	if len(names) == 0 {
		return files, err
	}
	byPrefix, beforeFirstTag := claimsOf(g.Components.All)
	for _, name := range names {
		if !slices.Contains([]string{".yaml", ".yml"}, strings.ToLower(path.Ext(name))) {
			continue
		}
		file := g.editFile(overrides.Folder + "/" + name)
		spelling := strings.ReplaceAll(overrides.Stem(name), "~", "/")
		claims := beforeFirstTag[foldName(spelling)]
		if parsed, ok := overrides.ParseName(name); ok && claims == nil {
			file.Name, spelling = parsed, strings.TrimSuffix(parsed.Prefix, "v")
			claims = byPrefix[foldName(spelling)]
		}
		switch owners := ownersOf(file, spelling, claims); len(owners) {
		case 0:
			files.others[foldName(overrides.Stem(name))] = file
		case 1:
			files.of[owners[0]] = append(files.of[owners[0]], file)
		default:
			for _, owner := range owners {
				files.unclear[owner] = fmt.Errorf("%s could hold the edits of %s; say whose with a line such as `component: %s`",
					file.path, strings.Join(owners, " or "), owner)
			}
		}
	}
	for _, own := range files.of {
		slices.SortStableFunc(own, func(a, b *editFile) int { return a.Version.Compare(b.Version) })
	}
	return files, nil
}

func (g *Generator) editFile(name string) *editFile {
	var file overrides.File
	var data []byte
	read := sync.OnceValue(func() (err error) {
		if data, err = g.Files.Bytes(name); err == nil {
			file, err = overrides.Parse(name, data)
		}
		return err
	})
	return &editFile{path: name, Name: overrides.Name{Unreleased: true}, contents: func() (overrides.File, []byte, error) {
		err := read()
		return file, data, err
	}}
}

func claimsOf(components []*history.Component) (byPrefix, beforeFirstTag map[string][]claim) {
	byPrefix, beforeFirstTag = map[string][]claim{}, map[string][]claim{}
	add := func(claims map[string][]claim, c claim) {
		claims[foldName(c.spelling)] = append(claims[foldName(c.spelling)], c)
	}
	for _, component := range components {
		first := overrides.Stem(overrides.UnreleasedPath(component.Name, ""))
		add(beforeFirstTag, claim{component, strings.ReplaceAll(first, "~", "/")})
		for _, prefix := range component.Prefixes() {
			add(byPrefix, claim{component, strings.TrimSuffix(prefix, "v")})
		}
	}
	// Edits that were made before the first tag could not know its prefix.
	if main := history.Main(components); main != nil && byPrefix[""] == nil {
		add(byPrefix, claim{main, ""})
		add(beforeFirstTag, claim{main, overrides.Stem(overrides.UnreleasedPath("", ""))})
	}
	return byPrefix, beforeFirstTag
}

// foldName makes the spellings of a name equal: a disk may change its case, and the first format had "-" for a slash.
func foldName(name string) string {
	return strings.ToLower(strings.ReplaceAll(strings.ReplaceAll(name, "~", "-"), "/", "-"))
}

// ownersOf maps a file's name, of either format, to its component. Where it fits several, the
// file's `component` decides, or else its spelling or which has the tag. It returns all that are left.
func ownersOf(file *editFile, spelling string, claims []claim) (owners []string) {
	narrow := func(fits func(claim) bool) {
		if len(claims) > 1 && slices.ContainsFunc(claims, fits) {
			claims = sliceutil.Filter(claims, fits)
		}
	}
	if strings.Contains(spelling, "/") { // only today's format has one
		claims = sliceutil.Filter(claims, func(c claim) bool { return strings.EqualFold(c.spelling, spelling) })
	}
	narrow(func(c claim) bool {
		contents, _, _ := file.contents() // the release that reads it reports a fault
		return contents.Component == c.component.Flag()
	})
	narrow(func(c claim) bool {
		return c.spelling == spelling || strings.ReplaceAll(c.spelling, "/", "-") == spelling
	})
	narrow(func(c claim) bool {
		_, tagged := c.component.Release(file.Version)
		return tagged
	})
	for _, c := range claims {
		owners = sliceutil.AppendNew(owners, c.component.Flag())
	}
	return owners
}
