package overrides

import (
	"cmp"
	"errors"
	"slices"

	"github.com/relnotes/relnotes/changelog"
	"github.com/relnotes/relnotes/internal/base/sliceutil"
)

// Model is what a language model proposed for a release. It applies after people's edits, and never against them.
type Model struct {
	Intro      Markdown     `yaml:"intro,omitempty" doc:"The intro, unless a person wrote one."`
	Highlights []Line       `yaml:"highlights,omitempty" doc:"The highlights, unless a person wrote some."`
	Entries    []ModelEntry `yaml:"entries,omitempty" doc:"Changes to reword, move, merge or include."`
	Omit       []Omit       `yaml:"omit,omitempty" doc:"Changes to leave out."`
	Doubts     []Line       `yaml:"doubts,omitempty" doc:"What a maintainer should check. Readers don't see it."`
	Asked      []Selector   `yaml:"asked,omitempty,flow" doc:"The changes that the model has seen."`
}

// ModelEntry is the part of an Entry that a model may set. With Text its changes become one entry.
type ModelEntry struct {
	For     []Selector     `yaml:"for,flow" doc:"The pull requests or commits."`
	Text    Markdown       `yaml:"text,omitempty" doc:"The wording, without references."`
	Kind    changelog.Kind `yaml:"kind,omitempty" enum:"added,changed,deprecated,removed,fixed,security" doc:"The kind of change."`
	Section string         `yaml:"section,omitempty" doc:"One of the config's sections."`
	Area    string         `yaml:"area,omitempty" doc:"The provider heading, or General."`
}

// Omit is changes that a model leaves out, and why.
type Omit struct {
	For    []Selector `yaml:"for,flow" doc:"The pull requests or commits."`
	Reason string     `yaml:"reason,omitempty" doc:"Why, in the model's words."`
}

// Line is a sentence about some changes.
type Line struct {
	For  []Selector `yaml:"for,omitempty,flow" doc:"The pull requests or commits."`
	Text Markdown   `yaml:"text" doc:"The wording, without references."`
}

// Validate refuses a line without words.
func (l Line) Validate() error {
	if l.Text.String() == "" {
		return errors.New("a highlight or a doubt needs a text")
	}
	return nil
}

// With returns the model's edits with newer ones in place of all that it said of the changes that those are about.
func (m Model) With(newer Model) Model {
	again := map[Selector]bool{}
	for _, selector := range newer.decided() {
		again[selector] = true
	}
	older := m.only(func(selector Selector) bool { return !again[selector] })
	if newer.Highlights == nil {
		newer.Highlights = older.Highlights
	}
	older.Doubts = slices.DeleteFunc(older.Doubts, func(old Line) bool { // no change tells that it is replaced
		return len(old.For) == 0 && slices.ContainsFunc(newer.Doubts, func(l Line) bool { return l.Text == old.Text })
	})
	return Model{
		Intro: cmp.Or(newer.Intro, m.Intro), Highlights: newer.Highlights,
		Entries: slices.Concat(older.Entries, newer.Entries), Omit: slices.Concat(older.Omit, newer.Omit),
		Doubts: slices.Concat(older.Doubts, newer.Doubts), Asked: slices.Concat(older.Asked, newer.Asked),
	}
}

// HasSeen reports whether the model was asked about all of the changes.
func (m Model) HasSeen(refs changelog.Refs) bool {
	return sliceutil.All(SelectorsOf(refs), func(selector Selector) bool { return slices.Contains(m.Asked, selector) })
}

// only keeps what is about no other changes than those that pass.
func (m Model) only(passes func(Selector) bool) Model {
	line := func(l Line) bool { return sliceutil.All(l.For, passes) }
	kept := Model{
		Intro: m.Intro, Highlights: sliceutil.Filter(m.Highlights, line), Doubts: sliceutil.Filter(m.Doubts, line),
		Entries: sliceutil.Filter(m.Entries, func(e ModelEntry) bool { return sliceutil.All(e.For, passes) }),
		Asked:   sliceutil.Filter(m.Asked, passes),
	}
	for _, omit := range m.Omit {
		if omit.For = sliceutil.Filter(omit.For, passes); len(omit.For) > 0 {
			kept.Omit = append(kept.Omit, omit)
		}
	}
	return kept
}

// decided returns the changes that the model has seen or edited.
func (m Model) decided() []Selector {
	decided := slices.Clone(m.Asked)
	for _, entry := range m.Entries {
		decided = append(decided, entry.For...)
	}
	for _, omit := range m.Omit {
		decided = append(decided, omit.For...)
	}
	return decided
}

func (m Model) isEmpty() bool {
	return m.Intro == "" && len(m.Highlights)+len(m.Entries)+len(m.Omit)+len(m.Doubts)+len(m.Asked) == 0
}
