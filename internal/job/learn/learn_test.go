package learn

import (
	"strconv"
	"testing"

	"github.com/relnotes/relnotes/changelog"
	"github.com/relnotes/relnotes/internal/forge"
	"github.com/relnotes/relnotes/internal/git"
	"github.com/relnotes/relnotes/internal/release/notes"
	"github.com/relnotes/relnotes/internal/release/precedent"
	"github.com/relnotes/relnotes/internal/repo/history"
	"github.com/relnotes/relnotes/internal/text/cite"
	"github.com/relnotes/relnotes/internal/text/classify"
)

// past makes n examples, newest first, ten to a release, alternately in src/ and tools/.
func past(n int, listed func(age int, inTools bool) bool) []example {
	examples := make([]example, n)
	for i := range examples {
		file := classify.File{Path: []string{"src/a.go", "tools/a.go"}[i%2]}
		e := example{Change: precedent.Change{Kind: classify.Changed, Files: []classify.File{file}}, age: i, release: i / 10}
		e.listed, e.traits = listed(i, i%2 == 1), e.Traits(nil)
		examples[i] = e
	}
	return examples
}

func TestNothingIsKeptThatDoesNoBetter(t *testing.T) {
	model, result := evaluate("", past(100, func(int, bool) bool { return true }))
	if result == "" || model.Listing != nil || model.Sections != nil {
		t.Errorf("got %+v after %q", model, result)
	}
	if _, result := evaluate("", past(50, func(_ int, inTools bool) bool { return !inTools })); result != "" {
		t.Errorf("50 changes gave %q", result)
	}
}

func TestAHabitThatEndedFailsTheTrial(t *testing.T) {
	model, _ := evaluate("", past(200, func(age int, inTools bool) bool { return !inTools || age < 50 }))
	if model.Listing != nil {
		t.Errorf("got %+v", model.Listing)
	}
}

func TestListingNothingFailsTheTrial(t *testing.T) {
	model, result := evaluate("", past(400, func(age int, _ bool) bool { return age%11 == 0 }))
	if result == "" || model.Listing != nil {
		t.Errorf("got %+v after %q", model.Listing, result)
	}
}

func TestLaterChangesCountForMore(t *testing.T) {
	chance := func(listed func(age int) bool) float64 {
		examples := past(1000, func(age int, _ bool) bool { return listed(age) })
		sum, weights := 0.0, train(examples).Listing
		for _, trait := range examples[0].traits {
			sum += weights[trait].Value
		}
		return sum
	}
	lately, once := chance(func(age int) bool { return age < 500 }), chance(func(age int) bool { return age >= 500 })
	if lately < 1 || once > -1 {
		t.Errorf("log odds are %.2f if listed lately, and %.2f if listed long ago", lately, once)
	}
}

func TestLinesFindTheirChanges(t *testing.T) {
	document, err := changelog.Parse([]byte(`* Bugfixes
  * Close the door (#1)
  * Stop the leak (#90)
* [FEATURE] Spin the fan slowly at night
* Paint it (abcdef1)
* Something else entirely
`))
	if err != nil {
		t.Fatal(err)
	}
	var decisions []*notes.Decision
	for i, title := range []string{"Latch", "Seal", "Spin the fan slowly", "Colour", "Tidy up"} {
		commit := &git.Commit{ID: "abcdef" + strconv.Itoa((i+8)%10) + "000", Subject: title}
		change := &history.Change{PullRequest: forge.PullRequest{Number: i + 1}, Commits: []*git.Commit{commit}}
		decisions = append(decisions, &notes.Decision{Change: change, Entries: []changelog.Entry{{Text: title}}})
	}
	decisions[1].Change.Commits[0].Body = "Fixes #90"
	found, share := match(linesOf(document.Whole().Items, cite.Reader{}), decisions, cite.Reader{})
	if len(found) != 4 || share < 0.79 || share > 0.81 {
		t.Fatalf("found %d changes for %.2f of the lines", len(found), share)
	}
	for i, want := range []string{"Bugfixes", "Bugfixes", "FEATURE", ""} {
		if l, ok := found[decisions[i]]; !ok || l.section != want {
			t.Errorf("change %d: got %+v, want the section %q", i+1, l, want)
		}
	}
}
