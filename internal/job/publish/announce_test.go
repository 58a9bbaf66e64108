package publish

import (
	"strings"
	"testing"
	"time"

	"github.com/relnotes/relnotes/changelog"
	"github.com/relnotes/relnotes/internal/config"
	"github.com/relnotes/relnotes/internal/forge"
	"github.com/relnotes/relnotes/internal/git"
	"github.com/relnotes/relnotes/internal/repo/history"
	"github.com/relnotes/relnotes/internal/testing/fakegithub"
)

var released = changelog.Release{
	Component: "app", Title: "App", Version: "2.0.0", Tag: "app/v2.0.0", RepositoryURL: "https://github.com/example/project",
	Images: []changelog.Image{{Ref: "registry.example/app:v2.0.0"}},
}

const announced = "This has been released in [App 2.0.0](https://github.com/example/project/releases/tag/app/v2.0.0).\n\n" +
	"```sh\ndocker pull registry.example/app:v2.0.0\n```\n\n<!-- relnotes:announce v1 app/2.0.0 -->"

// announce tells of a release of pull requests 101 to 103, and of a commit for each message.
func (f *fixture) announce(release changelog.Release, options config.Announce, messages ...string) error {
	ctx := f.t.Context()
	var changes []*history.Change
	for _, number := range []int{101, 102, 103} {
		changes = append(changes, &history.Change{PullRequest: forge.PullRequest{Number: number}, Landing: &git.Commit{}})
	}
	for _, message := range messages {
		changes = append(changes, &history.Change{Landing: &git.Commit{Body: message}})
	}
	a, err := newAnnouncement(links, release, options)
	if err != nil {
		return err
	}
	audience, err := a.recipients(ctx, f.client, changes)
	if err != nil {
		return err
	}
	f.lines = nil
	return f.each(audience, "told", func(i int) (skip, error) { return a.post(ctx, &f.issueWriter, audience[i]) })
}

func TestAnnounceReachesWhatCommitsClosed(t *testing.T) {
	f := start(t, `
pull_requests: [{number: 101, closes: [1]}, {number: 4}]
issues: [{number: 1}, {number: 2}, {number: 3, open: true}, {number: 5}, {number: 6}, {number: 7, deleted: true}]
`)
	succeeds(t, f.announce(released, config.Announce{},
		"Fixes #1, closes #2", "Fixes #3, fixes #4, fixes #7, fixes #99", "See #5", `Revert "Fix #6"`, "Fixes a/b#5"))
	equal(t, f.lines, []string{"#1 told", "#2 told", "#3 skipped, still open", "a/b#5 skipped, in another repository"})
	equal(t, said(f.server.State()), map[int][]string{1: {announced}, 2: {announced}})
}

func TestOnlyAPublishedReleaseIsAnnounced(t *testing.T) {
	const draft = "releases: [{tag: app/v2.0.0, draft: true}]\n"
	for _, state := range []string{"", draft, draft + "denied: ['contents: write']"} {
		fails(t, checkPublished(t.Context(), start(t, state).client, released.Tag), "missing or still a draft")
	}
	succeeds(t, checkPublished(t.Context(), start(t, "releases: [{tag: app/v2.0.0}]").client, released.Tag))
}

// said maps each conversation to its labels and comments, and "locked" if it is.
func said(state fakegithub.State) map[int][]string {
	all := map[int][]string{}
	add := func(c fakegithub.Conversation) {
		if c.Locked {
			c.Comments = append(c.Comments, "locked")
		}
		if len(c.Labels)+len(c.Comments) > 0 {
			all[c.Number] = append(c.Labels, c.Comments...)
		}
	}
	for _, issue := range state.Issues {
		add(issue.Conversation)
	}
	for _, pr := range state.PullRequests {
		add(pr.Conversation)
	}
	return all
}

func TestAnnounceSkipsWhatItCannotOrMustNotWriteTo(t *testing.T) {
	f := start(t, `
pull_requests:
- {number: 101, closes: [1, 2, 3, 4, 5, 6], locked: true}
- {number: 102, closes: [6]}
- {number: 103, closes: [7], open: true}
issues:
- {number: 1, locked: true}
- {number: 2, deleted: true}
- {number: 3, transferred: true}
- {number: 4, repository: example/other}
- {number: 5, open: true}
- {number: 6}
- {number: 7}
`)
	succeeds(t, f.announce(released, config.Announce{PullRequests: true}))
	equal(t, f.lines, []string{
		"#1 skipped, locked", "#2 skipped, deleted", "#3 skipped, transferred", "#5 skipped, still open", "#6 told",
		"#101 skipped, locked", "#102 told", "example/other#4 skipped, in another repository",
	})
	equal(t, said(f.server.State()), map[int][]string{1: {"locked"}, 6: {announced}, 101: {"locked"}, 102: {announced}})
	equal(t, f.pauses, []time.Duration{time.Second, time.Second})
	if requests := strings.Join(f.server.Requests(), "\n"); strings.Contains(requests, "/repositories/") {
		t.Errorf("a redirect was followed:\n%s", requests)
	}
}

func TestOneCommentPerComponentAndVersion(t *testing.T) {
	f := start(t, "pull_requests: [{number: 101, closes: [1]}]\nissues: [{number: 1, comments: ["+strings.Repeat("me too, ", 120)+"]}]")
	twin, patch, other := released, released, released
	twin.Version, twin.SameAs = "2.0.1", []string{"2.0.0"}
	patch.Version = "1.9.1"
	other.Component = "chart"
	const told, skipped = "#1 told", "#1 skipped, already announced"
	for i, test := range []struct {
		release changelog.Release
		want    string
	}{{released, told}, {released, skipped}, {twin, skipped}, {patch, told}, {other, told}} {
		succeeds(t, f.announce(test.release, config.Announce{Snippet: config.Snippet(strings.Repeat("x", i))}))
		equal(t, f.lines, []string{test.want})
	}
	equal(t, len(f.writes()), 3)
}

func TestAnnounceRefusals(t *testing.T) {
	const state = "pull_requests: [{number: 101, closes: [1]}]\nissues: [{number: 1}]\n"
	fails(t, start(t, state+"denied: ['issues: write']").announce(released, config.Announce{}), "needs `issues: write`")
	for snippet, want := range map[config.Snippet]string{
		"{{.Title}}":                    "can use .Version",
		"{{range 999999999999}}{{end}}": "endless loop",
		"{{range 70000}}x{{end}}":       "GitHub takes 65536",
	} {
		_, err := newAnnouncement(links, released, config.Announce{Snippet: snippet})
		fails(t, err, want)
	}
}

func TestSnippetMentionsNobodyAndKeepsCode(t *testing.T) {
	got, err := newAnnouncement(links, released, config.Announce{Snippet: "Get @scope/app:\n\n```sh\nnpm i @scope/app@{{.Version}}\n```\n"})
	succeeds(t, err)
	if strings.Contains(got.comment, "Get @scope") || !strings.Contains(got.comment, "```sh\nnpm i @scope/app@2.0.0\n```") {
		t.Errorf("got %q", got.comment)
	}
}

func TestAnnounceSurvivesEveryFault(t *testing.T) {
	const state = "pull_requests: [{number: 101, closes: [1, 2, 3]}]\nissues: [{number: 1}, {number: 2, locked: true}, {number: 3, comments: [thanks]}]"
	job := func(f *fixture) error { return f.announce(released, config.Announce{Label: "released"}) }
	f := start(t, state)
	succeeds(t, job(f))
	equal(t, said(f.server.State()), map[int][]string{1: {"released", announced}, 2: {"locked"}, 3: {"released", "thanks", announced}})
	survivesEveryFault(t, state, job, said)
}
