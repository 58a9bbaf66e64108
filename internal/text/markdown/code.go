package markdown

import "strings"

// Code returns text as a code span on one line, whatever backticks it has.
func Code(text string) string {
	text = OneLine(text)
	fence := "`"
	for strings.Contains(text, fence) {
		fence += "`"
	}
	if text == "" || strings.HasPrefix(text, "`") || strings.HasSuffix(text, "`") {
		text = " " + text + " "
	}
	return fence + text + fence
}
