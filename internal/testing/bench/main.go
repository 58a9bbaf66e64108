// Command bench times relnotes beside git and git-cliff, on public repositories and on
// made-up histories, and prints Markdown tables. `make bench` runs it.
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
	// binaries are the builds to time: the earlier one, if there is one, and then the current one.
	binaries        []string
	gitCliff        string
	clones, scratch string
	runs            int
	limit, budget   time.Duration
	cpu             bool
}

func main() {
	log.SetFlags(0)
	var b bench
	relnotes := flag.String("relnotes", "bin/relnotes", "the binary to time")
	before := flag.String("before", "", "an earlier binary to time beside it")
	peers := flag.String("peers", ".tools/node_modules", "where npm put git-cliff")
	repos := flag.String("repos", "tuned,untuned,monorepo", "groups, names from the list, or OWNER/NAME@TAG")
	tables := flag.String("tables", "git-cliff,commands,growth", "the tables to print")
	flag.StringVar(&b.clones, "clones", ".tools/clones", "a folder of clones by name; missing ones are cloned into it")
	flag.IntVar(&b.runs, "runs", 15, "runs of each command, of which the median counts; slow commands get fewer")
	flag.DurationVar(&b.budget, "budget", 250*time.Millisecond, "how long one command may be repeated for")
	flag.DurationVar(&b.limit, "limit", 30*time.Second, "when to give up on a command")
	flag.BoolVar(&b.cpu, "cpu", false, "report CPU time, which a busy machine disturbs less, in place of wall time")
	flag.Parse()
	err := b.findBinaries(*peers, *before, *relnotes)
	if err == nil {
		err = b.run(strings.Split(*repos, ","), strings.Split(*tables, ","))
	}
	if err != nil {
		log.Fatal(err)
	}
}

func (b *bench) findBinaries(peers string, binaries ...string) (err error) {
	for _, binary := range binaries {
		if binary == "" {
			continue
		}
		if binary, err = filepath.Abs(binary); err != nil {
			return err
		}
		b.binaries = append(b.binaries, binary)
	}
	// npm's wrapper would add Node's start-up, which flatters relnotes.
	native, _ := filepath.Glob(filepath.Join(peers, "git-cliff-*", "bin", "git-cliff*"))
	if len(native) == 0 {
		return fmt.Errorf("%s has no git-cliff; run `make bench`, which installs it", peers)
	}
	b.gitCliff, err = filepath.Abs(native[0])
	return err
}

func (b *bench) run(names, tables []string) (err error) {
	if b.scratch, err = os.MkdirTemp("", "relnotes-bench-"); err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(b.scratch)) }()
	var repos []repository
	if !slices.Equal(tables, []string{"growth"}) {
		if repos, err = b.open(names); err != nil {
			return err
		}
	}
	for _, table := range tables {
		switch table {
		case "git-cliff":
			err = b.besideGitCliff(repos)
		case "commands":
			err = b.everyCommand(repos)
		case "growth":
			err = b.growth()
		default:
			err = fmt.Errorf("there is no table %q; choose from git-cliff, commands and growth", table)
		}
		if err != nil {
			return err
		}
	}
	return nil
}
