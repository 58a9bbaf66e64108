package releasecommit

import (
	"strings"
	"testing"

	"github.com/relnotes/relnotes/internal/git"
	"github.com/relnotes/relnotes/internal/repo/history"
	"github.com/relnotes/relnotes/internal/testing/testrepo"
	"github.com/relnotes/relnotes/internal/text/classify"
	"github.com/relnotes/relnotes/internal/text/version"
)

// Each change is the last before v1.5.0, which follows v1.4.0. Its files are "path|old|new".
func TestOnlySetsVersion(t *testing.T) {
	const image = "deploy/kiln.yaml|image: kiln:v1.4.0|image: kiln:v1.5.0"
	for title, c := range map[string]struct {
		files []string
		want  bool
	}{
		"Update manifests":              {[]string{image, "README.md|Old|New"}, true},
		"Update Kiln's image to v1.5.0": {[]string{image}, true},
		"Ship it":                       {[]string{"main.go|const v = \"1.4.0\"|const v = \"1.5.0\""}, true},
		"Onwards":                       {[]string{"version.py|v = '1.4.0'|v = '1.4.1.dev0'"}, true},
		"Ship 1.5.0":                    {[]string{"kiln.h|#define MINOR 4\r\n|#define MINOR 5\r\n"}, true},
		"Version tag to 1.5.0":          {[]string{"VERSION|1.4.0|1.5.0", "releases/kiln-1.5.0.yaml||kind: Pod"}, true},
		"Bump Helm charts to 1.5.0":     {[]string{"Chart.yaml|version: 1.4.0|version: 1.5.0", "Chart.lock|a|b"}, true},
		"Cut 1.5.0":                     {[]string{"VERSION|1.5.0-rc.1|1.5.0", "go.sum|a|b"}, true},

		"Update dependencies for 1.5.0": {[]string{"VERSION|1.4.0|1.5.0", "go.sum|a|b"}, false},
		"Release 1.5.0 with a fix":      {[]string{image, "fan.c|spin(1)|spin(2)"}, false},
		"Update oven to v1.5.0":         {[]string{"deploy/oven.yaml|image: oven:v1.4.0|image: oven:v1.5.0"}, false},
		"Update the base":               {[]string{"Dockerfile|FROM base:3.19.0|FROM base:3.20.0"}, false},
		"Raise the format's version":    {[]string{"store.go|const version = \"1.4\"|const version = \"1.5\""}, false},
		"Raise the schema's version":    {[]string{"store.go|const version = 4|const version = 5"}, false},
		"Require a newer version":       {[]string{"setup.py|kiln-core>=1.4.0|kiln-core>=1.5.0"}, false},
	} {
		t.Run(title, func(t *testing.T) {
			r := testrepo.New(t, t.TempDir())
			var files []classify.File
			var ids [2]string
			for i := range ids {
				files = nil
				for _, file := range c.files {
					parts := strings.Split(file, "|")
					r.Write(parts[0], parts[1+i])
					files = append(files, classify.File{Path: parts[0], Class: classify.ClassOf(parts[0])})
				}
				ids[i] = r.Commit(title)
			}
			repo, err := git.Open(t.Context(), r.Dir)
			if err != nil {
				t.Fatal(err)
			}
			objects, err := repo.Objects(t.Context())
			if err != nil {
				t.Fatal(err)
			}
			defer objects.Close()
			commit := &git.Commit{ID: ids[1], Parents: ids[:1]}
			change := &history.Change{Landing: commit, Commits: []*git.Commit{commit}}
			change.Title = title
			err = repo.Changes(t.Context(), change.Commits, func(_ string, file git.File) { change.Files = append(change.Files, file) })
			if err != nil {
				t.Fatal(err)
			}
			d := Detector{Repo: repo, Objects: objects, Changes: []*history.Change{change}, Names: []string{"kiln"}, Thorough: true}
			d.Range.Previous.Version, d.Range.Tag.Version = version.Parse("1.4.0"), version.Parse("1.5.0")
			d.Range.Component = &history.Component{Releases: []history.Tag{d.Range.Previous}}
			if got, err := d.OnlySetsVersion(t.Context(), change, files); got != c.want || err != nil {
				t.Errorf("got %t, %v", got, err)
			}
		})
	}
}
