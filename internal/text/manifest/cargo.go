package manifest

import "cmp"

func (m *Manifest) readCargo(root *node) {
	crate, workspace := root.get("package"), root.get("workspace")
	m.Name, m.Version = crate.text("name"), crate.value("version")
	m.InheritsVersion = crate.text("version", "workspace") == "true"
	m.SharedVersion = workspace.value("package", "version")
	m.Private = crate.text("publish") == "false"
	m.Requires = cmp.Or(crate.text("rust-version"), workspace.text("package", "rust-version"))
	m.addMembers(workspace.get("members"), workspace.get("exclude"))
	for _, section := range append([]*node{root}, root.each("target")...) {
		m.addCrates(section.get("dependencies"), Direct)
		m.addCrates(section.get("build-dependencies"), Direct) // whoever builds the crate builds them too
		m.addCrates(section.get("dev-dependencies"), Development)
	}
	for _, registry := range root.each("patch") {
		for _, item := range registry.each() {
			if item.get("path") != nil {
				m.Patched = append(m.Patched, cmp.Or(item.text("package"), item.key))
			}
		}
	}
	own := len(m.Dependencies)
	m.addCrates(workspace.get("dependencies"), Direct)
	for i := own; i < len(m.Dependencies); i++ {
		m.Dependencies[i].Shared = true
	}
}

func (m *Manifest) addCrates(table *node, kind Kind) {
	for _, item := range table.each() {
		dependency := tableDependency(item, kind)
		if name := item.text("package"); name != "" {
			dependency.Name, dependency.Alias = name, item.key
		}
		dependency.Inherited = item.text("workspace") == "true"
		m.Dependencies = append(m.Dependencies, dependency)
	}
}

// tableDependency reads `name = "1.0"` or `name = { version = "1.0", path = "…" }`, as Cargo and Poetry write it.
func tableDependency(item *node, kind Kind) Dependency {
	revision := Value{Text: cmp.Or(item.text("tag"), item.text("rev"), item.text("branch"))}
	return Dependency{
		Name: item.key, Version: cmp.Or(item.Value, item.value("version"), revision), Kind: kind,
		Source: item.text("git"), Path: item.text("path"),
	}
}
