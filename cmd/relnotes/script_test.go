package main

import (
	"flag"
	"fmt"
	"os"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/relnotes/relnotes/internal/testing/testrepo"
)

var rewrite = flag.Bool("update", false, "rewrite expected output and generated files")

// scriptCommands are what scenarios may call beside testscript's own. Other test files add theirs.
var scriptCommands = map[string]func(ts *testscript.TestScript, negated bool, args []string){
	// repo [DIR] starts a repository and enters it.
	"repo": func(ts *testscript.TestScript, _ bool, args []string) {
		dir := ts.MkAbs(append(args, "repo")[0])
		*stateOf(ts) = *testrepo.New(ts, dir)
		ts.Check(ts.Chdir(dir))
	},
	// commit MESSAGE [PATH...] commits what is staged and a change to each path, and sets $COMMIT. \n in MESSAGE is a line feed.
	"commit": func(ts *testscript.TestScript, _ bool, args []string) {
		ts.Setenv("COMMIT", stateOf(ts).Commit(unescape(args[0]), args[1:]...))
	},
	// merge PR TITLE [PATH...] lands a pull request with a merge commit, and sets $COMMIT.
	"merge": func(ts *testscript.TestScript, _ bool, args []string) {
		pr, err := strconv.Atoi(args[0])
		ts.Check(err)
		ts.Setenv("COMMIT", stateOf(ts).Merge(pr, args[1], args[2:]...))
	},
	// git ARG... runs git in the repository, with its people and its clock.
	"git": func(ts *testscript.TestScript, _ bool, args []string) {
		for i := range args {
			args[i] = unescape(args[i])
		}
		stateOf(ts).Tick()
		fmt.Fprint(ts.Stdout(), stateOf(ts).Git(args...))
	},
	// author NAME sets who makes the next commits.
	"author": func(ts *testscript.TestScript, _ bool, args []string) { stateOf(ts).Author = args[0] },
	// exits CODE COMMAND... runs a command that must end with that status.
	"exits": func(ts *testscript.TestScript, _ bool, args []string) {
		code := 0
		if err := ts.Exec(args[1], args[2:]...); err != nil {
			exit, ok := err.(interface{ ExitCode() int })
			if !ok {
				ts.Fatalf("%v", err)
			}
			code = exit.ExitCode()
		}
		if strconv.Itoa(code) != args[0] {
			ts.Fatalf("exit status %d, want %s", code, args[0])
		}
	},
}

type repoKey struct{}

func stateOf(ts *testscript.TestScript) *testrepo.Repo { return ts.Value(repoKey{}).(*testrepo.Repo) }

func unescape(text string) string { return strings.ReplaceAll(text, `\n`, "\n") }

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"relnotes": main})
}

func TestScenarios(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir:                 "../../testdata/script",
		Cmds:                scriptCommands,
		UpdateScripts:       *rewrite,
		RequireExplicitExec: true,
		Setup: func(env *testscript.Env) error {
			env.Values[repoKey{}] = &testrepo.Repo{}
			env.Setenv("GIT_CONFIG_GLOBAL", os.DevNull)
			env.Setenv("GIT_CONFIG_NOSYSTEM", "1")
			env.Setenv("GIT_CEILING_DIRECTORIES", env.WorkDir)
			env.Setenv("GH_PATH", os.DevNull) // keeps a developer's gh login out
			return nil
		},
	})
}
