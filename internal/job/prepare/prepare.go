// Package prepare edits a checkout's changelogs and version files for a release.
package prepare

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/relnotes/relnotes/internal/base/report"
	"github.com/relnotes/relnotes/internal/base/shell"
	"github.com/relnotes/relnotes/internal/git"
	"github.com/relnotes/relnotes/internal/release"
	"github.com/relnotes/relnotes/internal/release/next"
	"github.com/relnotes/relnotes/internal/release/plan"
	"github.com/relnotes/relnotes/internal/release/prepared"
	"github.com/relnotes/relnotes/internal/text/textfile"
)

// Options say what to release, and how.
type Options struct {
	plan.Options
	// Command is a line of shell to run once the files are written, or empty.
	Command string
	DryRun  bool
}

// Run edits the work tree for a release, and returns its notes or a dry run's diff.
// It plans every file before it writes any.
func Run(ctx context.Context, g *release.Generator, options Options) (string, error) {
	if g.Git.Bare {
		return "", errors.New("there is no work tree; run relnotes in a checkout")
	}
	p, err := plan.Make(ctx, g, options.Options)
	switch {
	case err != nil:
		return "", err
	case p.Releases == nil:
		return "", report.Hint(next.ErrNothingToRelease,
			"`relnotes generate` tells what was omitted, and naming a version releases anyway")
	case len(p.Changes) == 0:
		g.Log.Noticef("%s is prepared already", p.Title())
	case options.DryRun:
		g.Log.Noticef("dry run: would prepare %s; nothing was written", p.Title())
	default:
		err = write(ctx, g.Git, g.Log, p)
	}
	if options.DryRun || err != nil {
		return textfile.Diff(p.Sorted()), err
	}
	if options.Command != "" {
		if err := shell.Run(ctx, g.Log, options.Command, g.Git.Root, p.Environment()); err != nil {
			return "", err
		}
	}
	if options.Command != "" || len(p.Changes) == 0 && p.InProgress {
		g.Log.Noticef("commit with the title %q, by which `relnotes tag` knows the release", prepared.TitlePrefix+p.Title())
	}
	return p.Text(), nil
}

func write(ctx context.Context, repo *git.Repo, log report.Log, p plan.Plan) error {
	if err := textfile.Replace(ctx, p.Sorted()...); err != nil {
		return err
	}
	var names []string
	for _, change := range p.Sorted() {
		if !change.Delete {
			names = append(names, change.Name)
		}
	}
	log.Noticef("prepared %s in %s", p.Title(), strings.Join(names, ", "))
	if deleted := len(p.Changes) - len(names); deleted > 0 {
		log.Noticef("deleted %s that it used up", report.Count(deleted, "file", "files"))
	}
	// Last, since after a kill a record that is behind its section costs nothing, and one that is ahead loses entries.
	earlier, file, err := prepared.Checkout(ctx, repo)
	if err != nil {
		return err
	}
	earlier = slices.DeleteFunc(earlier, func(old prepared.Record) bool {
		return slices.ContainsFunc(p.Releases, func(r plan.Release) bool { return r.Continues(old) })
	})
	return textfile.Replace(ctx, textfile.Change{File: file, After: []byte(prepared.Trailers(append(p.Records(), earlier...)))})
}
