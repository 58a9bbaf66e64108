package spelling

import "testing"

func TestContainsAny(t *testing.T) {
	for text, want := range map[string]bool{
		"":                    false,
		"pic":                 false,
		"pick":                true,
		"Cherry-PICK of #1":   true,
		"größer, Release-As:": true,
		"release-as\x1a":      false,
		"peck, release as:":   false,
	} {
		if got := ContainsAny(text, "pick", "release-as:"); got != want {
			t.Errorf("ContainsAny(%q) = %v, want %v", text, got, want)
		}
	}
}
