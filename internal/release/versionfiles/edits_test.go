package versionfiles

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/relnotes/relnotes/internal/repo/workspace"
	"github.com/relnotes/relnotes/internal/testing/testrepo"
	"github.com/relnotes/relnotes/internal/text/version"
)

type files map[string]string

// project is released as each of tags, with the version for every @ and its series for @@, and then gets the files of since.
// An empty one is deleted.
type project struct {
	tags         string
	files, since files
}

func (p project) open(t *testing.T) (*Set, *Holder) {
	t.Helper()
	repo := testrepo.New(t, t.TempDir())
	for tag := range strings.FieldsSeq(p.tags) {
		for name, text := range p.files {
			repo.Write(name, strings.NewReplacer("@@", version.Parse(tag).Line(), "@", tag).Replace(text))
		}
		repo.Commit("Release")
		repo.Tag("v" + tag)
	}
	for name, text := range p.since {
		if text == "" {
			repo.Git("rm", name)
		} else {
			repo.Write(name, text)
		}
	}
	repo.Commit("Work")
	w, err := workspace.Open(t.Context(), workspace.Options{Dir: workspace.Dir{Path: repo.Dir}, Offline: true})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(w.Close)
	s, err := Read(w)
	if err != nil {
		t.Fatal(err)
	}
	c := s.Holders[0]
	c.Previous = c.Latest()
	s.Follow(c)
	return s, c
}

func TestEdits(t *testing.T) {
	const three = "1.0.0 1.1.0 1.2.0"
	for name, c := range map[string]struct {
		project
		to   string
		want files
	}{
		"any language": {project{three, files{"lib/v.rb": "V = '@'", "NEWS.md": "# @"}, nil}, "1.3.0", files{"lib/v.rb": "V = '1.3.0'"}},
		"a file that moved": {
			project{three, files{"a/v.h": "V @"}, files{"a/v.h": "", "a/v.hpp": "V 1.2.0"}}, "1.3.0", files{"a/v.hpp": "V 1.3.0"},
		},
		"a snapshot that moved": {
			project{three, files{"a.kts": "v = @"}, files{"a.kts": "", "b.kts": "v = 1.3.0-SNAPSHOT", "c.kts": "v = 1.2.0"}},
			"1.3.0", files{"b.kts": "v = 1.3.0"},
		},
		"a dependency in step": {
			project{three, files{"go.mod": "module kiln\nrequire k8s.io/api v@\n", "go.sum": "k8s.io/api v@ h1:x\n"}, nil}, "1.2.1", files{},
		},
		"a series after patches": {
			project{three + " 1.2.1 1.2.2", files{"v": "@", "Gemfile": "~> @@"}, nil}, "1.3.0", files{"v": "1.3.0", "Gemfile": "~> 1.3"},
		},
		"docs of one line": {
			project{"1.2.0 1.2.1 1.2.2", files{"docs/1.2.x/get.md": "get @", "v.c": "V @"}, nil}, "1.3.0", files{"v.c": "V 1.3.0"},
		},
		"prose waits for the release": {
			project{three, files{"README.md": "get @", "v.c": "V @"}, nil}, "1.3.0-rc.1", files{"v.c": "V 1.3.0-rc.1"},
		},
		"a manifest has the first say": {
			project{three, files{"Cargo.toml": "[package]\nname = 'k'\nversion = '@'\ndocumentation = 'k/@'"}, nil}, "1.3.0rc1",
			files{"Cargo.toml": "[package]\nname = 'k'\nversion = '1.3.0-rc1'\ndocumentation = 'k/1.3.0rc1'"},
		},
		"a lock file that releases set": {
			project{three, files{"package.json": `{"version": "@"}`, "package-lock.json": `{"version": "@"}`}, nil}, "1.3.0",
			files{"package.json": `{"version": "1.3.0"}`, "package-lock.json": `{"version": "1.3.0"}`},
		},
		"one that they never did": {
			project{three, files{"package.json": `{"version": "@"}`, "package-lock.json": `{"version": "0.1.0"}`}, nil}, "1.3.0",
			files{"package.json": `{"version": "1.3.0"}`},
		},
		"release-please's pom": {
			project{"1.0.0", files{
				"release-please-config.json": `{"packages": {".": {"extra-files": [{"type": "pom", "path": "p.xml"}]}}}`,
				"p.xml":                      "<project><parent><version>@</version></parent><version>@</version></project>",
			}, nil},
			"1.1.0", files{"p.xml": "<project><parent><version>1.0.0</version></parent><version>1.1.0</version></project>"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s, holder := c.open(t)
			holder.Next = version.Parse(c.to)
			changes, err := s.Edits(t.Context(), []*Holder{holder})
			got := files{}
			for name, change := range changes {
				if change.Changes() {
					got[name] = string(change.After)
				}
			}
			if err != nil || !maps.Equal(got, c.want) {
				t.Errorf("got %q, %v; want %q", got, err, c.want)
			}
			behind, err := s.Behind(t.Context(), holder, holder.Next, "HEAD")
			delete(c.want, "package-lock.json") // neither has the version itself
			delete(c.want, "Gemfile")
			if want := slices.Sorted(maps.Keys(c.want)); err != nil || !slices.Equal(behind, want) {
				t.Errorf("behind are %q, %v; want %q", behind, err, want)
			}
		})
	}
}

func TestCheckModulePath(t *testing.T) {
	for tags, refused := range map[string]bool{"1.9.0": true, "2.0.0": false} {
		s, c := project{tags, files{"go.mod": "module example.org/kiln\n"}, nil}.open(t)
		if err := s.CheckModulePath(c, version.Parse("2.1.0"), "HEAD"); (err != nil) != refused {
			t.Errorf("after %s: got %v", tags, err)
		}
	}
}
