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
			"`relnotes explain` shows what was left out, and naming a version releases anyway")
	case len(p.Changes) == 0:
		g.Log.Noticef("%s is prepared already", p.Title())
	case options.DryRun:
		g.Log.Noticef("dry run: would prepare %s; nothing was written", p.Title())
	default:
		err = write(ctx, g.Log, p)
	}
	if options.DryRun || err != nil {
		return textfile.Diff(p.Sorted()), err
	}
	// After the files, since after a kill a record that is behind costs nothing, and one that is ahead loses entries.
	if len(p.Changes) > 0 || options.Command != "" {
		if err := record(ctx, g.Git, p.Records(), options.Command != ""); err != nil {
			return "", err
		}
	}
	if options.Command != "" {
		if err := shell.Run(ctx, g.Log, options.Command, g.Git.Root, p.Environment()); err != nil {
			return "", err
		}
	}
	if len(p.Changes) == 0 && p.InProgress {
		g.Log.Notice("no commit says that it releases, so name the version to `relnotes tag`")
	}
	return p.Text(), nil
}

func write(ctx context.Context, log report.Log, p plan.Plan) error {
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
	return nil
}

// record stores how the sections were written, beside the records of other components.
func record(ctx context.Context, repo *git.Repo, records []prepared.Record, ran bool) error {
	earlier, file, err := prepared.Checkout(ctx, repo)
	if err != nil {
		return err
	}
	for i, r := range records {
		at := slices.IndexFunc(earlier, r.Continues)
		records[i].Ran = ran || at >= 0 && earlier[at].Ran && earlier[at].Tag == r.Tag
		earlier = slices.DeleteFunc(earlier, r.Continues)
	}
	return textfile.Replace(ctx, textfile.Change{File: file, After: []byte(prepared.Trailers(append(records, earlier...)))})
}
