package main

import (
	"os"
	"sync"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/relnotes/relnotes/internal/testing/fakeregistry"
)

var fakeRegistries sync.Map // by *testscript.TestScript

func init() {
	// registry starts one at $REGISTRY. registry NAME:TAG PLATFORM... pushes an image, and sets $DIGEST.
	scriptCommands["registry"] = func(ts *testscript.TestScript, _ bool, args []string) {
		if running, ok := fakeRegistries.Load(ts); ok {
			digest, err := running.(fakeregistry.Server).Push(args[0], args[1:]...)
			ts.Check(err)
			ts.Setenv("DIGEST", digest)
			return
		}
		server := fakeregistry.Start()
		ts.Defer(server.Close)
		fakeRegistries.Store(ts, server)
		ts.Setenv("REGISTRY", server.Host())
	}
	// expand FROM TO copies a file, with $VARIABLES expanded.
	scriptCommands["expand"] = func(ts *testscript.TestScript, _ bool, args []string) {
		ts.Check(os.WriteFile(ts.MkAbs(args[1]), []byte(os.Expand(ts.ReadFile(args[0]), ts.Getenv)), 0o644))
	}
}
