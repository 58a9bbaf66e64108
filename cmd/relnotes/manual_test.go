package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/text"

	"github.com/relnotes/relnotes/internal/config"
	"github.com/relnotes/relnotes/internal/testing/fakegithub"
)

const top = "../.."

// manualPage is what the tests need of a Markdown file.
type manualPage struct {
	anchors, links []string
	blocks         []codeBlock
}

// codeBlock is fenced code, with the second-level heading above it.
type codeBlock struct{ section, language, code string }

var notInAnchor = regexp.MustCompile(`[^\pL\pN _-]`)

func readManual(t *testing.T, name string) (page manualPage) {
	t.Helper()
	source, err := os.ReadFile(filepath.Join(top, name))
	if err != nil {
		t.Fatal(err)
	}
	section := ""
	document := goldmark.New(goldmark.WithExtensions(extension.Table)).Parser().Parse(text.NewReader(source))
	_ = ast.Walk(document, func(node ast.Node, entering bool) (ast.WalkStatus, error) {
		if !entering {
			return ast.WalkContinue, nil
		}
		switch node := node.(type) {
		case *ast.Heading:
			title := string(node.Lines().Value(source))
			anchor := notInAnchor.ReplaceAllString(strings.ToLower(title), "")
			page.anchors = append(page.anchors, strings.ReplaceAll(anchor, " ", "-"))
			if node.Level == 2 {
				section = title
			}
		case *ast.Link:
			page.links = append(page.links, string(node.Destination))
		case *ast.Image:
			page.links = append(page.links, string(node.Destination))
		case *ast.FencedCodeBlock:
			block := codeBlock{section, string(node.Language(source)), string(node.Lines().Value(source))}
			page.blocks = append(page.blocks, block)
		}
		return ast.WalkContinue, nil
	})
	return page
}

func TestLinksInTheManualLeadSomewhereAndReachEveryPage(t *testing.T) {
	reached := []string{"README.md", "CHANGELOG.md"}
	for i := 0; i < len(reached); i++ {
		name := reached[i]
		for _, link := range readManual(t, name).links {
			if strings.Contains(link, "://") {
				continue
			}
			file, anchor, _ := strings.Cut(link, "#")
			target := name
			if file != "" {
				target = filepath.Join(filepath.Dir(name), file)
			}
			if _, err := os.Stat(filepath.Join(top, target)); err != nil {
				t.Errorf("%s links to %s: %v", name, link, err)
				continue
			}
			if anchor != "" && !slices.Contains(readManual(t, target).anchors, anchor) {
				t.Errorf("%s links to %s, which has no such heading", name, link)
			}
			if filepath.Ext(target) == ".md" && !slices.Contains(reached, target) {
				reached = append(reached, target)
			}
		}
	}
	for _, pattern := range []string{"docs/*.md", "docs/*/*.md"} {
		paths, _ := filepath.Glob(filepath.Join(top, pattern))
		for _, path := range paths {
			if name, _ := filepath.Rel(top, path); !slices.Contains(reached, name) {
				t.Errorf("no link leads from the README to %s", name)
			}
		}
	}
}

func TestConfigsInTheManualParse(t *testing.T) {
	for _, name := range []string{"changelog.md", "monorepos.md", "releasing.md", "reference/config.md"} {
		count := 0
		for _, block := range readManual(t, "docs/"+name).blocks {
			if block.language == "yaml" && block.section != "Overrides" {
				count++
				if _, err := config.Parse(name, []byte(block.code)); err != nil {
					t.Error(err)
				}
			}
		}
		if count == 0 {
			t.Errorf("%s has no config", name)
		}
	}
}

// startManualProject makes the history that the manual's examples speak of.
func startManualProject(t *testing.T) *releasing {
	r := startReleasing(t)
	r.Write("package.json", `{"name": "kiln", "version": "1.3.2"}`)
	r.Commit("Release 1.3.2")
	r.Tag("v1.3.2")
	for i, change := range []struct{ title, file string }{
		{"feat: add a timer", "a.js"}, {"fix: close the door after firing", "a.js"}, {"Explain the flags", "README.md"},
	} {
		pr := fakegithub.PullRequest{MergeCommit: r.Commit(fmt.Sprintf("%s (#%d)", change.title, 412+i), change.file)}
		pr.Number, pr.Title = 412+i, change.title
		r.server.Change(func(s *fakegithub.State) { s.PullRequests = append(s.PullRequests, pr) })
	}
	r.Git("push", "-q", "origin", "main", "v1.3.2")
	r.Git("config", "user.name", "maintainer")
	r.Git("config", "user.email", "maintainer@example.org")
	return r
}

// follow runs the shell blocks of a page, or of one of its sections, and stops the test at the first command that fails.
func (r *releasing) follow(page, section string, env []string) (output string) {
	r.t.Helper()
	if runtime.GOOS == "windows" {
		r.t.Skip("the manual's commands are for a POSIX shell")
	}
	var script strings.Builder
	for _, block := range readManual(r.t, page).blocks {
		if block.language == "sh" && (section == "" || block.section == section) {
			script.WriteString(block.code)
		}
	}
	shell := exec.CommandContext(r.t.Context(), "sh", "-exc", script.String())
	shell.Dir, shell.Env = r.Dir, binary(r.t, env).Env
	out, err := shell.CombinedOutput()
	if err != nil {
		r.t.Fatalf("%s: %v\n%s", page, err, out)
	}
	return string(out)
}

func TestQuickStartPrintsWhatItShows(t *testing.T) {
	t.Parallel()
	const page = "docs/quick-start.md"
	r := startManualProject(t)
	remote := r.onRemote("for-each-ref")
	output := r.follow(page, "", nil)
	for _, block := range readManual(t, page).blocks {
		if block.language == "text" {
			wantText(t, output, block.code)
		}
	}
	wantText(t, r.Git("show", "v1.4.0:CHANGELOG.md"), "Add a timer")
	wantText(t, r.Git("log", "-1", "--format=%s", "v1.4.0"), "Release v1.4.0")
	if r.onRemote("for-each-ref") != remote {
		t.Error("the quick start pushed")
	}
}

func TestReleasingByHandAsTheManualSays(t *testing.T) {
	t.Parallel()
	for name, want := range map[string]string{"nothing edited": "Add a timer", "edited": "Add a kitchen timer"} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			r := startManualProject(t)
			if name == "edited" {
				r.Write(".relnotes/v1.4.0.yaml", "entries: [{for: 412, text: "+want+".}]\n")
			}
			output := r.follow("docs/releasing.md", "By hand", r.server.Env())
			wantText(t, r.onRemote("show", "v1.4.0:CHANGELOG.md"), want)
			wantText(t, r.onRemote("show", "v1.4.0:package.json"), "1.4.0")
			releases := r.server.State().Releases
			if len(releases) != 1 {
				t.Fatalf("got %d releases after\n%s", len(releases), output)
			}
			wantText(t, releases[0].Body, want)
		})
	}
}

func TestReleasingByPullRequestAsTheManualSays(t *testing.T) {
	t.Parallel()
	r := startReleasing(t)
	r.follow("docs/releasing.md", "By pull request", r.server.Env())
	r.mergeProposal("squash")
	r.follow("docs/releasing.md", "By pull request", r.server.Env())
	wantText(t, r.onRemote("show", "v1.0.1:CHANGELOG.md"), "Close the dor")
	wantText(t, r.onRemote("show", "v1.0.1:package.json"), "1.0.1")
}
