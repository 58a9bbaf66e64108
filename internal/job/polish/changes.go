package polish

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/relnotes/relnotes/changelog"
	"github.com/relnotes/relnotes/internal/git"
	"github.com/relnotes/relnotes/internal/release"
	"github.com/relnotes/relnotes/internal/release/evidence"
	"github.com/relnotes/relnotes/internal/release/notes"
	"github.com/relnotes/relnotes/internal/text/classify"
)

// change is one change of the release, as the model knows it.
type change struct {
	*notes.Decision
	// id is a pull request's number, or the start of a commit's id.
	id   string
	refs changelog.Refs
	// mustStay and worded say why the model may not omit it, and may not reword it.
	mustStay, worded string
	// closed says why the model has no say in it at all.
	closed string
	// evidence is nil until it is needed.
	evidence *evidence.Change
}

// changes are a release's, oldest first.
type changes struct {
	all      []*change
	byNumber map[int]*change
	// byCommit is by the start of an id.
	byCommit map[string][]*change
	// prepared is set if a section has settled some of them.
	prepared bool
}

// changesOf takes a test for the changes whose lines stand in a prepared section, which may be nil.
func changesOf(n *release.Notes, prepared func(changelog.Refs) bool) changes {
	cs := changes{byNumber: map[int]*change{}, byCommit: map[string][]*change{}}
	protections := n.Protections()
	for _, d := range slices.Backward(n.Decisions) {
		c := &change{Decision: d, refs: d.Change.Refs(), id: strconv.Itoa(d.Change.Number)}
		if d.Change.Number == 0 {
			c.id = d.Change.Landing.ID[:git.ShortIDLength+3] // so that two in a large release are not alike
		}
		protection := protections(c.refs)
		c.mustStay, c.worded = protection.Listed, protection.Worded
		switch {
		case protection.Unlisted != "":
			c.closed = protection.Unlisted
		case d.Omitted == classify.ReleaseChore: // its message and its diff may be the release's own notes
			c.closed = "it is left out as " + d.Omitted
		case n.Edits.Names(c.refs):
			c.closed = "a person has edited it"
		case prepared != nil && prepared(c.refs):
			c.closed = "the changelog's section has settled it"
			cs.prepared = true
		}
		cs.add(c)
	}
	return cs
}

func (cs *changes) add(c *change) {
	cs.all = append(cs.all, c)
	for _, number := range slices.Concat(c.refs.PRs, c.refs.Backports) {
		if known := cs.byNumber[number]; known == nil || known.closed != "" {
			cs.byNumber[number] = c
		}
	}
	start := c.Change.Landing.ShortID()
	cs.byCommit[start] = append(cs.byCommit[start], c)
}

// find returns nil for an id that is no change's.
func (cs changes) find(name id) *change {
	text := strings.ToLower(strings.TrimLeft(strings.TrimSpace(string(name)), "#!"))
	if number, err := strconv.Atoi(text); err == nil && cs.byNumber[number] != nil {
		return cs.byNumber[number]
	}
	for _, c := range cs.byCommit[text[:min(len(text), git.ShortIDLength)]] {
		if strings.HasPrefix(c.Change.Landing.ID, text) {
			return c
		}
	}
	return nil
}

func (c *change) isListed() bool { return c.Omitted == "" }

func (c *change) isBreaking() bool {
	return slices.ContainsFunc(c.Entries, func(e changelog.Entry) bool { return e.Breaking })
}

// verdict is what the rules made of the change.
func (c *change) verdict() string {
	first := c.Entries[0]
	parts := []string{"omit (" + c.Omitted + ")"}
	if c.isListed() {
		if parts[0] = "list as " + string(first.Kind); first.KindGuessed {
			parts[0] += " (a guess)"
		}
	}
	for _, part := range []struct {
		applies bool
		text    string
	}{
		{first.Dependency, "a dependency update"},
		{first.Section != "", "section " + first.Section},
		{cmp.Or(first.Area, changelog.General) != changelog.General, "area " + first.Area},
		{c.mustStay != "" && c.worded == "", "must stay: " + c.mustStay},
		{c.worded != "", "already worded"},
	} {
		if part.applies {
			parts = append(parts, part.text)
		}
	}
	return strings.Join(parts, "; ")
}

// citedBy returns the first change that an entry cites, or nil.
func (cs changes) citedBy(refs changelog.Refs) *change {
	switch {
	case len(refs.PRs) > 0:
		return cs.byNumber[refs.PRs[0]]
	case len(refs.Commits) > 0:
		return cs.find(id(refs.Commits[0]))
	}
	return nil
}
