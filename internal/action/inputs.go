package action

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"strconv"
	"strings"
	"time"

	"github.com/relnotes/relnotes/internal/job/publish"
	"github.com/relnotes/relnotes/internal/release"
)

// inputs are those of action.yml, and what the event adds to them.
type inputs struct {
	publish.Options
	command, component, config string
	pre, run                   string
	announce, polish           bool
	limit                      int
	// pullRequest is the number of the event's pull request, or 0.
	pullRequest int
	// onBranch is false for a tag, and for a pull request's test merge.
	onBranch bool
}

// readInputs names every malformed input at once.
func readInputs() (inputs, error) {
	var err error
	boolean := func(name string) bool { return parseInput(&err, name, "true or false", strconv.ParseBool) }
	in := inputs{
		command: strings.ToLower(cmp.Or(input("command"), "auto")), component: input("component"), config: input("config"),
		pre: input("pre"), run: input("run"), announce: boolean("announce"), polish: boolean("polish"),
		limit: parseInput(&err, "limit", "a whole number", strconv.Atoi),
		Options: publish.Options{
			Request: release.Request{Version: input("version")},
			Images: release.ImageCheck{
				Verify: boolean("verify-images"),
				Wait:   parseInput(&err, "wait", "a length of time such as 20m", time.ParseDuration),
			},
			File: input("file"), Draft: boolean("draft"), Force: boolean("force"), DryRun: boolean("dry-run"),
			Generated: boolean("generated"),
		},
	}
	in.pullRequest, _ = strconv.Atoi(os.Getenv("RELNOTES_PULL_REQUEST")) // other events leave it empty
	in.onBranch = strings.HasPrefix(os.Getenv("GITHUB_REF"), "refs/heads/")
	if tag, ok := strings.CutPrefix(os.Getenv("GITHUB_REF"), "refs/tags/"); ok && in.Request.Version == "" {
		in.Request.Version = tag
	}
	if in.command == "auto" {
		in.command = "lint"
		if in.Request.Version != "" {
			in.command = "publish"
		}
	}
	return in, err
}

func input(name string) string {
	return strings.TrimSpace(os.Getenv("INPUT_" + strings.ToUpper(strings.ReplaceAll(name, "-", "_"))))
}

// parseInput returns the zero value for an empty input, and adds a malformed one to problems.
func parseInput[T any](problems *error, name, expected string, parse func(string) (T, error)) T {
	text := input(name)
	value, err := parse(text)
	if err != nil && text != "" {
		*problems = errors.Join(*problems, fmt.Errorf("the input %s needs %s, not %q", name, expected, text))
	}
	return value
}
