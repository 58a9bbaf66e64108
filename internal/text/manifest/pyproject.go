package manifest

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/relnotes/relnotes/internal/base/lazyre"
)

var (
	// requirement is PEP 508: a name, extras, then a URL or the versions, up to any marker.
	requirement    = lazyre.New(`^\s*([A-Za-z0-9][\w.-]*)\s*(?:\[[^\]]*\])?\s*(?:@\s*(\S+)|\(?\s*([^;()]*[^;()\s]))?`)
	nameSeparators = lazyre.New(`[-_.]+`)
	// developmentExtra matches the extras that projects used for their own tools before dependency groups.
	developmentExtra = lazyre.New(`^(dev|devel|develop|development|docs?|lint|linting|tests?|testing|typing)$`)
)

// PythonName spells a package's name as the index and lock files do (PEP 503).
func PythonName(name string) string {
	return nameSeparators().ReplaceAllString(strings.ToLower(name), "-")
}

func (m *Manifest) readPyProject(root *node) {
	project, tool := root.get("project"), root.get("tool")
	poetry, uv := tool.get("poetry"), tool.get("uv")
	m.Name = cmp.Or(project.text("name"), poetry.text("name"))
	m.Version = cmp.Or(project.value("version"), poetry.value("version"))
	if m.Version.Text == "" {
		m.VersionFiles = versionFiles(root, m.Name)
	}
	m.Requires = cmp.Or(project.text("requires-python"), poetry.text("dependencies", "python"))
	m.Private = slices.Contains(project.strings("classifiers"), "Private :: Do Not Upload")
	m.addMembers(uv.get("workspace", "members"), uv.get("workspace", "exclude"))

	m.addRequirements(project.get("dependencies"), Direct)
	for _, extra := range project.each("optional-dependencies") {
		if developmentExtra().MatchString(extra.key) {
			m.addRequirements(extra, Development)
		} else {
			m.addRequirements(extra, Direct)
		}
	}
	for _, group := range root.each("dependency-groups") {
		m.addRequirements(group, Development)
	}
	m.addRequirements(uv.get("dev-dependencies"), Development)

	m.addPoetry(poetry.get("dependencies"), Direct)
	m.addPoetry(poetry.get("dev-dependencies"), Development)
	for _, group := range poetry.each("group") {
		m.addPoetry(group.get("dependencies"), Development)
	}
}

// versionFiles returns where Hatch, PDM, setuptools or Flit would read a dynamic version.
func versionFiles(root *node, name string) (files []string) {
	tool := root.get("tool")
	setuptools := tool.get("setuptools", "dynamic", "version")
	if file := cmp.Or(tool.text("hatch", "version", "path"), tool.text("pdm", "version", "path"),
		setuptools.text("file")); file != "" {
		return []string{file}
	}
	var module string
	if attribute := setuptools.text("attr"); strings.Contains(attribute, ".") {
		module = attribute[:strings.LastIndex(attribute, ".")]
	} else if strings.HasPrefix(root.text("build-system", "build-backend"), "flit_core") {
		module = cmp.Or(tool.text("flit", "module", "name"), strings.ReplaceAll(name, "-", "_"))
	} else {
		return setuptools.strings("file")
	}
	module = strings.ReplaceAll(module, ".", "/")
	for _, folder := range []string{tool.text("setuptools", "package-dir", ""), "src", ""} {
		files = append(files, path.Join(folder, module, "__init__.py"), path.Join(folder, module+".py"))
	}
	return files
}

func (m *Manifest) addRequirements(list *node, kind Kind) {
	for _, item := range list.each() {
		at := requirement().FindStringSubmatchIndex(item.Text)
		if at == nil { // such as a group that includes another
			continue
		}
		dependency := Dependency{Name: PythonName(item.Text[at[2]:at[3]]), Kind: kind}
		if at[4] >= 0 {
			dependency.Source = item.Text[at[4]:at[5]]
		}
		if at[6] >= 0 {
			dependency.Version = item.Part(at[6], at[7])
		}
		m.Dependencies = append(m.Dependencies, dependency)
	}
}

func (m *Manifest) addPoetry(table *node, kind Kind) {
	for _, item := range table.each() {
		alternatives := []*node{item}
		if item.get("") != nil { // a list, with a table for each version of Python
			alternatives = item.children
		}
		for _, alternative := range alternatives {
			dependency := tableDependency(alternative, kind)
			if dependency.Name = PythonName(item.key); dependency.Name != "python" {
				m.Dependencies = append(m.Dependencies, dependency)
			}
		}
	}
}
