package main

import (
	"cmp"
	"os"
	"path/filepath"

	"github.com/rogpeppe/go-internal/testscript"
)

func init() {
	// rustup lets a scenario, which has a home of its own, use the developer's Rust toolchain.
	scriptCommands["rustup"] = func(ts *testscript.TestScript, _ bool, _ []string) {
		home, err := os.UserHomeDir()
		ts.Check(err)
		ts.Setenv("RUSTUP_HOME", cmp.Or(os.Getenv("RUSTUP_HOME"), filepath.Join(home, ".rustup")))
		ts.Setenv("CARGO_HOME", filepath.Join(ts.Getenv("WORK"), ".cargo"))
	}
}
