package markdown

import "strings"

// Bullet returns text as a list item with no final line feed. The bullet includes its spaces.
func Bullet(bullet, text string) string {
	lines := strings.Split(text, "\n")
	indent := strings.Repeat(" ", len(bullet))
	for at, line := range lines[1:] {
		if line != "" {
			lines[at+1] = indent + line
		}
	}
	return bullet + strings.Join(lines, "\n")
}

// Part is a paragraph within a list item, at any depth.
type Part struct {
	// Span leaves out any bullet.
	Span
	// Item is set for one that opens a nested item.
	Item bool
}

// Paragraphs returns the paragraphs in a span, without its code blocks.
func (d *Document) Paragraphs(span Span) (parts []Part) {
	at, open := span.Start, false
	for line := range strings.Lines(span.In(d.Prose)) {
		text := Span{at + len(line) - len(strings.TrimLeft(line, " \t\n")), at + len(strings.TrimRight(line, " \t\n"))}
		switch item := at > span.Start && IsListItem(line); {
		case text.Empty():
			open = false
		case item:
			text.Start = min(text.End, at+len(listItem().FindString(line)))
			parts, open = append(parts, Part{text, true}), true
		case !open || d.Prose[text.Start] == '>':
			parts, open = append(parts, Part{Span: text}), true
		default:
			parts[len(parts)-1].End = text.End
		}
		at += len(line)
	}
	return parts
}

// Lead returns text with a label, such as "**AWS:**", before it.
func Lead(label, text string) string {
	if ParagraphEnd(strings.Split(text, "\n")) == 0 {
		return label + "\n\n" + text // a fence opens only at the start of a line
	}
	return label + " " + text
}

// Aside puts a remark in parentheses at the end of the first paragraph, before its full stop.
func Aside(text, remark string) string {
	if remark == "" {
		return text
	}
	lines := strings.Split(text, "\n")
	end := ParagraphEnd(lines)
	if end == 0 {
		return Lead(remark, text)
	}
	sentence := strings.TrimRight(lines[end-1], ".:")
	lines[end-1] = sentence + " (" + remark + ")" + lines[end-1][len(sentence):]
	return strings.Join(lines, "\n")
}
