package relnotes_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"testing"

	"github.com/relnotes/relnotes"
	"github.com/relnotes/relnotes/internal/testing/testrepo"
)

// twoReleases has v1.0.0, and then v1.1.0 with one change.
func twoReleases(t *testing.T, title string) *testrepo.Repo {
	repo := testrepo.New(t, t.TempDir())
	repo.Commit("Start", "src/kiln.c")
	repo.Tag("v1.0.0")
	repo.Commit(title, "src/kiln.c")
	repo.Tag("v1.1.0")
	return repo
}

func TestGenerateServesSeveralFoldersAtOnce(t *testing.T) {
	var running sync.WaitGroup
	var dirs []string
	for i := range 3 {
		repo := twoReleases(t, fmt.Sprintf("Add shelf %d (#2)", i))
		repo.Write("notes.yaml", fmt.Sprintf("images: [{name: 'kiln.example/shelf%d:{version}'}]\n", i))
		dirs = append(dirs, repo.Dir)
	}
	for i, dir := range dirs {
		for range 2 {
			running.Go(func() {
				options := relnotes.Options{Dir: dir, Version: "1.1.0", ConfigFile: "notes.yaml", Offline: true}
				release, err := relnotes.Generate(t.Context(), options)
				if err != nil || len(release.Entries) != 1 || release.Entries[0].Text != fmt.Sprintf("Add shelf %d.", i) ||
					len(release.Images) != 1 || release.Images[0].Ref != fmt.Sprintf("kiln.example/shelf%d:1.1.0", i) {
					t.Errorf("folder %d gave %+v, %v", i, release, err)
				}
			})
		}
	}
	running.Wait()
}

func TestWarningsGoToTheCallerAlone(t *testing.T) {
	repo := twoReleases(t, "Add a shelf (#2)")
	streams, err := os.Create(filepath.Join(t.TempDir(), "streams"))
	if err != nil {
		t.Fatal(err)
	}
	defer streams.Close()
	stdout, stderr := os.Stdout, os.Stderr
	os.Stdout, os.Stderr = streams, streams
	var warnings []string
	_, err = relnotes.Generate(t.Context(), relnotes.Options{
		Dir: repo.Dir, Version: "v1.0.5", Offline: true, OnWarning: func(message string) { warnings = append(warnings, message) },
	})
	os.Stdout, os.Stderr = stdout, stderr
	if printed, _ := os.ReadFile(streams.Name()); err != nil || len(printed) > 0 {
		t.Errorf("printed %q, with the error %v", printed, err)
	}
	if len(warnings) != 1 || !strings.Contains(warnings[0], "v1.1.0, which is higher than v1.0.5") {
		t.Errorf("warnings are %q", warnings)
	}
}

func TestErrorsAreTypedAndNameNoFlags(t *testing.T) {
	repo := twoReleases(t, "Add a shelf (#2)")
	repo.Write("bad.yaml", "layuot: flat\n")
	shallow := filepath.Join(t.TempDir(), "shallow")
	repo.Git("clone", "-q", "--depth=1", "file://"+repo.Dir, shallow)
	monorepo := testrepo.New(t, t.TempDir())
	monorepo.Commit("Start", "glaze/a.c", "clay/a.c")
	monorepo.Tag("glaze-1.0.0", "clay-1.0.0")
	empty := t.TempDir()
	t.Setenv("GIT_CEILING_DIRECTORIES", filepath.Dir(empty))

	flag := regexp.MustCompile(`(^|\s)(--[a-z]|-C\b)`)
	want := func(cause relnotes.Cause, options relnotes.Options) {
		t.Helper()
		options.Offline = true
		_, err := relnotes.Generate(t.Context(), options)
		if failure, ok := errors.AsType[*relnotes.Error](err); !ok || failure.Cause != cause || flag.MatchString(err.Error()) {
			t.Errorf("%+v: got %#v (%v), want %s with no flag", options, err, err, cause)
		}
	}
	want(relnotes.NoRepository, relnotes.Options{Dir: empty})
	want(relnotes.ShallowClone, relnotes.Options{Dir: shallow})
	want(relnotes.UnknownVersion, relnotes.Options{Dir: repo.Dir, Version: "soon"})
	want(relnotes.UnknownVersion, relnotes.Options{Dir: repo.Dir, Version: "v1.0.0..v1.1.0"})
	want(relnotes.UnknownVersion, relnotes.Options{Dir: repo.Dir, From: "nowhere"})
	want(relnotes.UnknownComponent, relnotes.Options{Dir: monorepo.Dir, Component: "wheel"})
	want(relnotes.UnknownComponent, relnotes.Options{Dir: monorepo.Dir, Version: "1.0.0"})
	want(relnotes.UnknownComponent, relnotes.Options{Dir: monorepo.Dir, Version: "glaze-1.0.0", Component: "clay"})
	want(relnotes.BadFile, relnotes.Options{Dir: repo.Dir, ConfigFile: "bad.yaml"})
	want(relnotes.BadFile, relnotes.Options{Dir: repo.Dir, ConfigFile: "missing.yaml"})
	want(relnotes.BadFile, relnotes.Options{Dir: repo.Dir, PullRequestsFile: "missing.json"})
	want(relnotes.Other, relnotes.Options{Dir: repo.Dir, Paths: []string{"nowhere"}})
	want(relnotes.Other, relnotes.Options{Dir: repo.Dir, From: "v1.1.0", To: "v1.0.0"})
	t.Setenv("PATH", empty)
	want(relnotes.NoGit, relnotes.Options{Dir: repo.Dir})
}

func TestACancelledContextShowsInTheError(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := relnotes.Generate(ctx, relnotes.Options{Dir: twoReleases(t, "Add a shelf").Dir}); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

// BenchmarkGenerate profiles the release RELNOTES_BENCH_TAG in the clone that RELNOTES_BENCH_REPO names.
func BenchmarkGenerate(b *testing.B) {
	options := relnotes.Options{Dir: os.Getenv("RELNOTES_BENCH_REPO"), Version: os.Getenv("RELNOTES_BENCH_TAG"), Offline: true}
	if options.Dir == "" {
		b.Skip("set RELNOTES_BENCH_REPO to a clone")
	}
	for b.Loop() {
		if _, err := relnotes.Generate(b.Context(), options); err != nil {
			b.Fatal(err)
		}
	}
}
