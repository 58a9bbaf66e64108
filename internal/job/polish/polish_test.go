package polish

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/relnotes/relnotes/changelog"
	"github.com/relnotes/relnotes/internal/base/report"
	"github.com/relnotes/relnotes/internal/model"
	"github.com/relnotes/relnotes/internal/release"
	"github.com/relnotes/relnotes/internal/repo/workspace"
	"github.com/relnotes/relnotes/internal/testing/testrepo"
	"github.com/relnotes/relnotes/internal/text/textfile"
)

var changeHeading = regexp.MustCompile(`(?m)^## Change (\w+)$`)

// fakeModel words every change that it is asked about, unless reply says otherwise.
type fakeModel struct {
	reply   func(call int, ids []string) (string, error)
	prompts []string
	// answered counts the times that each change got an answer.
	answered map[string]int
}

func (m *fakeModel) Name() string { return "the fake" }

func (m *fakeModel) Ask(_ context.Context, prompt string, _ json.RawMessage) (model.Reply, error) {
	var ids, entries []string
	for _, match := range changeHeading.FindAllStringSubmatch(prompt, -1) {
		ids, entries = append(ids, match[1]), append(entries, `{"for": [`+match[1]+`], "text": "Fire evenly."}`)
	}
	if m.prompts = append(m.prompts, prompt); m.reply != nil {
		if text, err := m.reply(len(m.prompts), ids); text != "" || err != nil {
			return model.Reply{Text: text}, err
		}
	}
	if m.answered == nil {
		m.answered = map[string]int{}
	}
	for _, id := range ids {
		m.answered[id]++
	}
	return model.Reply{Text: `{"entries": [` + strings.Join(entries, ",") + `]}`, Tokens: model.Tokens{In: 10, Out: 1}}, nil
}

// project has so many unreleased pull requests, numbered from 2.
type project struct {
	*testrepo.Repo
	t   *testing.T
	log []string
}

func newProject(t *testing.T, changes int) *project {
	t.Helper()
	p := &project{Repo: testrepo.New(t, t.TempDir()), t: t}
	bulk := p.Bulk()
	last := bulk.Commit("main", "Start (#1)", "kiln.c")
	bulk.Tag("v1.0.0", last)
	for pr := 2; pr < changes+2; pr++ {
		last = bulk.Commit("main", fmt.Sprintf("Work on shelf %d (#%d)", pr, pr), "kiln.c", last)
	}
	bulk.Import()
	return p
}

func (p *project) open() (*release.Generator, *release.Notes) {
	p.t.Helper()
	note := func(message string) { p.log = append(p.log, message) }
	g, err := release.Open(p.t.Context(), release.Options{Options: workspace.Options{
		Dir: workspace.Dir{Path: p.Dir}, Offline: true, Log: report.Log{OnNotice: note, OnWarning: note, OnProgress: note},
	}})
	if err != nil {
		p.t.Fatal(err)
	}
	p.t.Cleanup(g.Close)
	n, err := g.Notes(p.t.Context(), release.Request{})
	if err != nil {
		p.t.Fatal(err)
	}
	return g, n
}

func (p *project) polish(m model.Model) error {
	g, n := p.open()
	_, err := Run(p.t.Context(), g.Workspace, n, g.StoreEdits, Options{Model: m})
	return err
}

func (p *project) has(name string) bool {
	_, err := os.Stat(filepath.Join(p.Dir, name))
	return err == nil
}

func (p *project) wantLogged(parts ...string) {
	p.t.Helper()
	for _, part := range parts {
		if all := strings.Join(p.log, "\n"); !strings.Contains(all, part) {
			p.t.Errorf("%q is not in the log:\n%s", part, all)
		}
	}
}

func count(n *release.Notes, text string) (entries int) {
	for _, entry := range n.Release.Entries {
		if entry.Text == text {
			entries++
		}
	}
	return entries
}

func TestALargeReleaseSurvivesAFailureAndPaysOnce(t *testing.T) {
	const changes = 2000
	p := newProject(t, changes)
	m := &fakeModel{reply: func(call int, _ []string) (string, error) {
		if call == 4 {
			return "", errors.New("the server is down")
		}
		return "", nil
	}}
	if err := p.polish(m); err == nil || p.has(".relnotes") {
		t.Fatalf("a failed run returned %v, or wrote a file", err)
	}
	if err := p.polish(m); err != nil {
		t.Fatal(err)
	}
	for id, times := range m.answered {
		if times != 1 {
			t.Fatalf("#%s was answered %d times", id, times)
		}
	}
	if _, n := p.open(); count(n, "Fire evenly.") != changes || p.has(".git/relnotes-polish") {
		t.Errorf("%d of %d entries are polished, or answers were left behind", count(n, "Fire evenly."), changes)
	}
	asksForHighlights := func(prompt string) bool { return strings.Contains(prompt, `add "highlights"`) }
	if at := slices.IndexFunc(m.prompts, asksForHighlights); at != len(m.prompts)-1 {
		t.Errorf("prompt %d of %d asks for highlights", at+1, len(m.prompts))
	}
	p.wantLogged("goes on from the 3 answers", "of 2000 changes done", "the fake gave 3 answers, with 30 tokens in and 3 out")
}

func TestBatchesShrinkForASmallModel(t *testing.T) {
	p := newProject(t, 20)
	m := &fakeModel{reply: func(_ int, ids []string) (string, error) {
		switch {
		case len(ids) > 10:
			return "", model.ErrTooLong
		case len(ids) > 5:
			return `{"entries": [{"for": [2], "te`, nil
		}
		return "", nil
	}}
	if err := p.polish(m); err != nil || len(m.answered) != 20 || len(m.prompts) != 2+4 {
		t.Errorf("%d changes were answered in %d prompts: %v", len(m.answered), len(m.prompts), err)
	}
	never := &fakeModel{reply: func(int, []string) (string, error) { return "", model.ErrTooLong }}
	if err := newProject(t, 4).polish(never); !errors.Is(err, model.ErrTooLong) || len(never.prompts) != 3 {
		t.Errorf("got %v after %d prompts", err, len(never.prompts))
	}
}

func TestSmallerBatchesAreNotPaidForTwice(t *testing.T) {
	p := newProject(t, 8)
	m := &fakeModel{reply: func(call int, _ []string) (string, error) {
		return "", map[int]error{1: model.ErrTimeout, 3: errors.New("the server is down")}[call]
	}}
	if err := p.polish(m); err == nil {
		t.Fatal("the run did not fail")
	}
	if err := p.polish(m); err != nil || len(m.prompts) != 4 || m.answered["2"] != 1 || p.has(".git/relnotes-polish") {
		t.Errorf("got %v after %d prompts about %v, or answers were left behind", err, len(m.prompts), m.answered)
	}
	p.wantLogged("goes on from the 1 answer")
}

func TestARefusedLineIsSentBackOnce(t *testing.T) {
	p := newProject(t, 3)
	m := &fakeModel{reply: func(call int, _ []string) (string, error) {
		return []string{
			`{"entries": [{"for": [2], "text": "Add --turbo."}, {"for": [3], "text": "Fire at 900."}, {"for": [4], "text": "Kept."}]}`,
			`{"entries": [{"for": [2], "text": "Mended."}, {"for": [3], "text": "Fire at 901."}, {"for": [4], "text": "Other."}]}`,
		}[call-1], nil
	}}
	if err := p.polish(m); err != nil {
		t.Fatal(err)
	}
	if second := m.prompts[1]; !strings.Contains(second, "`--turbo` is nowhere") || strings.Contains(second, "## Change 4") {
		t.Errorf("the second prompt is:\n%s", second)
	}
	if _, n := p.open(); count(n, "Mended.")+count(n, "Work on shelf 3.")+count(n, "Kept.") != 3 {
		t.Errorf("the entries are %v", n.Release.Entries)
	}
	p.wantLogged(`refused the entry for #3 ("Fire at 900.")`, "2 lines passed and 1 refused")
}

func TestAnOddLineCostsOnlyItself(t *testing.T) {
	p := newProject(t, 6)
	m := &fakeModel{reply: func(int, []string) (string, error) {
		return `{"entries": [{"for": "#2", "text": "Kept."}, {"for": [2], "text": "Kept."}, {"for": [3], "text": "\u200b"},
			{"for": [4], "text": "Odd.", "kind": ["fixed"]}], "omit": [5, "#6", {"id": 7}], "doubts": ["It may crack."]}`, nil
	}}
	if err := p.polish(m); err != nil {
		t.Fatal(err)
	}
	if _, n := p.open(); count(n, "Kept.") != 1 || len(n.Release.Entries) != 4 {
		t.Errorf("the entries are %v", n.Release.Entries)
	}
	p.wantLogged("it has no text", `array where "kind" belongs`, "refused the omission for no change",
		"about the release: It may crack.", "4 lines passed and 3 refused")
}

func TestAPersonsEditIsNeitherSentNorLost(t *testing.T) {
	const name, edit = ".relnotes/unreleased-after-v1.0.0.yaml", "version: 1\nentries:\n  - for: [2]\n    text: Not for sending.\n"
	p := newProject(t, largeRelease)
	p.Write(name, edit)
	m := &fakeModel{reply: func(int, []string) (string, error) {
		p.Write(name, edit+"# Saved while the model was writing.\n")
		return "", nil
	}}
	if err := p.polish(m); !errors.Is(err, textfile.ErrChanged) {
		t.Fatalf("got %v", err)
	}
	if err := p.polish(m); err != nil || len(m.prompts) != 1 {
		t.Fatalf("got %v after %d prompts", err, len(m.prompts))
	}
	if strings.Contains(m.prompts[0], "Not for sending") || !strings.Contains(m.prompts[0], "2: Work on shelf 2") {
		t.Errorf("the prompt is:\n%s", m.prompts[0])
	}
	if _, n := p.open(); count(n, "Not for sending.") != 1 || !strings.Contains(string(n.Edits.Data), "Saved while") {
		t.Errorf("the file is:\n%s", n.Edits.Data)
	}
}

func TestStepWaitsOnceForAModelThatHangs(t *testing.T) {
	p := newProject(t, 16)
	m := &fakeModel{reply: func(int, []string) (string, error) { return "", model.ErrTimeout }}
	g, n := p.open()
	step := Step(g.Workspace, g.StoreEdits, m)
	for range 2 {
		if polished, err := step(t.Context(), n, nil); err != nil || len(polished.Remarks) != 1 || len(m.prompts) != 3 {
			t.Errorf("got %v, %v after %d prompts", polished, err, len(m.prompts))
		}
	}
}

func TestStep(t *testing.T) {
	p := newProject(t, 3)
	m := &fakeModel{}
	g, _ := p.open()
	step := Step(g.Workspace, g.StoreEdits, m)
	for range 2 {
		_, n := p.open()
		polished, err := step(t.Context(), n, func(refs changelog.Refs) bool { return refs.Cites(2) })
		if err != nil || len(polished.Writes) != 1 || polished.Remarks != nil || count(n, "Fire evenly.") != 2 {
			t.Errorf("got %v, %v and the entries %v", polished, err, n.Release.Entries)
		}
	}
	if len(m.prompts) != 1 || m.answered["2"] != 0 || p.has(".relnotes") {
		t.Errorf("%d prompts asked about %v, or a file was written", len(m.prompts), m.answered)
	}

	down := &fakeModel{reply: func(int, []string) (string, error) { return "", errors.New("private.example is down") }}
	step = Step(g.Workspace, g.StoreEdits, down)
	for range 2 {
		_, n := p.open()
		polished, err := step(t.Context(), n, nil)
		want := []string{"The model gave no usable answer, so 3 changes have the rules' lines."}
		if err != nil || polished.Writes != nil || !slices.Equal(polished.Remarks, want) || len(down.prompts) != 1 {
			t.Errorf("got %v, %v after %d prompts", polished, err, len(down.prompts))
		}
	}
}
