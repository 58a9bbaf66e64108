package finding

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// fromRepositoryTop names the findings' files, which start at base, as GitHub wants them:
// from the top of their repository, wherever the job has checked that out.
func fromRepositoryTop(base string, findings []Finding) []Finding {
	findings = slices.Clone(findings)
	paths := map[string]string{}
	for i, f := range findings {
		if !f.inFile() {
			continue
		}
		if paths[f.File] == "" {
			paths[f.File] = repositoryPath(base, f.File)
		}
		findings[i].File = paths[f.File]
	}
	return findings
}

// inFile is false for a finding about history, or about a page on the forge.
func (f Finding) inFile() bool { return f.File != "" && !strings.Contains(f.File, "://") }

func repositoryPath(base, path string) string {
	absolute := path
	if !filepath.IsAbs(path) {
		absolute, _ = filepath.Abs(filepath.Join(base, path)) // without one, the path stays as it is
	}
	// Without git, actions/checkout leaves files but no repository.
	top := cmp.Or(repositoryTop(filepath.Dir(absolute)), os.Getenv("GITHUB_WORKSPACE"))
	if relative, err := filepath.Rel(top, absolute); err == nil && filepath.IsLocal(relative) {
		path = relative
	}
	return filepath.ToSlash(path)
}

// repositoryTop does without git, which lint does not need. It returns "" outside a repository.
func repositoryTop(dir string) string {
	for !exists(filepath.Join(dir, ".git")) {
		if filepath.Dir(dir) == dir {
			return ""
		}
		dir = filepath.Dir(dir)
	}
	return dir
}

// fallbackFile is a file of the repository that can carry findings about its history.
func fallbackFile(dir string) string {
	dir, _ = filepath.Abs(dir) // without one, the last choice will do
	for _, name := range []string{"CHANGELOG.md", ".relnotes.yaml"} {
		if exists(filepath.Join(repositoryTop(dir), name)) {
			return name
		}
	}
	return "README.md"
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
