package project_test

import (
	"os"
	"testing"
	"time"

	"github.com/relnotes/relnotes/internal/project"
)

// BenchmarkNotes profiles relnotes' own share of a release in the clone that
// RELNOTES_BENCH_REPO names: RELNOTES_BENCH_TAG, or without one every release.
func BenchmarkNotes(b *testing.B) {
	dir := os.Getenv("RELNOTES_BENCH_REPO")
	if dir == "" {
		b.Skip("set RELNOTES_BENCH_REPO to a clone")
	}
	b.Chdir(dir)
	quiet := func(string) {}
	for b.Loop() {
		p, err := project.Open(b.Context(), project.Options{Offline: true, Now: time.Now, Notice: quiet, Warn: quiet})
		if err != nil {
			b.Fatal(err)
		}
		if tag := os.Getenv("RELNOTES_BENCH_TAG"); tag != "" {
			_, err = p.Notes(b.Context(), project.Request{Version: tag})
		} else {
			_, err = p.AllNotes(b.Context(), nil)
		}
		if p.Close(); err != nil {
			b.Fatal(err)
		}
	}
}
