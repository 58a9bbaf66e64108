package changelog_test

import (
	"fmt"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/relnotes/relnotes/changelog"
)

func TestPolicyCheck(t *testing.T) {
	breaking := changelog.Entry{Kind: changelog.Changed, Breaking: true}
	added, removed := changelog.Entry{Kind: changelog.Added}, changelog.Entry{Kind: changelog.Removed}
	tests := []struct {
		name              string
		policy            changelog.Policy
		previous, version string
		entry             changelog.Entry
		cause             changelog.Cause
		smallest          string
	}{
		{"break in a minor", "", "1.2.3", "1.3.0", breaking, changelog.CauseBreaking, "2.0.0"},
		{"break in a major", "", "v1.2.3", "v2.0.0", breaking, "", ""},
		{"break in a 0.x patch", "", "0.12.0", "0.12.1", breaking, changelog.CauseBreaking, "0.13.0"},
		{"break in a 0.x minor", "", "0.12.0", "0.13.0", breaking, "", ""},
		{"break in 1.0.0", "", "0.12.0", "1.0.0", breaking, "", ""},
		{"break in a Kubernetes minor", changelog.Kubernetes, "1.26.0", "1.27.0", breaking, "", ""},
		{"break in a Kubernetes patch", changelog.Kubernetes, "1.26.0", "1.26.1", breaking, changelog.CauseBreaking, "1.27.0"},
		{"a line that starts at its second tag", changelog.Kubernetes, "1.26.0", "1.27.1", breaking, "", ""},
		{"break in a minor's candidate", "", "1.2.3", "1.3.0-rc.1", breaking, changelog.CauseBreaking, "2.0.0"},
		{"break between a minor's candidates", "", "1.3.0-rc.1", "1.3.0-rc.2", breaking, changelog.CauseBreaking, "2.0.0"},
		{"break after a ninth candidate", "", "1.3.0-rc9", "1.3.0-rc10", breaking, changelog.CauseBreaking, "2.0.0"},
		{"break between a major's candidates", "", "2.0.0-rc.1", "2.0.0-rc.2", breaking, "", ""},
		{"break after a major's candidate", "", "2.0.0-rc.1", "2.0.1", breaking, "", ""},
		{"first release", "", "", "0.0.1", breaking, "", ""},
		{"calendar versions", "", "2024.1.0", "2024.1.1", breaking, "", ""},
		{"not a version", "", "1.0.0", "nightly", breaking, "", ""},
		{"another build", "", "1.0.0+1", "1.0.0+2", breaking, "", ""},
		{"feature in a patch", "", "1.2.3", "1.2.4", added, changelog.CauseFeature, "1.3.0"},
		{"feature in a minor", "", "1.2.3", "1.3", added, "", ""},
		{"deprecation in a patch", "", "1.2.3", "1.2.4", changelog.Entry{Kind: changelog.Deprecated}, changelog.CauseFeature, "1.3.0"},
		{"removal in a minor", "", "1.2.3", "1.3.0", removed, changelog.CauseRemoval, "2.0.0"},
		{"removal in a major", "", "1.2.3", "2.0.0", removed, "", ""},
		{"fix in a patch", "", "1.2.3", "1.2.4", changelog.Entry{Kind: changelog.Fixed}, "", ""},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			var want []changelog.Violation
			if test.cause != "" {
				want = append(want, changelog.Violation{Index: 1, Cause: test.cause, Smallest: test.smallest})
			}
			got := test.policy.Check(test.previous, test.version, []changelog.Entry{{Kind: changelog.Security}, test.entry})
			if !slices.Equal(got, want) {
				t.Errorf("got %+v, want %+v", got, want)
			}
		})
	}
}

func TestPolicyNext(t *testing.T) {
	tests := []struct {
		previous string
		entry    changelog.Entry
		want     string
	}{
		{"", changelog.Entry{Breaking: true}, "0.1.0"},
		{"0.12.0", changelog.Entry{Breaking: true}, "0.13.0"},
		{"v1.9.3+build", changelog.Entry{Breaking: true}, "2.0.0"},
		{"1.9.3", changelog.Entry{Kind: changelog.Added, KindGuessed: true}, "1.10.0"},
		{"1.9.3", changelog.Entry{Kind: changelog.Removed}, "1.10.0"},
		{"1.9.3", changelog.Entry{Kind: changelog.Removed, KindGuessed: true}, "1.9.4"},
		{"1.9", changelog.Entry{Kind: changelog.Fixed}, "1.9.1"},
		{"2.0.0-rc.1", changelog.Entry{Kind: changelog.Fixed}, "2.0.0"},
		{"2.0.0-rc.1", changelog.Entry{Breaking: true}, "2.0.0"},
		{"1.3.0-rc.1", changelog.Entry{Breaking: true}, "2.0.0"},
		{"1.3.1-rc.1", changelog.Entry{Kind: changelog.Added}, "1.4.0"},
		{"2024.10.1", changelog.Entry{}, ""},
	}
	for _, test := range tests {
		got, err := changelog.Semver.Next(test.previous, []changelog.Entry{test.entry})
		if got != test.want || (err != nil) != (test.want == "") {
			t.Errorf("after %q with %+v: got %q, %v; want %q", test.previous, test.entry, got, err, test.want)
		}
	}
}

func TestPolicyAcceptsWhatItSuggests(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		policy := rapid.SampledFrom([]changelog.Policy{changelog.Semver, changelog.Kubernetes}).Draw(t, "policy")
		previous := rapid.StringMatching(`[0-2]\.[0-2]\.[0-2](-rc\.1)?`).Draw(t, "previous")
		entries := []changelog.Entry{{Kind: rapid.SampledFrom(changelog.Kinds()).Draw(t, "kind"), Breaking: rapid.Bool().Draw(t, "breaking")}}
		next, err := policy.Next(previous, entries)
		if err != nil {
			t.Fatal(err)
		}
		for _, violation := range policy.Check(previous, next, entries) {
			if violation.Cause != changelog.CauseRemoval || policy.Check(previous, violation.Smallest, entries) != nil {
				t.Fatalf("%s has %+v", next, violation)
			}
		}
	})
}

func ExamplePolicy_Check() {
	entries := []changelog.Entry{{Text: "Rename the history field", Kind: changelog.Changed, Breaking: true}}
	for _, violation := range changelog.Semver.Check("0.12.0", "0.12.1", entries) {
		fmt.Printf("%s: %s, needs %s\n", entries[violation.Index].Text, violation.Cause, violation.Smallest)
	}
	// Output: Rename the history field: breaking, needs 0.13.0
}

func ExamplePolicy_Next() {
	entries := []changelog.Entry{{Kind: changelog.Removed, Breaking: true}}
	strict, _ := changelog.Semver.Next("1.26.3", entries)
	relaxed, _ := changelog.Kubernetes.Next("1.26.3", entries)
	fmt.Println(strict, relaxed)
	// Output: 2.0.0 1.27.0
}
