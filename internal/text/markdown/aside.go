package markdown

import "strings"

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
