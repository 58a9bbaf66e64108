package textfile

import (
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Text decodes a file that relnotes reads but never writes back: UTF-8, or what
// its byte order mark says, with line feeds for line ends.
func Text(data []byte) (string, error) {
	text, _, err := transform.Append(unicode.BOMOverride(unicode.UTF8.NewDecoder()), make([]byte, 0, len(data)), data)
	return strings.ReplaceAll(strings.ReplaceAll(string(text), "\r\n", "\n"), "\r", "\n"), err
}
