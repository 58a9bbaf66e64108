package main

import (
	"os"
	"sync"

	"github.com/rogpeppe/go-internal/testscript"
	"gopkg.in/yaml.v3"

	"github.com/relnotes/relnotes/internal/testing/fakegithub"
	"github.com/relnotes/relnotes/internal/testing/fakegitlab"
)

var fakeGitLabs sync.Map // by *testscript.TestScript

func init() { scriptCommands["fakegitlab"] = fakeGitLab }

// fakeGitLab is the scenario command for the fake:
//
//	fakegitlab FILE   serve the state in FILE, with $VARIABLES expanded, and set $GITLAB_URL and $GITLAB_TOKEN
//	fakegitlab state  print the state as YAML
func fakeGitLab(ts *testscript.TestScript, _ bool, args []string) {
	if running, ok := fakeGitLabs.Load(ts); ok && args[0] == "state" {
		running.(*fakegitlab.Server).Change(func(state *fakegithub.State) {
			ts.Check(yaml.NewEncoder(ts.Stdout()).Encode(state))
		})
		return
	}
	state, err := fakegithub.Parse([]byte(os.Expand(ts.ReadFile(args[0]), ts.Getenv)))
	ts.Check(err)
	server := fakegitlab.Start(state)
	ts.Defer(server.Close)
	fakeGitLabs.Store(ts, server)
	ts.Setenv("GITLAB_URL", server.URL)
	ts.Setenv("GITLAB_TOKEN", fakegithub.Token)
}
