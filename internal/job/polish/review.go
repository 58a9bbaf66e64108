package polish

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/relnotes/relnotes/changelog"
	"github.com/relnotes/relnotes/internal/base/report"
	"github.com/relnotes/relnotes/internal/base/sliceutil"
	"github.com/relnotes/relnotes/internal/release/claims"
	"github.com/relnotes/relnotes/internal/release/evidence"
	"github.com/relnotes/relnotes/internal/release/notes"
	"github.com/relnotes/relnotes/internal/text/cite"
	"github.com/relnotes/relnotes/internal/text/classify"
	"github.com/relnotes/relnotes/internal/text/markdown"
)

const (
	// longestText and longestReason are in bytes.
	longestText    = 1200
	longestReason  = 200
	mostHighlights = 8
)

// part is the place of a line in an answer, as messages call it.
type part string

const (
	entryPart     part = "entry"
	omitPart      part = "omission"
	doubtPart     part = "doubt"
	introPart     part = "intro"
	highlightPart part = "highlight"
)

// proposal is a line of an answer, with the changes that it names.
type proposal struct {
	line
	part    part
	changes []*change
	// unknown are the ids that name no change of the release.
	unknown ids
	// why is the reason for refusing it, or empty.
	why string
	// mendable is set where other words could pass.
	mendable bool
}

func (p *proposal) subject() string {
	if p.part == introPart {
		return "the intro"
	}
	return "the " + string(p.part) + " for " + cmp.Or(p.names(), "no change")
}

// names are those of its changes, or the ids as the model wrote them if one is unknown.
func (p *proposal) names() string {
	const most, longest = 8, 40
	if p.unknown != nil {
		return report.List(sliceutil.Map(p.For, func(name id) string {
			return evidence.Shorten(markdown.OneLine(string(name)), longest)
		}), most)
	}
	return report.List(sliceutil.Map(p.changes, func(c *change) string { return c.Change.Name() }), most)
}

// review returns the lines of an answer, each with the reason for refusing it, if there is one.
func (r *run) review(ctx context.Context, a answer) ([]*proposal, error) {
	var all []*proposal
	said := map[string]bool{} // models repeat themselves
	add := func(part part, lines ...line) {
		for _, l := range lines {
			p := r.propose(part, l)
			key := fmt.Sprint(part, sliceutil.Map(p.changes, func(c *change) string { return c.id }), p.unknown, p.Text)
			if !said[key] {
				all, said[key] = append(all, p), true
			}
		}
	}
	add(entryPart, a.Entries...)
	for _, omit := range a.Omit { // one by one, so that a change which must stay does not keep the others
		if omit.For == nil {
			omit.For = ids{id(omit.Text)}
		}
		for _, name := range omit.For {
			if c := r.changes.find(name); c == nil || c.isListed() || c.closed == "" {
				add(omitPart, line{For: ids{name}, Reason: omit.Reason})
			}
		}
	}
	add(doubtPart, sliceutil.Filter(a.Doubts, func(l line) bool { return markdown.OneLine(l.Text) != "" })...)
	add(highlightPart, a.Highlights[:min(len(a.Highlights), mostHighlights)]...)
	if strings.TrimSpace(a.Intro) != "" {
		add(introPart, line{Text: a.Intro})
	}

	var checked []*proposal
	var lines []claims.Line
	for _, p := range all {
		if p.why = cmp.Or(p.why, p.objection()); p.why != "" || p.part == omitPart || p.part == doubtPart {
			continue
		}
		if p.why = p.badWording(); p.why != "" {
			p.mendable = true
			continue
		}
		about := p.changes
		if p.part == introPart {
			about = sliceutil.Filter(r.changes.all, (*change).isListed)
		}
		checked, lines = append(checked, p), append(lines, claims.Line{
			Claims:  claims.In(p.Text, strings.EqualFold(p.Kind, string(changelog.Removed))),
			Changes: sliceutil.Map(about, func(c *change) *notes.Decision { return c.Decision }),
		})
	}
	problems, err := r.checker.Check(ctx, lines)
	for i, found := range problems {
		described := sliceutil.Map(found, func(p claims.Problem) string { return p.Describe(r.n.Range.To.Name) })
		checked[i].why, checked[i].mendable = strings.Join(described, "; "), found != nil
	}
	return all, err
}

// propose finds a line's changes, and makes its text as safe as a pull request's.
func (r *run) propose(part part, l line) *proposal {
	p := &proposal{line: l, part: part}
	seen := map[*change]bool{}
	for _, name := range l.For {
		switch c := r.changes.find(name); {
		case c == nil:
			p.why, p.unknown = "no such change is in "+r.n.Range.String(), append(p.unknown, name)
		case !seen[c]:
			p.changes, seen[c] = append(p.changes, c), true
		}
	}
	switch p.Text = strings.TrimSpace(markdown.WithLF(p.Text)); {
	case part == doubtPart:
		p.Text = evidence.Shorten(markdown.OneLine(p.Text), longestText)
	case len(p.Text) > longestText:
		p.Text, p.mendable = evidence.Shorten(p.Text, longestText), p.why == ""
		p.why = cmp.Or(p.why, fmt.Sprintf("it is over %d bytes long", longestText))
	case part == introPart: // a list in it would be read back as entries
		p.Text = strings.TrimLeft(markdown.OneLine(p.Text), "-*+ ")
	case p.why == "":
		p.Text = r.withoutFrame(strings.TrimPrefix(p.Text, "- "), p)
	}
	p.Text = markdown.Note(p.Text)
	return p
}

// withoutFrame takes off what rendering adds: a heading's tag, and citations of the line's own changes.
func (r *run) withoutFrame(text string, p *proposal) string {
	for {
		tag, rest := (changelog.Item{Entry: changelog.Entry{Text: text}}).CutTag()
		if rest == text || r.style.heading(tag) == "" && !classify.TopicOf(tag).Kind() {
			break
		}
		text, p.Section = rest, cmp.Or(p.Section, tag)
	}
	read := cite.Reader{Links: r.w.Remote.Links}.Line(text)
	isOwn := func(number int) bool { return slices.Contains(p.changes, r.changes.byNumber[number]) }
	if !read.Empty() && read.Commits == nil && sliceutil.All(slices.Concat(read.PRs, read.Backports), isOwn) {
		return read.Text
	}
	return text
}

// objection says why the model may not do this to these changes, whatever its words.
func (p *proposal) objection() string {
	if len(p.changes) == 0 && p.part != introPart && p.part != doubtPart {
		return `its "for" is empty`
	}
	for _, c := range p.changes {
		why := ""
		switch p.part {
		case entryPart:
			if why = c.closed; why == "" && p.Text != "" {
				why = c.worded
			}
		case omitPart:
			why = cmp.Or(c.closed, c.mustStay, c.worded)
		case highlightPart, doubtPart, introPart:
		}
		if why != "" && len(p.changes) > 1 {
			return "as to " + c.Change.Name() + ", " + why
		} else if why != "" {
			return why
		}
	}
	return ""
}

// badWording says what a text gets wrong that no lookup is needed for.
func (p *proposal) badWording() string {
	breaking := sliceutil.Filter(p.changes, (*change).isBreaking)
	switch _, err := markdown.Parse("- " + strings.ReplaceAll(p.Text, "\n", "\n  ")); {
	case p.mistyped != nil:
		return p.mistyped.Error()
	case err != nil:
		return err.Error()
	case !strings.ContainsFunc(p.Text, unicode.IsLetter) && (p.Text != "" || p.part != entryPart):
		return "it has no text"
	case p.Text == "":
		return ""
	case p.part == introPart && classify.TopicOf(strings.Trim(p.Text, "*_: ")) != "":
		return "it is a heading, and no sentence"
	case breaking == nil && classify.MarksBreaking(p.Text): // a changelog would be read back so, and move the version
		return "it marks the change as breaking, which only a maintainer can; say so in a doubt"
	case p.part != entryPart:
		return ""
	case breaking != nil && len(breaking) < len(p.changes):
		return "it merges a breaking change with one that is not"
	}
	return ""
}
