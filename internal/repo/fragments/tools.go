package fragments

import (
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/relnotes/relnotes/internal/config"
	"github.com/relnotes/relnotes/internal/text/markdown"
	"github.com/relnotes/relnotes/internal/text/yamlfile"
)

// tool is one program's fragments, as its settings place them.
type tool struct {
	name  string
	has   func(file string) bool
	parse func(file, text string) (fragment, error)
	// numbered is the folder of fragments that are named for their pull requests, if it has one.
	numbered string
	// keepsFiles is set where a release leaves the fragments in place.
	keepsFiles bool
	// prerelease is the name of the prereleases that it is set to make, if any.
	prerelease string
}

// opener reads a tool's settings, which are in file and apply to folder. It returns
// nil if they are not that tool's. text is empty where file is a folder or is missing.
type opener func(folder, file, text string) (*tool, error)

// marker is a file or folder that shows a tool to be in use.
type marker struct {
	name string
	// settings is the file to read inside a folder.
	settings string
	open     opener
	// shared is set where settings at the top also apply inside each component's folder.
	shared bool
}

// markers are in the order in which they claim a file: towncrier may be set to use .changelog.
var markers = []marker{
	{name: "knope.toml", open: openKnope},
	{name: ".changeset", settings: "pre.json", open: openChangesets},
	{name: "towncrier.toml", open: openTowncrier, shared: true},
	{name: "pyproject.toml", open: openTowncrier, shared: true},
	{name: "pyproject.toml", open: openScriv},
	{name: "setup.cfg", open: openScriv},
	{name: "tox.ini", open: openScriv},
	{name: scrivFolder, settings: "scriv.ini", open: openScrivFolder},
	{name: "reno.yaml", open: openReno},
	{name: "releasenotes", settings: "config.yaml", open: openReno},
	{name: ".changie.yaml", open: openChangie},
	{name: ".changie.yml", open: openChangie},
	{name: ".chloggen", settings: "config.yaml", open: openChloggen},
	{name: ".changelog", open: openGoChangelog},
}

// findTools looks in the component's folders and those above them. Settings anywhere
// else belong to other components, or are test data.
func (r *Reader) findTools(q Query, set *Set) ([]*tool, error) {
	var folders []string
	for _, folder := range q.Folders {
		own := path.Clean(folder)
		for folder = own; folder != "." && !slices.Contains(folders, folder); folder = path.Dir(folder) {
			if folder == own || r.hasMarkerAtHead(folder) {
				folders = append(folders, folder)
			}
		}
	}
	var tools []*tool
	for _, folder := range append(folders, ".") {
		for i := range markers {
			m := &markers[i]
			found, err := r.open(q.Commit, m, folder, folder, set)
			if found == nil && err == nil && m.shared && folder != "." {
				found, err = r.open(q.Commit, m, ".", folder, set)
			}
			if err != nil {
				return nil, err
			}
			if found != nil {
				tools = append(tools, found)
			}
		}
	}
	if len(r.Globs) > 0 {
		tools = append(tools, plainFiles(r.Globs))
	}
	return tools, nil
}

// hasMarkerAtHead spares listing a folder of hundreds of packages again for each of their releases.
func (r *Reader) hasMarkerAtHead(folder string) bool {
	if _, known := r.marked[folder]; !known {
		r.marked[folder] = slices.ContainsFunc(markers, func(m marker) bool {
			entry, err := r.entry("HEAD", path.Join(folder, m.name))
			return err != nil || entry.ID != "" // the error comes again where it is reported
		})
	}
	return r.marked[folder]
}

// settingsKey is one version of a tool's settings, for a folder. Several tools may have theirs in one file.
type settingsKey struct {
	marker           *marker
	folder, file, id string
}

// open returns the tool that a marker in home sets up for folder, or nil.
func (r *Reader) open(commit string, m *marker, home, folder string, set *Set) (*tool, error) {
	file := path.Join(home, m.name)
	entry, err := r.entry(commit, file)
	if err != nil || entry.ID == "" {
		return nil, err
	}
	if m.settings != "" {
		file = path.Join(file, m.settings)
		if entry, err = r.entry(commit, file); err != nil {
			return nil, err
		}
	}
	key := settingsKey{marker: m, folder: folder, file: file}
	if entry.File {
		key.id = entry.ID
	}
	if known, ok := r.settings[key]; ok {
		return known, nil
	}
	text := ""
	if entry.File {
		if text, err = r.text(file, entry.ID); err != nil {
			return nil, err
		}
	}
	found, err := m.open(folder, file, text)
	if err != nil && (!entry.File || !r.warnIfUnfixable(err, file, entry.ID, set)) {
		return nil, err
	}
	r.settings[key] = found
	return found, nil
}

// isIn reports whether file is directly in folder, and has one of the extensions if any are given.
func isIn(file, folder string, extensions ...string) bool {
	return strings.HasPrefix(file, strings.TrimSuffix(folder, ".")) && path.Dir(file) == folder && !isReadmeOrTemplate(file) &&
		(len(extensions) == 0 || slices.Contains(extensions, strings.ToLower(path.Ext(file))))
}

// isReadmeOrTemplate reports whether a file among fragments is hidden, or holds instructions or a template.
func isReadmeOrTemplate(file string) bool {
	stem, _, _ := strings.Cut(strings.ToLower(path.Base(file)), ".")
	return slices.Contains([]string{"", "readme", "template", "_template", "agents", "claude", "gemini"}, stem)
}

// malformed returns an error at a line of a file.
func malformed(file string, line int, format string, args ...any) error {
	return &yamlfile.Error{File: file, Line: max(line, 1), Message: fmt.Sprintf(format, args...)}
}

// openGoChangelog reads HashiCorp's format: .changelog/N.txt, with release-note blocks.
func openGoChangelog(_, folder, _ string) (*tool, error) {
	has := func(file string) bool { return isIn(file, folder, ".txt") }
	return &tool{name: "go-changelog", has: has, parse: parsePlain, numbered: folder, keepsFiles: true}, nil
}

// numberOf returns the N of "N.txt" or "_N.txt", or 0.
func numberOf(name string) int {
	number, _ := strconv.Atoi(strings.TrimLeft(strings.TrimSuffix(name, ".txt"), "_"))
	return number
}

func plainFiles(globs []config.Glob) *tool {
	paths := config.NewPathSet(globs)
	has := func(file string) bool { return paths.Has(file) && !isReadmeOrTemplate(file) }
	return &tool{name: "plain files", has: has, parse: parsePlain}
}

func parsePlain(file, text string) (f fragment, err error) {
	if at := strings.IndexByte(text, 0); at >= 0 {
		return f, malformed(file, strings.Count(text[:at], "\n")+1, "the fragment is not text; save it as UTF-8")
	}
	if path.Ext(file) == ".rst" {
		f.RST, text = strings.TrimSpace(text), markdown.FromRST(text)
	}
	f.Text, f.Blocks = strings.TrimSpace(text), true
	return f, nil
}
