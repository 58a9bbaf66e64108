package learn

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/relnotes/relnotes/internal/text/link"

	"github.com/relnotes/relnotes/internal/text/outline"

	"github.com/relnotes/relnotes/changelog"
	"github.com/relnotes/relnotes/internal/config"
	"github.com/relnotes/relnotes/internal/release"
	"github.com/relnotes/relnotes/internal/release/notes"
	"github.com/relnotes/relnotes/internal/release/precedent"
	"github.com/relnotes/relnotes/internal/repo/history"
	"github.com/relnotes/relnotes/internal/text/cite"
	"github.com/relnotes/relnotes/internal/text/classify"
)

// maxExamples is four half-lives; older changes would count for next to nothing.
const maxExamples = 4 * halfLife

// example is a past change and what the project's notes did with it.
type example struct {
	precedent.Change
	traits []string
	listed bool
	// section is where it stood, and place how far down its release's notes, from 0 to 1.
	section, sectionKey string
	place               float64
	// release and age count the later releases and the later examples.
	release, age int
	tag          string
}

// pastNotes finds a release's written notes, or returns changelog.ErrNoSection.
type pastNotes func(r history.Range) (changelog.Notes, error)

// collector pairs the changes of a component's past releases with their notes.
type collector struct {
	reader cite.Reader
	// named are the numbers anywhere in the notes: a patch or a prerelease may have listed a change first.
	named map[int]bool
	// sections has a line that names each number.
	sections map[int]line
	seen     map[string]bool
	// names are the words of the authors' names and logins.
	names    map[string]bool
	examples []example
	repeats  repeats
	// noted are the releases that have notes, newest first, and lines those notes. done counts those that are paired.
	noted []history.Range
	lines [][]line
	done  int
}

func newCollector(links link.Links, ranges []history.Range, notesOf pastNotes) (*collector, error) {
	c := &collector{
		reader: cite.Reader{Links: links},
		named:  map[int]bool{}, sections: map[int]line{}, seen: map[string]bool{}, names: map[string]bool{},
	}
	for _, r := range ranges {
		// A first release has all of the history before it, and notes that say "Initial release".
		if r.From.Name == "" || len(c.noted) == maxExamples {
			continue
		}
		if written, err := notesOf(r); err == nil {
			c.noted, c.lines = append(c.noted, r), append(c.lines, c.read(written))
		} else if !errors.Is(err, changelog.ErrNoSection) && !errors.Is(err, outline.ErrAmbiguous) {
			return nil, err
		}
	}
	return c, nil
}

// wanted returns the releases to read next. Their size is unknown until then, so it asks for more only while
// more is needed.
func (c *collector) wanted() []history.Range {
	size := 4
	if len(c.examples) >= maxExamples {
		return nil
	} else if c.done > 0 {
		size = min(2*c.done, 1+(maxExamples-len(c.examples))*c.done/max(1, len(c.examples)))
	}
	return c.noted[c.done:min(len(c.noted), c.done+size)]
}

// collect gives each collector examples from its newest releases, newest first. Components share their history,
// so each round reads the releases of all of them at once.
func collect(ctx context.Context, g *release.Generator, collectors []*collector) error {
	for {
		var ranges []history.Range
		var takers []*collector
		for _, c := range collectors {
			for _, r := range c.wanted() {
				ranges, takers = append(ranges, r), append(takers, c)
			}
		}
		if ranges == nil {
			break
		}
		all, err := g.NotesOf(ctx, ranges, release.Request{})
		if err != nil {
			return err
		}
		for i, c := range takers {
			if len(c.examples) < maxExamples {
				c.add(all[i], c.lines[c.done], c.done)
			}
			c.done++
		}
	}
	for _, c := range collectors {
		isName := func(text string) bool {
			return slices.ContainsFunc(wordsOfName(text), func(word string) bool { return c.names[word] })
		}
		for i := range c.examples {
			c.examples[i].age, c.examples[i].traits = i, c.examples[i].Traits(isName)
		}
	}
	return nil
}

func (c *collector) read(written changelog.Notes) []line {
	for _, number := range written.Numbers {
		c.named[number] = true
	}
	lines := linesOf(written.Items, c.reader)
	for i := range lines {
		lines[i].place = float64(i) / float64(len(lines))
		for _, number := range lines[i].numbers {
			c.named[number], c.sections[number] = true, preferredLine(c.sections[number], lines[i])
		}
	}
	return lines
}

// A change that no line accounts for was left out only if the lines themselves are accounted for. A plain commit
// needs more certainty: it may belong to a rebased pull request that a line cites.
const minMatchedForPR, minMatchedForCommit = 0.5, 0.8

func (c *collector) add(n *release.Notes, lines []line, index int) {
	found, share := match(lines, n.Decisions, c.reader)
	if share >= minMatchedForPR {
		c.repeats.add(n.Decisions, func(d *notes.Decision) bool {
			_, listed := found[d]
			return listed
		})
	}
	for _, d := range n.Decisions {
		c.addNames(d.Change)
		unsure := share < minMatchedForPR || d.Change.Number == 0 && share < minMatchedForCommit
		if unsure || d.Evidence == nil || c.seen[d.Change.Name()] {
			continue
		}
		c.seen[d.Change.Name()] = true
		l, listed := found[d]
		if !listed {
			l = c.sections[d.Change.Number]
		}
		e := example{Change: *d.Evidence, release: index, tag: n.Range.Tag.Name, place: l.place}
		e.listed = listed || d.Written || c.named[d.Change.Number]
		isArea := func(area config.Area) bool { return area.Answers(l.section) }
		if l.section != changelog.General && !slices.ContainsFunc(n.Scope.Areas, isArea) {
			e.section, e.sectionKey = l.section, sectionKey(l.section)
		}
		c.examples = append(c.examples, e)
	}
}

func (c *collector) addNames(change *history.Change) {
	names := []string{change.Author}
	for _, person := range change.People() {
		names = append(names, person.Name)
	}
	for _, name := range names {
		if !change.Bot && !classify.IsBot(name) {
			for _, word := range wordsOfName(name) {
				c.names[word] = true
			}
		}
	}
}

// wordsOfName leaves out initials and particles, which are no one's name alone.
func wordsOfName(name string) []string {
	return slices.DeleteFunc(strings.Fields(classify.NameOf(name)), func(word string) bool { return len(word) < 3 })
}

// repeats is what past notes did with changes that patch releases of the line before had shipped.
// It counts only changes that the rules would list.
type repeats struct{ shipped, others tally }

type tally struct{ listed, of int }

// add takes a release, newest first. isListed goes by that release's own notes.
func (r *repeats) add(decisions []*notes.Decision, isListed func(*notes.Decision) bool) {
	const enough = 60 // habits change
	var one repeats
	for _, d := range decisions {
		count := &one.others
		if d.Change.RepeatedIn != "" {
			count = &one.shipped
		}
		if d.Omitted == "" {
			if count.of++; isListed(d) {
				count.listed++
			}
		}
	}
	if one.shipped.of > 0 && r.shipped.of < enough {
		r.shipped = tally{r.shipped.listed + one.shipped.listed, r.shipped.of + one.shipped.of}
		r.others = tally{r.others.listed + one.others.listed, r.others.of + one.others.of}
	}
}

// areOmitted reports whether they were listed far less often than the other changes of the same releases.
func (r repeats) areOmitted() bool {
	const leastExpected, rarer = 5, 4
	expected := r.shipped.of * r.others.listed / max(1, r.others.of)
	return expected >= leastExpected && rarer*r.shipped.listed <= expected
}

func (r repeats) String() string {
	return fmt.Sprintf("Past notes repeat only %d of %d changes that patch releases had shipped, so those are left out; "+
		"`repeated-backports: keep` lists them.\n", r.shipped.listed, r.shipped.of)
}
