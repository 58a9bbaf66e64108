package outline

import (
	"slices"
	"strings"
	"time"

	"github.com/relnotes/relnotes/internal/base/sliceutil"

	"github.com/relnotes/relnotes/internal/base/lazyre"
	"github.com/relnotes/relnotes/internal/text/link"
	"github.com/relnotes/relnotes/internal/text/markdown"
)

// dateWords may stand beside a date on a line of its own.
//
//nolint:misspell // they are not all English
var dateWords = strings.Fields(`release released date on at published veröffentlicht am datum veröffentlichungsdatum
	publié publiée le de sortie publication fecha publicado el lanzamiento data lançado em lançamento rilasciato il di
	rilascio дата выпуска релиза 发布日期 发布时间 发布于 日期 發布日期 リリース日 배포일`)

// creditPattern matches who made a release: a link, a name or a login.
var creditPattern = lazyre.New(`,? by (?:\[[^]]*\](?:\([^)]*\))?|` +
	`\p{Lu}\pL*(?: \p{Lu}\pL*){1,2}|@?[\pL\d_-]*[\pL\d])`)

// readDateLine takes the date from the line below a heading that has none, as in "> 14 November 2023",
// or from the one below its comparison line.
func (f *File) readDateLine(release *Release) {
	if !release.Date.Empty() || release.Unreleased && release.Version.Text != "" || len(release.Body) == 0 {
		return
	}
	if f.saysPending(release.Body[0]) {
		release.Unreleased, release.DateLine = true, release.Body[0]
		return
	}
	if !release.Unreleased && !f.readDate(release, release.Body[0]) && len(release.Body) > 1 {
		if _, ok := f.ComparisonLineOf(release); ok {
			f.readDate(release, release.Body[1])
		}
	}
}

// saysPending reports whether a block stands in for a date, as "Unreleased" and "Release date: TBD" do.
// A bare "TBD" stands in for the notes.
func (f *File) saysPending(block markdown.Block) bool {
	text := strings.ReplaceAll(block.Text.In(f.Source), "_", " ")
	if block.Kind == markdown.Item || block.Kind == markdown.Heading || !IsContent(block) || len(text) > maxLabelSize ||
		len(Letters(text)) <= len("TBD") {
		return false
	}
	at := pendingPattern().FindStringIndex(text)
	return at != nil && sliceutil.All(words(text[:at[0]]+" "+text[at[1]:]), func(word string) bool {
		return word == "yet" || slices.Contains(dateWords, word)
	})
}

func (f *File) readDate(release *Release, block markdown.Block) bool {
	const maxSize = 400 // with the addresses of its links
	span := block.Text
	if block.Kind == markdown.Item && isDigit(f.Source[block.Start]) { // "14. November 2023" parses as a numbered list
		span.Start = block.Start
	} else if block.Kind == markdown.Item || block.Kind != markdown.Paragraph && span.In(f.Prose) != span.In(f.Source) {
		return false
	}
	if span.End-span.Start > maxSize {
		return false
	}
	link, _ := f.comparisonIn(block)
	text := blankOut(blankOut(f.visibleText(span), link, span.Start), f.creditIn(block), span.Start)
	date := findDate(f.Source, text, span.Start)
	isOther := func(word string) bool { return !slices.Contains(dateWords, word) }
	if !date.Empty() && !slices.ContainsFunc(words(blankOut(text, date.Whole, span.Start)), isOther) {
		release.Date, release.DateLine = date, block
	}
	return !release.DateLine.Empty()
}

func (f *File) creditIn(block markdown.Block) markdown.Span {
	text := block.Text.In(f.Source)
	if strings.Contains(text, " by ") { // most files then never compile the pattern
		if at := creditPattern().FindStringIndex(text); at != nil {
			return markdown.Span{Start: block.Text.Start + at[0], End: block.Text.Start + at[1]}
		}
	}
	return markdown.Span{}
}

// DateComesSecond reports whether the date line is below the comparison line.
func (r *Release) DateComesSecond() bool { return !r.DateLine.Empty() && r.DateLine != r.Body[0] }

// DateLineLike returns the model's date line, with the gap above it, for another version, day and refs to compare.
// It leaves out who made the model's release.
func (f *File) DateLineLike(model *Release, version string, day time.Time, from, to string) string {
	edits := []markdown.Edit{model.Date.EditTo(f.Source, day)}
	if credit := f.creditIn(model.DateLine); !credit.Empty() {
		edits = append(edits, markdown.Edit{Span: credit})
	}
	if link, comparison := f.comparisonIn(model.DateLine); !link.Empty() {
		edit := markdown.Edit{Span: link}
		if from != "" {
			edit.Text = ComparisonLine{markdown.Block{Text: link}, comparison}.Between(f.Source, from, to)
		}
		edits = append(edits, edit)
	}
	for _, link := range f.LinksIn(model.DateLine.Span) { // one within the comparison overlaps its edit, and gives way
		for _, part := range []markdown.Span{link.Text, link.URL} {
			if text := part.In(f.Source); link.Inline && strings.Contains(text, model.Version.Text) &&
				(part.End <= model.Date.Start || part.Start >= model.Date.End) {
				edits = append(edits, markdown.Edit{Span: part, Text: strings.ReplaceAll(text, model.Version.Text, version)})
			}
		}
	}
	span := markdown.Span{Start: model.Heading.End, End: model.DateLine.End}
	if model.DateComesSecond() {
		span.Start = model.Body[0].End
	}
	return markdown.Apply(f.Source, span, edits)
}

// Opening returns a release's date and comparison lines, which belong to its heading rather than to its notes.
func (f *File) Opening(release *Release) []markdown.Block {
	count := 0
	if !release.DateLine.Empty() {
		count++
	}
	if _, ok := f.ComparisonLineOf(release); ok {
		count++
	}
	return release.Body[:count]
}

// ComparisonLine is a paragraph such as "[Full Changelog](…/compare/v1.0.0...v1.1.0)" that opens a release.
type ComparisonLine struct {
	markdown.Block
	link.Comparison
}

// ComparisonLineOf returns a release's, if it has one. It takes nil for no release.
func (f *File) ComparisonLineOf(release *Release) (ComparisonLine, bool) {
	const maxWords = 4
	if release == nil {
		return ComparisonLine{}, false
	}
	at := slices.IndexFunc(release.Body, func(block markdown.Block) bool { return block != release.DateLine })
	if at < 0 || release.Body[at].Kind != markdown.Paragraph {
		return ComparisonLine{}, false
	}
	block := release.Body[at]
	link, comparison := f.comparisonIn(block)
	if link.End != block.Text.End || len(f.LinksIn(block.Span)) > 1 ||
		len(strings.Fields(block.In(f.Source))) > maxWords {
		return ComparisonLine{}, false
	}
	return ComparisonLine{block, comparison}, true
}

// comparisonIn returns where a block links to a comparison of two refs, or ends with the address of one.
func (f *File) comparisonIn(block markdown.Block) (markdown.Span, link.Comparison) {
	for _, found := range f.LinksIn(block.Span) {
		if comparison, ok := link.ParseComparison(found.URL.In(f.Source)); ok && found.Inline {
			return found.Span, comparison
		}
	}
	text := block.Text.In(f.Source)
	last := text[strings.LastIndexAny(text, " \n")+1:]
	if comparison, ok := link.ParseComparison(last); ok && strings.HasPrefix(last, "http") {
		return markdown.Span{Start: block.Text.End - len(last), End: block.Text.End}, comparison
	}
	return markdown.Span{}, link.Comparison{}
}

// Between returns the line for two other refs, which its text may name as well.
func (l ComparisonLine) Between(source, from, to string) string {
	return strings.ReplaceAll(l.Text.In(source), l.From+l.Dots+l.To, from+l.Dots+to)
}
