package link

import (
	"strings"
	"testing"
)

func TestLinks(t *testing.T) {
	const home = "http://git.example:3000/a/b"
	const gitea = "#7 /pulls/7 /issues/7 /commit/f0 /commits/HEAD /compare/x/v1...c%23 /releases/tag/x/v1 /src/tag/x/v1/a%20b"
	for kind, want := range map[Kind]string{
		GitHub: "#7 /pull/7 /issues/7 /commit/f0 /commits/HEAD /compare/x/v1...c%23 /releases/tag/x/v1 /blob/x/v1/a%20b",
		GitLab: "!7 /-/merge_requests/7 /-/issues/7 /-/commit/f0 /-/commits/HEAD /-/compare/x/v1...c%23 " +
			"/-/releases/x%2Fv1 /-/blob/x/v1/a%20b",
		Gitea: gitea, Forgejo: gitea,
	} {
		l := Links{kind, home}
		got := strings.Join([]string{
			l.Cite(7), l.PullRequest(7), l.Issue(7), l.Commit("f0"), l.Commits("HEAD"), l.Compare("x/v1", "c#"),
			l.Release("x/v1"), l.File("x/v1", "a b"),
		}, " ")
		if got != strings.ReplaceAll(want, " ", " "+home) {
			t.Errorf("%s: %s", kind, got)
		}
		for address, want := range map[string]Link{
			l.PullRequest(7) + "/files#top": {home, 7, true}, l.Issue(8): {home, 8, false},
			l.Commit("12"): {}, l.PullRequest(7) + "x": {},
		} {
			if got, ok := Parse(address); got != want || ok != (want != Link{}) {
				t.Errorf("%s is read as %+v", address, got)
			}
		}
	}
}

func TestNumbersThatUsersType(t *testing.T) {
	for text, onlyIssue := range map[string]bool{
		"7": false, "!7": false, "https://git.example/a/b/-/merge_requests/7/diffs": false,
		"#7": true, "https://git.example/a/b/-/issues/7#note_1": true,
	} {
		if number, ok := ParseNumber(text); number != 7 || !ok {
			t.Errorf("%s is read as %d", text, number)
		}
		if (Links{Kind: GitLab}).NamesOnlyIssue(text) != onlyIssue || (Links{Kind: Gitea}).NamesOnlyIssue(text) {
			t.Errorf("%s: on GitLab only an issue should be %t, and elsewhere false", text, onlyIssue)
		}
	}
}

func TestEachForgesLinksReadBack(t *testing.T) {
	for _, kind := range []Kind{GitHub, GitLab, Gitea} {
		l := Links{Kind: kind, URL: "https://git.example/a/b"}
		repository, id, _ := ParseCommitLink(l.Commit("15f33a9"))
		comparison, _ := ParseComparison(l.Compare("v1.0.0", "v1.1.0"))
		got := [...]string{repository, id, TagInReleaseLink(l.Release("v1.1.0")), comparison.Links().Release(comparison.To)}
		if want := [...]string{l.URL, "15f33a9", "v1.1.0", l.Release("v1.1.0")}; got != want {
			t.Errorf("%s: got %q, want %q", kind, got, want)
		}
	}
}
