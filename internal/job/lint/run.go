package lint

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"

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
}

// Result is what was found in all the files, after any fixes.
type Result struct {
	FileReport
	// Diff is what a dry run would have written.
	Diff string
}

// Run lints changelogs. It needs no repository and no git.
func Run(ctx context.Context, where workspace.Options, options Options) (result Result, err error) {
	files, settings, err := filesToLint(ctx, where, options.Files)
	if err != nil {
		return result, err
	}
	rules := FileOptions{Policy: settings.Check.Policy, Since: cmp.Or(options.Since, settings.Lint.Since)}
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
	ctx context.Context, log report.Log, files []workspace.File, rules FileOptions, dryRun bool,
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
		if err := changelogfile.CheckMarkdown(file); err != nil {
			return "", err
		}
		summary := report.Count(count, "finding", "findings") + " fixed"
		changes, files[i].Data = append(changes, textfile.Change{File: file, After: fixed, Summary: summary}), fixed
	}
	return textfile.Write(ctx, log, dryRun, changes...)
}

func filesToLint(
	ctx context.Context, where workspace.Options, named []string,
) (files []workspace.File, settings config.Config, err error) {
	for _, name := range named {
		file, err := changelogfile.Named(where.Dir, name)
		if err != nil {
			return nil, settings, err
		}
		files = append(files, file)
	}
	if files != nil {
		settings, err = workspace.ConfigAlone(ctx, where)
		return files, settings, err
	}
	w, err := workspace.Open(ctx, where)
	if where.NoRepository(err) {
		if files, err = changelogfile.Local(where.Dir); err == nil {
			settings, err = workspace.ConfigAlone(ctx, where)
		}
		return files, settings, err
	} else if err != nil {
		return nil, settings, err
	}
	defer w.Close()
	components, err := w.Components.Chosen()
	if err != nil {
		return nil, settings, err
	}
	if w.Component == "" && w.Git.Prefix == "" { // the file at the top may be no component's
		components = append([]*history.Component{{}}, components...)
	}
	files, err = changelogfile.DefaultFiles(w, components)
	return files, w.Config, err
}
