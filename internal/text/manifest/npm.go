package manifest

import (
	"path"
	"strings"
)

func (m *Manifest) readNPM(root *node) {
	m.Name, m.Version = root.text("name"), root.value("version")
	m.Private, m.Requires = root.text("private") == "true", root.text("engines", "node")
	if yarn := root.get("workspaces", "packages"); yarn != nil {
		m.Members = yarn.strings()
	} else {
		m.Members = root.strings("workspaces")
	}
	m.Dependencies = npmDependencies(root)
}

func npmDependencies(root *node) []Dependency {
	var dependencies []Dependency
	for _, table := range []string{"dependencies", "optionalDependencies", "peerDependencies", "devDependencies"} {
		for _, item := range root.each(table) {
			dependency := Dependency{
				Name:     item.key,
				Version:  item.Value,
				Kind:     Direct,
				Optional: table == "optionalDependencies",
				Peer:     table == "peerDependencies",
			}
			if table == "devDependencies" {
				dependency.Kind = Development
			}
			if protocol, folder, _ := strings.Cut(item.Text, ":"); protocol == "file" || protocol == "link" {
				dependency.Path, dependency.Version = folder, Value{}
			}
			if alias := workspaceAlias().FindStringSubmatch(item.Text); alias != nil {
				dependency.Name, dependency.Alias = alias[1], item.key
			}
			dependencies = append(dependencies, dependency)
		}
	}
	return dependencies
}

// PNPMWorkspace lists the members of a pnpm workspace, in place of package.json.
const PNPMWorkspace = "pnpm-workspace.yaml"

// AddPNPMMembers adds the members that the pnpm-workspace.yaml beside a package.json lists.
func (m *Manifest) AddPNPMMembers(data []byte) error {
	root, err := parseTree(path.Join(m.Folder(), PNPMWorkspace), data)
	m.addMembers(root.get("packages"), nil)
	return err
}
