package paths

import "testing"

func TestIsUnder(t *testing.T) {
	for folder, want := range map[string]bool{
		"": true, ".": true, "a": true, "a/bc": true, "a/bc/d": true, "a/b": false, "a/bc/d/e": false, "bc": false,
	} {
		if IsUnder("a/bc/d", folder) != want {
			t.Errorf("a/bc/d under %q should be %t", folder, want)
		}
	}
}
