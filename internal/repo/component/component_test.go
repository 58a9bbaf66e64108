package component_test

import (
	"strings"
	"testing"

	"github.com/relnotes/relnotes/internal/base/sliceutil"
	"github.com/relnotes/relnotes/internal/repo/component"
	"github.com/relnotes/relnotes/internal/repo/history"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// eachCase builds a repository from steps that are separated by "; ", and compares what describe says of it.
func eachCase(t *testing.T, cases map[string][2]string, describe func(*component.Set) []string) {
	for name, c := range cases {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			if got := strings.Join(describe(open(t, build(t, strings.Split(c[0], "; "))).Components), ", "); got != c[1] {
				t.Errorf("got  %s\nwant %s", got, c[1])
			}
		})
	}
}

const fiveOfApp = "tags app@1.2.0 app@1.3.0 app@1.4.0 app@1.5.0 app@2.0.0"

// Each component is given as its flag, a star if it is the main one, and its next tag.
func TestWhichPrefixesAreOneLine(t *testing.T) {
	parents := strings.ReplaceAll(fiveOfApp, "app@", "kiln-parent-")
	eachCase(t, map[string][2]string{
		"gains the repository's name": {"tags v1.0.0 v1.1.0 kiln-v1.2.0", "kiln* kiln-v9"},
		"loses it":                    {"tags kiln-1.0.0 kiln-1.1.0 1.2.0 1.3.0", ".* 9"},
		"a forgotten prefix":          {"tags kiln-1.0.0 kiln-1.1.0 1.2.0", "kiln* kiln-9"},
		"a slip in the middle":        {"tags 1.2.0 1.3.0 parent-1.4.0 1.4.1", ".* 9"},
		"a stray twin":                {"tags kiln-1.0.0; tag kiln-1.1.0 1.1.0; tags kiln-1.2.0 kiln-1.3.0", "kiln* kiln-9"},
		"that under another name":     {"tags oven-1.0.0; tag oven-1.1.0 1.1.0; tags oven-1.2.0 oven-1.3.0", ".* oven-9"},
		"a package's only release":    {"tags v1.0.0; tag v1.1.0 fan-1.1.0; tags v1.2.0 v1.3.0", "fan fan-9, .* v9"},
		"a slip of the shift key":     {"fan/pom.xml; tags fan-v1.0.0 fan-v1.1.0 Fan-v1.2.0", "fan* fan-v9"},
		"three names in turn":         {"tags kiln-parent-2.1.0 2.1.1 parent-2.2.0 parent-2.3.0", ".* parent-9"},
		"a module's name is dropped":  {"kiln/pom.xml; tags kiln-0.2.0 1.0.0 1.1.0", ".* 9"},
		"a module gets a parent":      {"kiln/pom.xml; tags kiln-1.1.0; " + parents, "kiln-parent* kiln-parent-9"},
		"but keeps its version": {"kiln/pom.xml=<version>1.1.0</version>; tags kiln-1.1.0; " + parents,
			"kiln kiln-9, kiln-parent kiln-parent-9"},
		"a successor of another name": {"kiln/pom.xml; tags kiln-1.1.0; " + fiveOfApp, "app app@9, kiln kiln-9"},
		"a newcomer without a folder": {"kiln/pom.xml; tags kiln-1.1.0 kiln-cli-1.2.0", "kiln kiln-9, kiln-cli kiln-cli-9"},
		"becomes a monorepo": {"kiln/pom.xml; fan/pom.xml; tags v5.0.0 kiln_v5.0.1 fan_v0.1.0",
			"fan fan_v9, kiln* kiln_v9"},
		"an heir of another name": {"app/pom.xml; tags v1.0.0 v1.1.0; " + fiveOfApp, "app* app@9"},
		"two heirs": {"app/pom.xml; lib/pom.xml; tags v1.1.0; " + fiveOfApp + "; " + strings.ReplaceAll(fiveOfApp, "app", "lib"),
			"app app@9, lib lib@9, .* v9"},
		"a newcomer": {"app/pom.xml; tags v1.1.0 app@1.2.0", "app app@9, .* v9"},
		"a package is renamed and moved": {`a/package.json={"name": "fan"}; a/f; tags fan@1.0.0 fan@1.1.0; mv a b; ` +
			`b/package.json={"name": "air"}; tags air@2.0.0`, "air* air@9"},
		"neighbours by chance": {"fan/pom.xml; lid/pom.xml; tags fan@1.1.0 lid@1.2.0", "fan fan@9, lid lid@9"},
		"a part of a program":  {"cmd/server/f; tags v1.1.0 server-v1.2.0", "server server-v9, .* v9"},
		"a start of its own":   {"tags v0.9.0 web-1.0.0", ".* v9, web web-9"},
		"a channel":            {"tags v1.1.0 staging-1.1.1", "staging staging-9, .* v9"},
		"a chart":              {"tags v1.1.0 chart-1.2.0", "chart chart-9, .* v9"},
		"side by side":         {"tags v0.1.0 kiln-1.0.0 v0.2.0 kiln-1.1.0", "kiln kiln-9, .* v9"},
		"the same numbers":     {"tags v1.0.0 kiln-1.1.0 v1.1.0", "kiln kiln-9, .* v9"},
		"they have parted":     {"tags v1.1.0 kiln-1.2.0 kiln-2.0.0 v1.3.0 v1.4.0", "kiln kiln-9, .* v9"},
		"tagged together":      {"tag v1.0.0; tag v1.1.0 kiln-1.1.0", "kiln kiln-9, .* v9"},
		"the config says no":   {".relnotes.yaml=components: [{tags: v}]; tags v1.1.0 kiln-1.2.0", ".* v9, kiln kiln-9"},
	}, func(s *component.Set) []string {
		return sliceutil.Map(s.All, func(c *history.Component) string {
			return c.Flag() + map[bool]string{true: "*"}[c.Main] + " " + c.TagFor("9")
		})
	})
}

func TestRetired(t *testing.T) {
	const (
		later     = "; year 2040; tags v3.1.0 v3.2.0 v3.3.0 v3.4.0 v3.5.0"
		workspace = `package.json={"private": true, "workspaces": ["*"]}; `
		taken     = "fan: fan is released under tags such as v3.5.0 now"
	)
	eachCase(t, map[string][2]string{
		"its folder is gone": {"fan/f; tags v3.0.0 fan-0.1.0; mv fan/f g; tags v3.1.0", "fan: its folder fan is gone"},
		"its manifest is gone": {"fan/go.mod; tags v3.0.0 fan/v0.1.0; mv fan/go.mod fan/f; tags v3.1.0",
			"fan: fan is no longer a package"},
		"renamed, and started anew": {`a/package.json={"name": "fan"}; tags fan@3.0.0; a/package.json={"name": "air"}; tags air@0.1.0`,
			"fan: a is released under tags such as air@0.1.0 now"},
		"has its parent's version": {`fan/package.json={"name": "fan", "version": "3.5.0"}; tags v3.0.0 fan@0.1.0` + later, taken},
		"inherits it": {"Cargo.toml=[workspace]\nmembers = ['fan']\npackage.version = '3.5.0'; " +
			"fan/Cargo.toml=[package]\nname = 'fan'\nversion.workspace = true; tags v3.0.0 fan-0.1.0 v3.1.0 v3.2.0 v3.5.0", taken},
		"has no version, and is outlived": {"fan/pom.xml; tags v3.0.0 fan-0.1.0" + later, taken},
		"is left for years":               {"fan/pom.xml; tags v3.0.0 fan-0.1.0; year 2040; tags v3.3.0 v3.4.0 v3.5.0", taken},
		"quiet, with its own version":     {"fan/pom.xml=<version>0.1.0</version>; tags v3.0.0 fan-0.1.0" + later, ""},
		"a quiet Go module":               {"fan/go.mod; tags v3.0.0 fan/v0.1.0" + later, ""},
		"replaced a year ago":             {"fan/pom.xml; tags fan-0.1.0; year 2040; tags v3.5.0", taken},
		"replaced by the namesake": {"fan/pom.xml; tags fan-0.1.0; year 2040; tags kiln-3.5.0",
			"fan: fan is released under tags such as kiln-3.5.0 now"},
		"test builds":                  {"tags v3.0.0 trial-0.1.0-rc.1", "trial: it has only prereleases, and no folder"},
		"a package's first prerelease": {"fan/go.mod; tags v3.0.0 fan/v0.1.0-rc.1", ""},
		"no folder, and outlived": {"year 2030; tags v3.0.0 web-0.1.0" + later,
			"web: it was last tagged in 2030, and tags such as v3.5.0 have gone on since"},
		"listed in the config": {".relnotes.yaml=components: [{name: web}]; tags v3.0.0 web-0.1.0" + later, ""},
		"the top of a monorepo": {workspace + `fan/package.json={"name": "fan", "version": "0.1.0"}; tags v3.0.0 fan@0.1.0`,
			".: package.json only lists packages, which have tags of their own"},
		"a top that a package follows": {workspace + `a/package.json={"name": "a", "version": "3.0.0"}; ` +
			`fan/package.json={"name": "fan"}; tags v3.0.0 fan@0.1.0`, ""},
		"outlived by its namesake": {"kiln/go.mod; year 2030; tags v9.0.0" + strings.ReplaceAll(later, " v", " kiln/v"),
			".: it was last tagged in 2030, and tags such as kiln/v3.5.0 have gone on since"},
		"but not by its chart": {"charts/kiln/Chart.yaml=name: kiln\nversion: 3.5.0; tags v0.3.0" +
			strings.ReplaceAll(later, " v", " kiln-"), ""},
	}, func(s *component.Set) (retired []string) {
		for _, c := range s.All {
			if why := must(s.Of(c).Retired()); why != "" {
				retired = append(retired, c.Flag()+": "+why)
			}
		}
		return retired
	})
}

func TestChangelogPlace(t *testing.T) {
	eachCase(t, map[string][2]string{
		"folders": {"fan/f; tags v3.0.0 fan-0.1.0 web-0.1.0", "fan/ (the folder is its own), / (the folder is its own), " +
			"/CHANGELOG-web.md (it shares the folder with .)"},
		"declared": {".relnotes.yaml=components: [{changelog: NEWS.md}]; tags v1.0.0", "/NEWS.md (from .relnotes.yaml)"},
	}, func(s *component.Set) []string {
		return sliceutil.Map(s.All, func(c *history.Component) string {
			place := must(s.Of(c).ChangelogPlace())
			return place.Folder + "/" + place.File + " (" + place.Why + ")"
		})
	})
}

func TestGroups(t *testing.T) {
	const (
		modules  = "go.mod; fan/go.mod; lid/go.mod; "
		packages = `fan/package.json={"name": "fan"}; lid/package.json={"name": "lid"}; vent/package.json={"name": "vent"}; `
		together = "tag fan@1.0.0 lid@1.0.0 vent@1.0.0; tag fan@1.1.0 lid@1.1.0"
		inherits = "/Cargo.toml=[package]\nversion.workspace = true\nname = "
	)
	eachCase(t, map[string][2]string{
		"with its parent":  {modules + "tag v1.0.0 fan/v1.0.0 lid/v0.1.0", "fan .: they are tagged together"},
		"gone its own way": {modules + "tag v1.0.0 fan/v1.0.0; tag fan/v1.0.1", ""},
		"a new Go module": {modules + "old/go.mod; tag v1.0.0 fan/v1.0.0 lid/v1.0.0; new/go.mod; internal/gen/go.mod; tag",
			"fan lid . new: they are tagged together"},
		"siblings":         {packages + together, "fan lid: they are tagged together"},
		"started together": {packages + "tag fan@1.0.0 lid@1.0.0", ""},
		"declared, whatever the tags show": {packages + `.changeset/config.json={"fixed": [["*", "!fan"]]}; ` + together,
			"lid vent: .changeset/config.json says so"},
		"one version in the workspace": {"Cargo.toml=[workspace]\nmembers = ['*']\npackage.version = '1.0.0'; " +
			"fan" + inherits + "'fan'; lid" + inherits + "'lid'; tags fan-v1.0.0 lid-v1.0.0",
			"fan lid: they share the version in Cargo.toml"},
	}, func(s *component.Set) (groups []string) {
		for _, c := range must(s.Active()).All {
			if group := must(s.Of(c).Group()); len(group.Members) > 1 {
				names := sliceutil.Map(group.Members, (*component.Component).Flag)
				groups = sliceutil.AppendNew(groups, strings.Join(names, " ")+": "+group.Why)
			}
		}
		return groups
	})
}

func TestInheritedVersions(t *testing.T) {
	for name, c := range map[string]struct{ member, file, text string }{
		"pnpm": {`fan/package.json={"name": "fan", "dependencies": {"clay": "catalog:"}, "devDependencies": {"sand": "catalog:"}}`,
			"pnpm-workspace.yaml", "packages: [fan]\ncatalog: {clay: '1', sand: '7'}"},
		"Cargo": {"fan/Cargo.toml=[package]\nname = 'fan'\n[dependencies]\nclay.workspace = true",
			"Cargo.toml", "[workspace]\nmembers = ['fan']\ndependencies = {clay = '1', sand = '7'}"},
	} {
		other := strings.ReplaceAll(c.text, "7", "8")
		w := open(t, build(t, []string{"package.json={}", c.member, c.file + "=" + c.text, "tag fan@1.0.0",
			c.file + "=" + other, "tag", c.file + "=" + strings.ReplaceAll(other, "1", "2"), "tag"}))
		target, h := must(w.Components.Target("")), w.NewHistory()
		inherited := must(w.Components.Of(target.Component).Inherited())
		changes := must(h.Changes(t.Context(), must(h.Range(t.Context(), target, "", ""))))[0]
		if len(changes) != 2 || inherited.ChangedBy(changes[0]) || !inherited.ChangedBy(changes[1]) {
			t.Errorf("%s: want only the later of %d changes to concern %+v", name, len(changes), inherited)
		}
	}
}
