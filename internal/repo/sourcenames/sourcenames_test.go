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

// mentioned writes a name that is not asserted in brackets.
func mentioned(text string, removed bool) string {
	var names []string
	for _, mention := range Mentions(text, removed) {
		if !mention.Asserted {
			mention.Name = "[" + mention.Name + "]"
		}
		names = append(names, mention.Name)
	}
	return strings.Join(names, " ")
}

func TestMentions(t *testing.T) {
	for text, want := range map[string]string{
		"Add --dry-run and `--max=3` for GitHub -- at last.":              "--dry-run --max",
		"Add `Client.RetryAfter` and POOL\\_SIZE to _the_ **sync_total**": "[Client] RetryAfter POOL_SIZE sync_total",
		"Add --drop-caches, which takes `remove_after`.":                  "--drop-caches remove_after",
		"Add --web.listen-address.":                                       "--web.listen-address",
		"Remove --legacy and `old_name`.":                                 "[--legacy] [old_name]",
		"--legacy is gone and no longer read; use the --modern flag.":     "[--legacy] --modern",
		"Rename `ReplicaHistroy` to `ReplicaHistory`.":                    "[ReplicaHistroy] ReplicaHistory",
		"`perInterval` is renamed: `old_name` -> `new_name`.":             "[perInterval] [old_name] new_name",
		"Retry on QUOTA_EXCEEDED errors.":                                 "[QUOTA_EXCEEDED]",
		"Drain DaemonSets on IPv6-only nodes, since v2.":                  "[DaemonSets] [IPv6]",
		"Add -web.port and `-z` to `cone`-based kilns, at -5.":            "[-web.port] [-z] [cone]",
		"Add `cache_hits_*` and `<pool_name>`.":                           "",
		"See [this](https://example.org/a_b), thanks @some_one.":          "",
		"Run:\n\n```sh\ngit fetch --unshallow\n$ kiln --cool my_pot\n```": "[--unshallow] --cool [my_pot]",
	} {
		if got := mentioned(text, false); got != want {
			t.Errorf("%q mentions %q, want %q", text, got, want)
		}
	}
	if got := mentioned("The --legacy flag.", true); got != "[--legacy]" {
		t.Errorf("an entry under Removed mentions %q", got)
	}
}

func TestAFlagMustBeThereAsAFlag(t *testing.T) {
	v := Of(`
		flag.Bool(
			"color", false, "")
		const name = "pool-size"
		usage := "--[no-]fan, -q, --quiet"
		addFlag("collector." + kind); kinds = {"cones"}


		#[arg(long)]
		dry_run: bool,


		latchTimeout := 30; verbose := json["force"]; get("max-retries")`)
	for flag, want := range map[string]bool{
		"--color": true, "--no-color": true, "--pool-size": true, "--fan": true, "--quiet": true, "--dry-run": true,
		"--collector.cones": true, "--latch-timeout": false, "--verbose": false, "--force": false,
		"--color-cones": false, "--max-retries": false, "--collector.glazes": false,
		"-color": true, "-q": true, "--q": false, "-latch-timeout": false,
	} {
		if v.HasFlag(flag) != want {
			t.Errorf("HasFlag(%s) = %t", flag, !want)
		}
	}
}

func TestAssembles(t *testing.T) {
	v := Of(`name("kiln"); turbo := 1
blob
name("door", "opens_total", "ajar")
blob
Sprintf("%s_seconds", "fan")
blob
const Namespace = "oven"; pod.Namespace = "default"
env("POT_" + key)
words("max", "cone", "limit", "glaze_dry_seconds")`)
	for name, want := range map[string]bool{
		"kiln_door_opens_total": true, "KILN_DOOR": true, "kiln_door_ajar": true,
		"kiln_fan_seconds": true, "kiln_latch": true, "kiln_latch_opens_total": true,
		"kiln_door_seconds": false, "kiln_latch_seconds": false,
		"kiln_turbo": false, "kiln_opens": false, "kiln": false,
		"oven_cone_limit": true, "POT_CONE": true, "max_cone_limit": false, "default_cone_limit": false,
		"glaze_dry_seconds_bucket": true, "glaze_dry_seconds_limit": false,
	} {
		if v.Assembles(name, "example kiln", func(piece string) bool { return piece == "latch" }) != want {
			t.Errorf("Assembles(%s) = %t", name, !want)
		}
	}
}

func TestRead(t *testing.T) {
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
	v, err := Read(t.Context(), repo, commit, []config.Glob{"app"})
	if err != nil {
		t.Fatal(err)
	}
	got := map[string]string{}
	for _, name := range slices.AppendSeq(present, maps.Keys(want)) {
		if !v.Has(name) {
			got[name], _ = v.Nearest(name)
		}
	}
	if !maps.Equal(got, want) {
		t.Errorf("missing %q; want %q", got, want)
	}
}

func TestLongLines(t *testing.T) {
	v, err := readVocabulary(strings.NewReader("first_name " + strings.Repeat("x", 1<<17) + " last_name"))
	if err != nil {
		t.Fatal(err)
	}
	if !v.Has("first_name") || !v.Has("last_name") {
		t.Errorf("read %q", v.spellings)
	}
}
