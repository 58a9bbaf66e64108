package main

import (
	"fmt"
	"math/rand/v2"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/relnotes/relnotes/internal/base/report"
	"github.com/relnotes/relnotes/internal/testing/testrepo"
)

// drawnProject is a made-up repository of one package or several, which go on together or apart.
type drawnProject struct {
	*testrepo.Repo
	t        *testing.T
	random   *rand.Rand
	packages []string
	pulls    int
}

func (p *drawnProject) draw(choices ...string) string { return choices[p.random.IntN(len(choices))] }

func (p *drawnProject) folder(name string) string {
	if len(p.packages) == 1 {
		return ""
	}
	return "packages/" + name
}

// start writes the manifests with a version, and tags it unless the first release is still to come.
func (p *drawnProject) start(version string, tagged bool) {
	for i, name := range p.packages {
		needs := ""
		if i == 1 {
			needs = fmt.Sprintf(`, "dependencies": {%q: "%s%s"}`, p.packages[0], p.draw("", "^", "~"), version)
		}
		p.Write(path.Join(p.folder(name), "package.json"), fmt.Sprintf(`{"name": %q, "version": %q%s}`+"\n", name, version, needs))
	}
	p.Commit("feat: start " + version)
	for _, name := range p.packages {
		if tagged && len(p.packages) == 1 {
			p.Tag("v" + version)
		} else if tagged {
			p.Tag(name + "@" + version)
		}
	}
}

func (p *drawnProject) land() {
	p.pulls++
	title := fmt.Sprintf("%s part %d", p.draw("fix: mend", "fix: mend", "feat: add", "feat!: drop", "docs: describe", "Add"), p.pulls)
	file := path.Join(p.folder(p.draw(p.packages...)), fmt.Sprintf("src/part%d.js", p.pulls))
	if p.random.IntN(4) == 0 {
		p.Merge(p.pulls, title, file)
	} else {
		p.Commit(fmt.Sprintf("%s (#%d)", title, p.pulls), file)
	}
}

var printedTag = regexp.MustCompile("(?m)^(?:## `)?((?:v|\\w+@)\\d[\\w.-]+)`?$")

// tags runs a command, and returns the tags that it prints.
func (p *drawnProject) tags(args ...string) (tags []string) {
	var stdout, stderr strings.Builder
	root := newRootCommand(newApp(nil, &stdout, &stderr, time.Date(2024, 1, 9, 0, 0, 0, 0, time.UTC)))
	root.SetArgs(append([]string{"--offline", "-C", p.Dir}, args...))
	if err := root.ExecuteContext(p.t.Context()); err != nil && !report.IsRefusal(err) {
		p.t.Fatalf("%s: %v", args, err)
	}
	p.t.Logf("%s\n%s%s", args, &stderr, &stdout)
	for _, match := range printedTag.FindAllStringSubmatch(stdout.String(), -1) {
		tags = append(tags, match[1])
	}
	return slices.Sorted(slices.Values(tags))
}

// prepare checks that prepare takes what next prints, also for each package alone, and commits it.
func (p *drawnProject) prepare(scope []string) []string {
	due := p.tags(append([]string{"next"}, scope...)...)
	for _, name := range p.packages[:len(p.packages)*len(scope)] {
		alone := p.tags("next", "--component", name)
		if taken := p.tags("prepare", "--component", name, "--dry-run"); len(alone) > 0 && len(taken) > 0 && !slices.Contains(taken, alone[0]) {
			p.t.Fatalf("for %s next prints %s, and prepare takes %s", name, alone, taken)
		}
	}
	if taken := p.tags(append([]string{"prepare"}, scope...)...); !slices.Equal(taken, due) {
		p.t.Fatalf("next prints %s, and prepare takes %s", due, taken)
	}
	if p.Git("add", "--all"); p.Git("status", "--porcelain") != "" {
		p.Commit("Prepare the release")
	}
	if after := p.tags(append([]string{"next"}, scope...)...); !slices.Equal(after, due) {
		p.t.Fatalf("next prints %s before prepare, and %s after", due, after)
	}
	return due
}

func TestNextIsWhatPrepareTakesAndTagTags(t *testing.T) {
	for seed := range uint64(18) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			t.Parallel()
			p := &drawnProject{
				Repo: testrepo.New(t, t.TempDir()), t: t, random: rand.New(rand.NewPCG(seed, 0)),
				packages: []string{"fan", "door", "lid"}[:1+seed%3],
			}
			var scope []string
			if len(p.packages) > 1 {
				scope = []string{"--all"}
				p.Write("package.json", `{"private": true, "workspaces": ["packages/*"]}`+"\n")
			}
			line := p.draw("0.3", "1.4")
			p.start(line+".0", scope != nil || seed%2 == 0)
			if scope != nil && seed%2 == 0 { // a second release together puts them in lockstep
				p.start(line+".1", true)
			}
			released := 0
			for range 2 {
				var due []string
				for range 1 + p.random.IntN(2) { // more may land before a prepared release is tagged
					for range 1 + p.random.IntN(3) {
						p.land()
					}
					due = p.prepare(scope)
				}
				if made := p.tags(append([]string{"tag"}, scope...)...); !slices.Equal(made, due) {
					t.Fatalf("next prints %s, and tag tags %s", due, made)
				}
				released += len(due)
			}
			if released == 0 {
				t.Error("nothing was released, so this seed shows nothing")
			}
		})
	}
}
