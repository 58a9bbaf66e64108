package main

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/relnotes/relnotes/internal/base/sliceutil"
)

// logPass is the floor: the least that git must do for a tool that looks at files.
var logPass = []string{"git", "log", "--name-only", "--no-renames"}

// ratios are each binary's time over a reference's, or 0 where either could not do the job.
type ratios []float64

func ratiosOf(ours []result, reference result) (all ratios) {
	for _, r := range ours {
		if all = append(all, 0); reference.seconds > 0 {
			all[len(all)-1] = r.seconds / reference.seconds
		}
	}
	return all
}

func (all ratios) String() string {
	return beforeAndAfter(all, func(ratio float64) string {
		if ratio == 0 {
			return "fails"
		}
		return fmt.Sprintf("%.2fx", ratio)
	})
}

// geometricMean leaves out the repositories on which any binary failed.
func geometricMean(repos []ratios) (mean ratios) {
	repos = sliceutil.Filter(repos, func(r ratios) bool { return !slices.Contains(r, 0) })
	if len(repos) == 0 {
		return ratios{0}
	}
	for binary := range repos[0] {
		sum := 0.0
		for _, r := range repos {
			sum += math.Log(r[binary])
		}
		mean = append(mean, math.Exp(sum/float64(len(repos))))
	}
	return mean
}

func (r result) String() string {
	switch {
	case r.timedOut:
		return fmt.Sprintf("over %.0f s", r.seconds)
	case r.seconds == 0:
		return "fails"
	case r.seconds < 1:
		return fmt.Sprintf("%.0f ms", 1000*r.seconds)
	default:
		return fmt.Sprintf("%.2f s", r.seconds)
	}
}

func memory(all []result) string {
	return beforeAndAfter(all, func(r result) string { return fmt.Sprint((r.peakKB + 512) / 1024) }) + " MB"
}

func beforeAndAfter[T any](values []T, format func(T) string) string {
	return strings.Join(sliceutil.Map(values, format), " → ")
}

func printRow(cells ...string) {
	fmt.Println(strings.ReplaceAll("| "+strings.Join(cells, " | ")+" |", "  ", " ")) // an empty cell is one space
}

func printHead(cells ...string) {
	fmt.Println()
	printRow(cells...)
	printRow(slices.Repeat([]string{"---"}, len(cells))...)
}

// besideGitCliff gives the time of relnotes as a multiple of git-cliff's, with that tool's defaults.
func (b *bench) besideGitCliff(repos []repository) error {
	printHead("Repository", "Commits", "git-cliff, one release", "`generate --diff=false`", "`generate`",
		"git-cliff, every release", "`generate --all`")
	byGroup := map[string][3][]ratios{}
	for _, r := range repos {
		cliff, n := []string{b.gitCliff, "--offline"}, len(b.binaries)
		one, err := b.measure(r.dir, b.budget, slices.Concat([][]string{append(cliff, r.previous+".."+r.tag)},
			b.ours("generate", r.tag, "--diff=false"), b.ours("generate", r.tag))...)
		if err != nil {
			return err
		}
		every, err := b.measure(r.dir, 2*b.budget, append(b.ours("generate", "--all"), cliff)...)
		if err != nil {
			return err
		}
		row := []ratios{ratiosOf(one[1:1+n], one[0]), ratiosOf(one[1+n:], one[0]), ratiosOf(every[:n], every[n])}
		printRow(r.slug+" "+r.tag, fmt.Sprint(r.commits), one[0].String(), row[0].String(), row[1].String(),
			every[n].String(), row[2].String())
		columns := byGroup[r.group]
		for i := range row {
			columns[i] = append(columns[i], row[i])
		}
		byGroup[r.group] = columns
	}
	printMeans := func(which string, columns [3][]ratios) {
		if count := len(columns[0]); count > 0 {
			printRow(fmt.Sprintf("**Mean of the %d %s**", count, which), "", "", geometricMean(columns[0]).String(),
				geometricMean(columns[1]).String(), "", geometricMean(columns[2]).String())
		}
	}
	printMeans("tuned on", byGroup[tuned])
	printMeans("not tuned on", byGroup[untuned])
	return nil
}

// commands are the others that work without a forge. TAG, PREVIOUS and CHANGE stand for a repository's own.
var commands = []string{
	"generate", "explain TAG", "upgrade PREVIOUS TAG", "find CHANGE",
	"next", "next --all", "check TAG", "audit TAG", "show TAG", "lint", "learn --dry-run",
	"update TAG --dry-run", "update --all --dry-run", "prepare --all --dry-run", "tag --all --dry-run",
}

// everyCommand gives each command's time as a multiple of one pass of git over all history.
func (b *bench) everyCommand(repos []repository) error {
	head := []string{"Command", "Mean of the ordinary ones"}
	floors := []string{"`git log --all --name-only --no-renames`", "1.00x"}
	ordinary, cells := make([][]ratios, len(commands)), make([][]string, len(commands))
	for _, r := range repos {
		floor, err := b.measure(r.dir, 2*b.budget, append(logPass, "--all"))
		if err != nil {
			return err
		}
		if !r.ordinary() {
			head, floors = append(head, r.name()), append(floors, floor[0].String())
		}
		own := strings.NewReplacer("TAG", r.tag, "PREVIOUS", r.previous, "CHANGE", r.change)
		for i, command := range commands {
			ours, err := b.measure(r.dir, b.budget/4, b.ours(strings.Fields(own.Replace(command))...)...)
			if err != nil {
				return err
			}
			if relative := ratiosOf(ours, floor[0]); r.ordinary() {
				ordinary[i] = append(ordinary[i], relative)
			} else {
				cells[i] = append(cells[i], relative.String()+", "+memory(ours))
			}
		}
	}
	printHead(head...)
	printRow(floors...)
	for i, command := range commands {
		printRow(append([]string{"`" + command + "`", geometricMean(ordinary[i]).String()}, cells[i]...)...)
	}
	return nil
}
