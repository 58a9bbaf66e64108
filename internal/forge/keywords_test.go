package forge

import (
	"reflect"
	"strings"
	"testing"

	"github.com/relnotes/relnotes/internal/text/link"
)

func TestIssuesClosedBy(t *testing.T) {
	own := func(number int) Issue { return Issue{Number: number} }
	for _, test := range []struct {
		kind link.Kind
		text string
		want []Issue
	}{
		{link.GitHub, "Fixes #1, #2\nCLOSES: #3 and fixed #1", []Issue{own(1), own(3)}},
		{link.GitHub, "prefix #1; see #2; implements #3; fixes #4a", nil},
		{link.Gitea, "Resolves Acme/Kiln#1, closes https://git.example/acme/kiln/issues/2", []Issue{own(1), own(2)}},
		{link.Gitea, "Fix acme/oven#1, fix https://git.example/acme/big-kiln/issues/2",
			[]Issue{{Repository: "acme/oven", Number: 1}, {Repository: "acme/big-kiln", Number: 2}}},
		{link.GitLab, "Implements issues #1, #2 and https://git.example/acme/kiln/-/work_items/3. Fixes !4, see #5",
			[]Issue{own(1), own(2), own(3)}},
	} {
		got := IssuesClosedBy(link.Links{Kind: test.kind, URL: "https://git.example/acme/kiln"}, test.text)
		if !reflect.DeepEqual(got, test.want) {
			t.Errorf("%q closes %+v, want %+v", test.text, got, test.want)
		}
	}
}

func FuzzIssuesClosedBy(f *testing.F) {
	f.Add("Closes a/b#1, #2 and https://git.example/a/b/-/issues/3")
	f.Fuzz(func(t *testing.T, text string) {
		for _, kind := range []link.Kind{link.GitHub, link.GitLab} {
			for _, issue := range IssuesClosedBy(link.Links{Kind: kind, URL: "https://git.example/a/b"}, text) {
				if issue.Number < 0 || !strings.Contains(text, issue.Repository) {
					t.Errorf("%+v is not in %q", issue, text)
				}
			}
		}
	})
}
