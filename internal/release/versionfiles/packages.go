// Package versionfiles finds the files that hold components' versions, and works out their edits for a release.
package versionfiles

import (
	"cmp"
	"path"
	"slices"

	"github.com/relnotes/relnotes/internal/base/paths"

	"github.com/relnotes/relnotes/internal/repo/history"
	"github.com/relnotes/relnotes/internal/repo/workspace"
	"github.com/relnotes/relnotes/internal/text/manifest"
)

// Set is the components that are released, with their manifests as the files have them now.
type Set struct {
	*workspace.Workspace
	active workspace.Active
	// Holders are the active components, and any other that was asked for.
	Holders   []*Holder
	byHistory map[*history.Component]*Holder
	packages  []*pkg
	// dependents has the packages that name a dependency.
	dependents map[packageName][]*pkg
	// changesets is the zero value unless usesChangesets.
	changesets     manifest.Changesets
	usesChangesets bool
	// files has each file as it was first read.
	files map[string]workspace.File
}

// pkg is one manifest.
type pkg struct {
	*manifest.Manifest
	// err is set if the file does not parse.
	err error
	// holder may be nil, and so may workspace, which lists the package or is the package itself.
	holder    *Holder
	workspace *pkg
	// versionFile has Version, where the manifest says to read it from another file.
	versionFile string
	// unrelated is set if its version does not follow its holder's, though the two are equal.
	unrelated bool
}

type packageName struct {
	format manifest.Format
	name   string
}

func (p *pkg) packageName() packageName {
	if p.Format == manifest.PyProject {
		return packageName{p.Format, manifest.PythonName(p.Name)}
	}
	return packageName{p.Format, p.Name}
}

// version is where the package's version is written, which may be its workspace's manifest.
func (p *pkg) version() (file string, value manifest.Value) {
	if p.InheritsVersion && p.workspace != nil {
		return p.workspace.File, p.workspace.SharedVersion
	}
	return cmp.Or(p.versionFile, p.File), p.Version
}

// Read reads the manifests of the components that are still released.
func Read(w *workspace.Workspace) (r *Set, err error) {
	r = &Set{
		Workspace: w, byHistory: map[*history.Component]*Holder{},
		dependents: map[packageName][]*pkg{}, files: map[string]workspace.File{},
	}
	if r.active, err = w.Components.Active(); err != nil {
		return nil, err
	}
	for _, c := range r.active.All {
		if _, err := r.HolderOf(c); err != nil {
			return nil, err
		}
	}
	if err := r.readPackages(); err != nil {
		return nil, err
	}
	return r, r.readChangesets()
}

// HolderOf returns the one for c. It is added if it is not among the active ones, as when the user names it.
func (r *Set) HolderOf(c *history.Component) (*Holder, error) {
	if known := r.byHistory[c]; known != nil {
		return known, nil
	}
	if len(c.Releases) == 0 { // the user's name for a package without tags
		if at := slices.IndexFunc(r.Holders, func(known *Holder) bool { return known.Name == c.Name }); at >= 0 {
			return r.Holders[at], nil
		}
	}
	folder, err := r.Components.Folder(c)
	added := &Holder{Component: c, Folder: folder}
	for _, p := range r.packages {
		if p.Folder() == folder && folder != "" {
			p.holder, added.packages = added, append(added.packages, p)
		}
	}
	r.Holders, r.byHistory[c] = append(r.Holders, added), added
	return added, err
}

// read returns a file that need not exist.
func (r *Set) read(name string) (workspace.File, error) {
	if file, ok := r.files[name]; ok {
		return file, nil
	}
	file, err := workspace.Optional(r.Files.Read(name))
	if err == nil {
		r.files[name] = file
	}
	return file, err
}

func (r *Set) readPackages() error {
	committed, err := r.Components.Manifests()
	if err != nil {
		return err
	}
	var workspaces []*pkg
	for _, m := range committed {
		file, err := r.read(m.File)
		if err != nil {
			return err
		}
		if !file.Exists {
			continue
		}
		p := &pkg{Manifest: m, holder: r.byHistory[r.active.Holder(m.File)]}
		if current, err := manifest.Parse(m.File, file.Data); err != nil {
			p.err = err
		} else {
			current.Members, p.Manifest = m.Members, current // which has those of pnpm
		}
		if err := r.readVersionFile(p); err != nil {
			return err
		}
		if p.Members != nil || p.SharedVersion.Text != "" {
			workspaces = append(workspaces, p)
		}
		for _, w := range workspaces {
			// Cargo also takes in what lies below and is a path dependency.
			if w.Format == p.Format &&
				(w == p || w.HasMember(p.Folder()) || p.InheritsVersion && paths.IsUnder(p.File, w.Folder())) {
				p.workspace = w
			}
		}
		r.packages = append(r.packages, p)
		if p.holder != nil {
			p.holder.packages = append(p.holder.packages, p)
		}
		for _, dependency := range p.Dependencies {
			if name := (packageName{p.Format, dependency.Name}); !slices.Contains(r.dependents[name], p) {
				r.dependents[name] = append(r.dependents[name], p)
			}
		}
	}
	return nil
}

func (r *Set) readVersionFile(p *pkg) error {
	for _, name := range p.VersionFiles {
		name = path.Join(p.Folder(), name)
		if file, err := r.read(name); err != nil || file.Exists {
			p.versionFile = name
			p.Version, _ = manifest.Assigned(file.Data)
			return err
		}
	}
	return nil
}
