package overrides

import (
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/aymanbagabas/go-udiff"
	"pgregory.net/rapid"

	"github.com/relnotes/relnotes/changelog"
	"github.com/relnotes/relnotes/render"
)

// sampleLayers has a written note in #3, a security fix in #9, a new flag in #4 and a reverted change in #10.
func sampleLayers() Layers {
	release := sample()
	release.Entries = append(release.Entries, entry("Check tokens.", changelog.Security, "General", 9))
	release.Omitted = append(release.Omitted, changelog.Omission{Refs: changelog.Refs{PRs: []int{10}}, Reason: "reverted", Text: "Add pods."})
	release.Interface = []changelog.InterfaceChange{{Type: changelog.Flag, Name: "--flex", Change: changelog.Added, Refs: changelog.Refs{PRs: []int{4}}}}
	return Layers{Release: release, Limits: func(limit func(changelog.Refs, Limit)) {
		limit(changelog.Refs{PRs: []int{3}}, Written)
		limit(changelog.Refs{PRs: []int{10}}, Excluded)
	}}
}

func TestAModelsEdits(t *testing.T) {
	for _, test := range []struct{ file, notes, refused string }{
		{"model: {entries: {for: [2, 1], text: Both., kind: added}}", "## Added\n\n- Both. #2, #1\n", ""},
		{"model: {entries: {for: 8, text: Pools are explained.}}", "Pools are explained. #8\n", ""},
		{"model: {entries: [{for: 1, text: One.}, {for: 1, text: Two.}]}", "- One. #1\n- Two. #1\n", ""},
		{"model: {entries: {for: [6, 7], text: Load faster.}}", "## Changed\n\n- Load faster. #6, #7\n", ""},
		{"model: {entries: {for: [2, 9], text: Both., kind: fixed}}", "## Security\n\n- Both. #2, #9\n", ""},
		{"model: {omit: {for: 1}}", "## Added\n\n- **AWS:** Add spot pools.", ""},
		{"model: {intro: Hello., highlights: {for: 1, text: Try it.}}", "Hello.\n\n## Highlights\n\n- Try it. #1\n", ""},
		{"model: {omit: {for: 5}}", "Drop the v1 API.", "it is breaking"},
		{"model: {omit: {for: 9}}", "Check tokens.", "it is a security fix"},
		{"model: {omit: {for: 4}}", "Support flex sets.", "it changes the interface"},
		{"model: {omit: {for: 3}}", "Add spot pools.", "a person wrote its note"},
		{"model: {entries: {for: 3, text: Other.}}", "Add spot pools.", "a person wrote its note"},
		{"model: {entries: {for: [1, 10], text: Other.}}", "Add dry runs.", "#10 is left out as reverted"},
		{"model: {entries: {for: [1, 99], text: Other.}}", "Add dry runs.", "#99 is not in this release"},
		// A person's edit wins, and leaves the model the rest.
		{"entries: {for: 2, text: Mine.}\nmodel: {entries: {for: 2, text: Other., kind: removed}}", "## Removed\n\n- Mine. #2", "a person wrote"},
		{"entries: {for: 2, kind: removed}\nmodel: {entries: {for: 2, text: Other., kind: added}}", "## Removed\n\n- Other. #2", ""},
		{"entries: {for: 2, area: AWS}\nmodel: {entries: {for: [1, 2], text: Both.}}", "**AWS:** Fix a leak.", "different headings"},
		{"entries: {for: 2}\nmodel: {omit: {for: 2}}", "Fix a leak.", "a person edited it"},
		{"hide: 1\nmodel: {entries: {for: [1, 2], text: Both.}}", "- Fix a leak. #2", "a person hid #1"},
		{"hide: 1\nmodel: {highlights: {for: 1, text: Try it.}}", "1.2.0\n\n## Breaking", "a person hid #1"},
		{"intro: ''\nhighlights: []\nmodel: {intro: Hello., highlights: {for: 1, text: Try it.}}", "1.2.0\n\n## Breaking", ""},
	} {
		file := parsed(t, test.file)
		release, unpolished, outcome := sampleLayers().Apply("edits.yaml", file)
		if notes := draftOf(t, release, render.ByKind); !strings.Contains(notes, test.notes) {
			t.Errorf("%s: no %q in\n%s", test.file, test.notes, notes)
		}
		if refused := outcome.Refused; test.refused == "" && refused != nil ||
			test.refused != "" && (len(refused) != 1 || !strings.Contains(refused[0].What, test.refused)) {
			t.Errorf("%s: refused %+v, want %q", test.file, refused, test.refused)
		}
		if lost := unaccounted(sampleLayers().Release, release); lost != nil {
			t.Errorf("%s: lost %v", test.file, lost)
		}
		file.Model = nil
		if plain, _, _ := sampleLayers().Apply("edits.yaml", file); !reflect.DeepEqual(plain, unpolished) {
			t.Errorf("%s: the model changed what decides the version", test.file)
		}
	}
}

func TestNewerEditsOfAModelReplaceOnlyWhatTheyAreAbout(t *testing.T) {
	older := parsed(t, "model: {intro: Old., entries: [{for: [1, 2], text: Both.}, {for: 3, text: Kept.}], omit: {for: [4, 5]}, asked: [1, 2, 3, 4, 5]}")
	newer := parsed(t, "model: {entries: {for: 4, text: New.}, asked: [2, 4]}")
	want := parsed(t, "model: {intro: Old., entries: [{for: 3, text: Kept.}, {for: 4, text: New.}], omit: {for: 5}, asked: [1, 3, 5, 2, 4]}")
	got := older.Model.With(*newer.Model)
	if !reflect.DeepEqual(got, *want.Model) {
		t.Errorf("got %+v", got)
	}
	if !got.HasSeen(changelog.Refs{PRs: []int{1, 4}}) || got.HasSeen(changelog.Refs{PRs: []int{1, 6}}) {
		t.Errorf("it has seen %v", got.Asked)
	}
}

func TestAHiddenChangeLeavesTheOtherLists(t *testing.T) {
	release := sampleLayers().Release
	release.Dependencies = []changelog.Dependency{{Name: "lib", Refs: changelog.Refs{PRs: []int{6}}}, {Name: "both", Refs: changelog.Refs{PRs: []int{4, 7}}}}
	release.Interface = append(release.Interface, changelog.InterfaceChange{Name: "--spot", Refs: changelog.Refs{PRs: []int{3}}})
	got := apply(release, "", parsed(t, "hide: [4, 6, 3 Add spot pools.]")).Release
	for _, r := range []changelog.Release{got, WithoutHidden(release, []changelog.Release{got})} {
		if len(r.Interface) != 1 || r.Interface[0].Name != "--spot" || len(r.Dependencies) != 1 || !slices.Equal(r.Dependencies[0].PRs, []int{7}) {
			t.Errorf("left are %+v and %+v", r.Interface, r.Dependencies)
		}
	}
}

// model makes edits such as a model's, to changes that have one entry each.
func (a *author) model(release changelog.Release) *Model {
	model := &Model{Intro: "A model's intro."}
	x := newIndex(release)
	for _, e := range release.Entries {
		selectors := SelectorsOf(e.Refs)
		if len(x.find(selectors[0])) > 1 {
			continue
		}
		switch last := len(model.Entries) - 1; a.below(6) {
		case 0, 1:
			model.Entries = append(model.Entries, ModelEntry{For: selectors, Text: Markdown(a.text()), Kind: someKind.Draw(a.T, "kind")})
		case 2:
			if last >= 0 {
				model.Entries[last].For = append(model.Entries[last].For, selectors...)
			}
		case 3:
			model.Omit = append(model.Omit, Omit{For: selectors})
		}
	}
	return model
}

func TestEditsToAModelsNotesSurviveRegeneration(t *testing.T) {
	seeded(t, func(t *rapid.T) {
		a := &author{T: t}
		layers, layout := Layers{Release: a.release()}, someLayout.Draw(t, "layout")
		file := File{Model: a.model(layers.Release)}
		for range 2 {
			shown, _, _ := layers.Apply("", file)
			unedited, err := layers.Learn(file, Edited{Text: strings.TrimPrefix(draftOf(t, shown, layout), guide), Layout: layout})
			if again, _, _ := layers.Apply("", unedited.File); err != nil || len(unedited.File.Entries) != len(file.Entries) ||
				draftOf(t, again, layout) != draftOf(t, shown, layout) {
				t.Fatalf("with no edit, learned %+v, %v\nfrom %+v", unedited.File, err, file)
			}
			edited := draftOf(t, a.edit(shown), layout)
			learned, err := layers.Learn(file, Edited{Text: edited, Layout: layout})
			if err != nil {
				t.Fatal(err)
			}
			if got := draftOf(t, learned.Release, layout); got != edited {
				stored, _ := Encode(learned.File, nil, layers.Release)
				t.Fatalf("%s\nfrom\n%s", udiff.Unified("edited", "regenerated", edited, got), stored)
			}
			file = learned.File
		}
	})
}

func TestADoubtAboutTheReleaseIsInheritedOnce(t *testing.T) {
	inherited := Model{Doubts: []Line{{Text: "It may crack."}, {Text: "It may warp."}}}
	if got := inherited.With(Model{Doubts: inherited.Doubts[:1]}).Doubts; len(got) != 2 {
		t.Errorf("the doubts are %v", got)
	}
}
