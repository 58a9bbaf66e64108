package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"
)

const (
	usualCommits   = 10_000
	commitsPerTag  = 50
	usualChangelog = 1 << 20
	factor         = 10
)

// growth shows how time and memory follow a tenfold input.
func (b *bench) growth() error {
	var sizes [2][]result
	commands := []command{
		{"generate v1.1.1", []string{b.relnotes, "generate", "v1.1.1", "--offline"}},
		{"generate --all", []string{b.relnotes, "generate", "--all", "--offline"}},
		{"find 100", []string{b.relnotes, "find", "100", "--offline"}},
		{"lint", []string{b.relnotes, "lint", "LARGE.md"}},
	}
	for i, times := range []int{1, factor} {
		dir := filepath.Join(b.scratch, fmt.Sprint("size", times))
		err := makeHistory(dir, usualCommits*times)
		if err == nil {
			err = os.WriteFile(filepath.Join(dir, "LARGE.md"), []byte(makeChangelog(usualChangelog*times)), 0o644)
		}
		if err == nil {
			sizes[i], err = b.measure(dir, commands...)
		}
		if err != nil {
			return err
		}
	}
	fmt.Println("\n| Command | 10,000 commits, 200 tags, 1 MB | 100,000 commits, 2,000 tags, 10 MB | Growth of time |" +
		"\n| --- | --- | --- | --- |")
	for i, c := range commands {
		small, large := sizes[0][i], sizes[1][i]
		fmt.Printf("| `%s` | %s, %s | %s, %s | %.1fx |\n", c.name, seconds(small.median()), small.memory(),
			seconds(large.median()), large.memory(), float64(large.median())/float64(small.median()))
	}
	return nil
}

// makeHistory merges one-commit pull requests into a tree of five providers, and tags every fiftieth commit.
func makeHistory(dir string, commits int) error {
	var script strings.Builder
	verbs, providers := []string{"Add", "Fix", "Change", "Remove"}, []string{"aws", "azure", "gce", "oci", "vsphere"}
	commit := func(mark int, message, parents, file string) {
		fmt.Fprintf(&script, "commit refs/heads/main\nmark :%d\ncommitter contributor-%d <c@example.org> %d +0000\ndata %d\n%s\n%sM 644 inline %s\ndata 1\n%d\n",
			mark, mark%200, 1_500_000_000+mark*600, len(message), message, parents, file, mark/2/100%10)
	}
	commit(1, "Start", "", "main.go")
	for pr := 1; pr*2 <= commits; pr++ {
		title, file := fmt.Sprintf("%s option %d", verbs[pr%len(verbs)], pr), fmt.Sprintf("providers/%s/f%d.go",
			providers[pr%len(providers)], pr%100)
		commit(2*pr, title, fmt.Sprintf("from :%d\n", 2*pr-1), file)
		commit(2*pr+1, fmt.Sprintf("Merge pull request #%d from fork/topic\n\n%s", pr, title),
			fmt.Sprintf("from :%d\nmerge :%d\n", 2*pr-1, 2*pr), file)
		if tag := 2 * pr / commitsPerTag; 2*pr%commitsPerTag == 0 {
			fmt.Fprintf(&script, "reset refs/tags/v1.%d.%d\nfrom :%d\n\n", tag/4, tag%4, 2*pr+1)
		}
	}
	return importHistory(dir, script.String())
}

// importHistory makes a repository from the input of git fast-import.
func importHistory(dir, script string) error {
	if _, err := output("", "git", "init", "-q", "-b", "main", dir); err != nil {
		return err
	}
	load := exec.Command("git", "fast-import", "--quiet")
	load.Dir, load.Stdin, load.Stderr = dir, strings.NewReader(script), os.Stderr
	if err := load.Run(); err != nil {
		return err
	}
	_, err := output(dir, "git", "gc", "--quiet") // packs the tags, as a clone has them
	return err
}

func makeChangelog(size int) string {
	var text strings.Builder
	text.WriteString("# Changelog\n")
	day := time.Date(2024, 1, 1, 0, 0, 0, 0, time.UTC)
	for minor := 100_000; text.Len() < size; minor-- {
		fmt.Fprintf(&text, "\n## 1.%d.0 - %s\n\n### Fixed\n\n", minor, day.Format(time.DateOnly))
		for entry := range 20 {
			pr := minor*20 + entry
			fmt.Fprintf(&text, "- Fix the handling of `option_%d` in groups "+
				"([#%[1]d](https://github.com/example/project/pull/%[1]d))\n", pr)
		}
		day = day.AddDate(0, 0, -1)
	}
	return text.String()
}
