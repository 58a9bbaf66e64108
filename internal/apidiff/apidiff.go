// Package apidiff finds exported Go API and command-line flags that one commit
// has and a later one breaks. It reads git objects and compares syntax, with no
// checkout, build or dependencies. Where syntax can't tell, it reports nothing.
package apidiff

import (
	"cmp"
	"context"
	"slices"

	"github.com/relnotes/relnotes/internal/git"
)

// Change is what happened to a name.
type Change string

// The changes.
const (
	Removed Change = "removed"
	Changed Change = "changed"
	// Added is a new method of an interface, which its implementations lack.
	Added Change = "added"
)

// Break is one thing that code or scripts written for the older commit can't use.
type Break struct {
	// Package is the folder, "." for the top of the repository.
	Package string
	// Name is "Func", "Type.Member" or a flag with its dashes. It is empty for a whole package.
	Name   string
	Flag   bool
	Change Change
	// Before and After describe what was Changed.
	Before, After string
	// File and Line are in the newer commit. What was Removed has its old File and no Line.
	File string
	Line int
	// Commit did it. It is empty if none could be found, as when the older commit
	// is on a branch that was never merged.
	Commit string
}

// Report is the result of a comparison.
type Report struct {
	// Breaks are in order of package and name.
	Breaks []Break
	// Packages counts those that differ and were compared.
	Packages int
	// Unparsed counts files that are absent or not valid Go. Their packages are not compared.
	Unparsed int
	// Copied are the changed folders that were taken for other people's code, and not
	// compared: they lie within a module, and have a licence file but no go.mod.
	Copied []string
}

// Compare returns what the commit to breaks of the commit from, in the files
// for which include is true.
func Compare(ctx context.Context, repo *git.Repo, from, to string, include func(file string) bool) (Report, error) {
	objects, err := repo.Objects(ctx)
	if err != nil {
		return Report{}, err
	}
	defer objects.Close()
	src := newSource(ctx, repo, objects)
	folders, copied := src.changedFolders(from, to, include)
	src.prefetch(func(need func(commit, dir string)) {
		for _, folder := range folders {
			need(from, folder.path)
			need(to, folder.path)
		}
	})
	report := compareFolders(src.at(from), src.at(to), folders)
	report.Copied = copied
	report.Breaks = slices.DeleteFunc(report.Breaks, func(b Break) bool { return !include(b.File) })
	slices.SortStableFunc(report.Breaks, func(a, b Break) int {
		return cmp.Or(cmp.Compare(a.Package, b.Package), cmp.Compare(a.Name, b.Name))
	})
	if err := src.blame(from, to, report.Breaks); err != nil {
		return Report{}, err
	}
	return report, src.err
}

func compareFolders(older, newer *snapshot, folders []folder) Report {
	var report Report
	var edited []string
	for _, folder := range folders {
		if folder.edited {
			edited = append(edited, folder.path)
		}
	}
	for batch := range slices.Chunk(edited, 8) {
		older.preload(newer, batch)
		for _, dir := range batch {
			if unparsed := max(older.pkg(dir).unparsed, newer.pkg(dir).unparsed); unparsed > 0 {
				report.Unparsed += unparsed
				continue
			}
			report.Packages++
			report.Breaks = append(report.Breaks, comparison{older, newer, dir}.breaks()...)
		}
	}
	report.Breaks = withoutMovedFlags(report.Breaks, older, newer, folders)
	return report
}

// comparison is one package at two commits.
type comparison struct {
	older, newer *snapshot
	dir          string
}

func (c comparison) breaks() []Break {
	if c.newer.pkg(c.dir).unparsed > 0 {
		return nil
	}
	return append(c.apiBreaks(), c.lostFlags()...)
}

func (c comparison) removed(name string, old position) Break {
	return Break{Package: c.dir, Name: name, Change: Removed, File: old.file}
}
