package next

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/relnotes/relnotes/changelog"
	"github.com/relnotes/relnotes/internal/config"
	"github.com/relnotes/relnotes/internal/forge"
	"github.com/relnotes/relnotes/internal/release/gate"
	"github.com/relnotes/relnotes/internal/release/notes"
	"github.com/relnotes/relnotes/internal/release/versionfiles"
	"github.com/relnotes/relnotes/internal/repo/history"
	"github.com/relnotes/relnotes/internal/text/manifest"
	"github.com/relnotes/relnotes/internal/text/version"
)

// made describes a component. Its tags are lowest first, and the one marked * is the branch's last release.
// Those marked + are prereleases that the branch has since.
type made struct {
	name, tags, titles string
	prepared, planned  string
	group, link        bool
	// neededBy has an exact range for it.
	neededBy string
	// idle is set if nothing has landed since its last prerelease.
	idle bool
	// please is its release-please config, and usual its step where only wording tells, as it then does.
	please string
	usual  changelog.Bump
}

func (m made) changes(component *history.Component, previous string) Changes {
	changes := Changes{Candidate: gate.Candidate{Previous: previous, Scheme: component.Scheme(), TagFor: component.TagFor}}
	for i, typ := range strings.Fields(m.titles) {
		entry := changelog.Entry{Text: fmt.Sprint("Change ", i), Refs: changelog.Refs{PRs: []int{i + 1}}, Sources: []int{i}}
		typ, releaseAs, _ := strings.Cut(typ, "=")
		entry.KindGuessed = m.usual != 0
		entry.Breaking = strings.HasSuffix(typ, "!")
		entry.Kind = map[string]changelog.Kind{"fea": changelog.Added, "fix": changelog.Fixed, "cho": changelog.Changed}[typ[:3]]
		changes.Generated = append(changes.Generated, entry)
		changes.Decisions = append(changes.Decisions, &notes.Decision{
			Change: &history.Change{PullRequest: forge.PullRequest{Number: i + 1, Title: typ + ": a part"}}, Entries: []changelog.Entry{entry}, ReleaseAs: releaseAs,
		})
	}
	return changes
}

func factsOf(all []made) []Facts {
	facts, byName := make([]Facts, len(all)), map[string]*history.Component{}
	for i, m := range all {
		f := &facts[i]
		f.Component = &history.Component{Component: config.Component{Name: m.name}}
		byName[m.name], f.Head = f.Component, "head"
		previous := ""
		for text := range strings.FieldsSeq(m.tags) {
			tag := history.Tag{Version: version.Parse(strings.TrimRight(text, "*+"))}
			tag.Name, tag.Commit = "v"+tag.Version.Text, text
			f.Component.Releases = append(f.Component.Releases, tag)
			if strings.HasSuffix(text, "*") {
				previous = tag.Version.Text
			} else if strings.HasSuffix(text, "+") {
				f.Prereleases = append(f.Prereleases, tag)
			}
		}
		f.Changes, f.Prepared, f.Planned = m.changes(f.Component, previous), version.Parse(m.prepared), version.Parse(m.planned)
		f.Usual = m.usual
		if config, _ := manifest.ParseReleasePlease("c.json", []byte(`{"packages": {".": `+m.please+`}}`)); m.please != "" {
			f.Versioning = config.Packages[0].Versioning
		}
		if m.idle {
			f.SincePrerelease = &Changes{}
		}
		if m.group {
			f.Group = facts[0].Component
		}
		if m.link {
			f.Link, f.LinkedFrom = facts[0].Component, version.Parse(facts[0].Previous)
		}
		f.Dependents = func(version.Version) []versionfiles.Dependent {
			return []versionfiles.Dependent{{Component: byName[m.neededBy], Package: m.name}}
		}
	}
	return facts
}

func TestDecide(t *testing.T) {
	rc := Request{Pre: "rc"}
	for name, c := range map[string]struct {
		components []made
		request    Request
		// want has each version, or "-" for none.
		want, refusal string
	}{
		"a fix":                     {components: []made{{tags: "1.2.0*", titles: "fix"}}, want: "1.2.1"},
		"the largest change":        {components: []made{{tags: "1.2.0*", titles: "fix feat fix"}}, want: "1.3.0"},
		"a break":                   {components: []made{{tags: "1.2.0*", titles: "feat!"}}, want: "2.0.0"},
		"a break before 1.0":        {components: []made{{tags: "0.2.0*", titles: "feat!"}}, want: "0.3.0"},
		"nothing":                   {components: []made{{tags: "1.2.0*"}}, want: "-"},
		"at least a patch":          {components: []made{{tags: "1.2.0*"}}, request: Request{AtLeast: changelog.Patch}, want: "1.2.1"},
		"chores":                    {components: []made{{tags: "1.2.0*", titles: "chore"}}, want: "1.2.1"},
		"chores wait":               {components: []made{{tags: "1.2.0*", titles: "chore"}}, request: Request{SkipChores: true}, want: "-"},
		"the first":                 {components: []made{{titles: "feat"}}, want: "0.1.0"},
		"the first, in a manifest":  {components: []made{{titles: "feat", planned: "2.3.0"}}, want: "2.3.0"},
		"its prerelease":            {components: []made{{titles: "feat", planned: "2.3.0"}}, request: rc, want: "2.3.0-rc.1"},
		"two numbers":               {components: []made{{tags: "1.1 1.2*", titles: "feat"}}, want: "1.3"},
		"a footer":                  {components: []made{{tags: "1.2.0*", titles: "fix=3.0.0"}}, want: "3.0.0"},
		"a footer that is too low":  {components: []made{{tags: "1.2.0*", titles: "fix=1.0.0"}}, want: "1.2.1"},
		"a maintenance branch":      {components: []made{{tags: "1.2.0* 1.3.0", titles: "feat"}}, want: "1.2.1"},
		"a break on such a branch":  {components: []made{{tags: "1.2.0* 2.0.0", titles: "fix!"}}, refusal: "another branch"},
		"prepared":                  {components: []made{{tags: "1.2.0*", titles: "fix", prepared: "2.0.0"}}, want: "2.0.0"},
		"prepared, with no changes": {components: []made{{tags: "1.2.0*", prepared: "1.2.1"}}, want: "1.2.1"},
		"prepared and outgrown":     {components: []made{{tags: "1.2.0*", titles: "feat", prepared: "1.2.1"}}, want: "1.3.0"},
		"a prepared one's rc":       {components: []made{{tags: "1.2.0*", titles: "fix", prepared: "2.0.0"}}, request: rc, want: "2.0.0-rc.1"},
		"a prepared rc":             {components: []made{{tags: "1.2.0*", titles: "fix", prepared: "2.0.0-rc.3"}}, request: rc, want: "2.0.0-rc.3"},
		"planned":                   {components: []made{{tags: "1.2.1*", titles: "feat", planned: "1.3.1-dev"}}, want: "1.3.1"},
		"planned and outgrown":      {components: []made{{tags: "1.2.1*", titles: "feat", planned: "1.2.2-SNAPSHOT"}}, want: "1.3.0"},
		"planned, with no changes":  {components: []made{{tags: "1.2.1*", planned: "1.3.0-dev"}}, want: "-"},
		"planned, and taken":        {components: []made{{tags: "1.2.1* 1.3.0", titles: "fix", planned: "1.3.1-dev"}}, want: "1.2.2"},
		"after a higher rc":         {components: []made{{tags: "1.2.0* 2.0.0-rc.1+", titles: "fix"}}, want: "2.0.0"},
		"the next rc":               {components: []made{{tags: "1.2.0* 1.3.0-rc.1+", titles: "feat"}}, request: rc, want: "1.3.0-rc.2"},
		"no rc without changes":     {components: []made{{tags: "1.2.0* 1.3.0-rc.1+", titles: "feat", idle: true}}, request: rc, want: "-"},
		"a stage back":              {components: []made{{tags: "1.2.0* 1.3.0-rc.1+", titles: "feat"}}, request: Request{Pre: "beta"}, refusal: "would come before"},
		"patches as usual":          {components: []made{{tags: "1.2.0*", titles: "feat", usual: changelog.Patch}}, want: "1.2.1"},
		"minors as usual":           {components: []made{{tags: "1.2.0*", titles: "chore", usual: changelog.Minor}}, want: "1.3.0"},
		"but not for fixes":         {components: []made{{tags: "1.2.0*", titles: "fix", usual: changelog.Minor}}, want: "1.2.1"},
		"nor for a break":           {components: []made{{tags: "1.2.0*", titles: "feat!", usual: changelog.Patch}}, want: "2.0.0"},
		"release-please leaves 0.x": {components: []made{{tags: "0.2.0*", titles: "feat!", please: `{}`}}, want: "1.0.0"},
		"unless told not to": {
			components: []made{{tags: "0.2.0*", titles: "feat!", please: `{"bump-minor-pre-major": true}`}}, want: "0.3.0",
		},
		"a patch for a feature": {
			components: []made{{tags: "0.2.0*", titles: "feat", please: `{"bump-patch-for-minor-pre-major": true}`}}, want: "0.2.1",
		},
		"always a patch": {
			components: []made{{tags: "1.2.0*", titles: "feat!", please: `{"versioning": "always-bump-patch"}`}}, want: "1.2.1",
		},
		"release-as":      {components: []made{{tags: "1.2.0*", titles: "fix", please: `{"release-as": "3.0.0"}`}}, want: "3.0.0"},
		"once":            {components: []made{{tags: "3.0.0*", titles: "fix", please: `{"release-as": "3.0.0"}`}}, want: "3.0.1"},
		"initial-version": {components: []made{{titles: "fix", please: `{"initial-version": "0.0.1"}`}}, want: "0.0.1"},
		"a hidden type":   {components: []made{{tags: "1.2.0*", titles: "chore", please: `{}`}}, want: "-"},
		"a type made shown": {
			components: []made{{tags: "1.2.0*", titles: "chore", please: `{"changelog-sections": [{"type": "chore"}]}`}}, want: "1.2.1",
		},
		"named": {
			components: []made{{tags: "1.2.0*", titles: "feat!"}, {name: "b", tags: "1.2.0*"}},
			request:    Request{Named: version.Parse("1.2.1")}, want: "1.2.1 1.2.1",
		},
		"apart": {
			components: []made{{name: "a", tags: "1.1.0*", titles: "fix"}, {name: "b", tags: "1.1.0*", titles: "feat"}},
			want:       "1.1.1 1.2.0",
		},
		"in lockstep": {
			components: []made{
				{name: "a", tags: "1.1.0*", titles: "fix", group: true}, {name: "b", tags: "1.1.0*", titles: "feat", group: true},
				{name: "c", tags: "1.1.0*", group: true}, {name: "d", tags: "1.1.0*"},
			},
			want: "1.2.0 1.2.0 1.2.0 -",
		},
		"in lockstep with a prepared one": {
			components: []made{{name: "a", tags: "1.1.0*", titles: "fix", group: true}, {name: "b", tags: "1.1.0*", prepared: "3.0.0", group: true}},
			want:       "3.0.0 3.0.0",
		},
		"linked": {
			components: []made{{name: "a", tags: "2.1.0*", link: true}, {name: "b", tags: "1.0.0*", titles: "fix", link: true}},
			want:       "- 2.1.1",
		},
		"dependents in a chain": {
			components: []made{
				{name: "c", tags: "5.0.0*"}, {name: "b", tags: "3.0.0*", neededBy: "c"}, {name: "a", tags: "1.0.0*", titles: "feat", neededBy: "b"},
			},
			request: rc, want: "5.0.1-rc.1 3.0.1-rc.1 1.1.0-rc.1",
		},
	} {
		t.Run(name, func(t *testing.T) {
			versions, err := Decide(factsOf(c.components), c.request)
			if (err != nil) != (c.refusal != "") || !strings.Contains(fmt.Sprint(err), c.refusal) {
				t.Fatalf("got the error %v, want %q", err, c.refusal)
			}
			var got []string
			for _, v := range versions {
				if (v.Version == "") != errors.Is(v.Nothing, ErrNothingToRelease) {
					t.Errorf("the version is %q, and the reason for none %v", v.Version, v.Nothing)
				} else if v.Version == "" {
					v.Version = "-"
				}
				got = append(got, v.Version)
			}
			if strings.Join(got, " ") != c.want {
				t.Errorf("got %q, want %s", got, c.want)
			}
		})
	}
}
