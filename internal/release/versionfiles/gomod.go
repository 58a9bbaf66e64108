package versionfiles

import (
	"context"
	"fmt"
	"path"
	"strings"

	"golang.org/x/mod/module"

	"github.com/relnotes/relnotes/internal/text/classify"
	"github.com/relnotes/relnotes/internal/text/manifest"
)

// editGoModules raises the require lines for modules in lockstep. Their dependents were built against the new
// code, by a replace line that users ignore. Without such a line, go.sum would have to change too.
func (e *editor) editGoModules(ctx context.Context, released []*Holder) error {
	inLockstep := map[string]*Holder{}
	for _, c := range released {
		if name, err := e.modulePath(c); err != nil {
			return err
		} else if name != "" && c.Group != nil {
			inLockstep[name] = c
		}
	}
	if len(inLockstep) == 0 {
		return nil
	}
	names, err := e.tracked(ctx, "**/go.mod")
	for _, name := range names {
		if _, vendored := classify.VendorFolder(name); vendored || strings.Contains("/"+name, "/testdata/") {
			continue
		}
		m, err := e.readGoMod(name)
		if err != nil {
			return err
		}
		for _, required := range m.Dependencies {
			switch c := inLockstep[required.Name]; {
			case c == nil || !c.wasVersion(required.Version.Text):
			case required.Path != "":
				e.set(name, required.Version, "v"+c.Next.Text)
			case e.byHistory[e.active.Holder(name)].Released() && required.Version.Text != "v"+c.Next.Text:
				e.Log.Warnf("%s still requires %s %s; raise it with `go get` once %s is pushed",
					name, required.Name, required.Version.Text, c.TagFor(c.Next.Text))
			}
		}
	}
	return err
}

// modulePath returns the path of the Go module that the component's new tag releases, or "".
// It warns of a tag that Go would not accept for the module.
func (e *editor) modulePath(c *Holder) (string, error) {
	if !strings.HasSuffix("/"+c.TagFor(""), "/v") {
		return "", nil
	}
	suffix := ""
	if major := c.Next.Major(); major >= 2 {
		suffix = fmt.Sprintf("v%d", major)
	}
	m, err := e.readGoMod(path.Join(c.Folder, suffix, string(manifest.GoMod)))
	if err == nil && m.Name == "" && suffix != "" {
		m, err = e.readGoMod(path.Join(c.Folder, string(manifest.GoMod)))
	}
	if err != nil || m.Name == "" {
		return "", err
	}
	if prefix, own, _ := module.SplitPathVersion(m.Name); suffix != "" && module.PathMajorPrefix(own) != suffix {
		e.Log.Warnf("Go takes %s only from a module named %s/%s; change %s and the imports before you tag",
			c.TagFor(c.Next.Text), prefix, suffix, e.files[m.File].Name)
		return "", nil
	}
	return m.Name, nil
}

// readGoMod returns an empty manifest for a file that is missing or, with a warning, does not parse.
func (e *editor) readGoMod(name string) (*manifest.Manifest, error) {
	file, err := e.read(name)
	if err != nil {
		return nil, err
	}
	m, err := manifest.Parse(name, file.Data)
	if err != nil {
		e.Log.Warnf("%v; the file is left as it is", err)
	}
	return m, nil
}
