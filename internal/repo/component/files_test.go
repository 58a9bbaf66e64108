package component_test

import (
	"fmt"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/relnotes/relnotes/internal/repo/history"
	"github.com/relnotes/relnotes/internal/repo/workspace"
	"github.com/relnotes/relnotes/internal/testing/testrepo"
)

func open(t *testing.T, built *testrepo.Repo) *workspace.Workspace {
	t.Helper()
	w, err := workspace.Open(t.Context(), workspace.Options{Dir: workspace.Dir{Path: built.Dir}, Offline: true})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(w.Close)
	return w
}

// build runs steps: "FILE" or "FILE=TEXT" writes, "mv A B" moves, "tag A B" commits and tags,
// "tags A B" does so for each, "year N" sets the clock, and "git ..." runs git.
func build(t *testing.T, steps []string) *testrepo.Repo {
	t.Helper()
	built := testrepo.New(t, t.TempDir())
	built.Git("config", "remote.origin.url", "https://github.com/acme/kiln.git")
	for _, step := range steps {
		switch words := strings.Fields(step); words[0] {
		case "tag":
			built.Commit("Work")
			built.Tag(words[1:]...)
		case "year":
			year, _ := strconv.Atoi(words[1])
			built.SetClock(time.Date(year, 1, 1, 0, 0, 0, 0, time.UTC))
		case "tags":
			for _, tag := range words[1:] {
				built.Commit("Work")
				built.Tag(tag)
			}
		case "git":
			built.Git(words[1:]...)
		case "mv":
			built.Git(words...)
		default:
			name, text, _ := strings.Cut(step, "=")
			built.Write(name, text)
		}
	}
	return built
}

func TestFilesOfARelease(t *testing.T) {
	const chart = "Chart.yaml=name: kiln\nversion: 0.3.0\nappVersion: 1.0.0"
	for name, c := range map[string]struct {
		steps []string
		// want has, for each version, its paths and then its exclusions.
		want map[string]string
	}{
		"usual folders": {
			[]string{"scaler/f", "docs/resizer/f", "packages/cli/f", "packages/tools-core/f", "cmd/server/f", "Web/f",
				"internal/hook/operator/f", "util/f", "sdk/util/f", "java/x/oven/pom.xml", "web2/packages/ui/f",
				"tag scaler-1.0.0 resizer-1.0.0 @tools/cli@1.0.0 @tools/core@1.0.0 server-1.0.0 web-1.0.0 operator-1.0.0" +
					" sdk/util/v1.0.0 oven-1.0.0 ui@1.0.0"},
			map[string]string{"scaler-1.0.0": "[scaler] []", "resizer-1.0.0": "[] []", "@tools/cli@1.0.0": "[packages/cli] []",
				"@tools/core@1.0.0": "[packages/tools-core] []", "server-1.0.0": "[] []", "web-1.0.0": "[Web] []",
				"operator-1.0.0": "[] []", "sdk/util/v1.0.0": "[sdk/util] []", "oven-1.0.0": "[java/x/oven] []",
				"ui@1.0.0": "[web2/packages/ui] []"},
		},
		"other spellings of a name": {
			[]string{`a/package.json={"name": "@tools/cli"}`, "b/pyproject.toml=[project]\nname = 'Kiln.Fan'",
				`c/package.json={"name": "oven"}`, "packages/heat_pump/pubspec.yaml", "tag heat-pump-v1.0.0 tools-cli-v1.0.0 kiln-fan==1.0.0 release/oven/1.0.0"},
			map[string]string{"heat-pump-v1.0.0": "[packages/heat_pump] []",
				"tools-cli-v1.0.0": "[a] []", "kiln-fan==1.0.0": "[b] []", "release/oven/1.0.0": "[c] []"},
		},
		"a nested package that was removed": {
			[]string{"go.mod", `lib/package.json={"name": "fan"}`, "tag v1.0.0 fan@0.1.0", "tag v1.1.0 fan@0.2.0",
				"mv lib/package.json old.txt", "tag v1.2.0"},
			map[string]string{"v1.1.0": "[] [lib]", "v1.2.0": "[] []"},
		},
		"a nested package that moved": {
			[]string{"go.mod", `lib/package.json={"name": "fan"}`, "tag v1.0.0 fan@0.1.0", "tag v1.1.0", "mv lib air",
				"tag v1.2.0 fan@0.2.0"},
			map[string]string{"v1.1.0": "[] [air lib]", "v1.2.0": "[] [air lib]"},
		},
		"declared names beat folders": {
			[]string{`package.json={"name": "fan", "private": true, "workspaces": ["examples/*"]}`, "packages/fan/f",
				`lib/air/package.json={"name": "@kiln/fan"}`, `examples/a/package.json={"name": "demo"}`,
				`tests/b/package.json={"name": "probe"}`, "rust/Cargo.toml=[package]\nname = 'heat_pump'",
				"py/pyproject.toml=[project]\nname = 'glaze'", "broken/package.json={",
				"tag fan-v1.0.0 demo@1.1.0 probe@1.2.0 heat-pump-v1.3.0 glaze-1.4.0 broken@1.5.0"},
			map[string]string{"fan-v1.0.0": "[lib/air] []", "demo@1.1.0": "[examples/a] []", "heat-pump-v1.3.0": "[rust] []",
				"glaze-1.4.0": "[py] []", "broken@1.5.0": "[broken] []", "probe@1.2.0": "[] [broken examples/a lib/air py rust]"},
		},
		"the top package has a folder of its name": {
			[]string{"pyproject.toml=[project]\nname = 'kiln'", "kiln/f", "tag kiln-1.0.0"},
			map[string]string{"kiln-1.0.0": "[] []"},
		},
		"release-please": {
			[]string{`release-please-config.json={"packages": {"a/b": {"component": "fan", "exclude-paths": ["a/b/c"]},` +
				`"d": {"include-component-in-tag": false}}}`, "a/b/f", "d/f", "fan/f", "tag fan-v1.0.0 v2.0.0"},
			map[string]string{"fan-v1.0.0": "[a/b] [a/b/c]", "v2.0.0": "[d] []"},
		},
		"chart tags": {
			[]string{"go.mod", "deploy/k8s/" + chart, "tag kiln-v1.0.0 helm-chart-0.3.0 kiln-helm-0.3.0 chart/kiln/v0.3.0"},
			map[string]string{"kiln-v1.0.0": "[] [deploy/k8s]", "helm-chart-0.3.0": "[deploy/k8s] []",
				"kiln-helm-0.3.0": "[deploy/k8s] []", "chart/kiln/v0.3.0": "[deploy/k8s] []"},
		},
		"a chart tagged by its name": {
			[]string{"go.mod", "kiln/f", "charts/kiln/" + chart, "tag v1.0.0 kiln-0.3.0"},
			map[string]string{"kiln-0.3.0": "[charts/kiln] []", "v1.0.0": "[] [charts/kiln]"},
		},
		"an application with a chart of its name": {
			[]string{"go.mod", "charts/kiln/" + chart, "tag kiln-v1.0.0"},
			map[string]string{"kiln-v1.0.0": "[] []"},
		},
		"major versions": {
			[]string{"queue/go.mod", "tag queue/v1.0.0", "queue/v2/go.mod", "tag queue/v2.0.0", "tag queue/v1.0.1"},
			map[string]string{"queue/v1.0.1": "[queue] [queue/v2]", "queue/v2.0.0": "[queue/v2] []"},
		},
		"lockstep": {
			[]string{"go.mod", "api/go.mod", "server/go.mod", "late/go.mod", "tag v1.0.0 api/v1.0.0 server/v1.0.0",
				"tag api/v1.0.1 late/v0.1.0", "tag"},
			map[string]string{"v1.0.0": "[] []", "v1.1.0": "[] [api late]"},
		},
		"a package that gave up its own tags": {
			[]string{`a/package.json={"name": "fan", "version": "1.3.0"}`, `b/package.json={"name": "lid", "version": "1.1.0"}`,
				"tag v1.0.0 fan@0.1.0 lid@1.0.1", "tag v1.1.0", "tag v1.2.0", "tag v1.3.0"},
			map[string]string{"v1.0.0": "[] [a b]", "v1.1.0": "[] [b]", "v1.4.0": "[] [b]"},
		},
		"one name in two registries": {
			[]string{`editor/package.json={"name": "fan", "version": "6.0.0"}`, "packages/fan/pubspec.yaml",
				`js/package.json={"name": "lid", "version": "0.2.0"}`, "rust/Cargo.toml=[package]\nname = 'lid'\nversion = '3.0.0'",
				"tag fan-v9.2.0 lid-v3.0.0"},
			map[string]string{"fan-v9.2.0": "[packages/fan] []", "lid-v3.0.0": "[rust] []"},
		},
		"a folder without the repository's name": {
			[]string{"cli/go.mod", "extensions/editor/pom.xml", "server/f", "tag kiln-cli-v1.0.0 editor_kiln-v2.0.0 kiln-server-v3.0.0"},
			map[string]string{"kiln-cli-v1.0.0": "[cli] []", "editor_kiln-v2.0.0": "[extensions/editor] []",
				"kiln-server-v3.0.0": "[] [cli extensions/editor]"},
		},
		"moves before the first release": {
			[]string{"a/fan.js", "tag vent@1.0.0", "mv a b", "tag", "mv b fan", "tag fan@1.0.0"},
			map[string]string{"fan@1.0.0": "[fan b a] []"},
		},
		"a first release in another's old folder": {
			[]string{"vent/f", "tag vent@3.0.0", "mv vent fan", "tag fan@0.1.0"},
			map[string]string{"fan@0.1.0": "[fan] []"},
		},
		"a move on a merged branch": {
			[]string{"a/f", "tag fan@1.0.0", "git checkout -qb side", "mv a b", "tag", "mv b fan", "tag", "fan/1", "fan/2", "tag",
				"git checkout -q -", "x", "tag", "git merge -q --no-edit side", "tag", "tag", "tag fan@1.1.0"},
			map[string]string{"fan@1.1.0": "[fan b a] []"},
		},
		"a copy and a removal on a merged branch": {
			[]string{"a/f", "tag fan@1.0.0", "mv a b", "tag", "git checkout -qb side", "fan/f", "tag", "git rm -qr b", "tag",
				"git checkout -q -", "x", "tag", "git merge -q --no-edit side", "tag fan@1.1.0"},
			map[string]string{"fan@1.1.0": "[fan b a] []"},
		},
		"a copy, and a removal later": {
			[]string{"packages/fan/f", "tag fan@1.0.0", "mv packages/fan b", "tag", "fan/f", "tag", "git rm -qr b", "tag fan@1.1.0"},
			map[string]string{"fan@1.1.0": "[fan b packages/fan] []"},
		},
		"a configured folder has moved": {
			[]string{".relnotes.yaml=components: [{name: fan, paths: [c]}]", "a/f", "tag fan@1.0.0", "mv a b", "tag", "mv b c",
				"tag fan@1.1.0", "tag fan@1.2.0"},
			map[string]string{"fan@1.0.0": "[c b a] []", "fan@1.1.0": "[c b a] []", "fan@1.2.0": "[c] []"},
		},
		"a deep member": {
			[]string{`package.json={"workspaces": ["a/*/c/d/*", "x/**"]}`, `a/b/c/d/e/package.json={"name": "fan"}`,
				`x/1/2/3/4/5/package.json={"name": "lid"}`, "tag fan@1.0.0 lid@1.0.0"},
			map[string]string{"fan@1.0.0": "[a/b/c/d/e] []", "lid@1.0.0": "[x/1/2/3/4/5] []"},
		},
		"bundled packages": {
			[]string{`a/package.json={"name": "fan", "dependencies": {"b": "*", "lid": "*"}, "devDependencies": {"d": "*"}}`,
				`b/package.json={"name": "b", "private": true, "dependencies": {"c": "*"}}`,
				`c/package.json={"name": "c", "private": true, "dependencies": {"b": "*"}}`,
				`d/package.json={"name": "d", "private": true}`, `e/package.json={"name": "lid", "private": true}`,
				"tag fan@1.0.0 lid@1.0.0"},
			map[string]string{"fan@1.0.0": "[a b c] []", "lid@1.0.0": "[e] []"},
		},
		"a former name has its own files": {
			[]string{"tag v1.0.0", "tag v1.1.0", "kiln/pom.xml", "tag", "tag kiln-1.2.0", "tag kiln-1.3.0"},
			map[string]string{"v1.1.0": "[] []", "kiln-1.2.0": "[] []", "kiln-1.3.0": "[kiln] []"},
		},
		"tags that were given up take nothing": {
			[]string{"core/pom.xml", "lib/go.mod", "tag core-0.5.0 lib/v0.5.0", "tag v2.0.0", "tag v2.1.0", "tag v2.2.0"},
			map[string]string{"v2.2.0": "[] [lib]"},
		},
		"moves": {
			[]string{"packages/fan/a", "old/b", "tag fan@1.0.0 lid@1.0.0", "tag lid@1.0.1", "mv packages/fan packages/air",
				"mv old lid", "tag", "mv packages/air wind", "tag fan@1.0.1 lid@1.0.2", "tag fan@1.0.2"},
			map[string]string{"fan@1.0.1": "[wind packages/air packages/fan] []", "fan@1.0.2": "[wind] []",
				"lid@1.0.1": "[old] []", "lid@1.0.2": "[lid old] []"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			w := open(t, build(t, c.steps))
			for version, want := range c.want {
				target, err := w.Components.Target(version)
				if err != nil {
					t.Fatal(err)
				}
				r, err := (&history.History{Git: w.Git}).Range(t.Context(), target, "", "")
				if err != nil {
					t.Fatal(err)
				}
				settings, err := w.Components.InRange(r)
				if got := fmt.Sprint(settings.Paths, settings.Exclude); err != nil || got != want {
					t.Errorf("%s: got %s, %v; want %s", version, got, err, want)
				}
			}
		})
	}
}
