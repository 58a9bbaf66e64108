package notes

import (
	"path"
	"slices"
	"strings"

	"github.com/relnotes/relnotes/internal/config"
	"github.com/relnotes/relnotes/internal/git"
)

// fileClass is what a file is for. The classes that users don't see are the
// reasons for omitting a change that has no others.
type fileClass string

const (
	source      fileClass = "source"
	dependency  fileClass = "dependency"
	docsFile    fileClass = DocsOnly
	testFile    fileClass = TestsOnly
	ciFile      fileClass = CIOnly
	ownersFile  fileClass = OwnersOnly
	skippedFile fileClass = SkippedPath
)

type classifiedFile struct {
	git.File
	class fileClass
}

var (
	folderClasses = classesOf(map[fileClass]string{
		dependency: "vendor node_modules third_party",
		testFile:   "test tests testdata e2e __tests__ __mocks__ __snapshots__ fixtures mocks",
		docsFile:   "example examples _examples samples docs doc documentation proposals enhancements .changelog .changeset .changes .relnotes",
		ciFile:     ".github .circleci .buildkite .teamcity .devcontainer .vscode .husky .ci",
	})
	// topFolderClasses mean something else deeper in the tree.
	topFolderClasses = classesOf(map[fileClass]string{docsFile: "website site", testFile: "spec", ciFile: "hack ci"})
	nameClasses      = classesOf(map[fileClass]string{
		dependency: "go.mod go.sum go.work go.work.sum package-lock.json yarn.lock pnpm-lock.yaml cargo.lock poetry.lock uv.lock gemfile.lock",
		ownersFile: "owners owners_aliases codeowners maintainers security_contacts authors contributors .mailmap",
		docsFile:   "readme changelog changes news notice mkdocs.yml readthedocs.yml .readthedocs.yml .readthedocs.yaml readme.txt changelog.txt changes.txt",
		ciFile:     "cloudbuild.yaml jenkinsfile azure-pipelines.yml appveyor.yml codecov.yml renovate.json netlify.toml",
	})
	extensionClasses = classesOf(map[fileClass]string{docsFile: ".md .markdown .mdx .rst .adoc"})
)

func classesOf(lists map[fileClass]string) map[string]fileClass {
	classes := map[string]fileClass{}
	for class, names := range lists {
		for name := range strings.FieldsSeq(names) {
			classes[name] = class
		}
	}
	return classes
}

// classify keeps the files that are inside the component and --path.
func (r *rules) classify(files []git.File) []classifiedFile {
	var inside []classifiedFile
	for _, file := range files {
		if !r.covers(file.Path) {
			continue
		}
		class := classOf(r.relative(file.Path))
		if config.MatchesAny(r.Config.Skip.Paths, file.Path) {
			class = skippedFile
		}
		inside = append(inside, classifiedFile{file, class})
	}
	return inside
}

func (s Scope) covers(file string) bool {
	return (len(s.Component.Paths) == 0 || config.MatchesAny(s.Component.Paths, file)) && (len(s.Limit) == 0 || config.MatchesAny(s.Limit, file))
}

// relative drops the folder that the notes are about: what was asked for by name is no side matter.
func (s Scope) relative(file string) string {
	for _, folder := range slices.Concat(s.Limit, s.Component.Paths) {
		if rest, ok := strings.CutPrefix(file, strings.TrimSuffix(string(folder), "/")+"/"); ok {
			return rest
		}
	}
	return file
}

func classOf(file string) fileClass {
	folders, name := path.Split(strings.ToLower(file))
	if class := nameClasses[name]; class == ownersFile {
		return class
	}
	depth := 0
	for folder := range strings.SplitSeq(folders, "/") {
		class := folderClasses[folder]
		if class == "" && depth == 0 {
			class = topFolderClasses[folder]
		}
		// Deep in the sources, a package may well be called "docs" or "example".
		if class != "" && (class != docsFile || depth == 0 || !isCode(name) || strings.HasSuffix(folder, "examples")) {
			return class
		}
		depth++
	}
	switch {
	case nameClasses[name] != "":
		return nameClasses[name]
	case extensionClasses[path.Ext(name)] != "":
		return extensionClasses[path.Ext(name)]
	case !isCode(name) && (strings.HasPrefix(name, "example") || strings.Contains(name, ".example") || strings.Contains(name, "-example.")):
		return docsFile
	case strings.Contains(name, "_test.") || strings.Contains(name, ".test.") || strings.Contains(name, ".spec.") ||
		strings.HasSuffix(name, "_spec.rb") || strings.HasPrefix(name, "test_") && isCode(name):
		return testFile
	case folders == "" && strings.HasPrefix(name, ".") && !strings.HasPrefix(name, ".goreleaser") && !strings.HasSuffix(name, "-version"):
		return ciFile
	}
	return source
}

func isCode(name string) bool {
	return slices.Contains([]string{".go", ".rs", ".py", ".js", ".ts", ".java", ".kt", ".rb", ".c", ".cc", ".cpp", ".cs"}, path.Ext(name))
}
