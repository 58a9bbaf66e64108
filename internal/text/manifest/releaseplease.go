package manifest

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/relnotes/relnotes/internal/text/version"
)

// The files of release-please, which stand at the top of a repository or in .github.
const (
	ReleasePleaseConfig   = "release-please-config.json"
	ReleasePleaseManifest = ".release-please-manifest.json"
)

// ReleasePleaseConfigs are the places of its config, in the order in which they are tried.
var ReleasePleaseConfigs = []string{ReleasePleaseConfig, ".github/" + ReleasePleaseConfig}

// ReleasePlease is what release-please's config declares. Its paths are from the top of the repository.
type ReleasePlease struct {
	Packages []ReleasedPackage
	// Linked are the groups of components that share a version.
	Linked [][]string
	// Workspaces are the formats in which a package is released with each of its dependencies.
	Workspaces []Format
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
	Versioning Versioning
}

// Versioning is how release-please chooses a package's versions.
type Versioning struct {
	// Strategy is the value of "versioning", such as "always-bump-patch". It is empty without release-please.
	Strategy string
	// MinorForBreak and PatchForFeature make those changes count for one step less before 1.0.0.
	MinorForBreak, PatchForFeature bool
	// Prerelease is set if prereleases are made. Stage is their name, such as "beta", if the config has one.
	Prerelease bool
	Stage      string
	// Shown are the commit types that call for a release.
	Shown []string
	// Unsupported names a setting that would change versions in a way that relnotes does not know.
	Unsupported string
	// ReleaseAs is the next version and Initial the first, where the config names them.
	ReleaseAs, Initial string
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
			p.ExtraFiles = append(p.ExtraFiles,
				ExtraFile{Glob: fromTop(p.Folder, cmp.Or(extra.Text, extra.text("path"))), Query: queryOf(extra)})
		}
		if name := setting("version-file").text(); name != "" {
			p.ExtraFiles = append(p.ExtraFiles, ExtraFile{Glob: fromTop(p.Folder, name)})
		}
		for _, implied := range impliedFiles(setting("release-type").text()) {
			implied.Glob, implied.Implied = fromTop(p.Folder, implied.Glob), true
			p.ExtraFiles = append(p.ExtraFiles, implied)
		}
		p.Versioning = versioningOf(setting)
		config.Packages = append(config.Packages, p)
	}
	for _, plugin := range root.each("plugins") {
		switch name := cmp.Or(plugin.Text, plugin.text("type")); name {
		case "linked-versions":
			config.Linked = append(config.Linked, plugin.strings("components"))
		case "node-workspace":
			config.Workspaces = append(config.Workspaces, NPM)
		case "cargo-workspace":
			config.Workspaces = append(config.Workspaces, Cargo)
		case "maven-workspace":
			for i := 0; i < len(config.Packages) && len(config.Packages) > 1; i++ {
				config.Packages[i].Versioning.Unsupported = fmt.Sprintf(`%q under "plugins"`, name)
			}
		}
	}
	return config, err
}

func versioningOf(setting func(key string) *node) Versioning {
	v := Versioning{
		Strategy:        cmp.Or(setting("versioning").text(), "default"),
		MinorForBreak:   setting("bump-minor-pre-major").text() == "true",
		PatchForFeature: setting("bump-patch-for-minor-pre-major").text() == "true",
		Stage:           strings.TrimRight(setting("prerelease-type").text(), "0123456789.-"),
		ReleaseAs:       setting("release-as").text(),
		Initial:         setting("initial-version").text(),
	}
	v.Prerelease = v.Strategy == "prerelease" && setting("prerelease").text() == "true"
	if v.Strategy != "default" && v.Strategy != "prerelease" && v.Always() == 0 {
		v.Unsupported = fmt.Sprintf(`"versioning": %q`, v.Strategy)
	}
	sections := setting("changelog-sections")
	if sections == nil {
		v.Shown = []string{"feat", "feature", "fix", "perf", "revert", "deps"}
		if slices.Contains([]string{"python", "java", "maven"}, setting("release-type").text()) {
			v.Shown = append(v.Shown, "docs")
		}
	}
	for _, section := range sections.each() {
		if section.text("hidden") != "true" {
			v.Shown = append(v.Shown, section.text("type"))
		}
	}
	return v
}

// Always returns the part that every release raises, whatever its changes, or zero.
func (v Versioning) Always() version.Part {
	return map[string]version.Part{
		"always-bump-patch": version.Patch, "always-bump-minor": version.Minor, "always-bump-major": version.Major,
	}[v.Strategy]
}

const (
	topVersion = "$.version"
	pomVersion = "/project/version | /project/parent/version"
)

// queryOf returns where an item of extra-files has the version.
func queryOf(extra *node) string {
	switch {
	case isData(extra.Text):
		return topVersion
	case path.Ext(extra.Text) == ".xml":
		return "/*/version"
	case extra.text("type") == "pom":
		return pomVersion
	default:
		return cmp.Or(extra.text("jsonpath"), extra.text("xpath"))
	}
}

// impliedFiles returns the files beside the manifests in which release-please sets the version unasked.
func impliedFiles(releaseType string) []ExtraFile {
	switch releaseType {
	case "python":
		return []ExtraFile{{Glob: "**/version.py"}, {Glob: "*/__init__.py"}, {Glob: "src/*/__init__.py"}}
	case "ruby":
		return []ExtraFile{{Glob: "lib/**/version.rb"}}
	case "dart":
		return []ExtraFile{{Glob: "pubspec.yaml", Query: topVersion}}
	case "php":
		return []ExtraFile{{Glob: "composer.json", Query: topVersion}}
	case "maven":
		return []ExtraFile{{Glob: "**/pom.xml", Query: pomVersion}}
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
