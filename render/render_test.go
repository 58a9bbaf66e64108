package render_test

import (
	"flag"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/aymanbagabas/go-udiff"

	"github.com/relnotes/relnotes/changelog"
	"github.com/relnotes/relnotes/render"
)

var update = flag.Bool("update", false, "rewrite testdata/layouts")

func refs(prs ...int) changelog.Refs { return changelog.Refs{PRs: prs} }

// fullRelease has something for every part of the templates.
func fullRelease() changelog.Release {
	release := changelog.Release{
		Title: "Node Scaler", Version: "2.10.0", SameAs: []string{"2.9.9"}, RepositoryURL: "https://github.com/example/project",
		Intro:      "Two versions were tagged.",
		Highlights: []changelog.Highlight{{Text: "Runs can be tried first.", Refs: refs(1)}},
		UpgradeNotes: []changelog.UpgradeNote{
			{Title: "The v2 client", Text: "Ask @admin for a key, then:\n\n```sh\ntool login\n```", Path: "docs/upgrade.md",
				URL: "https://github.com/example/project/blob/v2.10.0/docs/upgrade.md#the-v2-client"},
			{Title: "Storage", Text: strings.Repeat("Too long to quote. ", 90), Path: "UPGRADING.md"},
		},
		Sections: []changelog.Section{{Title: "Compatibility notes", Body: "- Needs version 3 of the agent."}},
		Entries: []changelog.Entry{
			{Text: "Fix paging.", Kind: changelog.Fixed, Area: "AWS", Refs: changelog.Refs{PRs: []int{4}, Backports: []int{9}}},
			{Text: "Add `--dry`. To try it:\n\n```sh\n# list things\ntool list\n```", Kind: changelog.Added, Area: changelog.General, Refs: refs(1, 2)},
			{Text: "Support spot nodes.", Kind: changelog.Added, Area: "AWS", Refs: changelog.Refs{Commits: []string{strings.Repeat("ab12", 10)}}},
			{Text: "Drop the v1 client.", Kind: changelog.Removed, Area: "GCE", Breaking: true, Migration: "Set `--client=v2`.", Refs: refs(3)},
		},
		Images: []changelog.Image{
			{Ref: "registry.example/scaler:v2.10.0", Digest: "sha256:0a1b", Platforms: []string{"linux/amd64", "linux/arm64"}, IdenticalTo: []string{"registry.example/scaler:v2.9.9"}},
			{Ref: "registry.example/scaler-arm64:v2.10.0"},
		},
		Contributors: []changelog.Contributor{{Name: "x", Login: "contributor-1"}, {Name: "@contributor *2*", FirstTime: true}},
	}
	for n := range 11 {
		release.Entries = append(release.Entries, changelog.Entry{Text: fmt.Sprintf("Bump lib%d to 1.1.", n), Dependency: true, Refs: refs(20 + n)})
	}
	return release
}

// `make lint-markdown` runs markdownlint on the files that this test pins.
func TestLayouts(t *testing.T) {
	pages := map[string]func() (string, error){
		"page": func() (string, error) {
			small := changelog.Release{Version: "0.1.0", Images: []changelog.Image{{Ref: "registry.example/app:0.1.0"}}}
			return render.Page([]changelog.Release{fullRelease(), small}, render.Options{})
		},
	}
	for _, layout := range render.Layouts() {
		pages[string(layout)] = func() (string, error) { return render.Markdown(fullRelease(), render.Options{Layout: layout}) }
	}
	for name, page := range pages {
		got, err := page()
		if err != nil {
			t.Fatal(err)
		}
		path := "../testdata/layouts/" + name + ".md"
		if *update {
			if err := os.WriteFile(path, []byte(got), 0o644); err != nil {
				t.Fatal(err)
			}
		}
		if want, _ := os.ReadFile(path); got != string(want) {
			t.Error(udiff.Unified(path, "rendered", string(want), got))
		}
	}
}

func TestDefaultLayout(t *testing.T) {
	entries := []changelog.Entry{{Text: "Fix x.", Kind: changelog.Fixed, Area: changelog.General}}
	for heading, hasProviders := range map[string]bool{"## General\n": true, "## Fixed\n": false} {
		got, err := render.Markdown(changelog.Release{Entries: entries, HasProviders: hasProviders}, render.Options{NoTitle: true})
		if err != nil || !strings.HasPrefix(got, heading) {
			t.Errorf("with HasProviders %v: %q, %v; want %q first", hasProviders, got, err, heading)
		}
	}
}

func TestBadTemplatesEndInAnError(t *testing.T) {
	for source, want := range map[string]string{
		`{{range 999999999999}}{{end}}`:                                         "endless loop",
		`{{range 9999}}{{range 9999}}{{if true}}{{end}}{{end}}{{end}}`:          "endless loop",
		`{{$s := "ab"}}{{range 99}}{{$s = print $s $s}}{{end}}`:                 "MiB",
		`{{$s := "**"}}{{range 99}}{{$s = text $s}}{{end}}`:                     "MiB",
		`{{$s := "ab"}}{{range 99}}{{$s = join $.SameAs $s | html}}{{end}}x`:    "MiB",
		`{{range 99999}}{{printf "%999999d" 1}}{{end}}`:                         "MiB",
		`{{define "a"}}{{template "a"}}{{template "a"}}{{end}}{{template "a"}}`: "depth",
		`{{env "HOME"}}`: `mine.tmpl:1: function "env" not defined`,
		"\n{{.Nothing}}": "mine.tmpl:2:",
	} {
		_, err := render.Markdown(changelog.Release{SameAs: []string{"1", "2", "3"}}, render.Options{Template: source, TemplateName: "mine.tmpl"})
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %.200v, want an error with %q", source, err, want)
		}
	}
}
