package ship

import (
	"strings"
	"testing"
	"time"

	"github.com/relnotes/relnotes/changelog"
	"github.com/relnotes/relnotes/internal/config"
	"github.com/relnotes/relnotes/internal/fakegithub"
)

var released = changelog.Release{
	Component: "app", Title: "App", Version: "2.0.0", Tag: "app/v2.0.0", RepositoryURL: "https://github.com/example/project",
	Images: []changelog.Image{{Ref: "registry.example/app:v2.0.0"}},
}

const announced = "This has been released in [App 2.0.0](https://github.com/example/project/releases/tag/app/v2.0.0).\n\n" +
	"```sh\ndocker pull registry.example/app:v2.0.0\n```\n\n<!-- relnotes:announce v1 app/2.0.0 -->"

func (f *fixture) announce(release changelog.Release, options config.Announce) error {
	announcement, err := NewAnnouncement(release, []int{101, 102, 103}, options)
	if err != nil {
		return err
	}
	if err := CheckPublished(f.t.Context(), f.GitHub, release.Tag); err != nil {
		return err
	}
	return f.Announce(f.t.Context(), announcement)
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
	equal(t, f.outcomes, map[int]Skip{1: Locked, 2: Deleted, 3: Transferred, 4: Elsewhere, 5: StillOpen, 6: "", 101: Locked, 102: ""})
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
	for i, test := range []struct {
		release changelog.Release
		want    Skip
	}{{released, ""}, {released, AlreadyAnnounced}, {twin, AlreadyAnnounced}, {patch, ""}, {other, ""}} {
		succeeds(t, f.announce(test.release, config.Announce{Snippet: config.Snippet(strings.Repeat("x", i))}))
		equal(t, f.outcomes[1], test.want)
	}
	equal(t, len(f.writes()), 3)
}

func TestAnnounceRefusals(t *testing.T) {
	const state = "pull_requests: [{number: 101, closes: [1]}]\nissues: [{number: 1}]\n"
	for more, want := range map[string]string{
		"denied: ['issues: write']":                  "needs `issues: write`",
		"releases: [{tag: app/v2.0.0, draft: true}]": "still a draft",
	} {
		fails(t, start(t, state+more).announce(released, config.Announce{}), want)
	}
	for snippet, want := range map[config.Snippet]string{
		"{{.Title}}":                    "can use .Version",
		"{{range 999999999999}}{{end}}": "endless loop",
		"{{range 70000}}x{{end}}":       "GitHub takes 65536",
	} {
		_, err := NewAnnouncement(released, nil, config.Announce{Snippet: snippet})
		fails(t, err, want)
	}
}

func TestSnippetMentionsNobodyAndKeepsCode(t *testing.T) {
	got, err := NewAnnouncement(released, nil, config.Announce{Snippet: "Get @scope/app:\n\n```sh\nnpm i @scope/app@{{.Version}}\n```\n"})
	succeeds(t, err)
	if strings.Contains(got.Comment, "Get @scope") || !strings.Contains(got.Comment, "```sh\nnpm i @scope/app@2.0.0\n```") {
		t.Errorf("got %q", got.Comment)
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
