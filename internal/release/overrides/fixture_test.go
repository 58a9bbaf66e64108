package overrides

import (
	"fmt"
	"slices"
	"strings"

	"github.com/relnotes/relnotes/changelog"
	"github.com/relnotes/relnotes/render"
)

const commitID = "abc1234def5678900000000000000000000000aa"

type failer interface {
	Helper()
	Fatalf(format string, args ...any)
}

func entry(text string, kind changelog.Kind, area string, prs ...int) changelog.Entry {
	return changelog.Entry{Text: text, Kind: kind, Area: area, Refs: changelog.Refs{PRs: prs}}
}

// sample has an entry of each shape that the layouts write.
func sample() changelog.Release {
	release := changelog.Release{
		Title: "Scaler", Version: "1.2.0", Tag: "v1.2.0", HasProviders: true, RepositoryURL: "https://github.com/owner/name",
		Entries: []changelog.Entry{
			entry("Add dry runs.", changelog.Added, "General", 1),
			entry("Fix a leak.", changelog.Fixed, "General", 2),
			entry("Add spot pools.", changelog.Added, "AWS", 3),
			entry("Deprecate launch configs.", changelog.Deprecated, "AWS", 3),
			entry("Support flex sets.", changelog.Added, "Azure", 4),
			entry("Drop the v1 API.", changelog.Removed, "Azure", 5),
			entry("Bump lib from 1.0 to 1.2.", changelog.Changed, "General", 6, 7),
			entry("List pools:\n\n```sh\n# all\nscaler list\n```", changelog.Added, "General"),
		},
		Omitted:      []changelog.Omission{{Refs: changelog.Refs{PRs: []int{8}}, Reason: "docs-only", Text: "Explain pools.", Kind: changelog.Changed, Area: "AWS"}},
		Images:       []changelog.Image{{Ref: "registry.example/scaler:v1.2.0", Architectures: []string{"arm64"}}},
		Contributors: []changelog.Contributor{{Login: "contributor-1", FirstTime: true}},
	}
	release.Entries[4].Backports = []int{40}
	release.Entries[5].Breaking, release.Entries[5].Migration = true, "Use v2."
	release.Entries[6].Dependency = true
	release.Entries[7].Commits = []string{commitID}
	return release
}

func draftOf(t failer, release changelog.Release, layout render.Layout) string {
	t.Helper()
	text, err := Draft(release, layout)
	if err != nil {
		t.Fatalf("%v", err)
	}
	return text
}

func parsed(t failer, yaml string) File {
	t.Helper()
	file, err := Parse("edits.yaml", []byte(yaml))
	if err != nil {
		t.Fatalf("%v in\n%s", err, yaml)
	}
	return file
}

// save learns edited notes as `relnotes edit` does, and returns the new file's text.
func save(t failer, release changelog.Release, previous, edited string, layout render.Layout) (string, []string) {
	t.Helper()
	learned, err := learnFrom(release, parsed(t, previous), edited, layout)
	if err != nil {
		t.Fatalf("%v", err)
	}
	data, err := Encode(learned.File, []byte(previous), release)
	if err != nil {
		t.Fatalf("%v", err)
	}
	return string(data), learned.Warnings
}

// replaced makes each replacement of old and new once, and insists that old is there.
func replaced(t failer, text string, pairs ...string) string {
	t.Helper()
	for pair := range slices.Chunk(pairs, 2) {
		if !strings.Contains(text, pair[0]) {
			t.Fatalf("no %q in\n%s", pair[0], text)
		}
		text = strings.Replace(text, pair[0], pair[1], 1)
	}
	return text
}

// unaccounted returns the changes of generated that curated neither lists nor omits.
func unaccounted(generated, applied changelog.Release) (lost []string) {
	after := newIndex(applied)
	for _, s := range newIndex(generated).sources {
		for _, r := range refsOf(s.Refs) {
			if after.find(r.selector()) == nil {
				lost = append(lost, fmt.Sprint(r))
			}
		}
	}
	return lost
}

func learnFrom(release changelog.Release, previous File, text string, layout render.Layout) (Learned, error) {
	return Layers{Release: release}.Learn(previous, Edited{Text: text, Layout: layout})
}
