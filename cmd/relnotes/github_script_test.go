package main

import (
	"cmp"
	"fmt"
	"os"
	"strings"
	"sync"

	"github.com/rogpeppe/go-internal/testscript"
	"gopkg.in/yaml.v3"

	"github.com/relnotes/relnotes/internal/testing/fakegithub"
)

var fakeServers sync.Map // by *testscript.TestScript

func init() { scriptCommands["fakegithub"] = fakeGitHub }

// fakeGitHub is the scenario command for the fake:
//
//	fakegithub FILE      serve the state in FILE, with $VARIABLES expanded, and point relnotes at it
//	fakegithub requests  print the requests so far, one a line
//	fakegithub state     print the state as YAML
func fakeGitHub(ts *testscript.TestScript, _ bool, args []string) {
	if running, ok := fakeServers.Load(ts); ok {
		switch server := running.(*fakegithub.Server); args[0] {
		case "requests":
			fmt.Fprintln(ts.Stdout(), strings.Join(server.Requests(), "\n"))
			return
		case "state":
			ts.Check(yaml.NewEncoder(ts.Stdout()).Encode(server.State()))
			return
		}
	}
	state, err := fakegithub.Parse([]byte(os.Expand(ts.ReadFile(args[0]), ts.Getenv)))
	ts.Check(err)
	server := fakegithub.Start(state)
	ts.Defer(server.Close)
	fakeServers.Store(ts, server)
	ts.Setenv("GITHUB_REPOSITORY", cmp.Or(state.Repository, "example/project"))
	for _, variable := range server.Env() {
		name, value, _ := strings.Cut(variable, "=")
		ts.Setenv(name, value)
	}
}
