// Command bench measures relnotes beside git, git-cliff and markdownlint-cli2 in
// one run, and prints Markdown tables. `make bench` runs it.
package main

import (
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

type bench struct {
	relnotes, peers, scratch string
	repo, tag, changelog, pr string
	runs                     int
	limit, budget            time.Duration
	scale, cliff             bool
}

func main() {
	log.SetFlags(0)
	var b bench
	flag.StringVar(&b.relnotes, "relnotes", "bin/relnotes", "the binary to measure")
	flag.StringVar(&b.peers, "peers", ".tools/node_modules", "where npm put git-cliff and markdownlint-cli2")
	flag.StringVar(&b.repo, "repo", "../shared/histories/autoscaler.bundle", "a clone, a bundle or a git URL")
	flag.StringVar(&b.tag, "tag", "cluster-autoscaler-1.27.1", "the release to write notes for")
	flag.StringVar(&b.changelog, "changelog", "../shared/changelogs/hashicorp-terraform-provider-azurerm.md",
		"the file to lint; empty to skip")
	flag.IntVar(&b.runs, "runs", 15, "runs of each command, of which the median counts; slow commands get fewer")
	flag.DurationVar(&b.budget, "budget", 10*time.Second, "how long one command may be repeated for")
	flag.DurationVar(&b.limit, "limit", 30*time.Second, "when to give up on a command")
	flag.BoolVar(&b.scale, "scale", true, "also measure made-up histories and changelogs of two sizes")
	flag.BoolVar(&b.cliff, "git-cliff", true, "also measure git-cliff")
	flag.Parse()
	if err := b.run(); err != nil {
		log.Fatal(err)
	}
}

func (b *bench) run() (err error) {
	for _, path := range []*string{&b.relnotes, &b.peers} {
		if *path, err = filepath.Abs(*path); err != nil {
			return err
		}
	}
	if b.scratch, err = os.MkdirTemp("", "relnotes-bench-"); err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(b.scratch)) }()

	fmt.Println("| Work | Command | Time | Against the first | CPU time | Memory |")
	fmt.Println("| --- | --- | --- | --- | --- | --- |")
	if err := b.history(); err != nil {
		return err
	}
	if b.changelog != "" {
		if err := b.lint(); err != nil {
			return err
		}
	}
	if !b.scale {
		return nil
	}
	if err := b.growth(); err != nil {
		return err
	}
	return b.components()
}

var logPass = []string{"git", "log", "--name-only", "--no-renames", "--diff-merges=first-parent"}

func (b *bench) history() error {
	dir := filepath.Join(b.scratch, "clone")
	if _, err := output("", "git", "clone", "-q", "--", b.repo, dir); err != nil {
		return fmt.Errorf("%w; name a repository and a tag: make bench BENCH='-repo DIR -tag TAG -changelog FILE'", err)
	}
	r, err := b.describe(dir)
	if err != nil {
		return err
	}
	span, tags := strings.TrimPrefix(r.PreviousTag+".."+r.Tag, ".."), strings.TrimSuffix(r.Tag, r.Version)+"[0-9]*"
	cliff := []string{b.gitCliff(), "--offline", "--tag-pattern", "^" + strings.TrimSuffix(tags, "*")}
	if r.folder != "" {
		cliff = append(cliff, "--include-path", r.folder+"/**")
	}
	err = b.compare(r.summary(), dir,
		command{"git log", append(logPass, span)},
		command{"relnotes generate --diff=false", []string{b.relnotes, "generate", r.Tag, "--offline", "--diff=false"}},
		command{"relnotes generate", []string{b.relnotes, "generate", r.Tag, "--offline"}},
		command{freshCliff, slices.Concat(cliff, []string{span})},
		command{"git-cliff, cached", slices.Concat(cliff, []string{span})})
	if err != nil {
		return err
	}
	err = b.compare("Every release", dir,
		command{"git log", append(logPass, "--tags="+tags)},
		command{"relnotes generate --all", []string{b.relnotes, "generate", "--all", "--component", r.component(),
			"--offline"}},
		command{freshCliff, cliff})
	if err != nil || b.pr == "" {
		return err
	}
	commit, err := output(dir, "git", "rev-list", "-1", "--all", "--grep=#"+b.pr+`\b`)
	if err != nil {
		return err
	}
	return b.compare("Find a pull request", dir,
		command{"git log, git tag --contains", []string{"sh", "-c", `git log --all && git tag --contains "$0"`,
			commit}},
		command{"relnotes find", []string{b.relnotes, "find", b.pr, "--offline"}})
}

func (b *bench) lint() error {
	data, err := os.ReadFile(b.changelog)
	if err == nil {
		err = os.WriteFile(filepath.Join(b.scratch, "CHANGELOG.md"), data, 0o644)
	}
	if err != nil {
		return err
	}
	return b.compare(fmt.Sprintf("Lint %d KB", (len(data)+500)/1000), b.scratch,
		command{"relnotes lint", []string{b.relnotes, "lint", "CHANGELOG.md"}},
		command{"markdownlint-cli2", []string{filepath.Join(b.peers, ".bin", "markdownlint-cli2"), "CHANGELOG.md"}})
}

// gitCliff prefers the native binary to npm's wrapper, whose start-up would flatter relnotes.
func (b *bench) gitCliff() string {
	if native, _ := filepath.Glob(filepath.Join(b.peers, "git-cliff-*", "bin", "git-cliff")); len(native) > 0 {
		return native[0]
	}
	return filepath.Join(b.peers, ".bin", "git-cliff")
}
