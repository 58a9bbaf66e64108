package classify

import (
	"cmp"
	"path"
	"slices"
	"strings"
	"sync"
)

// FileClass is what a file is for.
type FileClass uint8

// The classes of files. Users see only the first two.
const (
	SourceFile FileClass = iota
	DependencyFile
	DocsFile
	TestFile
	CIFile
	OwnersFile
	// SkippedFile is for the paths that a config skips; ClassOf never returns it.
	SkippedFile
	fileClasses
)

// folderDepth says at which depths a folder's name gives its class to the files in it.
type folderDepth uint8

const (
	allFiles folderDepth = iota
	// codeAtTop applies to code only at the top, since a package deep in the sources may well have such a name.
	codeAtTop
	onlyAtTop
	onlyCodeAtTop
)

type folderRule struct {
	class FileClass
	depth folderDepth
	// importable is set where users may import a package of that name.
	importable bool
}

// fragmentFolders hold release notes that wait for their release.
const fragmentFolders = ".changelog .changeset .changes .chloggen changelog.d newsfragments changelogs releasenotes"

var folderRules = sync.OnceValue(func() map[string]folderRule {
	rules := map[string]folderRule{}
	for names, rule := range map[string]folderRule{
		"vendor vendored godeps node_modules third_party thirdparty":  {DependencyFile, allFiles, false},
		"test tests testdata e2e __tests__ __mocks__ __snapshots__":   {TestFile, allFiles, false},
		".github .circleci .buildkite .teamcity .devcontainer .husky": {CIFile, allFiles, false},
		".vscode .ci": {CIFile, allFiles, false},
		"examples _examples .relnotes " + fragmentFolders:       {DocsFile, allFiles, false},
		"samples docs doc documentation proposals enhancements": {DocsFile, codeAtTop, true},
		"release-notes": {DocsFile, onlyAtTop, true},

		"fixtures mocks":  {TestFile, allFiles, true},
		"spec":            {TestFile, onlyCodeAtTop, true}, // Ruby's tests, or an API's specification
		"example":         {DocsFile, codeAtTop, false},
		"website site":    {DocsFile, onlyAtTop, true},
		"hack":            {CIFile, onlyAtTop, false},
		"ci":              {CIFile, onlyAtTop, true},
		"scripts testing": {SourceFile, allFiles, true},
	} {
		for name := range strings.FieldsSeq(names) {
			rules[name] = rule
		}
	}
	return rules
})

// testKinds make a folder of tests with "test" before or after them. Other such names, as "httptest", are API.
var testKinds = strings.Fields("e2e integration acceptance functional smoke unit system regression")

// ruleOf takes a folder's name in lower case.
func ruleOf(name string) (rule folderRule, known bool) {
	if before, after, found := strings.Cut(name, "test"); found && name != "test" {
		if slices.Contains(testKinds, strings.Trim(before+strings.TrimPrefix(after, "s"), "-_")) {
			name = "test"
		}
	}
	rule, known = folderRules()[name]
	return rule, known
}

// IsSideFolder reports whether a folder of this name, such as "docs" or "test-infra", holds no component
// and no provider.
func IsSideFolder(name string) bool {
	_, known := ruleOf(strings.ToLower(name))
	return known || slices.ContainsFunc(strings.FieldsFunc(strings.ToLower(name), isSeparator), func(word string) bool {
		return slices.Contains([]string{"test", "tests", "e2e", "testinfra", "testbed", "testenv", "testsuite", "itest",
			"acceptance"}, word)
	})
}

// IsImportable reports whether code in a folder of this name can be the project's API. Other people's
// code, tests and examples can't.
func IsImportable(name string) bool {
	rule, known := ruleOf(strings.ToLower(name))
	return (!known || rule.importable) && !strings.HasPrefix(name, "vendor-")
}

// VendorFolder returns the folder of installed dependencies that a file is in, with its final slash.
func VendorFolder(file string) (string, bool) {
	for _, name := range []string{"/vendor/", "/node_modules/"} {
		if strings.HasPrefix(file, name[1:]) {
			return name[1:], true
		}
		if at := strings.Index(file, name); at >= 0 {
			return file[:at+len(name)], true
		}
	}
	return "", false
}

// Folder is what a folder's path says of the files in it. Reading it once saves time for neighbouring files.
type Folder struct {
	// Path is empty or ends in a slash.
	Path        string
	code, other FileClass
	// templates is set where even Markdown is part of the product.
	templates bool
}

// ReadFolder takes a path from the top of the repository or component, as path.Split gives it.
func ReadFolder(dir string) Folder {
	f, top := Folder{Path: dir}, true
	for name := range strings.SplitSeq(strings.ToLower(dir), "/") {
		rule, _ := ruleOf(name)
		if top || rule.depth == allFiles {
			f.code = cmp.Or(f.code, rule.class)
		}
		if rule.depth <= codeAtTop || top && rule.depth == onlyAtTop {
			f.other = cmp.Or(f.other, rule.class)
		}
		f.templates, top = f.templates || name == "templates" || name == "prompts", false
	}
	return f
}

// ClassOf returns the class of a file, by its path from the top of the repository or component.
func ClassOf(file string) FileClass {
	dir, name := path.Split(file)
	return ReadFolder(dir).ClassOf(name)
}

// ClassOf returns the class of the file of that name in the folder.
func (f Folder) ClassOf(name string) FileClass {
	name = strings.ToLower(name)
	byName, code := classOfName(name), IsCode(name)
	switch {
	case byName == OwnersFile:
		return OwnersFile
	case code && f.code != SourceFile:
		return f.code
	case !code && f.other != SourceFile:
		return f.other
	case byName != SourceFile:
		return byName
	case IsProse(name) && (!f.templates || strings.HasPrefix(name, "readme")):
		return DocsFile
	case isTestName(name, code):
		return TestFile
	case !code && isExampleName(name):
		return DocsFile
	case f.Path == "" && isToolSettings(name):
		return CIFile
	}
	return SourceFile
}
