package changelog_test

import (
	"testing"

	"github.com/relnotes/relnotes/changelog"
)

func TestRefsOverlap(t *testing.T) {
	own := changelog.Refs{PRs: []int{1}, Backports: []int{9}, Commits: []string{"abc1234def"}}
	for _, test := range []struct {
		other changelog.Refs
		want  bool
	}{
		{changelog.Refs{PRs: []int{2, 1}}, true},
		{changelog.Refs{PRs: []int{9}}, true},
		{changelog.Refs{Backports: []int{1}}, true},
		{changelog.Refs{Commits: []string{"ABC1234"}}, true},
		{changelog.Refs{PRs: []int{2}, Commits: []string{"abc1235", ""}}, false},
		{changelog.Refs{}, false},
	} {
		if own.Overlaps(test.other) != test.want || test.other.Overlaps(own) != test.want {
			t.Errorf("with %+v: want %v both ways", test.other, test.want)
		}
	}
}
