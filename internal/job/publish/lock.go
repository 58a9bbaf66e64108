package publish

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/relnotes/relnotes/internal/config"
	"github.com/relnotes/relnotes/internal/forge"
	"github.com/relnotes/relnotes/internal/repo/workspace"
	"github.com/relnotes/relnotes/internal/text/markdown"
)

// lockMarker is stored in comments, so every later version must find it.
const (
	lockMarkerStart = "<!-- relnotes:lock v"
	lockMarker      = lockMarkerStart + "1 -->"
)

// DefaultLockAge applies where neither the user nor the config gives one.
const DefaultLockAge config.Age = "30d"

// LockOptions add to the config's.
type LockOptions struct {
	config.Lock
	// Limit, if above zero, is the most issues to lock.
	Limit int
	// Yes locks them. Without it they are only listed.
	Yes, DryRun bool
	Now         time.Time
}

// Lock locks the issues that have long been closed and quiet.
func Lock(ctx context.Context, w *workspace.Workspace, options LockOptions, out Output) error {
	if options.Limit < 0 {
		return errors.New("the limit can't be negative; leave it out to lock all that are due")
	}
	client, err := w.Remote.Client()
	if err != nil {
		return err
	}
	configured := w.Config.Lock
	age, err := cmp.Or(options.After, configured.After, DefaultLockAge).Duration()
	if err != nil {
		return fmt.Errorf("--after: %w", err)
	}
	exempt := slices.Concat(configured.ExemptLabels, options.ExemptLabels)
	due, err := dueIssues(ctx, client, options.Now.Add(-age), exempt)
	if err != nil {
		return err
	}
	if options.Limit > 0 && len(due) > options.Limit {
		w.Log.Noticef("%d issues are due; taking the oldest %d", len(due), options.Limit)
		due = due[:options.Limit]
	}
	writer := newIssueWriter(w, client, options.DryRun || !options.Yes, out)
	err = writer.lock(ctx, due, cmp.Or(options.Comment, configured.Comment))
	if err == nil && len(due) > 0 && !options.Yes {
		w.Log.Notice("pass --yes to lock them")
	}
	return err
}

// dueIssues returns the unlocked issues that have been closed and quiet since cutoff and have no exempt label.
func dueIssues(
	ctx context.Context, issues forge.Issues, cutoff time.Time, exempt []string,
) (due []forge.ClosedIssue, _ error) {
	closed, err := issues.ClosedIssues(ctx)
	if err != nil {
		return nil, err
	}
	isExempt := func(label string) bool {
		return slices.ContainsFunc(exempt, func(name string) bool {
			return strings.EqualFold(strings.TrimSpace(name), label)
		})
	}
	for _, issue := range closed {
		if issue.Locked || issue.ClosedAt.After(cutoff) || slices.ContainsFunc(issue.Labels, isExempt) {
			continue
		}
		quiet := !issue.UpdatedAt.After(cutoff)
		if !quiet {
			if quiet, err = hasUnfinishedLock(ctx, issue); err != nil {
				return nil, err
			}
		}
		if quiet {
			due = append(due, issue)
		}
	}
	return due, nil
}

// hasUnfinishedLock reports whether the last thing to happen was the comment of a run
// that failed before it locked. Anything later, such as an unlock, is activity.
func hasUnfinishedLock(ctx context.Context, issue forge.ClosedIssue) (bool, error) {
	const slack = 5 * time.Second // the forge stamps the issue just after the comment
	last, err := issue.LastComment(ctx)
	return strings.Contains(last.Body, lockMarkerStart) && issue.UpdatedAt.Sub(last.Time) <= slack, err
}

// lock locks the issues, each after a comment if farewell is not empty.
func (w *issueWriter) lock(ctx context.Context, due []forge.ClosedIssue, farewell string) error {
	text, err := comment(w.links.Kind, lockMarker, markdown.Note(farewell))
	if err != nil {
		return err
	}
	issues := make([]forge.Issue, len(due))
	for i := range due {
		issues[i] = due[i].Issue
	}
	return w.each(issues, "locked", func(i int) (skip, error) {
		issue := due[i]
		if text != lockMarker && !w.dryRun {
			last, err := issue.LastComment(ctx)
			if err == nil && !strings.Contains(last.Body, lockMarkerStart) {
				err = w.write(ctx, func() error { return w.issues.Comment(ctx, issue.Issue, text) })
			}
			if err != nil {
				return "", err
			}
		}
		return "", w.write(ctx, func() error { return w.issues.Lock(ctx, issue.Number) })
	})
}
