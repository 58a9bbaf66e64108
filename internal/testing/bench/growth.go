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
	factor        = 10
	commitsPerTag = 50
	// A package of a made-up monorepo has this many releases, of this many commits each.
	packageReleases, packageCommits = 4, 10
)

// inputs are made-up repositories of the usual size, and what is run on them.
var inputs = []struct {
	size     int
	unit     string
	make     func(dir string, size int) error
	commands []string
}{
	{5000, "commits", makeHistory, []string{"generate v1.1.1", "generate --all", "next", "find 100"}},
	{20, "packages", makeMonorepo, []string{"generate --all", "next --all", "prepare --all --dry-run",
		"tag --all --dry-run", "update --all --dry-run", "learn --dry-run", "lint"}},
	{1000, "KB of changelog", makeChangelog, []string{"lint CHANGELOG.md"}},
}

// growth shows how time and memory follow a tenfold input.
func (b *bench) growth() error {
	printHead("Usual size", "Command", "At that size", "At ten times it", "Growth", "Memory at ten times")
	for _, input := range inputs {
		var dirs [2]string
		for i, size := range []int{input.size, factor * input.size} {
			dirs[i] = filepath.Join(b.scratch, fmt.Sprint(size, " ", input.unit))
			if err := input.make(dirs[i], size); err != nil {
				return err
			}
		}
		for _, command := range input.commands {
			var sizes [2][]result
			for i, dir := range dirs {
				var err error
				if sizes[i], err = b.measure(dir, b.budget, b.ours(strings.Fields(command)...)...); err != nil {
					return err
				}
			}
			var growth ratios
			for i, small := range sizes[0] {
				growth = append(growth, ratiosOf(sizes[1][i:i+1], small)...)
			}
			printRow(fmt.Sprint(input.size, " ", input.unit), "`"+command+"`", beforeAndAfter(sizes[0], result.String),
				beforeAndAfter(sizes[1], result.String), growth.String(), memory(sizes[1]))
		}
	}
	return nil
}

// makeMonorepo changes each package in turn, so that every release's range spans all the others' work.
// Each release writes its package's changelog, and some work is left unreleased.
func makeMonorepo(dir string, packages int) error {
	var script strings.Builder
	file := func(name, content string) {
		fmt.Fprintf(&script, "M 644 inline %s\ndata %d\n%s\n", name, len(content), content)
	}
	changelogs := make([]string, packages)
	for i := range packages * (packageReleases*packageCommits + 2) {
		own, round, date := i%packages, i/packages, time.Unix(int64(1_500_000_000+i*600), 0).UTC()
		name, message := fmt.Sprintf("package-%dx", own), fmt.Sprintf("Add option %d (#%[1]d)", i+1)
		fmt.Fprintf(&script, "commit refs/heads/main\nmark :%d\ncommitter contributor <c@example.org> %d +0000\n"+
			"data %d\n%s\n", i+1, date.Unix(), len(message), message)
		folder, version := "packages/"+name+"/", fmt.Sprintf("1.%d.0", round/packageCommits)
		file(folder+"index.js", fmt.Sprint(i))
		releases := round%packageCommits == packageCommits-1
		if round == 0 || releases {
			file(folder+"package.json", fmt.Sprintf(`{"name": %q, "version": %q}`, name, version))
		}
		if releases {
			section := fmt.Sprintf("\n## %s - %s\n\n", version, date.Format(time.DateOnly))
			for earlier := 0; earlier < packageCommits; earlier += 2 {
				section += fmt.Sprintf("- Add option %d (#%[1]d)\n", i+1-earlier*packages)
			}
			changelogs[own] = section + changelogs[own]
			file(folder+"CHANGELOG.md", "# Changelog\n"+changelogs[own])
			fmt.Fprintf(&script, "reset refs/tags/%s@%s\nfrom :%d\n\n", name, version, i+1)
		}
	}
	return importHistory(dir, script.String())
}

// makeHistory merges one-commit pull requests into a tree of five providers, and tags every fiftieth commit.
func makeHistory(dir string, commits int) error {
	var script strings.Builder
	verbs, providers := []string{"Add", "Fix", "Change", "Remove"}, []string{"aws", "azure", "gce", "oci", "vsphere"}
	commit := func(mark int, message, parents, file string) {
		fmt.Fprintf(&script, "commit refs/heads/main\nmark :%d\ncommitter contributor-%d <c@example.org> %d +0000\n"+
			"data %d\n%s\n%sM 644 inline %s\ndata 1\n%d\n",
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
	if _, err := output(dir, "git", "pack-refs", "--all"); err != nil { // as a clone has them
		return err
	}
	_, err := output(dir, "git", "reset", "--quiet", "--hard")
	return err
}

func makeChangelog(dir string, kilobytes int) error {
	var text strings.Builder
	text.WriteString("# Changelog\n")
	day := time.Date(2024, 1, 1, 0, 0, 0, 0, time.UTC)
	for minor := 100_000; text.Len() < 1000*kilobytes; minor-- {
		fmt.Fprintf(&text, "\n## 1.%d.0 - %s\n\n### Fixed\n\n", minor, day.Format(time.DateOnly))
		for entry := range 20 {
			pr := minor*20 + entry
			fmt.Fprintf(&text, "- Fix the handling of `option_%d` in groups "+
				"([#%[1]d](https://github.com/example/project/pull/%[1]d))\n", pr)
		}
		day = day.AddDate(0, 0, -1)
	}
	if err := os.Mkdir(dir, 0o755); err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(dir, "CHANGELOG.md"), []byte(text.String()), 0o644)
}
