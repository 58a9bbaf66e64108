package markdown

import (
	"strings"
	"unicode/utf8"

	"github.com/relnotes/relnotes/internal/base/lazyre"
)

const maxLevel = 6

// Markup returns Markdown as the document would have it.
func (d *Document) Markup(markdown string) string {
	if d.RST {
		return ToRST(markdown)
	}
	return markdown
}

// NewHeading returns a heading of a level, in whole lines.
func (d *Document) NewHeading(level int, text string) string {
	if d.RST {
		return d.adornmentOf(level).around(text, 0)
	}
	return strings.Repeat("#", min(level, maxLevel)) + " " + text + "\n"
}

// Retitle returns a heading like the model, with other text.
func (d *Document) Retitle(model Block, text string) string {
	before := d.Source[model.Start:model.Text.Start]
	after, underline, _ := strings.Cut(WithLF(d.Source[model.Text.End:model.End]), "\n")
	title := before + text + strings.TrimRight(after, " \t") + "\n"
	if underline = strings.TrimSpace(underline); underline == "" {
		return title
	}
	size := len(underline)
	if size == utf8.RuneCountInString(model.Text.In(d.Source)) {
		size = utf8.RuneCountInString(text)
	}
	if d.RST {
		inset := before[len(strings.TrimRight(before, " ")):]
		if extra := len(underline) - utf8.RuneCountInString(model.Text.In(d.Source)); inset != "" {
			size = utf8.RuneCountInString(text) + extra
		}
		return adornment{underline[:1], strings.TrimSpace(before) != ""}.around(inset+text, size)
	}
	return title + strings.Repeat(underline[:1], size) + "\n"
}

// Reference returns a link that a definition of its text completes.
func (d *Document) Reference(text string) string {
	if d.RST {
		return "`" + text + "`_"
	}
	return "[" + text + "]"
}

// NewDefinition returns the lines that define a label. They break before the URL if the model does, which may be zero.
func (d *Document) NewDefinition(model LinkDefinition, label, url string) string {
	space := " "
	if !model.Empty() {
		lead := d.Source[model.Start:model.URL.Start]
		space = strings.TrimSuffix(WithLF(lead[strings.LastIndex(lead, ":")+1:]), "<")
	}
	if d.RST {
		return ".. _" + label + ":" + space + url + "\n"
	}
	return "[" + label + "]:" + space + url + "\n"
}

var (
	// unbreakable is code, a link, a role or an escape.
	unbreakable = lazyre.New("``.+?``|`[^`]+`|\\[[^]]*\\]\\([^)]*\\)|\\\\.")
	// opensBlock is a word that means something else at the start of a line.
	opensBlock = lazyre.New("^(?:[#>|]|<[^h]|```|~~~|\\[.*\\]:|(?:\\d+[.)]|[^\\pL\\d]+)$)")
)

// Wrap breaks a list item's lines of prose at spaces, so that they are at most width long where that is possible.
// Code stays as it is.
func (d *Document) Wrap(item string, width int) string {
	parsed, err := d.Reparse(item)
	if err != nil {
		return item
	}
	var out []string
	prose := strings.Split(parsed.Prose, "\n")
	for i, line := range strings.Split(item, "\n") {
		if utf8.RuneCountInString(line) > width && strings.TrimSpace(prose[i]) != "" {
			line = wrapLine(line, width)
		}
		out = append(out, line)
	}
	return strings.Join(out, "\n")
}

func wrapLine(line string, width int) string {
	lead := containers().FindString(line)
	indent := strings.Map(func(r rune) rune {
		if r == '>' {
			return r
		}
		return ' '
	}, lead)
	const glue = "\x00"
	text := unbreakable().ReplaceAllStringFunc(line[len(lead):], func(span string) string {
		return strings.ReplaceAll(span, " ", glue)
	})
	var words []string
	for word := range strings.SplitSeq(text, " ") {
		if n := len(words); n > 0 && (word == "" || opensBlock().MatchString(word) || strings.HasSuffix(words[n-1], `\`)) {
			words[n-1] += glue + word
		} else {
			words = append(words, word)
		}
	}
	lines := []string{lead + words[0]}
	for _, word := range words[1:] {
		if last := &lines[len(lines)-1]; utf8.RuneCountInString(*last+" "+word) <= width {
			*last += " " + word
		} else {
			lines = append(lines, indent+word)
		}
	}
	return strings.ReplaceAll(strings.Join(lines, "\n"), glue, " ")
}
