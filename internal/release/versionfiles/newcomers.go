package versionfiles

import (
	"cmp"
	"context"
	"path"
	"slices"
	"strings"

	"github.com/relnotes/relnotes/internal/base/lazyre"
	"github.com/relnotes/relnotes/internal/text/classify"
	"github.com/relnotes/relnotes/internal/text/manifest"
	"github.com/relnotes/relnotes/internal/text/spelling"
)

// namedSince finds the version in files that are too new to have followed two releases. The number alone may be
// equal by chance, so such a file must also name the project.
func (k precedents) namedSince(ctx context.Context, c *Holder) (edits []edit, err error) {
	s, last := k.set, c.lastReleases()
	if len(last) == 0 {
		return nil, nil
	}
	project := spelling.Key(path.Base(cmp.Or(c.Name, s.repositoryURL)))
	changed, err := s.changedSince(ctx, last[min(1, len(last)-1)].Commit)
	for _, d := range changed {
		if d.Before.ID != "" || !mayDeclare(d.Name) || s.holderOf(d.Name) != c {
			continue
		}
		file, _ := s.read(d.Name) // nothing has shown yet that a file which can't be read matters
		if value, ok := declaredIn(d.Name, file.Data, project, c.knownVersions()); ok && c.wasVersion(value.Text) {
			edits = append(edits, setting(d.Name, value, c.spell(value.Text)))
		}
	}
	return edits, err
}

// mayDeclare is false for the files that have a reader, for what is not the product, and for one release's copy.
func mayDeclare(name string) bool {
	_, vendored := classify.VendorFolder(name)
	class := classify.ClassOf(name)
	return !vendored && (class == classify.SourceFile || class == classify.DependencyFile || name == ".version") &&
		(isNamedVersion(name) || !classify.IsCode(name)) &&
		manifest.FormatOf(name) == "" && !isLocked(name) && manifest.Versions([]byte(name)) == nil
}

func isNamedVersion(name string) bool {
	stem, _, _ := strings.Cut(strings.TrimPrefix(path.Base(name), "."), ".")
	return spelling.Key(stem) == "version"
}

// namePattern and versionPattern match a line that sets that key, in JSON, YAML, TOML or a build file.
var (
	namePattern    = lazyre.New(`(?m)^[ \t]*"?name"?[ \t]*[:=][ \t]*["']?([\w./@-]+)`)
	versionPattern = lazyre.New(`(?m)^[ \t]*"?version"?[ \t]*[:=][ \t]*["']?([\w.+-]+)`)
)

// declaredIn returns the version in a file such as lib/PROJECT/version.rb or VERSION at the top, or in one whose
// first name is the project's and that has one version.
func declaredIn(name string, data []byte, project string, known []string) (manifest.Value, bool) {
	isProject := func(text string) bool { return project != "" && spelling.Key(path.Base(text)) == project }
	if folder := path.Dir(name); isNamedVersion(name) &&
		(folder == "." || slices.ContainsFunc(strings.Split(folder, "/"), isProject)) {
		return manifest.Assigned(data, known...)
	}
	first := namePattern().FindSubmatch(data)
	if first == nil || !isProject(string(first[1])) {
		return manifest.Value{}, false
	}
	versions := versionPattern().FindAllSubmatchIndex(data, 2)
	if len(versions) != 1 {
		return manifest.Value{}, false
	}
	return manifest.ValueAt(data, versions[0][2], versions[0][3]), true
}
