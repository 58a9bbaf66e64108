package markdown

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"github.com/relnotes/relnotes/internal/base/lazyre"
)

var (
	// rstMarkup is a directive, a link, or a role such as :issue:`12`.
	rstMarkup = lazyre.New("\n\\.\\. |>`_|[\\s(]:[a-z]+:`")
	rstBullet = lazyre.New(`^\s*(?:[-*+•]|(?:\d{1,9}|#)[.)])(?:\s+|$)`)
	// rstDefinition is a link's target, whose address may be on the next line.
	rstDefinition = lazyre.New("^\\.\\. +_`?([^`\n]+?)`?:\\s+(\\S+)\\s*$")
)

// IsRST reports whether a file is reStructuredText, going by its extension or else by its text.
func IsRST(name, source string) bool {
	switch strings.ToLower(filepath.Ext(name)) {
	case ".rst", ".rest":
		return true
	case "", ".txt":
		return name != "" && rstMarkup().MatchString(source)
	}
	return false
}

// ParseRST reads reStructuredText into the blocks and links that Markdown has too. Comments, anchors and
// directives that show nothing are of the kind Comment.
func ParseRST(source string) (*Document, error) {
	base, err := newReader(source)
	if err != nil {
		return nil, err
	}
	r := rstReader{reader: base}
	r.RST = true
	for at := r.Start; at < len(source); at = r.LineAt(at).End {
		r.spans = append(r.spans, r.LineAt(at))
		r.lines = append(r.lines, strings.TrimRight(r.LineAt(at).In(source), " \t\r\n"))
	}
	for at := 0; at < len(r.lines); {
		if r.lines[at] == "" {
			at++
		} else {
			at = r.readBlock(at)
		}
	}
	for _, block := range r.Blocks { // a link may come before its definition
		if block.Kind != Definition {
			r.readInline(block.Text)
		}
	}
	r.Prose = string(r.prose)
	return r.Document, r.checkExpansion()
}

// rstReader has the file's lines without the white space at their ends, and where they are.
type rstReader struct {
	*reader
	lines []string
	spans []Span
}

func (r *rstReader) line(at int) string {
	if at < len(r.lines) {
		return r.lines[at]
	}
	return ""
}

// readBlock adds the block that starts on a line, and returns the line after it.
func (r *rstReader) readBlock(at int) (end int) {
	line := r.lines[at]
	switch bullet := rstBullet().FindString(line); {
	case isAdornment(line) && r.line(at+1) != "" && r.line(at+2) == line:
		return r.addHeading(at, at+1)
	case isAdornment(line) && len(line) > 3 && r.line(at+1) == "":
		r.add(Break, at, at+1)
		return at + 1
	case line == ".." || strings.HasPrefix(line, ".. "):
		return r.addExplicit(at)
	case bullet != "":
		for end = at + 1; ; end++ { // a line that lacks its indentation still belongs to the item
			if end += indentedLines(r.lines[end:], indentOf(line)); !r.continuesText(end) {
				break
			}
		}
		block := r.add(Item, at, end)
		block.Text = r.Trim(Span{min(block.Start+len(bullet), block.Text.End), block.Text.End})
	case r.isTitle(at):
		return r.addHeading(at, at)
	default:
		for end = at + 1; r.continuesText(end); {
			end++
		}
		if opensLiteral(r.lines[end-1]) {
			end += indentedLines(r.lines[end:], indentOf(r.lines[end-1]))
		}
		r.add(Paragraph, at, end)
	}
	r.blankLiterals(at, end)
	return end
}

func (r *rstReader) continuesText(at int) bool {
	line := r.line(at)
	return line != "" && !rstBullet().MatchString(line) && !strings.HasPrefix(line, ".. ") && !r.isTitle(at)
}

// isTitle takes an underline that is too short, as docutils does from four characters on.
func (r *rstReader) isTitle(at int) bool {
	text, underline := r.line(at), r.line(at+1)
	return indentOf(text) == 0 && isAdornment(underline) && len(underline) >= min(len(text), 4)
}

func isAdornment(line string) bool {
	return len(line) > 2 && strings.ContainsAny(line[:1], "=-~^\"'`+*#_:.<>") && strings.Trim(line, line[:1]) == ""
}

func (r *rstReader) add(kind Kind, first, end int) *Block {
	span := Span{r.spans[first].Start, r.spans[end-1].End}
	r.Blocks = append(r.Blocks, Block{Span: span, Kind: kind, Text: r.Trim(span)})
	return &r.Blocks[len(r.Blocks)-1]
}

// addHeading gives each adornment a level in the order in which the file first has it.
func (r *rstReader) addHeading(first, title int) (end int) {
	style := adornment{mark: r.lines[title+1][:1], overlined: first < title}
	if !slices.Contains(r.adornments, style) {
		r.adornments = append(r.adornments, style)
	}
	block := r.add(Heading, first, title+2)
	block.Text, block.Level = r.Trim(r.spans[title]), min(slices.Index(r.adornments, style)+1, maxLevel)
	return title + 2
}

// addExplicit reads what starts with "..": a link's target, a directive, a footnote or a comment.
func (r *rstReader) addExplicit(at int) (end int) {
	end = at + 1 + indentedLines(r.lines[at+1:], 0)
	// Lists are often indented, and a one-line comment or anchor above one does not hide it.
	directive := rstDirective().FindStringSubmatch(r.lines[at])
	if r.line(at+1) == "" && (directive == nil || showsNothing(directive[2])) {
		end = at + 1
	}
	block := r.add(Comment, at, end)
	text := block.Text
	switch target := rstDefinition().FindStringSubmatchIndex(text.In(r.Source)); {
	case target != nil:
		block.Kind = Definition
		r.define(LinkDefinition{Span: text, Label: r.Source[text.Start+target[2] : text.Start+target[3]],
			URL: Span{text.Start + target[4], text.Start + target[5]}})
	case directive != nil && !showsNothing(directive[2]), strings.HasPrefix(r.lines[at], ".. ["):
		block.Kind = Other
		r.blankLiterals(at, end)
	default:
		r.Comments = append(r.Comments, text)
		r.blank(text)
	}
	return end
}

func (r *rstReader) blankLiterals(at, end int) {
	for ; at < end; at++ {
		if !opensLiteral(r.lines[at]) {
			continue
		}
		if size := indentedLines(r.lines[at+1:end], textIndentOf(r.lines[at])); size > 0 {
			r.blank(Span{r.spans[at+1].Start, r.spans[at+size].End})
			at += size
		}
	}
}

// readInline finds the links in a block's text, and blanks out its code and the arguments of its roles.
func (r *rstReader) readInline(span Span) {
	for _, code := range codeSpans(string(r.prose[span.Start:span.End]), true) {
		inside := Span{span.Start + code.Start + code.ticks, span.Start + code.End - code.ticks}
		after := r.Source[span.Start+code.End : min(span.End, span.Start+code.End+len("__"))]
		marks := len(after) - len(strings.TrimLeft(after, "_"))
		if code.ticks > 1 || marks == 0 {
			r.blank(inside)
			continue
		}
		link := Link{Span: Span{inside.Start - 1, inside.End + 1 + marks}, Text: inside, Label: inside}
		text := inside.In(r.Source)
		if at := strings.LastIndex(text, "<"); at >= 0 && strings.HasSuffix(text, ">") {
			link.Inline, link.Label, link.URL = true, Span{}, Span{inside.Start + at + 1, inside.End - 1}
			if link.Text = r.Trim(Span{inside.Start, inside.Start + at}); link.Text.Empty() {
				link.Text = link.URL
			}
		}
		if _, resolves := r.Target(link); resolves { // any other names a section, perhaps in another file
			r.Links = append(r.Links, link)
		}
	}
}

// adornment is how the headings of one level are marked.
type adornment struct {
	mark      string
	overlined bool
}

// around returns a heading whose lines are as long as its text, or as size if that is more.
func (a adornment) around(text string, size int) string {
	width := 0
	for _, r := range text {
		if width++; r >= 0x1100 && r < 0x1160 || r >= 0x231A { // may take two columns, unlike the dashes between
			width++
		}
	}
	line := strings.Repeat(a.mark, max(width, size, 3)) + "\n"
	if a.overlined {
		return line + text + "\n" + line
	}
	return text + "\n" + line
}

// adornmentOf returns that of a level, or one that the file doesn't use yet.
func (d *Document) adornmentOf(level int) adornment {
	all := slices.Clone(d.adornments)
	for _, mark := range strings.Split(`=-~^"+`, "") {
		if !slices.Contains(all, adornment{mark: mark}) {
			all = append(all, adornment{mark: mark})
		}
	}
	return all[min(cmp.Or(level, 1), len(all))-1]
}
