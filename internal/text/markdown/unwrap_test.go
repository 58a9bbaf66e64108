package markdown

import (
	"strings"
	"testing"
)

func TestUnwrap(t *testing.T) {
	for text, want := range map[string]string{
		"One\ntwo.\n\n- Three\n  four\n  - five\n    six\n": "One two.\n\n- Three four\n  - five six\n",
		"> [!NOTE]\n> One\n> two\n":                         "> [!NOTE]\n> One two\n",
		"One\ntwo\n| a | b |\n| - | - |\n| c | d |\n":       "One two\n| a | b |\n| - | - |\n| c | d |\n",
		"One  \ntwo\\\nthree<br>\nfour\n":                   "",
		"- One\n\n  ```\n  a\n  b\n  ```\n":                 "",
		"<details>\n<summary>One</summary>\n":               "",
		"[^1]: One note.\n[^2]: Another note.\n":            "",
	} {
		if want == "" {
			want = text
		}
		if got := Unwrap(text); got != want {
			t.Errorf("%q gives %q, want %q", text, got, want)
		}
	}
}

func FuzzUnwrapKeepsEveryWord(f *testing.F) {
	f.Add("- One\n  two\n\n> three\n> four\n")
	words := strings.NewReplacer(" ", "", "\t", "", "\n", "", "\r", "", ">", "")
	f.Fuzz(func(t *testing.T, text string) {
		if got := Unwrap(WithLF(text)); words.Replace(got) != words.Replace(text) {
			t.Errorf("%q gives %q", text, got)
		}
	})
}
