package main

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/relnotes/relnotes/internal/model"
)

func init() { scriptCommands["fakemodel"] = serveModel }

// serveModel is `fakemodel ANSWER`. It names a server in the environment, which gives that answer to its key alone.
func serveModel(ts *testscript.TestScript, _ bool, args []string) {
	const key = "the-models-key"
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Authorization") != "Bearer "+key {
			w.WriteHeader(http.StatusUnauthorized)
			return
		}
		_, _ = fmt.Fprintf(w, `{"choices": [{"message": {"content": %q}}]}`, args[0])
	}))
	ts.Defer(server.Close)
	ts.Setenv(model.URLVariable, server.URL+"/v1")
	ts.Setenv(model.NameVariable, "potter")
	ts.Setenv(model.KeyVariable, key)
}

// modelSaying returns a command for --with, and the file that gets its prompts.
func modelSaying(t *testing.T, answer string) (command, prompts string) {
	t.Helper()
	prompts = filepath.Join(t.TempDir(), "prompts")
	if err := os.WriteFile(prompts, nil, 0o600); err != nil {
		t.Fatal(err)
	}
	return "cat >>'" + filepath.ToSlash(prompts) + "'; echo '" + answer + "'", prompts
}

func TestReleasePullRequestIsPolishedChangeByChange(t *testing.T) {
	t.Parallel()
	r := startReleasing(t)
	section := func() string { return r.onRemote("show", releaseBranch+":CHANGELOG.md") }
	update := func(answer string) (asked string) {
		command, prompts := modelSaying(t, answer)
		r.expect(exitDone, "/pull/3", "prepare", "--pull-request", "--with", command)
		text, _ := os.ReadFile(prompts)
		return string(text)
	}
	r.land("fix: extract a helper", "src/helper.c")
	update(`{"entries": [{"for": [1], "text": "Keep the door shut."}], "omit": [{"for": [2]}],
		"doubts": [{"for": [1], "text": "Scripts may break."}]}`)
	wantText(t, section(), "Keep the door shut", "!helper", "!Scripts")
	wantText(t, r.proposals()[0].Body, "Scripts may break")
	if asked := update("{}"); asked != "" {
		t.Errorf("with nothing new, the model was asked:\n%s", asked)
	}

	r.byHand("CHANGELOG.md", "the door", "the oven door", "-m", "Reword")
	r.land("feat: timer thing", "src/timer.c")
	asked := update(`{"entries": [{"for": [4], "text": "Add a timer."}, {"for": [1], "text": "Door news."}]}`)
	wantText(t, asked, "## Change 4", "!## Change 1", "!## Change 2")
	wantText(t, section(), "## 1.1.0", "Keep the oven door shut", "Add a timer", "!Door news", "!helper")
	wantText(t, r.proposals()[0].Body, "Scripts may break")

	r.land("fix: seal the lid", "src/lid.c")
	r.expect(exitDone, "no credit", "prepare", "--pull-request", "--with", "echo no credit >&2; false")
	wantText(t, section(), "Seal the lid", "Add a timer", "!helper")
	wantText(t, r.proposals()[0].Body, "1 change has the rules' lines", "!no credit")

	// What the model left out is on record, so that nothing seems to be missing later.
	r.mergeProposal("squash")
	r.expect(exitDone, "as v1.1.0", "tag")
	_, output := r.run("generate", "v1.1.0")
	wantText(t, output, "Add a timer", "!helper")
}
