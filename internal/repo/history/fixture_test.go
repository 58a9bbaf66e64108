package history

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/relnotes/relnotes/internal/config"
	"github.com/relnotes/relnotes/internal/git"
	"github.com/relnotes/relnotes/internal/testing/testrepo"
	"github.com/relnotes/relnotes/internal/text/link"
)

// fixture is a repository whose first commit is v1.0.0.
type fixture struct {
	*testrepo.Repo
	t        *testing.T
	config   config.Config
	links    link.Links
	warnings []string
}

func newFixture(t *testing.T) *fixture {
	t.Parallel()
	f := &fixture{Repo: testrepo.New(t, t.TempDir()), t: t}
	f.Commit("Start")
	f.Tag("v1.0.0")
	return f
}

func (f *fixture) check(err error) {
	f.t.Helper()
	if err != nil {
		f.t.Fatal(err)
	}
}

func (f *fixture) branch(name, start string) { f.Git("checkout", "-q", "-b", name, start) }

// later runs a git command that makes a commit.
func (f *fixture) later(args ...string) {
	f.Tick()
	f.Git(args...)
}

// added returns a file of HEAD as the change that added it has it.
func (f *fixture) added(name string) git.File {
	return git.File{Path: name, Status: git.Added, After: f.Git("rev-parse", "HEAD:"+name)}
}

func (f *fixture) open() (*History, []*Component) {
	repo, err := git.Open(f.t.Context(), f.Dir)
	f.check(err)
	refs, err := repo.Refs(f.t.Context())
	f.check(err)
	warn := func(message string) { f.warnings = append(f.warnings, message) }
	return &History{Git: repo, Refs: refs, Config: f.config, Links: f.links, Warn: warn}, Components(refs.Tags, nil)
}

func (f *fixture) read(version string) (Range, []*Change) {
	h, components := f.open()
	target, err := Select(components, Query{Version: version})
	f.check(err)
	r, err := h.Range(f.t.Context(), target, "", "")
	f.check(err)
	changes, err := h.Changes(f.t.Context(), r)
	f.check(err)
	return r, changes[0]
}

func (f *fixture) wantRange(version, want string) {
	f.t.Helper()
	if r, _ := f.read(version); r.String() != want {
		f.t.Errorf("%q covers %s, want %s", version, r, want)
	}
}

// wantChanges compares a release with lines as outline writes them. It also holds
// that reading all releases at once gives the same as reading each alone.
func (f *fixture) wantChanges(version string, want ...string) {
	f.t.Helper()
	_, changes := f.read(version)
	if got := outline(changes); !slices.Equal(got, want) {
		f.t.Errorf("%s has\n%s\nwant\n%s", version, strings.Join(got, "\n"), strings.Join(want, "\n"))
	}
	f.wantAllToAgree()
}

func (f *fixture) wantAllToAgree() {
	f.t.Helper()
	h, components := f.open()
	ranges, err := h.Ranges(f.t.Context(), components)
	f.check(err)
	all, err := h.Changes(f.t.Context(), ranges...)
	f.check(err)
	for i, r := range ranges {
		if alone, changes := f.read(r.Tag.Name); alone.String() != r.String() || !slices.Equal(outline(changes), outline(all[i])) {
			f.t.Errorf("alone, %s has %q; among all, %s has %q", alone, outline(changes), r, outline(all[i]))
		}
	}
}

// outline writes each change as "#10 via #20 Title [void reason]", with the parts that it has.
func outline(changes []*Change) []string {
	var lines []string
	for _, change := range changes {
		line := change.Title
		if change.Backport != nil {
			line = fmt.Sprintf("via #%d %s", change.Backport.Number, line)
		}
		if change.Number != 0 {
			line = change.Name() + " " + line
		}
		if change.Excluded != nil {
			line += " [" + change.Excluded.Reason + "]"
		}
		lines = append(lines, line)
	}
	return lines
}
