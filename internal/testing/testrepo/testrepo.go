// Package testrepo builds git histories for tests, with fixed people and dates.
package testrepo

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"
)

// Failer is the part of testing.TB, and of testscript, that a Repo needs.
type Failer interface {
	Fatalf(format string, args ...any)
}

// Repo is a repository under construction. Each commit is an hour after the last,
// starting on 2024-01-01.
type Repo struct {
	Dir string
	// Author is the name on the next commits.
	Author string
	t      Failer
	clock  time.Time
}

// New makes a repository in dir, on the branch main.
func New(t Failer, dir string) *Repo {
	r := &Repo{Dir: dir, Author: "contributor-1", t: t, clock: time.Date(2024, 1, 1, 0, 0, 0, 0, time.UTC)}
	if err := os.MkdirAll(dir, 0o755); err != nil {
		t.Fatalf("%v", err)
	}
	r.Git("init", "-q", "-b", "main")
	return r
}

// Git runs git in the repository and returns its output, trimmed.
func (r *Repo) Git(args ...string) string {
	cmd := exec.Command("git", args...)
	cmd.Dir = r.Dir
	date := r.clock.Format(time.RFC3339)
	cmd.Env = append(os.Environ(), "GIT_CONFIG_GLOBAL="+os.DevNull, "GIT_CONFIG_NOSYSTEM=1",
		"GIT_AUTHOR_NAME="+r.Author, "GIT_AUTHOR_EMAIL="+r.Author+"@example.org", "GIT_AUTHOR_DATE="+date,
		"GIT_COMMITTER_NAME=maintainer", "GIT_COMMITTER_EMAIL=maintainer@example.org", "GIT_COMMITTER_DATE="+date)
	out, err := cmd.CombinedOutput()
	if err != nil {
		r.t.Fatalf("git %s: %v\n%s", strings.Join(args, " "), err, out)
	}
	return strings.TrimSpace(string(out))
}

// Write puts a file in the work tree and stages it.
func (r *Repo) Write(name, content string) {
	path := filepath.Join(r.Dir, name)
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		r.t.Fatalf("%v", err)
	}
	if err := os.WriteFile(path, []byte(content), 0o644); err != nil {
		r.t.Fatalf("%v", err)
	}
	r.Git("--literal-pathspecs", "add", "--", name)
}

// Commit commits what is staged and a change to each of paths, and returns the
// commit's id. With neither, it adds a source file of its own.
func (r *Repo) Commit(message string, paths ...string) string {
	r.Tick()
	if len(paths) == 0 && r.Git("diff", "--cached", "--name-only") == "" {
		paths = []string{fmt.Sprintf("src/f%d.c", r.clock.Unix())}
	}
	for _, path := range paths {
		r.Write(path, r.clock.String()+"\n")
	}
	r.Git("commit", "-q", "--cleanup=verbatim", "-m", message)
	return r.Git("rev-parse", "HEAD")
}

// Merge lands a one-commit pull request as GitHub's merge button does, and
// returns the merge's id.
func (r *Repo) Merge(pr int, title string, paths ...string) string {
	return r.MergeWith(pr, title, func() { r.Commit(title, paths...) })
}

// MergeWith lands a pull request of the commits that work makes.
func (r *Repo) MergeWith(pr int, title string, work func()) string {
	base, branch := r.Git("branch", "--show-current"), fmt.Sprintf("topic-%d", pr)
	r.Git("checkout", "-q", "-b", branch)
	work()
	r.Git("checkout", "-q", base)
	r.Tick()
	r.Git("merge", "-q", "--no-ff", "-m",
		fmt.Sprintf("Merge pull request #%d from %s/%s\n\n%s", pr, r.Author, branch, title), branch)
	r.Git("branch", "-q", "-D", branch)
	return r.Git("rev-parse", "HEAD")
}

// Tag puts lightweight tags on HEAD.
func (r *Repo) Tag(names ...string) {
	for _, name := range names {
		r.Git("tag", name)
	}
}

// Tick moves the clock on, for commits that a test makes through Git.
func (r *Repo) Tick() {
	r.clock = r.clock.Add(time.Hour)
}

// SetClock sets the time and the time zone from which the next commits and tags are dated.
func (r *Repo) SetClock(now time.Time) { r.clock = now }
