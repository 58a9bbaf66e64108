package learn

import "testing"

func TestRepeatsAreOmittedOnlyOnClearEvidence(t *testing.T) {
	for r, want := range map[repeats]bool{
		{tally{1, 20}, tally{80, 100}}:  true,
		{tally{15, 20}, tally{80, 100}}: false,
		{tally{0, 4}, tally{80, 100}}:   false, // too few
		{tally{1, 20}, tally{10, 100}}:  false, // the project lists little of anything
	} {
		if r.areOmitted() != want {
			t.Errorf("%d, %d: want %t", r.shipped, r.others, want)
		}
	}
}
