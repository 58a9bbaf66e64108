package contract

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/relnotes/relnotes/internal/base/sliceutil"
	"github.com/relnotes/relnotes/internal/forge"
	"github.com/relnotes/relnotes/internal/text/link"
)

func TestMergedWork(t *testing.T) {
	onEveryForge(t, func(t *testing.T, f *forgeUnderTest) {
		ctx := t.Context()
		issue, untouched := f.openIssue("The door sticks"), f.openIssue("The fan is loud")
		want, ofCommits := map[int]forge.PullRequest{}, map[string]int{}
		var numbers []int
		for _, style := range []string{"merge", "squash", "rebase", "open"} {
			pr := forge.PullRequest{Title: "By " + style, Body: fmt.Sprintf("Café, see #%d.", untouched), HeadRef: style}
			pr.Labels, pr.Author, pr.BaseRef = []string{"kind/" + style}, "acme", "main"
			if style == "squash" {
				pr.Body = fmt.Sprintf("Fixes #%d", issue)
				pr.Number, pr.Closes = f.openPull(pr, issue), []forge.Issue{{Number: issue, Title: "The door sticks", Closed: true}}
			} else {
				pr.Number = f.openPull(pr)
			}
			want[pr.Number], numbers = pr, append(numbers, pr.Number)
		}
		for _, number := range numbers[:3] { // main moves, so the rebase gives new ids
			pr := want[number]
			landed := f.merge(number, pr.HeadRef)
			for _, id := range landed {
				ofCommits[id] = number
			}
			pr.Merged, pr.MergeCommit = true, landed[0]
			want[number] = pr
		}
		equal(t, len(ofCommits), 4)

		reads(f, want, func() (map[int]forge.PullRequest, error) {
			got, err := f.PullRequests(ctx, append(slices.Clone(numbers), numbers[0], 999))
			for number, pr := range got {
				pr.URL = ""
				got[number] = pr
			}
			return got, err
		})
		ids := []string{strings.Repeat("f", 40)}
		for id := range ofCommits {
			ids = append(ids, id)
		}
		reads(f, ofCommits, func() (map[string]int, error) { return f.PullRequestsOfCommits(ctx, ids) })
		reads(f, numbers[1:2], func() ([]int, error) { return f.PullRequestsClosing(ctx, issue) })
		equal(t, len(must(f.PullRequestsClosing(ctx, untouched)))+len(must(f.PullRequestsClosing(ctx, 999))), 0)

		one := f.during(fault{}, nil, func() { must(f.PullRequests(ctx, numbers[3:])) })
		if one > 2 {
			t.Errorf("one pull request took %d requests", one)
		}
	})
}

func TestOnePullRequestIsOpenedAndKept(t *testing.T) {
	onEveryForge(t, func(t *testing.T, f *forgeUnderTest) {
		ctx := t.Context()
		find := func(head string, state forge.State) (string, error) {
			pr, err := f.FindPullRequest(ctx, head, "main", state)
			return fmt.Sprint(pr.Number, " ", pr.Title, pr.Body), err
		}
		var opened []forge.PullRequest
		for i, problem := range passingFaults {
			pr := forge.PullRequest{Title: "Release", Body: "Notes", HeadRef: fmt.Sprint("release/", i), BaseRef: "main"}
			f.pushBranch(pr.HeadRef)
			equal(t, must(find(pr.HeadRef, forge.Open)), "0 ")
			f.during(problem, isWrite, func() { pr = must(f.SavePullRequest(ctx, pr)) })
			link, _ := link.Parse(pr.URL)
			equal(t, []int{pr.Number, link.Number}, []int{i + 1, i + 1})
			pr.Title, pr.Body = "Release 2", ": more"
			f.during(problem, isWrite, func() { opened = append(opened, must(f.SavePullRequest(ctx, pr))) })
		}
		first := opened[0]
		reads(f, "1 Release 2: more", func() (string, error) { return find(first.HeadRef, forge.Open) })
		equal(t, must(find(first.HeadRef, forge.Merged)), "0 ")
		equal(t, must(f.FindPullRequest(ctx, first.HeadRef, "other", forge.Open)).Number, 0)

		landed := f.merge(first.Number, "squash")
		equal(t, must(find(first.HeadRef, forge.Open)), "0 ")
		equal(t, must(f.FindPullRequest(ctx, first.HeadRef, "main", forge.Merged)).MergeCommit, landed[0])
	})
}

func TestReleases(t *testing.T) {
	onEveryForge(t, func(t *testing.T, f *forgeUnderTest) {
		ctx := t.Context()
		var saved []forge.Release
		for i, problem := range passingFaults {
			release := forge.Release{Tag: fmt.Sprintf("c#/v1.%d.0+1", i), Name: "Kiln", Body: "Notes"}
			equal(t, must(f.TagCommit(ctx, release.Tag)), "")
			commit := f.pushTag(release.Tag)
			equal(t, must(f.TagCommit(ctx, release.Tag)), commit)
			equal(t, must(f.PublishedRelease(ctx, release.Tag)), forge.Release{})
			f.during(problem, isWrite, func() { release = must(f.SaveRelease(ctx, release, true)) })
			release.Body = "Café\n\n<!-- hidden -->"
			f.during(problem, isWrite, func() { equal(t, must(f.UpdateRelease(ctx, release)), release) })
			saved = append(saved, release)
		}
		reads(f, saved, func() ([]forge.Release, error) {
			listed, err := f.Releases(ctx)
			slices.SortFunc(listed, func(a, b forge.Release) int { return strings.Compare(a.Tag, b.Tag) })
			return listed, err
		})
		_, path, token := f.location()
		later := f.connect(path, token)
		reads(f, saved[0], func() (forge.Release, error) { return later.PublishedRelease(ctx, saved[0].Tag) })
		if saved[0].ID == 0 || saved[0].URL == "" {
			t.Errorf("saved as %+v", saved[0])
		}
	})
}

func TestADraftMovesToItsTag(t *testing.T) {
	onEveryForge(t, func(t *testing.T, f *forgeUnderTest) {
		ctx := t.Context()
		draft := forge.Release{Tag: "v1.0.1", Name: "Next", Body: "Notes", Draft: true, Target: f.pushTag("v1.0.0")}
		if !forge.LimitsOf(f.kind).Drafts {
			_, err := f.SaveRelease(ctx, draft, false)
			fails(t, err, "has no draft releases")
			return
		}
		f.during(fault{status: 500, stored: true}, isWrite, func() { draft = must(f.SaveRelease(ctx, draft, false)) })
		equal(t, must(f.PublishedRelease(ctx, draft.Tag)), forge.Release{})
		draft.Tag = "v1.1.0"
		draft = must(f.UpdateRelease(ctx, draft))
		reads(f, []forge.Release{draft}, func() ([]forge.Release, error) { return f.RecentReleases(ctx, []string{draft.Tag}) })
		equal(t, must(f.RereadRelease(ctx, draft)), draft)
		equal(t, must(f.TagCommit(ctx, "v1.0.1"))+must(f.TagCommit(ctx, "v1.1.0")), "")

		_, path, token := f.location()
		// The tag is the draft's own, and then another.
		for _, tag := range []string{"v1.1.0", "v2.0.0"} {
			if tag != draft.Tag {
				draft = must(f.SaveRelease(ctx, forge.Release{Tag: "v1.1.1", Name: "Next", Body: "By hand", Draft: true}, false))
			}
			commit := f.pushTag(tag)
			// Gitea itself publishes a draft when its tag is pushed.
			recent := append(must(f.RecentReleases(ctx, []string{tag})), must(f.PublishedRelease(ctx, tag)))
			if !slices.ContainsFunc(recent, func(r forge.Release) bool { return r.ID == draft.ID && r.Body == draft.Body }) {
				t.Fatalf("after the push of %s the draft is not among %+v", tag, recent)
			}
			draft.Tag, draft.Draft = tag, false
			saved := must(f.SaveRelease(ctx, draft, true))
			equal(t, must(f.connect(path, token).PublishedRelease(ctx, tag)), saved)
			equal(t, saved.Body, draft.Body)
			equal(t, must(f.TagCommit(ctx, tag)), commit)
		}
		draft = must(f.SaveRelease(ctx, forge.Release{Tag: "v3.0.0", Name: "Next", Draft: true}, false))
		equal(t, []error{f.DeleteDraft(ctx, draft), f.DeleteDraft(ctx, draft)}, []error{nil, nil})
		equal(t, len(must(f.Releases(ctx))), 2)
	})
}

func TestIssues(t *testing.T) {
	onEveryForge(t, func(t *testing.T, f *forgeUnderTest) {
		ctx, start := t.Context(), time.Now().Add(-time.Minute)
		var closed []forge.Issue
		for _, title := range []string{"Door", "Fan", "Timer"} {
			closed = append(closed, forge.Issue{Number: f.openIssue(title), Title: title, Closed: true})
			f.closeIssue(closed[len(closed)-1].Number)
		}
		open := forge.Issue{Number: f.openIssue("Lamp"), Title: "Lamp"}
		pull := forge.Issue{Number: f.openPull(forge.PullRequest{Title: "Fix it", HeadRef: "fix"}), PullRequest: true}
		reads(f, open, func() (forge.Issue, error) { return f.Issue(ctx, open.Number) })
		equal(t, must(f.Issue(ctx, 999)), forge.Issue{})

		var said []string
		for i, problem := range passingFaults {
			said = append(said, fmt.Sprintf("Released %d.\n\n<!-- hidden -->", i))
			f.during(problem, isWrite, func() { succeeds(t, f.Comment(ctx, closed[0], said[i])) })
			f.during(problem, isWrite, func() { succeeds(t, f.AddLabel(ctx, closed[0], "released")) })
			f.during(problem, isWrite, func() { succeeds(t, f.Lock(ctx, closed[1].Number)) })
		}
		succeeds(t, f.Comment(ctx, pull, "Merged"))
		succeeds(t, f.AddLabel(ctx, pull, "released"))
		reads(f, said, func() ([]string, error) { return f.Comments(ctx, closed[0]) })
		equal(t, must(f.Comments(ctx, pull)), []string{"Merged"})
		equal(t, must(f.PullRequests(ctx, []int{pull.Number}))[pull.Number].Labels, []string{"released"})
		_, err := f.Comments(ctx, forge.Issue{Number: 999})
		fails(t, err, forge.ErrDeleted.Error())

		closed[1].Locked = true
		var listed []forge.ClosedIssue
		reads(f, closed, func() (_ []forge.Issue, err error) {
			listed, err = f.ClosedIssues(ctx)
			return sliceutil.Map(listed, func(issue forge.ClosedIssue) forge.Issue { return issue.Issue }), err
		})
		last := must(listed[0].LastComment(ctx))
		equal(t, listed[0].Labels, []string{"released"})
		equal(t, []string{last.Body, must(listed[2].LastComment(ctx)).Body}, []string{said[len(said)-1], ""})
		if last.Time.Before(start) || listed[0].ClosedAt.Before(start) || listed[0].UpdatedAt.Before(start) {
			t.Errorf("the times of %+v and %+v are not this test's", listed[0], last)
		}
	})
}

func TestRefusalsNameTheCause(t *testing.T) {
	onEveryForge(t, func(t *testing.T, f *forgeUnderTest) {
		_, path, token := f.location()
		for want, client := range map[string]forge.Client{
			f.kind.Name() + " rejected the token": f.connect(path, "expired"),
			"shows no repository acme/other":      f.connect("acme/other", token),
		} {
			_, err := client.PullRequests(t.Context(), []int{1})
			fails(t, err, want)
			_, err = client.PullRequestsOfCommits(t.Context(), []string{strings.Repeat("f", 40)})
			fails(t, err, want)
			_, err = client.PublishedRelease(t.Context(), "v1.0.0")
			fails(t, err, want)
		}
		f.during(fault{status: 403, body: `{"message": "Not you"}`}, isWrite, func() {
			_, err := f.SaveRelease(t.Context(), forge.Release{Tag: "v1.0.0"}, false)
			fails(t, err, "refused (403 Not you); the token needs")
		})
	})
}

func TestGitLabRunsNoQuickAction(t *testing.T) {
	f := &forgeUnderTest{site: newFakeGitLab(t), kind: link.GitLab}
	server, path, token := f.location()
	f.proxy = startProxy(t, server)
	client, issue := f.connect(path, token), forge.Issue{Number: f.openIssue("Door")}
	f.closeIssue(issue.Number)
	succeeds(t, client.Comment(t.Context(), issue, "```sh\n/bin/kiln\n```\n/reopen"))
	equal(t, must(client.Comments(t.Context(), issue)), []string{"```sh\n/bin/kiln\n```\n\\/reopen"})
	equal(t, must(client.Issue(t.Context(), issue.Number)).Closed, true)
}
