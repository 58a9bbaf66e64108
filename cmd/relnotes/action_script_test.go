package main

import (
	"cmp"
	"net/http"
	"net/http/cgi"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/rogpeppe/go-internal/testscript"
	"gopkg.in/yaml.v3"

	"github.com/relnotes/relnotes/internal/fakegithub"
)

func init() {
	scriptCommands["action"] = runAction
	scriptCommands["gitserver"] = serveGit
	scriptCommands["uninstall"] = uninstall
}

type actionStep struct {
	ID, If, Uses, Shell, Run string
	Env                      map[string]string
	Dir                      string `yaml:"working-directory"`
}

// runner plays GitHub's runner for a composite action.
type runner struct {
	ts *testscript.TestScript
	// context holds the values of expressions, such as "inputs.draft".
	context map[string]string
	env     []string
}

// runAction is the scenario command `action [INPUT=VALUE...]`. It runs the steps of
// action.yml, and sets $OUT_version and so on for the outputs. $PR is the event's pull request.
func runAction(ts *testscript.TestScript, negated bool, args []string) {
	root, err := filepath.Abs("../..")
	ts.Check(err)
	var action struct {
		Inputs  map[string]struct{ Default string }
		Outputs map[string]struct{ Value string }
		Runs    struct{ Steps []actionStep }
	}
	ts.Check(yaml.Unmarshal([]byte(ts.ReadFile(filepath.Join(root, "action.yml"))), &action))

	temp, err := os.MkdirTemp(ts.Getenv("WORK"), "runner")
	ts.Check(err)
	ts.Setenv("GITHUB_STEP_SUMMARY", filepath.Join(temp, "summary"))
	r := &runner{ts: ts, context: map[string]string{"github.token": fakegithub.Token, "github.event.pull_request.number": ts.Getenv("PR")}}
	// A runner sets no token variable.
	r.env = []string{"GH_TOKEN=", "GITHUB_ACTIONS=true", "GITHUB_ACTION_PATH=" + root, "RUNNER_TEMP=" + temp}
	for name, input := range action.Inputs {
		r.context["inputs."+name] = r.expand(input.Default)
	}
	for _, arg := range args {
		name, value, _ := strings.Cut(arg, "=")
		r.context["inputs."+name] = value
	}
	for i := 0; err == nil && i < len(action.Runs.Steps); i++ {
		if step := action.Runs.Steps[i]; r.holds(step.If) {
			err = r.run(step, temp)
		}
	}
	if (err != nil) != negated {
		ts.Fatalf("the action ended with %v", err)
	}
	for name, output := range action.Outputs {
		ts.Setenv("OUT_"+strings.ReplaceAll(name, "-", "_"), r.expand(output.Value))
	}
}

var expression = regexp.MustCompile(`\$\{\{ (.*?) \}\}`)

func (r *runner) expand(text string) string {
	return expression.ReplaceAllStringFunc(text, func(match string) string { return r.context[strings.Trim(match, "${} ")] })
}

// holds knows conditions of the form a == 'x' && b == 'y'.
func (r *runner) holds(condition string) bool {
	return !slices.ContainsFunc(strings.Split(condition, " && "), func(comparison string) bool {
		name, value, _ := strings.Cut(comparison, " == ")
		return r.context[name] != strings.Trim(value, "'")
	})
}

func (r *runner) run(step actionStep, temp string) error {
	if step.Shell != "bash" || strings.Contains(step.Run, "${{") {
		r.ts.Fatalf("only bash steps without expressions may run, not %+v", step)
	}
	outputs, path := filepath.Join(temp, "output-"+step.ID), filepath.Join(temp, "path")
	command := append([]string{"GITHUB_OUTPUT=" + outputs, "GITHUB_PATH=" + path}, r.env...)
	if added, err := os.ReadFile(path); err == nil {
		command = append(command, "PATH="+strings.TrimSpace(string(added))+":"+r.ts.Getenv("PATH"))
	}
	for name, value := range step.Env {
		command = append(command, name+"="+r.expand(value))
	}
	err := r.ts.Exec("env", append(command, "bash", "--noprofile", "--norc", "-eo", "pipefail",
		"-c", "cd \"$0\"\n"+step.Run, cmp.Or(r.expand(step.Dir), "."))...)
	written, _ := os.ReadFile(outputs) // a step need not write any
	for line := range strings.Lines(string(written)) {
		name, value, _ := strings.Cut(strings.TrimSuffix(line, "\n"), "=")
		r.context["steps."+step.ID+".outputs."+name] = value
	}
	return err
}

// serveGit is `gitserver`. It serves the repositories in $WORK at
// $GITHUB_SERVER_URL, to those who have the fake's token.
func serveGit(ts *testscript.TestScript, _ bool, _ []string) {
	git, err := exec.LookPath("git")
	ts.Check(err)
	backend := &cgi.Handler{Path: git, Args: []string{"http-backend"}, Env: []string{"GIT_HTTP_EXPORT_ALL=1", "GIT_PROJECT_ROOT=" + ts.Getenv("WORK")}}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if _, password, _ := r.BasicAuth(); password != fakegithub.Token {
			w.Header().Set("WWW-Authenticate", `Basic realm="git"`)
			w.WriteHeader(http.StatusUnauthorized)
			return
		}
		backend.ServeHTTP(w, r)
	}))
	ts.Defer(server.Close)
	ts.Setenv("GITHUB_SERVER_URL", server.URL)
	ts.Setenv("GIT_TERMINAL_PROMPT", "0")
}

// uninstall takes relnotes off PATH, and lets go build from its caches alone.
func uninstall(ts *testscript.TestScript, _ bool, _ []string) {
	ts.Setenv("PATH", strings.Join(slices.DeleteFunc(filepath.SplitList(ts.Getenv("PATH")), func(dir string) bool {
		_, err := os.Stat(filepath.Join(dir, "relnotes"))
		return err == nil
	}), ":"))
	ts.Setenv("GOPROXY", "off")
	for _, name := range []string{"GOCACHE", "GOMODCACHE"} {
		value, err := exec.Command("go", "env", name).Output()
		ts.Check(err)
		ts.Setenv(name, strings.TrimSpace(string(value)))
	}
}
