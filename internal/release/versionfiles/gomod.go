package versionfiles

import (
	"context"
	"fmt"
	"path"
	"strings"

	"golang.org/x/mod/module"

	"github.com/relnotes/relnotes/internal/text/classify"
	"github.com/relnotes/relnotes/internal/text/manifest"
	"github.com/relnotes/relnotes/internal/text/version"
)

// goModules are the require lines for modules in lockstep. Their dependents were built against the new
// code, by a replace line that users ignore. Without such a line, go.sum would have to change too.
type goModules struct{ set *Set }

func (k goModules) edits(ctx context.Context, released []*Holder) (edits []edit, err error) {
	s, inLockstep := k.set, map[string]*Holder{}
	for _, c := range released {
		m, err := s.moduleOf(c, c.Next)
		if err != nil {
			return nil, err
		}
		if err := s.checkModulePath(m, c, c.Next); err != nil {
			s.log.Warn(err.Error())
		} else if m.Name != "" && fitsModule(m, c.Next) && c.Group != nil {
			inLockstep[m.Name] = c
		}
	}
	if len(inLockstep) == 0 {
		return nil, nil
	}
	names, err := s.tracked(ctx, "**/go.mod")
	for _, name := range names {
		if _, vendored := classify.VendorFolder(name); vendored || strings.Contains("/"+name, "/testdata/") {
			continue
		}
		m, err := s.readGoMod(name)
		if err != nil {
			return nil, err
		}
		for _, required := range m.Dependencies {
			switch c := inLockstep[required.Name]; {
			case c == nil || !c.wasVersion(required.Version.Text) && !s.lagsAsNew(c, name, required):
			case required.Path != "":
				edits = append(edits, following(name, required.Version, "v"+c.Next.Text))
			case s.holderOf(name).Released() && required.Version.Text != "v"+c.Next.Text:
				s.log.Warnf("%s still requires %s %s; raise it with `go get` once %s is pushed",
					name, required.Name, required.Version.Text, c.TagFor(c.Next.Text))
			}
		}
	}
	return edits, err
}

// lagsAsNew reports whether a module has an earlier release only because it has come since the last.
func (s *Set) lagsAsNew(c *Holder, file string, required manifest.Dependency) bool {
	_, released := c.Release(version.Parse(required.Version.Text))
	return released && !s.objects.Exists(c.Previous.Commit+":"+file)
}

// CheckModulePath returns an error if Go would not accept a component's tag of v on a commit for its module.
func (s *Set) CheckModulePath(c *Holder, v version.Version, commit string) error {
	then, err := s.at(commit)
	if err != nil {
		return err
	}
	m, err := then.moduleOf(c, v)
	if err != nil {
		return err
	}
	return s.checkModulePath(m, c, v)
}

// checkModulePath lets an application go on as it has: one whose last tag Go did not accept either.
func (s *Set) checkModulePath(m *manifest.Manifest, c *Holder, v version.Version) error {
	if fitsModule(m, v) {
		return nil
	}
	data, _ := s.fileAt(c.Previous.Commit, m.File) // what can't be read excuses nothing
	if then, err := manifest.Parse(m.File, data); err == nil && !fitsModule(then, c.previous()) {
		return nil
	}
	prefix, _, _ := module.SplitPathVersion(m.Name)
	return fmt.Errorf("as a major version, Go takes %s only from a module named %s/%s; "+
		"change %s and the imports before you tag",
		c.TagFor(v.Text), prefix, majorSuffix(v), m.File)
}

func fitsModule(m *manifest.Manifest, v version.Version) bool {
	_, own, _ := module.SplitPathVersion(m.Name)
	return m.Name == "" || majorSuffix(v) == "" || module.PathMajorPrefix(own) == majorSuffix(v)
}

func majorSuffix(v version.Version) string {
	if v.Major() < 2 {
		return ""
	}
	return fmt.Sprintf("v%d", v.Major())
}

// moduleOf returns the Go module that a component's tag of v releases. It has no name if there is none.
func (s *Set) moduleOf(c *Holder, v version.Version) (*manifest.Manifest, error) {
	if !strings.HasSuffix("/"+c.TagFor(""), "/v") {
		return &manifest.Manifest{}, nil
	}
	m, err := s.readGoMod(path.Join(c.Folder, majorSuffix(v), string(manifest.GoMod)))
	if err == nil && m.Name == "" && majorSuffix(v) != "" {
		return s.readGoMod(path.Join(c.Folder, string(manifest.GoMod)))
	}
	return m, err
}

// readGoMod returns an empty manifest for a file that is missing or, with a warning, does not parse.
func (s *Set) readGoMod(name string) (*manifest.Manifest, error) {
	file, err := s.read(name)
	if err != nil {
		return nil, err
	}
	m, err := manifest.Parse(name, file.Data)
	if err != nil {
		s.log.Warnf("%v; the file is left as it is", err)
	}
	return m, nil
}
