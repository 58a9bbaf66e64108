package sourcenames

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/relnotes/relnotes/internal/config"
	"github.com/relnotes/relnotes/internal/git"
	"github.com/relnotes/relnotes/internal/testing/testrepo"
)

func TestMentioned(t *testing.T) {
	for text, want := range map[string]string{
		"Add --dry-run and `--max=3` for GitHub -- at last.":              "--dry-run --max",
		"Add `Client.RetryAfter` and POOL\\_SIZE to _the_ **sync_total**": "RetryAfter POOL_SIZE sync_total",
		"Add --drop-caches, which takes `remove_after`.":                  "--drop-caches remove_after",
		"Remove --legacy and `old_name`.":                                 "",
		"--legacy is gone and no longer read; use the --modern flag.":     "--modern",
		"Rename `ReplicaHistroy` to `ReplicaHistory`.":                    "ReplicaHistory",
		"`Model -> perInterval` is renamed: `old_name` -> `new_name`.":    "new_name",
		"Retry on QUOTA_EXCEEDED errors.":                                 "",
		"Add `cache_hits_*` and `<pool_name>`.":                           "",
		"See [this](https://example.org/a_b), thanks @some_one.":          "",
		"Run:\n\n```sh\ngit fetch --unshallow\n```":                       "",
	} {
		if got := strings.Join(Mentioned(text, false), " "); got != want {
			t.Errorf("%q mentions %q, want %q", text, got, want)
		}
	}
	if got := Mentioned("The --legacy flag.", true); got != nil {
		t.Errorf("an entry under Removed mentions %q", got)
	}
}

func TestMissing(t *testing.T) {
	r := testrepo.New(t, t.TempDir())
	r.Write("app/main.go", `flag("max-per-scaleup"); flag("skip-custom-controller-pods"); flag("color"); DryRun; "nodes_added_total"; n-pool_size`)
	r.Write("app/CHANGELOG.md", "--only-in-notes")
	r.Write("app/vendor/lib/lib.go", "vendored_name")
	r.Write("app/file_name.go", "")
	r.Write("other/main.go", "other_component")
	commit := r.Commit("Start")
	repo, err := git.Open(t.Context(), r.Dir)
	if err != nil {
		t.Fatal(err)
	}
	want := map[string]string{
		"node_added_total": "nodes_added_total", "--max-per-scale-up": "--max-per-scaleup", "--max-per": "",
		"--allow-custom-controller-owned-pods": "--skip-custom-controller-pods",
		"--only-in-notes":                      "", "vendored_name": "", "other_component": "",
	}
	present := []string{"--max-per-scaleup", "--no-color", "--dry-run", "app_nodes_added_total", "APP_POOL_SIZE", "file_name"}
	got, err := Missing(t.Context(), repo, commit, []config.Glob{"app"}, slices.AppendSeq(present, maps.Keys(want)))
	if err != nil || !maps.Equal(got, want) {
		t.Errorf("missing %q, %v; want %q", got, err, want)
	}
}

func TestLongLines(t *testing.T) {
	v, err := readVocabulary(strings.NewReader("first_name " + strings.Repeat("x", 1<<17) + " last_name"))
	if err != nil {
		t.Fatal(err)
	}
	if !v.has("first_name") || !v.has("last_name") {
		t.Errorf("read %q", v.spellings)
	}
}
