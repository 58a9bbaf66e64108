package yamlfile_test

import (
	"slices"
	"strings"
	"testing"

	"gopkg.in/yaml.v3"

	"github.com/relnotes/relnotes/internal/text/yamlfile"
)

func TestEncodeKeepsEmojiReadable(t *testing.T) {
	texts := []string{"🚀 Features", "Lids 🎉\n\nlift.", " 🎉\nx", "🐛: a #b", `\U0001F680`, "\uE00001f680"}
	var root yaml.Node
	if err := root.Encode(texts); err != nil {
		t.Fatal(err)
	}
	text, err := yamlfile.Encode(&root)
	if want := "- 🚀 Features\n- |-\n  Lids 🎉\n\n  lift.\n"; err != nil || !strings.HasPrefix(text, want) {
		t.Errorf("got %q, %v; want it to start with %q", text, err, want)
	}
	var read []string
	if err := yamlfile.Decode("f", []byte(text), &read); err != nil || !slices.Equal(read, texts) {
		t.Errorf("read back %q, %v; want %q", read, err, texts)
	}
}
