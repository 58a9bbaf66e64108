package manifest

import "strings"

func (m *Manifest) readChart(root *node) {
	m.Name, m.Version, m.AppVersion = root.text("name"), root.value("version"), root.value("appVersion")
	m.Requires = root.text("kubeVersion")
	for _, item := range root.each("dependencies") {
		dependency := Dependency{Name: item.text("name"), Version: item.value("version"), Kind: Direct}
		if folder, local := strings.CutPrefix(item.text("repository"), "file://"); local {
			dependency.Path = folder
		} else if folder == "" { // it is bundled
			dependency.Path = "charts/" + dependency.Name
		} else {
			dependency.Source = item.text("repository")
		}
		m.Dependencies = append(m.Dependencies, dependency)
	}
}
