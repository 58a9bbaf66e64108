// Package manifest reads what a repository declares about its packages: names,
// versions, dependencies and workspaces. It records where each version is written,
// so that an edit changes no other byte.
package manifest

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// Format is a kind of manifest, by its file's name.
type Format string

// The formats that Parse reads.
const (
	GoMod     Format = "go.mod"
	NPM       Format = "package.json"
	Cargo     Format = "Cargo.toml"
	PyProject Format = "pyproject.toml"
	Chart     Format = "Chart.yaml"
)

// FormatOf returns the format of a slash-separated path, or "" if it is no manifest.
func FormatOf(file string) Format {
	switch format := Format(path.Base(file)); format {
	case GoMod, NPM, Cargo, PyProject, Chart:
		return format
	default:
		return ""
	}
}

// Manifest is what one file declares. What it does not say is empty.
type Manifest struct {
	// File is the slash-separated path that Parse was given.
	File   string
	Format Format
	// Name is the package's name, or the path of a Go module.
	Name    string
	Version Value
	// InheritsVersion is set for a crate that takes its workspace's SharedVersion.
	InheritsVersion bool
	SharedVersion   Value
	// VersionFiles are for a Python package that reads its version from a file: the first
	// of them that exists. They start at Folder.
	VersionFiles []string
	// AppVersion is the version of what a chart installs.
	AppVersion Value
	// Requires is the version of the language or platform: of Go, Node.js, Rust, Python or Kubernetes.
	Requires string
	// Private is set for a package that is never published.
	Private bool
	// Dependencies may have a name more than once, such as for two platforms.
	Dependencies []Dependency
	// Members are globs of the workspace's folders, from Folder. One that starts with "!" excludes.
	Members []string
	// Patched are the crates that [patch] takes from a folder in place of the registry.
	Patched []string
}

// Kind tells who needs a dependency.
type Kind string

// The kinds of dependency.
const (
	Direct      Kind = "direct"
	Indirect    Kind = "indirect"
	Development Kind = "development"
)

// Dependency is a package that a manifest asks for.
type Dependency struct {
	Name string
	// Alias is the other name under which the manifest lists it, if any.
	Alias string
	// Version is the version or range as written, after go.mod's replace. It is empty if any will do.
	Version Value
	Kind    Kind
	// Source is where it comes from, if not from the usual registry: the module that
	// replaces it, a git URL or a chart repository.
	Source string
	// Path is the folder of a local dependency, from the manifest's own.
	Path string
	// Inherited is set for a crate's dependency whose version is in the workspace's manifest.
	Inherited bool
	// Shared is set for one that a Cargo workspace keeps for its members to inherit.
	Shared bool
	// Optional and Peer are set for npm's optionalDependencies and peerDependencies.
	Optional, Peer bool
}

// Key returns the name under which the manifest lists the dependency.
func (d Dependency) Key() string { return cmp.Or(d.Alias, d.Name) }

// Parse reads a manifest; the name of file tells its format.
func Parse(file string, data []byte) (*Manifest, error) {
	m := &Manifest{File: file, Format: FormatOf(file)}
	var read func(root *node)
	switch m.Format {
	case GoMod:
		return m, m.readGoMod(data)
	case NPM:
		read = m.readNPM
	case Cargo:
		read = m.readCargo
	case PyProject:
		read = m.readPyProject
	case Chart:
		read = m.readChart
	default:
		return nil, fmt.Errorf("%s is not a manifest that relnotes reads", file)
	}
	root, err := parseTree(file, data)
	if err != nil {
		return nil, err
	}
	read(root)
	return m, nil
}

// Folder is the manifest's folder, or "" for the top.
func (m *Manifest) Folder() string {
	return strings.TrimSuffix(strings.TrimSuffix(m.File, path.Base(m.File)), "/")
}

// HasMember reports whether a folder, from the top, is in the manifest's workspace.
func (m *Manifest) HasMember(folder string) bool {
	matches := func(excluding bool) bool {
		return slices.ContainsFunc(m.Members, func(member string) bool {
			glob, excludes := strings.CutPrefix(member, "!")
			return excludes == excluding && doublestar.MatchUnvalidated(path.Join(m.Folder(), glob), folder)
		})
	}
	return matches(false) && !matches(true)
}

func (m *Manifest) addMembers(included, excluded *node) {
	m.Members = append(m.Members, included.strings()...)
	for _, glob := range excluded.strings() {
		m.Members = append(m.Members, "!"+glob)
	}
}
