package notes

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/relnotes/relnotes/internal/config"
	"github.com/relnotes/relnotes/internal/git"
)

// fileClass is what a file is for.
type fileClass uint8

const (
	source fileClass = iota
	dependency
	docsFile
	testFile
	ciFile
	ownersFile
	skippedFile
	fileClasses
)

// classReasons are the reasons for omitting a change that has only files that users don't see.
var classReasons = [fileClasses]string{docsFile: DocsOnly, testFile: TestsOnly, ciFile: CIOnly, ownersFile: OwnersOnly, skippedFile: SkippedPath}

type classifiedFile struct {
	path  string
	class fileClass
}

// classifier sorts the files of a component.
type classifier struct {
	component, limit, skipped config.PathSet
	// roots are the folders that the notes are about: what was asked for by name is no side matter.
	roots []string
}

func newClassifier(scope Scope) classifier {
	c := classifier{component: config.NewPathSet(scope.Component.Paths), limit: config.NewPathSet(scope.Limit), skipped: config.NewPathSet(scope.Config.Skip.Paths)}
	for _, glob := range slices.Concat(scope.Limit, scope.Component.Paths) {
		c.roots = append(c.roots, glob.Folder()+"/")
	}
	return c
}

// classify keeps the files that are inside the component and --path.
func (c classifier) classify(files []git.File) []classifiedFile {
	var inside []classifiedFile
	var last folder // neighbouring files mostly share one
	for at, file := range files {
		if !c.component.Empty() && !c.component.Has(file.Path) || !c.limit.Empty() && !c.limit.Has(file.Path) {
			continue
		}
		dir, name := path.Split(c.relative(file.Path))
		if dir != last.path {
			last = readFolder(dir)
		}
		class := last.classOf(strings.ToLower(name))
		if c.skipped.Has(file.Path) {
			class = skippedFile
		}
		if inside == nil {
			inside = make([]classifiedFile, 0, len(files)-at)
		}
		inside = append(inside, classifiedFile{file.Path, class})
	}
	return inside
}

func (c classifier) relative(file string) string {
	for _, root := range c.roots {
		if rest, ok := strings.CutPrefix(file, root); ok {
			return rest
		}
	}
	return file
}

// folder is what a folder's path says of the code in it, and of the other files.
type folder struct {
	path        string
	code, other fileClass
	// templates is set where even Markdown is part of the product.
	templates bool
}

func readFolder(dir string) folder {
	f, top := folder{path: dir}, true
	for name := range strings.SplitSeq(strings.ToLower(dir), "/") {
		code, other := folderClasses(name, top)
		f.code, f.other, top = cmp.Or(f.code, code), cmp.Or(f.other, other), false
		f.templates = f.templates || name == "templates" || name == "prompts"
	}
	return f
}

func folderClasses(name string, top bool) (code, other fileClass) {
	switch name {
	case "vendor", "node_modules", "third_party":
		return dependency, dependency
	case "test", "tests", "testdata", "e2e", "__tests__", "__mocks__", "__snapshots__", "fixtures", "mocks":
		return testFile, testFile
	case ".github", ".circleci", ".buildkite", ".teamcity", ".devcontainer", ".vscode", ".husky", ".ci":
		return ciFile, ciFile
	case "examples", "_examples", ".changelog", ".changeset", ".changes", ".relnotes":
		return docsFile, docsFile
	case "example", "samples", "docs", "doc", "documentation", "proposals", "enhancements":
		if !top { // deep in the sources, a package may well have such a name
			return source, docsFile
		}
		return docsFile, docsFile
	}
	switch {
	case top && (name == "website" || name == "site"):
		return docsFile, docsFile
	case top && (name == "hack" || name == "ci"):
		return ciFile, ciFile
	case top && name == "spec": // Ruby's tests, or an API's specification
		return testFile, source
	}
	return source, source
}

// classOf takes a file's name in lower case.
func (f folder) classOf(name string) fileClass {
	byName, extension := classOfName(name), path.Ext(name)
	code := isCode(extension)
	switch {
	case byName == ownersFile:
		return ownersFile
	case code && f.code != source:
		return f.code
	case !code && f.other != source:
		return f.other
	case byName != source:
		return byName
	case isProse(extension) && (!f.templates || strings.HasPrefix(name, "readme")):
		return docsFile
	case isTestName(name, code):
		return testFile
	case !code && (strings.HasPrefix(name, "example") || strings.Contains(name, ".example") || strings.Contains(name, "-example.")):
		return docsFile
	case f.path == "" && isToolSettings(name):
		return ciFile
	}
	return source
}

func classOfName(name string) fileClass {
	switch name {
	case "go.mod", "go.sum", "go.work", "go.work.sum", "package-lock.json", "yarn.lock", "pnpm-lock.yaml", "cargo.lock", "poetry.lock", "uv.lock", "gemfile.lock":
		return dependency
	case "owners", "owners_aliases", "codeowners", "maintainers", "security_contacts", "authors", "contributors", ".mailmap":
		return ownersFile
	case "readme", "changelog", "changes", "news", "notice", "mkdocs.yml", "readthedocs.yml", ".readthedocs.yml", ".readthedocs.yaml", "readme.txt", "changelog.txt", "changes.txt":
		return docsFile
	case "cloudbuild.yaml", "jenkinsfile", "azure-pipelines.yml", "appveyor.yml", "codecov.yml", "renovate.json", "netlify.toml", "tox.ini":
		return ciFile
	}
	return source
}

func isCode(extension string) bool {
	switch extension {
	case ".go", ".rs", ".py", ".js", ".jsx", ".mjs", ".ts", ".tsx", ".vue", ".java", ".kt", ".scala", ".rb", ".php", ".c", ".h", ".cc", ".cpp", ".cs", ".swift", ".dart", ".ex":
		return true
	}
	return false
}

func isProse(extension string) bool {
	return extension == ".md" || extension == ".markdown" || extension == ".mdx" || extension == ".rst" || extension == ".adoc"
}

func isTestName(name string, code bool) bool {
	return strings.Contains(name, "_test.") || strings.Contains(name, ".test.") ||
		code && (strings.Contains(name, ".spec.") || strings.HasSuffix(name, "_spec.rb") || strings.HasPrefix(name, "test_"))
}

// isToolSettings recognises the hidden files at the top, but for those that decide what users get.
func isToolSettings(name string) bool {
	return strings.HasPrefix(name, ".") && !strings.HasPrefix(name, ".goreleaser") && !strings.HasSuffix(name, "-version") &&
		name != ".pre-commit-hooks.yaml" && name != ".npmignore"
}
