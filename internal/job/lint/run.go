package lint

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"time"

	"github.com/relnotes/relnotes/internal/release"

	"github.com/relnotes/relnotes/internal/text/textfile"

	"github.com/relnotes/relnotes/internal/base/report"
	"github.com/relnotes/relnotes/internal/config"
	"github.com/relnotes/relnotes/internal/repo/changelogfile"
	"github.com/relnotes/relnotes/internal/repo/history"
	"github.com/relnotes/relnotes/internal/repo/workspace"
)

// Options say which changelogs to lint, and whether to fix them.
type Options struct {
	// Files default to each component's changelog.
	Files       []string
	Since       string
	Fix, DryRun bool
	// Now, if set, is what no release's date may lie beyond.
	Now time.Time
}

// Result is what was found in all the files, after any fixes.
type Result struct {
	FileReport
	// Diff is what a dry run would have written.
	Diff string
}

// Run lints changelogs. It needs no repository and no git, but compares with the tags where there are some.
func Run(ctx context.Context, where workspace.Options, options Options) (result Result, err error) {
	where.Offline = true
	g, err := release.Open(ctx, release.Options{Options: where, Diff: new(false)})
	var settings config.Config
	switch {
	case err == nil:
		defer g.Close()
		settings = g.Config
	case options.Files != nil && ctx.Err() == nil, where.NoRepository(err): // a named file is linted in any case
		g = nil
		settings, err = workspace.ConfigAlone(ctx, where)
	}
	if err != nil {
		return result, err
	}
	files, err := filesToLint(g, where.Dir, options.Files)
	if err != nil {
		return result, err
	}
	var owners map[string]changelogfile.Owners
	if g != nil {
		if owners, err = changelogfile.OwnersByFile(g.Workspace); err != nil && options.Files == nil {
			return result, err
		}
	}
	rules := FileOptions{Policy: settings.Check.Policy, Since: cmp.Or(options.Since, settings.Lint.Since), Now: options.Now}
	if rules.Severities, err = workspace.Severities(settings); err != nil {
		return result, err
	}
	if options.Fix {
		if result.Diff, err = fix(ctx, where.Log, files, rules, options.DryRun); err != nil {
			return result, err
		}
	}
	for _, file := range files {
		rules.NamedForVersion = changelogfile.VersionIn(file.Name) != ""
		rules.tagged = taggedIn(ctx, g, owners, file)
		found, err := File(filepath.ToSlash(file.Name), file.Data, rules)
		if err != nil {
			return result, fmt.Errorf("%s: %w", file.Name, err)
		}
		result.Findings, result.Fixable = append(result.Findings, found.Findings...), result.Fixable+found.Fixable
	}
	return result, nil
}

// fix writes the fixes, or returns their diff. It also replaces the Data of files with the fixed text.
func fix(
	ctx context.Context, log report.Log, files []textfile.File, rules FileOptions, dryRun bool,
) (diff string, err error) {
	var changes []textfile.Change
	for i, file := range files {
		fixed, count, err := FixFile(file.Name, file.Data, rules)
		if err != nil {
			return "", fmt.Errorf("%s: %w", file.Name, err)
		}
		if count == 0 {
			continue
		}
		if err := changelogfile.CheckMarkup(file); err != nil {
			return "", err
		}
		summary := report.Count(count, "finding", "findings") + " fixed"
		changes, files[i].Data = append(changes, textfile.Change{File: file, After: fixed, Summary: summary}), fixed
	}
	return textfile.Write(ctx, log, dryRun, changes...)
}

// filesToLint takes no generator outside a repository.
func filesToLint(g *release.Generator, dir workspace.Dir, named []string) (files []textfile.File, err error) {
	for _, name := range named {
		file, err := changelogfile.Named(dir, name)
		if err != nil {
			return nil, err
		}
		files = append(files, file)
	}
	if files != nil {
		return files, nil
	}
	if g == nil {
		return changelogfile.Local(dir)
	}
	components, err := g.Components.Chosen()
	if err != nil {
		return nil, err
	}
	if !g.PicksComponent() { // the file at the top may be no component's
		components = append([]*history.Component{{}}, components...)
	}
	return changelogfile.DefaultFiles(g.Workspace, components)
}
