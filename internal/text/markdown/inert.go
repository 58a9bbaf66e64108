package markdown

import (
	"encoding/json"
	"fmt"
	"strings"
	"unicode"
)

// Inert makes a message safe for a terminal and for a workflow's log, where "::"
// at the start of a line and "##[" anywhere are commands.
func Inert(message string) string {
	lines := strings.Split(strings.ReplaceAll(Printable(message), "##[", "## ["), "\n")
	for at, line := range lines {
		if strings.HasPrefix(strings.TrimSpace(line), "::") {
			lines[at] = strings.Replace(line, "::", ": :", 1)
		}
	}
	return strings.Join(lines, "\n")
}

// EncodeJSON returns a document as indented, inert JSON.
func EncodeJSON[T any](document T) (string, error) {
	var encoded strings.Builder
	encoder := json.NewEncoder(&encoded)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	err := encoder.Encode(document)
	return InertJSON(encoded.String()), err
}

// InertJSON escapes what JSON allows in strings but a terminal or a workflow would
// act on. The document's value is unchanged.
func InertJSON(document string) string {
	var out strings.Builder
	out.Grow(len(document))
	for _, r := range strings.ReplaceAll(document, "##[", `##\u005b`) {
		if r != '\n' && unicode.IsControl(r) {
			fmt.Fprintf(&out, `\u%04x`, r)
		} else {
			out.WriteRune(r)
		}
	}
	return out.String()
}
