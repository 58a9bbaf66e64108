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
	entries, err := CatalogEntries(file, data)
	catalogs := Catalogs{}
	for catalog, dependencies := range entries {
		for _, d := range dependencies {
			catalogs[[2]string{catalog, d.Name}] = d.Version.Text
		}
	}
	return catalogs, err
}

// CatalogEntries returns the entries of a pnpm-workspace.yaml as Shared dependencies, by catalog.
func CatalogEntries(file string, data []byte) (map[string][]Dependency, error) {
	root, err := parseTree(file, data)
	entries := map[string][]Dependency{}
	add := func(catalog string, table *node) {
		for _, item := range table.each() {
			entries[catalog] = append(entries[catalog],
				Dependency{Name: item.key, Version: item.Value, Kind: Direct, Shared: true})
		}
	}
	add(defaultCatalog, root.get("catalog"))
	for _, catalog := range root.each("catalogs") {
		add(catalog.key, catalog)
	}
	return entries, err
}

// Catalog returns the name of the catalog that has the dependency's range, or "".
func (d Dependency) Catalog() string {
	if name, ok := strings.CutPrefix(d.Version.Text, "catalog:"); ok {
		return cmp.Or(name, defaultCatalog)
	}
	return ""
}

// Resolve returns a copy of a package.json with a version for each "catalog:" and "catalog:NAME".
// A dependency that the catalogs lack is marked as Inherited.
func (c Catalogs) Resolve(m *Manifest) *Manifest {
	resolved := *m
	resolved.Dependencies = slices.Clone(m.Dependencies)
	for i, d := range m.Dependencies {
		if name := d.Catalog(); name != "" {
			text, known := c[[2]string{name, d.Name}]
			resolved.Dependencies[i].Version, resolved.Dependencies[i].Inherited = Value{Text: text}, !known
		}
	}
	return &resolved
}
