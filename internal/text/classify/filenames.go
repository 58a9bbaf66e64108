package classify

import (
	"path"
	"slices"
	"strings"

	"github.com/relnotes/relnotes/internal/base/lazyre"
)

func classOfName(name string) FileClass {
	switch name {
	case "go.mod", "go.sum", "go.work", "go.work.sum", "package-lock.json", "yarn.lock", "pnpm-lock.yaml", "cargo.lock",
		"poetry.lock", "uv.lock", "gemfile.lock", "chart.lock", "pdm.lock", "pipfile.lock", "bun.lock", "bun.lockb",
		"npm-shrinkwrap.json", "composer.lock":
		return DependencyFile
	case "owners", "owners_aliases", "codeowners", "maintainers", "security_contacts", "authors",
		"contributors", ".mailmap", "security-insights.yml", "security-insights.yaml":
		return OwnersFile
	case "readme.md.gotmpl", "readme.md.tmpl", "readme.md.in", "readme.tpl": // what a README is generated from
		return DocsFile
	case "notice", "mkdocs.yml", "readthedocs.yml", ".readthedocs.yml", ".readthedocs.yaml":
		return DocsFile
	case "cloudbuild.yaml", "jenkinsfile", "azure-pipelines.yml", "appveyor.yml", "codecov.yml", "renovate.json",
		"netlify.toml", "tox.ini":
		return CIFile
	}
	return SourceFile
}

// IsCode reports whether a file is in a programming language.
func IsCode(file string) bool {
	switch path.Ext(file) {
	case ".go", ".rs", ".py", ".js", ".jsx", ".mjs", ".ts", ".tsx", ".vue", ".java", ".kt", ".scala", ".rb", ".php", ".c",
		".h", ".cc", ".cpp", ".cs", ".swift", ".dart", ".ex":
		return true
	}
	return false
}

// IsProse reports whether a file is text for people: Markdown and the like, or a plain README or changelog.
func IsProse(file string) bool {
	switch extension := strings.ToLower(path.Ext(file)); extension {
	case ".md", ".markdown", ".mdx", ".rst", ".adoc":
		return true
	case "", ".txt":
		stem := strings.TrimSuffix(strings.ToLower(path.Base(file)), extension)
		return stem == "readme" || slices.Contains(changelogStems, stem)
	}
	return false
}

// changelogStems are a changelog's names without an extension, likeliest first. A file with one of the rarer
// ones may also tell how to make a release.
var (
	usualStems     = []string{"changelog", "changes", "history", "news"}
	changelogStems = append(usualStems, "release-notes", "release_notes", "releasenotes", "releases",
		"versionhistory", "version-history", "version_history")
)

// ChangelogNames returns the names of a changelog with each of the extensions, in lower case and likeliest first.
func ChangelogNames(extensions ...string) []string { return withExtensions(changelogStems, extensions) }

// UsualChangelogNames returns those of ChangelogNames that nothing but a changelog has.
func UsualChangelogNames(extensions ...string) []string {
	return withExtensions(usualStems, extensions)
}

func withExtensions(stems, extensions []string) (names []string) {
	for _, stem := range stems {
		for _, extension := range extensions {
			names = append(names, stem+extension)
		}
	}
	return names
}

// IsNotesFolder reports whether a folder's name is usual for one with a changelog for each release or component.
func IsNotesFolder(name string) bool {
	name = strings.ReplaceAll(strings.ToLower(name), " ", "-")
	return name == "changelogs" || name != "news" && slices.Contains(changelogStems, name)
}

// IsChangelog reports whether a file is a changelog or a part of one, going by its name and its folder's.
func IsChangelog(file string) bool {
	if !IsProse(file) {
		return false
	}
	dir, name := path.Split(strings.ToLower(file))
	stem, _, _ := strings.Cut(name, ".")
	return slices.Contains(changelogStems, stem) || strings.HasPrefix(stem, "changelog-") ||
		stem != "readme" && IsNotesFolder(path.Base(dir))
}

// IsReleaseNotes reports whether a file is a changelog, or a fragment that will go into one.
func IsReleaseNotes(file string) bool {
	if IsChangelog(file) {
		return true
	}
	dir, name := path.Split(strings.ToLower(file))
	// Every fragment folder has one of these in its name, and most paths have none.
	if !strings.Contains(dir, "change") && !strings.Contains(dir, ".chloggen") &&
		!strings.Contains(dir, "newsfragments") && !strings.Contains(dir, "releasenotes") {
		return false
	}
	return !IsCode(name) && !strings.HasPrefix(name, "config.") &&
		slices.ContainsFunc(strings.Fields(fragmentFolders), func(folder string) bool {
			return strings.Contains("/"+dir, "/"+folder+"/")
		})
}

func isTestName(name string, code bool) bool {
	return strings.Contains(name, "_test.") || strings.Contains(name, ".test.") ||
		code && (strings.Contains(name, ".spec.") || strings.HasSuffix(name, "_spec.rb") ||
			strings.HasPrefix(name, "test_"))
}

func isExampleName(name string) bool {
	return strings.HasPrefix(name, "example") || strings.Contains(name, ".example") ||
		strings.Contains(name, "-example.")
}

// isToolSettings recognises the hidden files at the top, but for those that decide what users get.
func isToolSettings(name string) bool {
	return strings.HasPrefix(name, ".") && !strings.HasPrefix(name, ".goreleaser") &&
		!strings.HasSuffix(name, "-version") && name != ".pre-commit-hooks.yaml" && name != ".npmignore"
}

var (
	packageList = lazyre.New(`^requirements.*\.txt$|^pnpm-workspace\.yaml$|\.tgz$`)
	toolPins    = lazyre.New(`^(?:Dockerfile|Containerfile|Makefile|rust-toolchain)|\.(?:Dockerfile|mk)$|-version$`)
)

// ListsPackages reports whether a file's name is that of pip's requirements, pnpm's catalogs, or an archive
// that a chart keeps of a dependency.
func ListsPackages(name string) bool { return packageList().MatchString(name) }

// PinsTools reports whether a file of this name usually sets the version of a compiler or a base image.
func PinsTools(name string) bool { return toolPins().MatchString(name) }
