package overlap

import "testing"

func TestShares(t *testing.T) {
	for _, test := range []struct {
		a, b     string
		in, with float64
	}{
		{"Seal the lid.", "seal *the* [lid](https://example.org/lid)", 1, 1},
		{"Seal lids", "Seal lids before each long firing", 1, 0.5},
		{"Seal lids", "Seal doors", 0.5, 0.5},
		{"Seal lids", "Open doors", 0, 0},
		{"", "", 0, 0},
	} {
		a, b := Of(test.a), Of(test.b)
		if a.In(b) != test.in || a.With(b) != test.with || b.With(a) != test.with {
			t.Errorf("%q and %q: In is %v and With %v, want %v and %v", test.a, test.b, a.In(b), a.With(b), test.in, test.with)
		}
	}
}
