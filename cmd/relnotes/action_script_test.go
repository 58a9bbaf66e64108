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
	"strings"

	"github.com/rogpeppe/go-internal/testscript"
	"gopkg.in/yaml.v3"

	"github.com/relnotes/relnotes/internal/testing/fakegithub"
)

func init() {
	scriptCommands["action"] = runAction
	scriptCommands["gitserver"] = serveGit
}

type actionStep struct {
	ID, Shell, Run string
	Env            map[string]string
	Dir            string `yaml:"working-directory"`
}

// runner plays GitHub's runner for a composite action. It is much faster than act.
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
		err = r.run(action.Runs.Steps[i], temp)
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

func (r *runner) run(step actionStep, temp string) error {
	if step.Shell != "bash" || strings.Contains(step.Run, "${{") {
		r.ts.Fatalf("only bash steps without expressions may run, not %+v", step)
	}
	outputs := filepath.Join(temp, "output-"+step.ID)
	command := append([]string{"GITHUB_OUTPUT=" + outputs}, r.env...)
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

// serveGit is `gitserver`. It serves the repositories in $WORK at $GITHUB_SERVER_URL.
func serveGit(ts *testscript.TestScript, _ bool, _ []string) {
	server := httptest.NewServer(private(gitHandler(ts.Getenv("WORK"))))
	ts.Defer(server.Close)
	ts.Setenv("GITHUB_SERVER_URL", server.URL)
	ts.Setenv("GIT_TERMINAL_PROMPT", "0")
}

func gitHandler(root string) http.Handler {
	git, _ := exec.LookPath("git") // without git, every test fails sooner
	return &cgi.Handler{Path: git, Args: []string{"http-backend"}, Env: []string{"GIT_HTTP_EXPORT_ALL=1", "REMOTE_USER=job", "GIT_PROJECT_ROOT=" + root}}
}

// private admits those who have the fake's token.
func private(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if _, password, _ := r.BasicAuth(); password != fakegithub.Token {
			w.Header().Set("WWW-Authenticate", `Basic realm="git"`)
			w.WriteHeader(http.StatusUnauthorized)
			return
		}
		next.ServeHTTP(w, r)
	})
}
