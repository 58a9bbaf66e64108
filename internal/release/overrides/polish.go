package overrides

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/relnotes/relnotes/changelog"
	"github.com/relnotes/relnotes/internal/base/sliceutil"
	"github.com/relnotes/relnotes/internal/text/markdown"
)

// OmittedByModel is the reason of an omission that a model made.
const OmittedByModel = "model"

// Limit is something that keeps a model's hands off a change. Limits combine as bits.
type Limit uint8

// The limits. The unexported ones are set by people's overrides.
const (
	// Written marks a change whose note a person wrote.
	Written Limit = 1 << iota
	// Excluded marks one that is not in the release, or that the project has said to leave out.
	Excluded
	edited
	hiddenByHand
	mergedByHand
	setsHeading
	setsArea
)

// limitsOf returns the limits that a person's override sets.
func limitsOf(override Entry) Limit {
	limits := edited
	if override.Text.String() != "" {
		limits |= Written
	}
	if override.Text.String() != "" && len(override.For) > 1 {
		limits |= mergedByHand
	}
	if override.Kind != "" || override.Section != nil || override.Dependency != nil {
		limits |= setsHeading
	}
	if override.Area != "" {
		limits |= setsArea
	}
	return limits
}

// polisher turns a model's edits into the overrides that may be applied to notes that people have edited.
type polisher struct {
	*index
	Layers
	file  File
	taken map[changeRef]bool
	// refused and notes are the effects beside those of applying file.
	refused, notes []Effect
}

func (l Layers) newPolisher() *polisher {
	p := &polisher{index: newIndex(l.Release), Layers: l, taken: map[changeRef]bool{}}
	p.limits = map[ref]Limit{}
	maps.Copy(p.limits, l.limits)
	if l.Limits != nil {
		l.Limits(func(refs changelog.Refs, limit Limit) {
			for _, r := range refsOf(refs) {
				p.limits[r] |= limit
			}
		})
	}
	return p
}

// Protection says why a model may not do something to a change. A field is empty if it may.
type Protection struct {
	// Listed is why it may not omit the change, Worded why it may not reword it, and Unlisted why it may not list it.
	Listed, Worded, Unlisted string
}

// Protections returns what tells the protection of changes, once the edits of the file's people are made.
func (l Layers) Protections(file File) func(changelog.Refs) Protection {
	l, _ = l.with("", file)
	p := l.newPolisher()
	return func(refs changelog.Refs) Protection {
		changes, limits, objection := p.resolve(SelectorsOf(refs))
		return Protection{p.whyNotOmit(changes, limits), p.whyNotReword(changes, limits), objection}
	}
}

// polish applies the model's edits, and with them the order that a person gave the polished entries.
func (l Layers) polish(ordering File) (result Result, refused []Effect) {
	p, name, model := l.newPolisher(), l.modelFile, l.model
	p.file = ordering
	for _, entry := range model.Entries {
		p.addEntry(entry)
	}
	for _, omit := range model.Omit {
		for _, selector := range omit.For {
			p.addOmission(selector, omit.Reason)
		}
	}
	if !l.hasIntro && model.Intro != "" {
		p.file.Intro = &model.Intro
	}
	if !l.hasHighlights && model.Highlights != nil {
		p.file.Highlights = new(p.lines(model.Highlights, "highlights it"))
	}
	p.lines(model.Doubts, "doubts")
	a := newApplier(l.Release, name, p.index)
	a.byModel = true
	a.apply(p.file)
	result = a.Result
	result.Effects = slices.Concat(result.Effects, p.notes,
		sliceutil.Filter(p.refused, func(e Effect) bool { return len(e.PRs)+len(e.Commits) > 0 }))
	return result, p.refused
}

func (p *polisher) effect(changes []changeRef, format string, args ...any) Effect {
	return Effect{Refs: p.refsOf(changes), File: p.modelFile, What: fmt.Sprintf(format, args...), ByModel: true}
}

func (p *polisher) refuseText(changes []changeRef, text Markdown, objection string) {
	p.refused = append(p.refused, p.effect(changes, "may not write %q: %s", excerpt(text.String()), objection))
}

// resolve returns the changes that the selectors name and their limits, or why the model may say nothing of them.
func (p *polisher) resolve(selectors []Selector) (changes []changeRef, limits Limit, objection string) {
	for _, selector := range selectors {
		found := p.find(selector)
		if found == nil {
			objection = selector.String() + " is not in this release"
		}
		for _, one := range found {
			switch s, own := p.sources[one.source], p.limits[one.ref]; {
			case own&hiddenByHand != 0:
				objection = "a person hid " + selector.String()
			case s.omitted && own&Excluded != 0:
				objection = selector.String() + " is left out as " + s.reason
			}
			changes, limits = sliceutil.AppendNew(changes, one), limits|p.limits[one.ref]
		}
	}
	return changes, limits, objection
}

func (p *polisher) addEntry(entry ModelEntry) {
	changes, limits, objection := p.resolve(entry.For)
	if limits&mergedByHand != 0 { // its kind and area for one of the changes need not suit the line
		objection = cmp.Or(objection, "a person wrote its note")
	}
	if objection != "" {
		p.refuseText(changes, entry.Text, objection)
		return
	}
	override := Entry{For: entry.For, Text: entry.Text, Kind: entry.Kind, Area: entry.Area}
	if entry.Section != "" {
		override.Section = &entry.Section
	}
	if objection := p.whyNotReword(changes, limits); objection != "" && override.Text != "" {
		p.refuseText(changes, entry.Text, objection)
		override.Text = ""
	}
	if override.Text == "" { // it then applies to whole entries, and two such would split one
		for _, group := range bySource(changes) {
			changes = sliceutil.AppendNew(changes, p.refsOfSource(group[0].source)...)
		}
		if slices.ContainsFunc(changes, func(one changeRef) bool { return p.taken[one] }) {
			return
		}
	}
	switch {
	case limits&setsHeading != 0:
		override.Kind, override.Section = "", nil
	case p.any(changes, isSecurityFix):
		override.Kind, override.Section = "", nil
		if override.Text != "" { // or a merged line would take the kind of its first change
			override.Kind = changelog.Security
		}
	case p.any(changes, isDependency) && (override.Text != "" || override.Kind != "" && override.Kind != changelog.Changed):
		override.Dependency = new(false)
	}
	if limits&setsArea != 0 {
		override.Area = ""
	}
	for _, one := range changes {
		p.taken[one] = true
	}
	p.file.Entries = append(p.file.Entries, override)
}

func (p *polisher) whyNotReword(changes []changeRef, limits Limit) string {
	if limits&Written != 0 {
		return "a person wrote its note"
	}
	standsApart := func(s source) bool {
		first := p.sources[changes[0].source]
		return limits&setsArea != 0 && s.Area != first.Area ||
			limits&setsHeading != 0 && (p.headingOf(s.Entry) != p.headingOf(first.Entry) || s.Dependency != first.Dependency)
	}
	if p.any(changes, standsApart) {
		return "a person put these changes under different headings"
	}
	return ""
}

func (p *polisher) addOmission(selector Selector, reason string) {
	changes := p.find(selector)
	if changes != nil && p.sources[changes[0].source].omitted {
		return
	}
	_, limits, objection := p.resolve([]Selector{selector})
	objection = cmp.Or(objection, p.whyNotOmit(changes, limits))
	if objection == "" && slices.ContainsFunc(changes, func(one changeRef) bool { return p.taken[one] }) {
		objection = "it has also written a line for it"
	}
	if objection != "" {
		p.refused = append(p.refused, p.effect(changes, "may not omit %s: %s", selector, objection))
		return
	}
	for _, one := range changes {
		p.taken[one] = true
	}
	p.file.Hide = append(p.file.Hide, selector)
	p.notes = append(p.notes, p.effect(changes, "omits it: %s", markdown.OneLine(reason)))
}

func (p *polisher) whyNotOmit(changes []changeRef, limits Limit) string {
	refs := p.refsOf(changes)
	switch {
	case p.any(changes, func(s source) bool { return s.Breaking }):
		return "it is breaking"
	case p.any(changes, isSecurityFix):
		return "it is a security fix"
	case p.any(changes, func(s source) bool { return s.Remark != "" }),
		slices.ContainsFunc(p.Release.Interface, func(c changelog.InterfaceChange) bool { return c.Overlaps(refs) }):
		return "it changes the interface"
	case limits&Written != 0:
		return "a person wrote its note"
	case limits&edited != 0:
		return "a person edited it"
	}
	return ""
}

// lines records what the model says of changes, and returns the lines that still hold.
func (p *polisher) lines(lines []Line, verb string) (held []Line) {
	for _, line := range lines {
		changes, _, objection := p.resolve(line.For)
		if objection != "" {
			p.refuseText(changes, line.Text, objection)
			continue
		}
		held = append(held, line)
		p.notes = append(p.notes, p.effect(changes, "%s: %s", verb, markdown.OneLine(line.Text.String())))
	}
	return held
}

func (x *index) any(changes []changeRef, test func(source) bool) bool {
	return slices.ContainsFunc(changes, func(one changeRef) bool { return test(x.sources[one.source]) })
}

func isSecurityFix(s source) bool { return s.Kind == changelog.Security || len(s.Advisories) > 0 }

func isDependency(s source) bool { return s.Dependency }
