package history

import (
	"slices"
	"strings"
	"testing"

	"github.com/relnotes/relnotes/internal/base/report"
	"github.com/relnotes/relnotes/internal/config"
	"github.com/relnotes/relnotes/internal/git"
	"github.com/relnotes/relnotes/internal/text/version"
)

var tagForms = []struct{ tag, component, version string }{
	{"v1.2.3", "", "1.2.3"},
	{"V1.2.3", "", "1.2.3"},
	{"1.2.3", "", "1.2.3"},
	{"release-1.2", "", "1.2"},
	{"app-1.2.3", "app", "1.2.3"},
	{"app-v1.2.3", "app", "1.2.3"},
	{"app_1.2.3", "app", "1.2.3"},
	{"cmd/app/v1.2.3", "cmd/app", "1.2.3"},
	{"@scope/app@1.2.3-next.0", "@scope/app", "1.2.3-next.0"},
	{"s3-driver-1.2.3-rc.1", "s3-driver", "1.2.3-rc.1"},
	{"v.1.2.3", "", "1.2.3"},
	{"app-v.1.2.3", "app", "1.2.3"},
	{"app-core==1.2.3", "app-core", "1.2.3"},
	{"dev1.2", "dev", "1.2"},
	{"0.14.0rc1", "", "0.14.0rc1"},
	{"v1.2.3+build.5", "", "1.2.3+build.5"},
	{"2024.01.05", "", "2024.01.05"},
	{"v1", "", ""},
	{"latest", "", ""},
	{"v1.2.3.4", "", "1.2.3.4"},
	{"v1.2.3.4.5", "", ""},
	{"v1.99999999999999999999.0", "", ""},
}

func TestTagForms(t *testing.T) {
	for _, want := range tagForms {
		prefix, v, _ := version.SplitTag(want.tag)
		if name := prefixName(prefix); name != want.component || v.Text != want.version {
			t.Errorf("%s is version %q of %q, want %q of %q", want.tag, v.Text, name, want.version, want.component)
		}
	}
}

// componentsOf puts each tag on a commit of its own.
func componentsOf(names string, configured ...config.Component) []*Component {
	var tags []git.Tag
	for name := range strings.FieldsSeq(names) {
		tags = append(tags, git.Tag{Name: name, Commit: name})
	}
	return Components(tags, configured)
}

func TestReleasesOfAComponent(t *testing.T) {
	for _, test := range []struct {
		name, tags, want string
		configured       []config.Component
	}{
		{name: "a change of spelling", tags: "app-1.0.0 app/v1.1.0 app@1.2.0", want: "app-1.0.0 app/v1.1.0 app@1.2.0"},
		{name: "the usual of two spellings", tags: "1.0.0 v1.0.0 v1.1.0", want: "v1.0.0 v1.1.0"},
		{name: "a moving alias", tags: "v1 v1.0 v1.0.0 v1.0.1", want: "v1.0.0 v1.0.1"},
		{name: "a short version", tags: "0.4 0.4.1", want: "0.4 0.4.1"},
		{name: "a renamed component", tags: "new/v2.0.0 old-1.0.0", want: "old-1.0.0 new/v2.0.0", configured: []config.Component{{Name: "app", Tags: []string{"new/v", "old-"}}}},
	} {
		var got []string
		for _, tag := range componentsOf(test.tags, test.configured...)[0].Releases {
			got = append(got, tag.Name)
		}
		if !slices.Equal(got, strings.Fields(test.want)) {
			t.Errorf("%s: got %v, want %s", test.name, got, test.want)
		}
	}
}

func TestSelect(t *testing.T) {
	const siblings = "app-1.0.0 app-1.1.0 chart/v1.0.0 chart/v2.0.0"
	for _, test := range []struct{ tags, version, component, here, want string }{
		{tags: siblings, version: "v1.1.0", want: "app-1.1.0"},
		{tags: siblings, version: "refs/tags/chart/v1.0.0", here: "app", want: "chart/v1.0.0"},
		{tags: siblings, version: "1.0.0", component: "Chart", here: "app", want: "chart/v1.0.0"},
		{tags: siblings, version: "1.0.0", here: "app", want: "app-1.0.0"},
		{tags: siblings, version: "v3.0.0", component: "chart", want: "chart/v3.0.0"},
		{tags: siblings, version: "app-1.2.0", want: "app-1.2.0"},
		{tags: siblings + " v1.0.0", version: "1.0.0", want: "v1.0.0"},
		{tags: siblings + " v1.0.0", version: "4.0.0", want: "v4.0.0"},
		{tags: siblings + " v1.0.0", version: "1.1.0", want: "v1.1.0"},
		{tags: siblings + " v1.0.0", version: "v2.0.0", want: "v2.0.0"},
		{tags: siblings + " v0.1.0", version: "1.1.0", want: "app-1.1.0"},
		{tags: "1.0.0", version: "v1.1.0", want: "1.1.0"},
		{version: "0.1.0", want: "v0.1.0"},
		{tags: siblings, version: "1.0.0", want: "several components have version 1.0.0; choose one with --component: app, chart"},
		{tags: siblings, version: "9.0.0", want: "no component has version 9.0.0 yet"},
		{tags: siblings, want: "this repository has several components"},
		{tags: siblings, component: "chrat", want: `there is no component "chrat"; did you mean "chart"?`},
		{tags: "app-1.0.0 app-server-1.0.0", component: "server", want: `there is no component "server"; did you mean "app-server"?`},
		{tags: "app-1.0.0 app-long-cli-1.0.0", component: "cli", want: `there is no component "cli"; did you mean "app-long-cli"?`},
		{tags: siblings, version: "ap-1.0.0", want: `there is no component "ap"; did you mean "app"?`},
		{tags: siblings, version: "app-1.0.0", component: "chart", want: "app-1.0.0 is no tag of the component chart"},
		{tags: siblings, version: "main", want: `"main" is not a version`},
	} {
		components := componentsOf(test.tags)
		here, _ := Named(components, test.here)
		target, err := Select(components, Query{Version: test.version, Component: test.component, Here: here})
		if err == nil && target.Tag.Name != test.want || err != nil && !strings.HasPrefix(report.Message(err), test.want) {
			t.Errorf("%+v: got %q, %v", test, target.Tag.Name, err)
		}
	}
}

func TestTheNextTagIsSpelledLikeMostOfTheLast(t *testing.T) {
	for tags, want := range map[string]string{
		"v1.0.0 v1.1.0 v.1.2.0":                       "v9.0.0",
		"v1.0.0 v1.1.0 1.2.0":                         "v9.0.0",
		"v1.0.0 1.1.0":                                "9.0.0",
		"1.0.0 1.1.0 1.2.0 1.3.0 1.4.0 v1.5.0 v1.6.0": "v9.0.0",
		"app/v1.0.0 app/v1.1.0 app-v1.2.0":            "app/v9.0.0",
		"R_1_0_0 R_1_1_0 R_1_2_0":                     "R_9_0_0",
	} {
		if got := componentsOf(tags)[0].TagFor("9.0.0"); got != want {
			t.Errorf("%s: got %s, want %s", tags, got, want)
		}
	}
}
