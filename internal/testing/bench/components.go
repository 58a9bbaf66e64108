package main

import (
	"fmt"
	"path/filepath"
	"strings"
)

const commitsPerComponent, commitsPerRelease = 100, 10

// components shows how `generate --all` follows the size of a monorepo.
func (b *bench) components() error {
	fmt.Println("\n| Components | Commits | Releases | `generate --all` | CPU time | Memory |\n| --- | --- | --- | --- | --- | --- |")
	for _, count := range []int{125, 250, 500} {
		dir := filepath.Join(b.scratch, fmt.Sprint("components", count))
		if err := makeMonorepo(dir, count); err != nil {
			return err
		}
		results, err := b.measure(dir, command{"generate --all", []string{b.relnotes, "generate", "--all",
			"--offline"}})
		if err != nil {
			return err
		}
		r, commits := results[0], count*commitsPerComponent
		fmt.Printf("| %d | %d | %d | %s | %s | %s |\n", count, commits, commits/commitsPerRelease,
			seconds(r.median()), seconds(r.cpu), r.memory())
	}
	return nil
}

// makeMonorepo changes each package in turn, so that every release's range spans all the others' work.
func makeMonorepo(dir string, components int) error {
	var script strings.Builder
	for i := range components * commitsPerComponent {
		name, round := fmt.Sprintf("package-%dx", i%components), i/components
		message := fmt.Sprintf("Add option %d (#%[1]d)", i+1)
		fmt.Fprintf(&script, "commit refs/heads/main\nmark :%d\ncommitter contributor <c@example.org> %d +0000\ndata %d\n%s\n",
			i+1, 1_500_000_000+i*600, len(message), message)
		file, content := "index.js", fmt.Sprint(i)
		if round == 0 {
			file, content = "package.json", fmt.Sprintf(`{"name": %q}`, name)
		}
		fmt.Fprintf(&script, "M 644 inline packages/%s/%s\ndata %d\n%s\n", name, file, len(content), content)
		if round%commitsPerRelease == commitsPerRelease-1 {
			fmt.Fprintf(&script, "reset refs/tags/%s@1.%d.0\nfrom :%d\n\n", name, round/commitsPerRelease, i+1)
		}
	}
	return importHistory(dir, script.String())
}
