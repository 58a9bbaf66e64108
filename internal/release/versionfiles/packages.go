package versionfiles

import (
	"cmp"
	"path"
	"slices"

	"github.com/relnotes/relnotes/internal/base/paths"
	"github.com/relnotes/relnotes/internal/text/manifest"
)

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
	// catalogs are those of a pnpm workspace, and registry what its lock file has not linked, once that is read.
	catalogs map[string][]manifest.Dependency
	registry manifest.Registry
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

func (p *pkg) moveTo(c *Holder) {
	if p.holder != nil {
		p.holder.packages = slices.DeleteFunc(p.holder.packages, func(other *pkg) bool { return other == p })
	}
	if p.holder = c; c != nil {
		c.packages = append(c.packages, p)
	}
}

// written returns the workspace's entry for a dependency that refers to it, with the file that has it.
func (p *pkg) written(dependency manifest.Dependency) (file string, entry manifest.Dependency) {
	if w := p.workspace; w != nil && (dependency.Inherited || dependency.Catalog() != "") {
		file, entries := w.File, w.Dependencies
		if !dependency.Inherited {
			file, entries = path.Join(w.Folder(), manifest.PNPMWorkspace), w.catalogs[dependency.Catalog()]
		}
		for _, shared := range entries {
			if shared.Shared && shared.Key() == dependency.Key() {
				return file, shared
			}
		}
	}
	return p.File, dependency
}

func (s *Set) readPackages() error {
	committed, err := s.components.Manifests()
	if err != nil {
		return err
	}
	var workspaces []*pkg
	for _, m := range committed {
		p, err := s.readPackage(m)
		if err != nil {
			return err
		} else if p == nil {
			continue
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
		s.packages, s.local[p.packageName()] = append(s.packages, p), true
		p.moveTo(s.holderOf(m.File))
		for _, dependency := range p.Dependencies {
			_, entry := p.written(dependency)
			name := packageName{p.Format, entry.Name}
			if known := s.dependents[name]; len(known) == 0 || known[len(known)-1] != p {
				s.dependents[name] = append(known, p)
			}
		}
	}
	return nil
}

// readPackage returns nil for a manifest that is gone.
func (s *Set) readPackage(committed *manifest.Manifest) (*pkg, error) {
	file, err := s.read(committed.File)
	if err != nil || !file.Exists {
		return nil, err
	}
	p := &pkg{Manifest: committed}
	if current, err := manifest.Parse(p.File, file.Data); err != nil {
		p.err = err
	} else {
		current.Members, p.Manifest = committed.Members, current // which has those of pnpm
	}
	if p.Format == manifest.NPM && p.Members != nil {
		name := path.Join(p.Folder(), manifest.PNPMWorkspace)
		if file, err = s.read(name); err != nil {
			return nil, err
		}
		p.catalogs, _ = manifest.CatalogEntries(name, file.Data) // one that does not parse has no members either
	}
	for _, name := range p.VersionFiles {
		name = path.Join(p.Folder(), name)
		if file, err := s.read(name); err != nil || file.Exists {
			p.versionFile = name
			p.Version, _ = manifest.Assigned(file.Data)
			return p, err
		}
	}
	return p, nil
}
