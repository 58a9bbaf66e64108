package prepare

import (
	"strings"
	"testing"
)

func TestKeepHandEdits(t *testing.T) {
	// Each word is a line, and "_" a blank one.
	for name, c := range map[string]struct{ before, edited, current, want string }{
		"beside a new entry":        {"h one two", "h uno two", "H new one more two", "H new uno more two"},
		"already there":             {"h one two", "h uno two", "h new Uno. two", "h new Uno. two"},
		"deleted":                   {"h one two", "h two", "h one new two", "h new two"},
		"deleted and already gone":  {"h one two", "h two", "h new two", "h new two"},
		"added":                     {"h _ one", "h _ intro _ one", "H _ one new", "H _ intro _ one new"},
		"moved by the new version":  {"h one a b c", "h uno a b c", "h a b c one", "h a b c uno"},
		"both wordings are written": {"h one", "h uno", "h one x uno", "h x uno"},
		"punctuation alone":         {"h one", "h one!", "h one new", "h one! new"},
		"changed on both sides":     {"h one", "h uno", "h eins", "conflict"},
	} {
		lines := strings.NewReplacer(" ", "\n", "_", "")
		got, err := keepHandEdits(lines.Replace(c.before+" "), lines.Replace(c.edited+" "),
			lines.Replace(c.current+" "))
		if err != nil {
			got = err.Error() + "\n"
		}
		if got != lines.Replace(c.want+" ") {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}
