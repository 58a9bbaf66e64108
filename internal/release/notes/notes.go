// Package notes decides what to say about changes: wording, kind, area, whether
// one breaks and whether it is listed. It records the reason for each decision as it makes it.
package notes

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/relnotes/relnotes/changelog"
	"github.com/relnotes/relnotes/internal/base/sliceutil"
	"github.com/relnotes/relnotes/internal/config"
	"github.com/relnotes/relnotes/internal/git"
	"github.com/relnotes/relnotes/internal/release/precedent"
	"github.com/relnotes/relnotes/internal/repo/component"
	"github.com/relnotes/relnotes/internal/repo/fragments"
	"github.com/relnotes/relnotes/internal/repo/history"
	"github.com/relnotes/relnotes/internal/text/classify"
	"github.com/relnotes/relnotes/internal/text/spelling"
)

// Scope is what the rules know of the component and the project.
type Scope struct {
	Config config.Config
	// Component has its Paths filled in; none means the whole repository.
	Component config.Component
	// Inherited are the dependencies whose versions its workspace keeps for it.
	Inherited component.Inherited
	// Version is the release's, as its tag spells it.
	Version string
	// Others are the repository's other components.
	Others []config.Component
	// Limit is --path.
	Limit []config.Glob
	// Areas are the configured and the detected providers.
	Areas []config.Area
	// Written has the changes' fragments, and the lines that they added to the changelog.
	Written fragments.Set
	// Diff has what the changes did to the interface and the dependencies.
	Diff Diff
	// OnlySetsVersion, if set, tells a release commit by its diff. It gets the change's files inside the component.
	OnlySetsVersion func(*history.Change, []classify.File) (bool, error)
	// Precedent is what was learned from the component's past notes, or nil.
	Precedent *precedent.Model
	// Learning asks for each decision's Evidence.
	Learning bool
}

// Reason is one decision about a change and the rule that made it.
type Reason struct {
	// Topic is text, kind, section, area, breaking, bump, release, omitted, listed, folded, override or model.
	Topic string `json:"topic"`
	Value string `json:"value"`
	Rule  string `json:"rule"`
}

// Decision is what became of one change.
type Decision struct {
	Change *history.Change
	// Entries are the change's own, before any folding. An omitted change has the
	// entries that it would have had.
	Entries []changelog.Entry
	// Omitted is the reason for leaving the change out, or empty if it is listed.
	Omitted string
	// Written is set if somebody wrote a release note for it.
	Written bool
	// Fragment is set if that note is in a fragment.
	Fragment bool
	// ReleaseAs is the version that a "Release-As:" footer asks for, without a "v", or empty.
	ReleaseAs string
	Reasons   []Reason
	// Evidence is set while learning, if precedent could decide the change.
	Evidence *precedent.Change

	// title is the change's, with what was cut from it put back.
	title string
}

func (d *Decision) record(topic, value, rule string) {
	d.Reasons = append(d.Reasons, Reason{topic, value, rule})
}

// ChangesOf returns the change of each decision.
func ChangesOf(decisions []*Decision) []*history.Change {
	return sliceutil.Map(decisions, func(d *Decision) *history.Change { return d.Change })
}

// Touches reports whether a change has the file among its own.
func Touches(change *history.Change, file string) bool {
	return slices.ContainsFunc(change.Files, func(f git.File) bool { return f.Path == file })
}

// Result accounts for every change: each is in Entries or in Omitted.
type Result struct {
	// Entries are in the order of their areas, and newest first within one.
	Entries []changelog.Entry
	Omitted []changelog.Omission
	// Decisions are newest first.
	Decisions []*Decision
	// Warnings name the notes that can't be used, each with its change.
	Warnings []string
}

// rules is a Scope made ready for many changes.
type rules struct {
	Scope
	fileFilter
	skipTitles []*regexp.Regexp
	// ownNames are the keys of what titles call the component, and titleWords those of the words of its title.
	ownNames, titleWords []string
	providers            []provider
}

// Decide applies the rules to changes, which are oldest first.
func Decide(changes []*history.Change, scope Scope) (Result, error) {
	read, err := Read(changes, scope)
	if err != nil {
		return Result{}, err
	}
	return read.Decide(scope.Written, scope.Diff), nil
}

// Reading is the first half of Decide, which can run while the scope's Written and Diff are still being read.
type Reading struct {
	rules *rules
	facts []*changeFacts
}

// Read finds what each change's messages and files say.
func Read(changes []*history.Change, scope Scope) (*Reading, error) {
	r := &rules{Scope: scope, fileFilter: newFileFilter(scope), ownNames: componentNames(scope.Component)}
	for word := range strings.FieldsSeq(scope.Component.Title) {
		r.titleWords = append(r.titleWords, spelling.Key(word))
	}
	for _, pattern := range scope.Config.Skip.Titles {
		compiled, err := pattern.Compile()
		if err != nil {
			return nil, err
		}
		r.skipTitles = append(r.skipTitles, compiled)
	}
	for _, change := range changes {
		if err := checkSize(change); err != nil {
			return nil, err
		}
	}
	titles := make([]title, len(changes))
	sliceutil.EachConcurrently(changes, func(i int, change *history.Change) { titles[i] = readTitle(change) })
	r.providers = providersOf(scope, titles)

	facts, failures := make([]*changeFacts, len(changes)), make([]error, len(changes))
	sliceutil.EachConcurrently(changes, func(i int, change *history.Change) {
		facts[i], failures[i] = r.read(change, titles[i])
	})
	return &Reading{r, facts}, cmp.Or(failures...)
}

// Decide is the second half. It is called once.
func (read *Reading) Decide(written fragments.Set, diff Diff) (result Result) {
	r, decisions := read.rules, make([]*Decision, len(read.facts))
	r.Written, r.Diff = written, diff
	sliceutil.EachConcurrently(read.facts, func(i int, s *changeFacts) {
		s.readWritten(written.Notes[s.Change])
		decisions[i] = r.decide(s)
	})
	for i, d := range slices.Backward(decisions) {
		for at := range d.Entries {
			d.Entries[at].Sources = []int{len(result.Decisions)}
		}
		result.Decisions = append(result.Decisions, d)
		result.Warnings = append(result.Warnings, read.facts[i].warnings...)
	}
	result.Entries = fold(result.Decisions)
	r.sortByArea(result.Entries)
	result.Omitted = omissions(result.Decisions, result.Entries)
	return result
}

func (r *rules) sortByArea(entries []changelog.Entry) {
	configured := r.Config.AreasOf(r.Component)
	rank := func(area string) int {
		at := slices.IndexFunc(configured, func(a config.Area) bool { return a.Name == area })
		if at < 0 && area != changelog.General {
			return len(configured)
		}
		return at
	}
	slices.SortStableFunc(entries, func(a, b changelog.Entry) int {
		if a.Area == b.Area {
			return 0
		}
		return cmp.Or(cmp.Compare(rank(a.Area), rank(b.Area)), cmp.Compare(spelling.Key(a.Area), spelling.Key(b.Area)))
	})
}

// omissions leaves out a merge that an entry already cites as its backport.
func omissions(decisions []*Decision, entries []changelog.Entry) []changelog.Omission {
	carriers := map[int]bool{}
	for _, entry := range entries {
		for _, pr := range entry.Backports {
			carriers[pr] = true
		}
	}
	var omitted []changelog.Omission
	for _, d := range decisions {
		if first := d.Entries[0]; d.Omitted != "" && (d.Omitted != history.Merge || !carriers[d.Change.Number]) {
			omitted = append(omitted, changelog.Omission{
				Refs: first.Refs, Reason: d.Omitted, Text: first.Text, Kind: first.Kind, Area: first.Area,
			})
		}
	}
	return omitted
}
