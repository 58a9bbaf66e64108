package publish

import (
	"slices"
	"strings"
	"testing"

	"github.com/relnotes/relnotes/changelog"
	"github.com/relnotes/relnotes/internal/forge"
	"github.com/relnotes/relnotes/internal/testing/fakegithub"
)

func (f *fixture) listings() int {
	others := func(request string) bool { return request != "GET /repos/example/project/releases" }
	return len(slices.DeleteFunc(f.server.Requests(), others))
}

func TestReleasesAreNotAllListed(t *testing.T) {
	many := strings.Repeat(", {tag: v1}", 1100) + "]"
	for first, listings := range map[string]int{"{tag: v2.0.0}": 0, "{tag: v2.0.0, draft: true}": 1} {
		f := start(t, tagged+"releases: ["+first+many)
		succeeds(t, f.publish(wanted()))
		releases := f.server.State().Releases
		equal(t, releases[0], fakegithub.Release{Tag: "v2.0.0", Name: "2.0.0", Body: region})
		equal(t, []int{len(releases), f.listings()}, []int{1101, listings})
	}
}

func TestPagesShrinkAfterATimeout(t *testing.T) {
	f := start(t, "max_page: 20\nreleases: [{tag: v0}"+strings.Repeat(", {tag: v1}", 1100)+"]")
	releases, err := f.client.Releases(t.Context())
	succeeds(t, err)
	equal(t, len(releases), 996) // the pages of 12 that end within the first thousand
	for i, release := range releases {
		if release.ID != int64(1101-i) {
			t.Fatalf("release %d has the id %d", i, release.ID)
		}
	}
}

func TestLatestSetByHandStays(t *testing.T) {
	for _, latest := range []string{"v1.0.0", "v2.0.0"} {
		for _, tags := range [][]string{{"v2.0.0"}, {"v2.0.0", "v3.0.0"}} {
			f, p := start(t, tagged+"releases: [{tag: v1.0.0}, {tag: v2.0.0}]\nlatest: "+latest), wanted()
			p.Target = target(tags...)
			succeeds(t, f.publish(p))
			equal(t, f.server.State().Latest, latest)
			equal(t, f.server.State().Releases[1].Body, region)
		}
	}
}

// rollingDraft is the publication of a push to main, while the changes call for tag.
func rollingDraft(tag, text string) publication {
	p := wanted(changelog.Entry{Text: text})
	p.Target, p.name, p.draft = target(tag), tag[1:], true
	p.rolling, p.nearbyTags = &draftMark{"", "main", "abc"}, []string{"v1.0.1", "v1.1.0", "v2.0.0"}
	p.continues = func(m draftMark) bool { return m.branch == "main" }
	return p
}

func TestALaggingListMakesNoSecondDraft(t *testing.T) {
	job := func(f *fixture) error {
		if err := f.publish(rollingDraft("v1.0.1", "Fix x")); err != nil {
			return err
		}
		return f.publish(rollingDraft("v1.1.0", "Add y"))
	}
	f := start(t, "lagging: true")
	succeeds(t, job(f))
	drafts := f.server.State().Releases
	if len(drafts) != 1 || drafts[0].Tag != "v1.1.0" || drafts[0].Name != "1.1.0" || !strings.Contains(drafts[0].Body, "Add y") {
		t.Errorf("got %+v", drafts)
	}
	survivesEveryFault(t, "lagging: true", job, func(s fakegithub.State) []fakegithub.Release { return s.Releases })
}

func TestAListedDraftThatWasPublishedStaysSo(t *testing.T) {
	f := start(t, "")
	succeeds(t, f.publish(rollingDraft("v1.5.0", "Add y")))
	f.server.Change(func(s *fakegithub.State) { s.Lagging, s.Releases[0].Draft = true, false })
	published := f.server.State().Releases[0]
	succeeds(t, f.publish(rollingDraft("v1.5.1", "Fix z")))
	releases := f.server.State().Releases
	equal(t, releases[0], published)
	equal(t, len(releases), 2)
}

func TestAnEmptyAnswerIsNoSuccess(t *testing.T) {
	clean := start(t, tagged)
	succeeds(t, clean.publish(wanted()))
	write := len(clean.server.Requests())
	for _, kind := range []fakegithub.FaultKind{fakegithub.EmptyAnswer, fakegithub.EmptyObject} {
		for _, stored := range []bool{false, true} {
			f := start(t, tagged, fakegithub.Fault{Request: write, Kind: kind, Stored: stored})
			succeeds(t, f.publish(wanted()))
			equal(t, f.server.State().Releases, clean.server.State().Releases)
		}
	}
}

func TestSimultaneousRunsEndWithOneDraft(t *testing.T) {
	for _, tag := range []string{"v1.0.1", "v1.1.0"} {
		f, ctx := start(t, ""), t.Context()
		late := rollingDraft(tag, "Add y")
		change, err := late.planOn(ctx, f.client)
		succeeds(t, err)
		succeeds(t, f.publish(rollingDraft("v1.0.1", "Fix x")))
		saved, err := late.apply(ctx, f.client, change)
		succeeds(t, err)
		releases := f.server.State().Releases
		if saved.ID != 1 || releases[0].Tag != tag || !strings.Contains(releases[0].Body, "Add y") || !releases[1].Deleted {
			t.Errorf("got %+v", releases)
		}
	}
}

func TestADuplicateDraftThatAPersonChangedStays(t *testing.T) {
	draft := fakegithub.Release{
		Tag: "v1.0.1", Name: "1.0.1", Draft: true, Body: forge.Frame{Mark: draftMark{"", "main", "abc"}.String()}.Around("Old"),
	}
	for _, edit := range []func(*fakegithub.Release){
		func(r *fakegithub.Release) { r.Body += "\nBy hand" },
		func(r *fakegithub.Release) { r.Name = "Summer" },
		func(r *fakegithub.Release) { r.Prerelease = true },
		func(r *fakegithub.Release) { r.Assets = 1 },
	} {
		edited := draft
		edit(&edited)
		f := start(t, "")
		f.server.Change(func(s *fakegithub.State) { s.Releases = []fakegithub.Release{draft, edited, edited} })
		fails(t, f.publish(rollingDraft("v1.0.1", "Fix x")), "2 drafts have the tag")
		f.server.Change(func(s *fakegithub.State) { s.Releases = s.Releases[:2] })
		succeeds(t, f.publish(rollingDraft("v1.0.1", "Fix x")))
		releases := f.server.State().Releases
		equal(t, []bool{releases[0].Deleted, strings.Contains(releases[1].Body, "Fix x")}, []bool{true, true})
	}
}

func TestTheDraftOfAPrereleaseLosesItsMarkWithItsTag(t *testing.T) {
	f := start(t, "")
	succeeds(t, f.publish(rollingDraft("v1.1.0-rc.1", "Add y")))
	equal(t, f.server.State().Releases[0].Prerelease, true)
	succeeds(t, f.publish(rollingDraft("v1.1.0", "Add y")))
	equal(t, f.server.State().Releases[0].Prerelease, false)
}
