package overrides

import (
	"flag"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/aymanbagabas/go-udiff"
	"pgregory.net/rapid"

	"github.com/relnotes/relnotes/changelog"
	"github.com/relnotes/relnotes/render"
)

var (
	someArea   = rapid.SampledFrom([]string{"General", "AWS", "Cluster API", "Security", "C++"})
	someKind   = rapid.SampledFrom(changelog.Kinds())
	someLayout = rapid.SampledFrom(render.Layouts())
	someShape  = rapid.SampledFrom([]string{
		"Add %s.", "Fix `%s`: é, \"quoted\"", "Follow %s up on #2", "Mend %s (#3)", "**Note:** %s", "**AWS:** %s", "Wrap\n%s.",
		"Do %s:\n\n- one\n- two", "Run %s:\n\n```sh\n## not a heading\n- nor a bullet\n```", "```text\n%s\n```", "Link [%s](https://example.org/pull/1)", "%s defaced",
	})
)

// seeded runs a property on the same cases each time, unless -rapid.seed names others.
func seeded(t *testing.T, property func(*rapid.T)) {
	if seed := flag.Lookup("rapid.seed").Value; seed.String() == "0" {
		if err := seed.Set("1"); err != nil {
			t.Fatal(err)
		}
	}
	rapid.Check(t, property)
}

// author makes releases and edits. No two of its texts are the same.
type author struct {
	*rapid.T
	texts int
}

func (a *author) text() string {
	a.texts++
	return fmt.Sprintf(someShape.Draw(a.T, "shape"), fmt.Sprint("thing", a.texts))
}

func (a *author) below(n int) int { return rapid.IntRange(0, n-1).Draw(a.T, "choice") }

func (a *author) release() changelog.Release {
	release := sample()
	release.Entries, release.Omitted = nil, nil
	for pr := range a.below(25) {
		e := entry(a.text(), someKind.Draw(a.T, "kind"), someArea.Draw(a.T, "area"), pr+1)
		switch a.below(10) {
		case 1:
			e.PRs = append(e.PRs, 100+pr)
		case 2:
			e.Backports = []int{200 + pr/4}
		case 3:
			e.PRs, e.Commits = nil, []string{fmt.Sprintf("%02d34567%033d", 10+pr, 0)}
		case 4:
			e.Breaking, e.Migration = true, "Migrate."
		case 5, 6:
			e.Dependency, e.Area = true, changelog.General
		case 7:
			release.Entries = append(release.Entries, entry(a.text(), someKind.Draw(a.T, "kind"), e.Area, pr+1))
		case 9:
			e.Text = fmt.Sprintf("Like part %d of #1,", pr) // only the entry tells where this text ends
		case 8:
			release.Omitted = append(release.Omitted, changelog.Omission{Refs: e.Refs, Reason: "none", Text: e.Text, Kind: e.Kind, Area: e.Area})
			continue
		}
		release.Entries = append(release.Entries, e)
	}
	return release
}

// edit changes notes as a maintainer might.
func (a *author) edit(release changelog.Release) changelog.Release {
	entries := slices.Clone(release.Entries)
	for range a.below(8) {
		if len(entries) == 0 {
			break
		}
		at, other := a.below(len(entries)), a.below(len(entries))
		switch e := &entries[at]; a.below(10) {
		case 0:
			e.Text = a.text()
		case 1:
			e.Area, e.Dependency, e.Breaking = entries[other].Area, false, false
		case 2:
			e.Kind = someKind.Draw(a.T, "kind")
		case 3:
			e.Breaking = !e.Breaking && e.Area != changelog.General // without an area before it, a line keeps the one it had
		case 4:
			if at != other {
				e.Text, e.Refs = a.text(), e.Join(entries[other].Refs)
				entries = slices.Delete(entries, other, other+1)
			}
		case 5:
			entries = slices.Delete(entries, at, at+1)
		case 6:
			entries[at], entries[other] = entries[other], entries[at]
		case 7:
			entries = slices.Insert(entries, at, entry(a.text(), e.Kind, e.Area, 900+a.texts))
		case 8:
			if len(release.Omitted) > 0 {
				included := release.Omitted[a.below(len(release.Omitted))]
				entries = append(entries, changelog.Entry{Text: a.text(), Refs: included.Refs, Kind: included.Kind, Area: included.Area})
				release.Entries = entries
				return release // no more edits: a line that shows no area keeps the omitted change's
			}
		case 9:
			release.Intro = a.text() + "\n\nEnjoy."
			release.Sections = []changelog.Section{{Title: "Notable features", Body: a.text()}}
		}
	}
	release.Entries = entries
	return release
}

func TestAnUneditedDraftStoresNothing(t *testing.T) {
	seeded(t, func(t *rapid.T) {
		release, layout := (&author{T: t}).release(), someLayout.Draw(t, "layout")
		linked, err := render.Markdown(release, render.Options{Layout: layout})
		if err != nil {
			t.Fatal(err)
		}
		// Neither is the draft to the letter, which Learn would not need to read.
		for _, text := range []string{strings.TrimPrefix(draftOf(t, release, layout), guide), linked} {
			if learned, err := learnFrom(release, File{}, text, layout); err != nil || !isEmpty(learned.File) || learned.Warnings != nil {
				t.Fatalf("learned %+v, %v from\n%s", learned, err, text)
			}
		}
	})
}

func TestEditsSurviveRegeneration(t *testing.T) {
	seeded(t, func(t *rapid.T) {
		a := &author{T: t}
		generated, layout := a.release(), someLayout.Draw(t, "layout")
		applied, stored := generated, ""
		for range 3 {
			edited := draftOf(t, a.edit(applied), layout)
			stored, _ = save(t, generated, stored, edited, layout)
			result := apply(generated, "edits.yaml", parsed(t, stored))
			applied = result.Release
			if got := draftOf(t, applied, layout); got != edited {
				t.Fatalf("%s\nfrom\n%s", udiff.Unified("edited", "regenerated", edited, got), stored)
			}
			if faults := slices.Concat(result.Warnings, unaccounted(generated, applied)); len(faults) > 0 {
				t.Fatalf("%q from\n%s", faults, stored)
			}
		}
	})
}
