package manifest

import (
	"cmp"
	"path"
	"strings"
)

// The files of release-please, which stand at the top of a repository or in .github.
const (
	ReleasePleaseConfig   = "release-please-config.json"
	ReleasePleaseManifest = ".release-please-manifest.json"
)

// ReleasePlease is what release-please's config declares. Its paths are from the top of the repository.
type ReleasePlease struct {
	Packages []ReleasedPackage
	// Linked are the groups of components that share a version.
	Linked [][]string
}

// ReleasedPackage is one of release-please's packages.
type ReleasedPackage struct {
	// Folder is "" for the top.
	Folder string
	// Component is what its tags start with. It is empty where the folder's manifest tells.
	Component string
	// Unprefixed is set if its tags are the version alone.
	Unprefixed bool
	Changelog  string
	Exclude    []string
	ExtraFiles []ExtraFile
}

// ExtraFile is a file that holds a package's version.
type ExtraFile struct {
	// Glob may be a plain path.
	Glob string
	// Query is the JSONPath or XPath of the version. Without one, markers in the file tell.
	Query string
	// Implied is set for a usual place of the package's release-type, which need not exist.
	Implied bool
}

// ParseReleasePlease reads release-please's config.
func ParseReleasePlease(file string, data []byte) (config ReleasePlease, err error) {
	root, err := parseTree(file, data)
	for _, item := range root.each("packages") {
		setting := func(key string) *node { return cmp.Or(item.get(key), root.get(key)) }
		p := ReleasedPackage{
			Folder:     fromTop("", item.key),
			Component:  cmp.Or(setting("component").text(), Unscoped(setting("package-name").text())),
			Unprefixed: setting("include-component-in-tag").text() == "false",
			Exclude:    setting("exclude-paths").strings(),
		}
		if name := setting("changelog-path").text(); name != "" {
			p.Changelog = fromTop(p.Folder, name)
		}
		for _, extra := range setting("extra-files").each() {
			query := cmp.Or(extra.text("jsonpath"), extra.text("xpath"))
			if isData(extra.Text) {
				query = "$.version"
			}
			p.ExtraFiles = append(p.ExtraFiles,
				ExtraFile{Glob: fromTop(p.Folder, cmp.Or(extra.Text, extra.text("path"))), Query: query})
		}
		if name := setting("version-file").text(); name != "" {
			p.ExtraFiles = append(p.ExtraFiles, ExtraFile{Glob: fromTop(p.Folder, name)})
		}
		for _, glob := range impliedFiles(setting("release-type").text()) {
			p.ExtraFiles = append(p.ExtraFiles, ExtraFile{Glob: fromTop(p.Folder, glob), Implied: true})
		}
		config.Packages = append(config.Packages, p)
	}
	for _, plugin := range root.each("plugins") {
		if plugin.text("type") == "linked-versions" {
			config.Linked = append(config.Linked, plugin.strings("components"))
		}
	}
	return config, err
}

// impliedFiles returns the source files in which release-please sets a version constant unasked.
func impliedFiles(releaseType string) []string {
	switch releaseType {
	case "python":
		return []string{"**/version.py", "*/__init__.py", "src/*/__init__.py"}
	case "ruby":
		return []string{"lib/**/version.rb"}
	default:
		return nil
	}
}

// fromTop resolves a name that starts at folder, or at the top if it starts with a slash.
func fromTop(folder, name string) string {
	if strings.HasPrefix(name, "/") {
		folder = ""
	}
	return strings.TrimPrefix(path.Join("/", folder, name), "/")
}

// Unscoped returns the "cli" of the npm package "@tools/cli". Other names stay as they are.
func Unscoped(name string) string {
	if strings.HasPrefix(name, "@") {
		return path.Base(name)
	}
	return name
}
