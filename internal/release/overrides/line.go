package overrides

import (
	"cmp"
	"slices"
	"strings"

	"github.com/relnotes/relnotes/changelog"
	"github.com/relnotes/relnotes/internal/base/lazyre"
	"github.com/relnotes/relnotes/internal/text/cite"
	"github.com/relnotes/relnotes/internal/text/link"
	"github.com/relnotes/relnotes/internal/text/markdown"
)

var (
	areaPrefix = lazyre.New(`^\*\*([^*]+?)(?::\*\*|\*\*:)(?:\s+|$)`)
	bracketed  = lazyre.New(`\(#(\d+)\)`)
	// plainSpaces frees references from the no-break spaces of text copied from a web page.
	plainSpaces = strings.NewReplacer("\u00a0#", " #", "\u00a0(", " (", "\u00a0[", " [")
)

// line is a bullet of the draft that stands for an entry.
type line struct {
	number int
	under  placement
	// text is without the references and the area before it; withArea has that area still.
	text, withArea string
	area           string
	// tag is the kind that a changelog puts before the text, such as "BUGFIX".
	tag string
	// breaking is set if it is marked so, or stands under such a heading.
	breaking bool
	refs     []ref
	// unknownBackports are what the line calls backports and the release doesn't.
	unknownBackports []ref
	// mentions are the numbers in its text.
	mentions []int
}

// lineReader takes apart the bullets that a draft has, and what people write in their place.
type lineReader struct {
	*index
	citations cite.Reader
	// texts are those of the entries, each as one line.
	texts map[string]bool
	// written has the entries by their rendered bullets, so that an unedited bullet need not be parsed.
	written map[string]cite.Entry
}

func newLineReader(release changelog.Release) *lineReader {
	links := link.Links{Kind: cmp.Or(link.Kind(release.Forge), link.GitHub), URL: release.RepositoryURL}
	r := &lineReader{newIndex(release), cite.Reader{Links: links}, map[string]bool{}, map[string]cite.Entry{}}
	inTexts := map[int]bool{}
	for _, entry := range release.Entries {
		read := cite.Entry{Refs: cite.Refs(entry.Refs), Text: fullText(entry)}
		// A fix may have come along from where no heading says that it is one.
		for _, text := range []string{fullText(entry.AsFix()), read.Text} {
			r.texts[markdown.OneLine(text)] = true
			for _, style := range []link.Links{{Kind: links.Kind}, links} {
				r.written[cite.Style{}.Cite(text, read.Refs, style)] = read
			}
		}
		for _, number := range r.citations.NumbersIn(entry.Text) {
			inTexts[number] = true
		}
	}
	// An issue that a note names stays a part of its text, and only the release's commits can be cited.
	r.citations.Accept = func(one cite.Ref) bool {
		return r.inRelease(ref{one.Number, one.Commit}) || one.Commit == "" && !inTexts[one.Number]
	}
	return r
}

func (r *lineReader) readLine(source string) line {
	source = strings.TrimSpace(plainSpaces.Replace(source))
	l := r.readText(source)
	if match := areaPrefix().FindStringSubmatch(source); match != nil && r.isArea(unescaped(match[1])) &&
		!r.texts[markdown.OneLine(l.text)] {
		whole := l.text
		l = r.readText(source[len(match[0]):])
		l.area, l.withArea = r.area(unescaped(match[1])), whole
	}
	return l
}

func (r *lineReader) readText(source string) line {
	read, unedited := r.written[source]
	if !unedited {
		lines := strings.Split(source, "\n")
		end := markdown.ParagraphEnd(lines)
		read = r.readParagraph(strings.Join(lines[:end], "\n"))
		read.Text = strings.Join(append([]string{read.Text}, lines[end:]...), "\n")
	}
	return r.lineOf(read.Text, changelog.Refs(read.Refs))
}

func (r *lineReader) lineOf(text string, read changelog.Refs) (l line) {
	l.text, l.mentions = strings.TrimSpace(text), r.citations.NumbersIn(text)
	for _, pr := range read.PRs {
		l.refs = append(l.refs, ref{pr: pr})
	}
	for _, id := range read.Commits {
		if found := r.find(Selector(id)); found != nil {
			l.refs = append(l.refs, found[0].ref)
		}
	}
	alone := l.refs == nil
	for _, pr := range read.Backports {
		if backport := (ref{pr: pr}); alone {
			l.refs = append(l.refs, backport)
		} else if r.byBackport[string(backport.selector())] == nil {
			l.unknownBackports = append(l.unknownBackports, backport)
		}
	}
	return l
}

// readParagraph takes the citations out of an entry's first paragraph.
func (r *lineReader) readParagraph(text string) cite.Entry {
	if r.texts[markdown.OneLine(text)] {
		return cite.Entry{Text: text}
	}
	// The draft cites without parentheses, so beside such a citation "(#1)" is the author's text.
	const mask = "\x02" // a draft has no control characters
	masked := bracketed().ReplaceAllString(text, "("+mask+"$1)")
	if read := r.citations.Line(masked); len(read.PRs)+len(read.Commits) > 0 {
		read.Text = strings.ReplaceAll(read.Text, mask, "#")
		return read
	}
	// GitHub's own notes end in "in" and the address.
	address := cmp.Or(r.citations.Links.URL, "https:/") + "/"
	if read := r.citations.Line(strings.Replace(text, " in "+address, " "+address, 1)); !read.Empty() {
		return read
	}
	return r.citedInside(text)
}

// citedInside finds an entry's citation where words were added after it, which anywhere
// else would make it a mention. It must follow a sentence, or much of the entry's own text.
func (r *lineReader) citedInside(text string) cite.Entry {
	words := strings.Split(text, " ")
	const mostAdded = 100 // bounds the work on a line that is nothing but numbers
	for end := len(words) - 1; end > max(0, len(words)-mostAdded); end-- {
		if !strings.ContainsAny(words[end-1], "0123456789") {
			continue
		}
		start := strings.Join(words[:end], " ")
		cited := strings.TrimRight(start, ",;:.")
		read := r.citations.Line(cited)
		followsItsText := func(one ref) bool { return r.isTextOf(read.Text, one) }
		if slices.ContainsFunc(refsOf(changelog.Refs(read.Refs)), followsItsText) {
			read.Text += " " + strings.Join(words[end:], " ")
			return read
		}
	}
	return cite.Entry{Text: text}
}

func (r *lineReader) isTextOf(text string, cited ref) bool {
	return slices.ContainsFunc(r.find(cited.selector()), func(one changeRef) bool {
		return strings.HasSuffix(text, ".") || similarity(text+".", r.sources[one.source].Text) >= minSimilarity
	})
}

func (r *lineReader) inRelease(one ref) bool {
	return slices.ContainsFunc(r.find(one.selector()), func(found changeRef) bool {
		return strings.HasPrefix(found.commit, one.commit)
	})
}

func (r *lineReader) isArea(name string) bool { return r.areas[areaKey(name)] != "" }

// unescaped undoes markdown.Plain.
func unescaped(source string) string { return markdown.OneLine(markdown.Unescape(source)) }
