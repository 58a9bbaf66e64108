package yamlfile

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"gopkg.in/yaml.v3"

	"github.com/relnotes/relnotes/internal/base/lazyre"
)

// mask, from the private use area, starts the stand-in for a character that yaml.v3 would escape.
const mask = '\uE000'

var masked = lazyre.New(`\x{E000}[0-9a-f]{6}`)

// Encode writes a tree for people to read: indented by two spaces, and with
// emoji as they are, where yaml.v3 writes "\U0001F680". It changes the tree.
func Encode(root *yaml.Node) (string, error) {
	maskEmoji(root)
	var out strings.Builder
	encoder := yaml.NewEncoder(&out)
	encoder.SetIndent(2)
	err := cmp.Or(encoder.Encode(root), encoder.Close())
	return masked().ReplaceAllStringFunc(out.String(), func(standIn string) string {
		code, _ := strconv.ParseInt(strings.TrimPrefix(standIn, string(mask)), 16, 32)
		return string(rune(code))
	}), err
}

func maskEmoji(node *yaml.Node) {
	for _, child := range node.Content {
		maskEmoji(child)
	}
	var value strings.Builder
	for _, r := range node.Value {
		if r > 0xFFFF || r == mask {
			fmt.Fprintf(&value, "%c%06x", mask, r)
		} else {
			value.WriteRune(r)
		}
	}
	if value.String() == node.Value {
		return
	}
	// Text with white space at its ends stays in quotes, since yaml.v3 can't read the block that it would write.
	if node.Value = value.String(); node.Value == strings.TrimSpace(node.Value) {
		node.Style = 0
	}
}
