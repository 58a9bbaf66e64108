package overrides

import (
	"errors"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/relnotes/relnotes/changelog"
	"github.com/relnotes/relnotes/render"
)

func isEmpty(file File) bool { return reflect.DeepEqual(file, File{Version: file.Version}) }

func TestLearnStoresOnlyTheDifference(t *testing.T) {
	const leak, dryRuns = "- Fix a leak. #2\n", "- Add dry runs. #1\n"
	const azure = "## Azure\n\n- Support flex sets. #4 (backport #40)\n\n"
	for name, test := range map[string]struct {
		layout  render.Layout
		changes []string
		want    string
		warning string
	}{
		"reword":          {changes: []string{"a leak.", "the *big* leak."}, want: "entries:\n  - for: [2]\n    text: Fix the *big* leak.\n"},
		"move":            {changes: []string{leak, "", "(backport #40)\n", "(backport #40)\n" + leak}, want: "entries:\n  - for: [2]\n    area: Azure\norder: [4]\nareas: [AWS]\n"},
		"delete":          {changes: []string{leak, ""}, want: "hide:\n  - 2 # Fix a leak.\n"},
		"merge":           {changes: []string{dryRuns + leak, "- Both. #2, #1\n"}, want: "entries:\n  - for: [2, 1]\n    text: Both.\n"},
		"reorder":         {changes: []string{dryRuns + leak, leak + dryRuns}, want: "order: [2]\n"},
		"headings":        {changes: []string{azure, "", "## AWS", azure + "## AWS"}, want: "areas: [Azure]\n"},
		"respell":         {changes: []string{"## AWS", "## Aws"}, want: "areas: [Aws]\n"},
		"new heading":     {changes: []string{"## Azure", "## Edge"}, want: "entries:\n  - for: [4]\n    area: Edge\n"},
		"include":         {changes: []string{"configs. #3\n", "configs. #3\n- Explain pools. #8\n"}, want: "entries:\n  - for: [8]\n"},
		"by hand":         {changes: []string{"## AWS", "- Thanks, all.\n\n## AWS"}, want: "entries:\n  - by-hand: true\n    text: Thanks, all.\n"},
		"foreign":         {changes: []string{"## AWS", "- Old work. #99\n\n## AWS"}, want: "entries:\n  - for: [99]\n    by-hand: true\n    text: Old work.\n", warning: "#99 is not in this release"},
		"one of two":      {changes: []string{"launch configs.", "templates."}, want: "entries:\n  - for: [3 Deprecate launch configs.]\n    text: Deprecate templates.\n"},
		"hide one":        {changes: []string{"- Add spot pools. #3\n", ""}, want: "hide:\n  - 3 Add spot pools.\n"},
		"split":           {changes: []string{leak, leak + "- Fix a race. #2\n"}, want: "entries:\n  - for: [2]\n  - for: [2]\n    text: Fix a race.\n"},
		"drop a ref":      {changes: []string{"#6, #7", "#6"}, want: "hide:\n  - 7 # Bump lib from 1.0 to 1.2.\n"},
		"commit":          {changes: []string{"scaler list", "scaler ls"}, want: "entries:\n  - for: [abc1234def56]\n    text: |-\n      List pools:\n\n      ```sh\n      # all\n      scaler ls\n      ```\n"},
		"migration":       {changes: []string{"Use v2.", "Use v3."}, want: "entries:\n  - for: [5]\n    migration: Use v3.\n"},
		"breaking":        {changes: []string{azure, "", "Use v2.\n", "Use v2.\n- Support flex sets. #4\n"}, want: "entries:\n  - for: [4]\n    breaking: true\norder: [5]\n"},
		"not breaking":    {changes: []string{"## Breaking changes", "## Azure", "**Azure:** ", ""}, want: "entries:\n  - for: [5]\n    breaking: false\norder: [5]\n", warning: "no longer counts as breaking"},
		"hide a break":    {changes: []string{"- **Azure:** Drop the v1 API. #5\n\n  Use v2.\n", ""}, want: "hide:\n  - 5 # Drop the v1 API.\n", warning: "hidden now"},
		"intro":           {changes: []string{"1.2.0\n", "1.2.0\n\nHello:\n\n- see #1\n"}, want: "intro: |-\n  Hello:\n\n  - see #1\n"},
		"section":         {changes: []string{"## General", "## Notable features\n\n- Dry runs! #1\n\n### More\n\n## General"}, want: "sections:\n  - title: Notable features\n    body: |-\n      - Dry runs! #1\n\n      ### More\n"},
		"loose text":      {changes: []string{"## AWS\n", "## AWS\n\nNeeds IAM.\n"}, want: "sections:\n  - title: Notes on AWS\n    body: Needs IAM.\n", warning: "kept in the section"},
		"images":          {changes: []string{"Image: `registry.example/scaler:v1.2.0`", "## Images\n\n- a.example/x:1\n- `a.example/y:1`"}, want: "images:\n  - a.example/x:1\n  - a.example/y:1\n"},
		"no image":        {changes: []string{"Image: `registry.example/scaler:v1.2.0`", ""}, want: "images: []\n"},
		"contributors":    {changes: []string{"(first contribution)", "(welcome)"}, want: "sections:\n  - title: Contributors\n    body: '- @contributor-1 (welcome)'\ncontributors: false\n", warning: "kept as a section"},
		"title":           {changes: []string{"# Scaler 1.2.0", "# The big one"}, warning: `"The big one" is not stored`},
		"definition":      {changes: []string{"## AWS", "[x]: https://example.org\n\n## AWS"}, warning: "https://example.org"},
		"stray":           {changes: []string{"#40", "#41"}, warning: "#41 is not stored"},
		"as backport":     {changes: []string{"#4 (backport #40)", "#40"}},
		"other styles":    {changes: []string{"- Add dry runs. #1", "* Add dry runs (#1).", "- Fix a leak. #2", "* [#2][] Fix a leak.\n\n[#2]: https://github.com/owner/name/pull/2", "#6, #7", "#6 #7", "## AWS", "AWS\n---"}},
		"no-break space":  {changes: []string{" #6, #7", "\u00a0#6,\u00a0#7"}},
		"no bullet":       {changes: []string{"- Support", "-Support"}, want: "sections:\n  - title: Azure\n    body: '-Support flex sets. #4 (backport #40)'\nhide:\n  - 4 # Support flex sets.\n", warning: "no line under"},
		"marked":          {changes: []string{"Fix a leak.", "**BREAKING** Fix."}, want: "entries:\n  - for: [2]\n    text: '**BREAKING** Fix.'\n    breaking: true\n", warning: "marked as breaking"},
		"published":       {changes: []string{"# Scaler 1.2.0\n", "<!-- relnotes:begin v1 (and so on) -->\n", "v1.2.0`\n", "v1.2.0`\n<!-- relnotes:end -->\n"}},
		"address":         {changes: []string{"leak. #2", "leak. in https://github.com/owner/name/pull/2"}},
		"thanks":          {changes: []string{"leak. #2", "leak. #2 (thanks @someone)"}, want: "entries:\n  - for: [2]\n    text: Fix a leak. (thanks @someone)\n"},
		"words after":     {changes: []string{"leak. #2", "leak. #2 It was slow."}, want: "entries:\n  - for: [2]\n    text: Fix a leak. It was slow.\n"},
		"words after two": {changes: []string{"1.2. #6, #7", "1.2 #6, #7, at last"}, want: "entries:\n  - for: [6, 7]\n    text: Bump lib from 1.0 to 1.2 at last\n"},
		"only a mention": {changes: []string{"Fix a leak. #2", "Since #2 all is well."}, warning: "only mentions #2",
			want: "entries:\n  - by-hand: true\n    text: 'Since #2 all is well.'\nhide:\n  - 2 # Fix a leak.\norder: [1, 'Since #2 all is well.']\n"},
		"prose number":  {changes: []string{"Fix a leak.", "Undo #1"}, want: "entries:\n  - for: [2]\n    text: 'Undo #1'\n"},
		"kind":          {layout: render.ByKind, changes: []string{"## Fixed", "## Security"}, want: "entries:\n  - for: [2]\n    kind: security\n"},
		"kind's alias":  {layout: render.ByKind, changes: []string{"## Fixed", "BUG FIXES:"}, warning: `"BUG FIXES" is not stored`},
		"area as lead":  {layout: render.Flat, changes: []string{"**Azure:** Support", "Support", "- Fix", "- **aws:** Fix"}, want: "entries:\n  - for: [2]\n    area: AWS\n  - for: [4]\n    area: General\n"},
		"usual heading": {layout: render.ByKind, changes: []string{"## Fixed", "## Performance Improvements"}, warning: "is not stored"},
		"highlights":    {changes: []string{"## Breaking", "## Highlights\n\n- Dry runs! #1\n\n## Breaking"}, want: "highlights:\n  - for: [1]\n    text: Dry runs!\n"},
		"not a kind":    {layout: render.ByKind, changes: []string{"## Fixed", "## Good news"}, want: "sections:\n  - title: Good news\n    body: '- Fix a leak. #2'\nhide:\n  - 2 # Fix a leak.\n", warning: "count as hidden"},
	} {
		t.Run(name, func(t *testing.T) {
			edited := replaced(t, draftOf(t, sample(), test.layout), test.changes...)
			for _, text := range []string{edited, "\ufeff" + strings.ReplaceAll(edited, "\n", "\r\n")} {
				stored, warnings := save(t, sample(), "", text, test.layout)
				if _, got, _ := strings.Cut(strings.Replace(stored, "version: 2", "version: 1", 1), "version: 1\n"); got != test.want {
					t.Errorf("stored\n%s\nwant\n%s", got, test.want)
				}
				if said := strings.Join(warnings, "\n"); !strings.Contains(said, test.warning) || test.warning == "" && said != "" {
					t.Errorf("warnings %q, want %q", warnings, test.warning)
				}
			}
		})
	}
}

func TestTheProjectsOwnHeadings(t *testing.T) {
	release := changelog.Release{Version: "1.0.0", SectionOrder: []string{"ENHANCEMENTS", "BUG FIXES", "Polish"}, Entries: []changelog.Entry{
		entry("A.", changelog.Added, "General", 1), entry("B.", changelog.Changed, "General", 2), entry("C.", changelog.Fixed, "General", 3),
	}}
	release.Entries[0].Section, release.Entries[1].Section, release.Entries[2].Section = "ENHANCEMENTS", "ENHANCEMENTS", "BUG FIXES"
	for moved, want := range map[string]string{
		"- B. #2\n":                 "kind: fixed\norder: [3]\n",
		"\n## polish\n\n- B. #2\n":  "section: Polish\n",
		"\n## Changed\n\n- B. #2\n": "section: \"\"\n",
	} {
		stored, warnings := save(t, release, "", replaced(t, draftOf(t, release, ""), "- B. #2\n", "", "- C. #3\n", "- C. #3\n"+moved), "")
		if !strings.HasSuffix(stored, "entries:\n  - for: [2]\n    "+want) || warnings != nil {
			t.Errorf("%q stored\n%s%v", moved, stored, warnings)
		}
	}
}

func TestAnOverrideOfBreakingEndsADeclaredBump(t *testing.T) {
	release := sample()
	release.Entries[5].Bump = changelog.Major
	if got := apply(release, "", parsed(t, "entries: [{for: 5, breaking: false}]")).Release.Entries[5]; got.Bump != 0 || got.Breaking {
		t.Errorf("got %+v", got)
	}
}

func TestWhatGenerateAddsToTheEntriesIsNoEdit(t *testing.T) {
	release := sample()
	release.Title, release.PreviousTag, release.CompareURL = "@kiln/oven", "v1.1.0", release.RepositoryURL+"/compare/v1.1.0...v1.2.0"
	release.Entries[6].InManifest = true
	release.Dependencies = []changelog.Dependency{{Name: "lib", From: "1.0", To: "1.2", Refs: changelog.Refs{PRs: []int{5, 6, 7}}}}
	for flag := range 12 {
		added := changelog.InterfaceChange{Type: "flag", Name: "--f" + strings.Repeat("x", flag), Change: changelog.Added, Refs: release.Entries[0].Refs}
		release.Interface = append(release.Interface, added)
	}
	notes, err := render.Markdown(release, render.Options{})
	if err != nil {
		t.Fatal(err)
	}
	stored, warnings := save(t, release, "", replaced(t, notes, "a leak", "the leak", "`--fx`", "`--fy`"), "")
	if !strings.HasSuffix(stored, "version: 1\nentries:\n  - for: [2]\n    text: Fix the leak.\n") {
		t.Errorf("stored\n%s", stored)
	}
	if len(warnings) != 1 || !strings.Contains(warnings[0], "--fy") {
		t.Errorf("warnings %q", warnings)
	}
}

func TestAPlainListIsEntries(t *testing.T) {
	stored, _ := save(t, changelog.Release{Version: "1.0.0"}, "", "First release.\n\n- Everything.\n", "")
	if want := "intro: First release.\nentries:\n  - by-hand: true\n    text: Everything.\n"; !strings.HasSuffix(stored, want) {
		t.Errorf("stored\n%s", stored)
	}
}

func TestLaterChangesAppearBesideTheEdits(t *testing.T) {
	release := sample()
	stored, _ := save(t, release, "", replaced(t, draftOf(t, release, ""), "- Add dry runs. #1\n", "", "Bump lib from 1.0 to 1.2.", "Update lib."), "")
	release.Entries = append(release.Entries, entry("Add a flag.", changelog.Added, "General", 9))
	release.Entries[6].Text, release.Entries[6].PRs = "Bump lib from 1.0 to 1.3.", []int{6, 7, 10}

	notes := draftOf(t, apply(release, "", parsed(t, stored)).Release, "")
	for _, want := range []string{"- Add a flag. #9\n", "- Update lib. #6, #7\n", "- Bump lib from 1.0 to 1.3. #10\n"} {
		if !strings.Contains(notes, want) {
			t.Errorf("no %q in\n%s", want, notes)
		}
	}
}

func TestASecondEditKeepsTheFirstAndItsComments(t *testing.T) {
	const first = `# Reviewed for the release.
version: 1
intro: Hello. # keep it short
entries:
  # The title was misleading.
  - for: [2]
    text: Fix the leak.
    kind: security # see the advisory
  - for: [4]
    text: Support flex sets.
  - for: [77]
    text: From another branch.
hide:
  - 1 # not ready
  - 8 # listed when labels are read
`
	edited := replaced(t, draftOf(t, apply(sample(), "", parsed(t, first)).Release, ""), "the leak.", "the last leak.")
	if got, _ := save(t, sample(), first, edited, ""); got != replaced(t, first, "the leak.", "the last leak.") {
		t.Errorf("stored\n%s", got)
	}
}

func TestUndoingEveryEditLeavesNothing(t *testing.T) {
	previous := parsed(t, "intro: Hi.\nentries:\n- {for: 2, text: Other., area: AWS}\n- {by-hand: true, text: More.}\nhide: 1\norder: abc1234\nareas: Azure\nimages: []")
	learned, err := learnFrom(sample(), previous, draftOf(t, sample(), ""), "")
	if err != nil || !isEmpty(learned.File) {
		t.Errorf("learned %+v, %v", learned.File, err)
	}
}

func TestLearnRefusesWhatItWouldMisread(t *testing.T) {
	notes := draftOf(t, sample(), "")
	for text, want := range map[string]string{
		replaced(t, notes, "a leak", "a l\xe9ak"):     "line 16: this is not UTF-8",
		replaced(t, notes, "## AWS", "```\n\n## AWS"): "never closed",
		"\xff\xfe#\x00 \x00":                          "UTF-16",
	} {
		if _, err := learnFrom(sample(), File{}, text, ""); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("error %v, want %q", err, want)
		}
	}
	if _, err := learnFrom(sample(), File{}, guide, ""); !errors.Is(err, ErrEmptyDraft) {
		t.Errorf("an empty draft gave %v", err)
	}
}

// FuzzLearn holds that any text is refused, or gives a file that reads back,
// matches the release and loses no change.
func FuzzLearn(f *testing.F) {
	for at, layout := range render.Layouts() {
		f.Add(draftOf(f, sample(), layout), uint8(at))
	}
	f.Add("    code\n\n- #1\n-\n- #99\n\n#\n\n- x (#2) y\n\n## AWS\n\ntext\n\n1. z #3 (backport #40)\n", uint8(0))
	f.Fuzz(func(t *testing.T, text string, at uint8) {
		layout := render.Layouts()[int(at)%len(render.Layouts())]
		if _, err := learnFrom(sample(), File{}, text, layout); err != nil {
			return
		}
		stored, _ := save(t, sample(), "", text, layout)
		result := apply(sample(), "edits.yaml", parsed(t, stored))
		if faults := slices.Concat(result.Warnings, unaccounted(sample(), result.Release)); len(faults) > 0 {
			t.Errorf("%q from\n%s", faults, stored)
		}
	})
}
