package manifest

import (
	"cmp"
	"slices"
	"strings"
)

// Catalogs are the versions that a pnpm workspace keeps for its members, by catalog and package.
type Catalogs map[[2]string]string

const defaultCatalog = "default"

// ParseCatalogs reads a pnpm-workspace.yaml.
func ParseCatalogs(file string, data []byte) (Catalogs, error) {
	root, err := parseTree(file, data)
	catalogs := Catalogs{}
	for _, item := range root.each("catalog") {
		catalogs[[2]string{defaultCatalog, item.key}] = item.Text
	}
	for _, catalog := range root.each("catalogs") {
		for _, item := range catalog.each() {
			catalogs[[2]string{catalog.key, item.key}] = item.Text
		}
	}
	return catalogs, err
}

// Resolve returns a copy of a package.json with a version for each "catalog:" and "catalog:NAME".
// A dependency that the catalogs lack is marked as Inherited.
func (c Catalogs) Resolve(m *Manifest) *Manifest {
	resolved := *m
	resolved.Dependencies = slices.Clone(m.Dependencies)
	for i, d := range m.Dependencies {
		if name, ok := strings.CutPrefix(d.Version.Text, "catalog:"); ok {
			text, known := c[[2]string{cmp.Or(name, defaultCatalog), d.Name}]
			resolved.Dependencies[i].Version, resolved.Dependencies[i].Inherited = Value{Text: text}, !known
		}
	}
	return &resolved
}
