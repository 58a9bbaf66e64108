package publish

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/relnotes/relnotes/internal/base/report"
	"github.com/relnotes/relnotes/internal/forge"
	"github.com/relnotes/relnotes/internal/repo/workspace"
	"github.com/relnotes/relnotes/internal/text/link"
)

// Output takes results as they come, each in whole lines.
type Output func(text string) error

// issueWriter writes to the issues of one repository at the pace that the forge asks for.
type issueWriter struct {
	issues forge.Issues
	links  link.Links
	// dryRun reports what would be done, and writes nothing.
	dryRun bool
	out    Output
	log    report.Log
	// pause takes each pause. reason is empty for the usual one between writes.
	pause  func(ctx context.Context, reason string, d time.Duration) error
	writes int
}

func newIssueWriter(w *workspace.Workspace, issues forge.Issues, dryRun bool, out Output) *issueWriter {
	return &issueWriter{issues: issues, links: w.Remote.Links, dryRun: dryRun, out: out, log: w.Log, pause: w.Log.Pause}
}

// skip is a reason to leave an issue alone.
type skip string

const (
	alreadyAnnounced skip = "already announced"
	locked           skip = "locked"
	stillOpen        skip = "still open"
	elsewhere        skip = "in another repository"
)

func (w *issueWriter) write(ctx context.Context, request func() error) error {
	if w.dryRun {
		return nil
	}
	if limits := forge.LimitsOf(w.links.Kind); w.writes > 0 {
		reason, pause := "", limits.WriteGap
		if perHour := limits.WritesPerHour; perHour > 0 && w.writes%perHour == 0 {
			reason = fmt.Sprintf("%s allows %d writes an hour", w.links.Kind.Name(), perHour)
			pause = time.Hour - time.Duration(perHour-1)*limits.WriteGap
		}
		if err := w.pause(ctx, reason, pause); err != nil {
			return err
		}
	}
	w.writes++
	return request()
}

// each does a job for each issue, until an error that would hit the others too. It prints a line for each
// and a count at the end, also after a failure. done is the word for an issue that was not skipped.
func (w *issueWriter) each(issues []forge.Issue, done string, job func(index int) (skip, error)) (err error) {
	if w.dryRun {
		done = "to be " + done
	}
	counts := map[skip]int{}
	defer func() { w.log.Notice(summary(counts, done, err != nil)) }()
	for i, issue := range issues {
		skipped, err := job(i)
		for _, reason := range []error{forge.ErrLocked, forge.ErrDeleted, forge.ErrTransferred} {
			if errors.Is(err, reason) {
				skipped, err = skip(reason.Error()), nil
			}
		}
		if err != nil {
			return err
		}
		counts[skipped]++
		what := done
		if skipped != "" {
			what = "skipped, " + string(skipped)
		}
		line := fmt.Sprintf("[%d/%d] %s %s: %s", i+1, len(issues), forge.CiteIssue(w.links, issue), what, issue.Title)
		if err := w.out(strings.TrimSuffix(line, ": ") + "\n"); err != nil {
			return err
		}
	}
	return nil
}

func summary(counts map[skip]int, done string, failed bool) string {
	text := fmt.Sprintf("%d %s", counts[""], done)
	for _, reason := range slices.Sorted(maps.Keys(counts)) {
		if reason != "" {
			text += fmt.Sprintf(", %d %s", counts[reason], reason)
		}
	}
	if failed {
		text += "; stopped early, and safe to run again"
	}
	return text
}

// comment joins paragraphs, and ends them with the hidden marker.
func comment(kind link.Kind, marker string, paragraphs ...string) (string, error) {
	var text string
	for _, paragraph := range paragraphs {
		if strings.TrimSpace(paragraph) != "" {
			text += strings.Trim(paragraph, "\n") + "\n\n"
		}
	}
	text += marker
	if limit := forge.LimitsOf(kind).Comment; len(text) > limit {
		return "", fmt.Errorf("the comment has %d bytes, and %s takes %d; shorten it", len(text), kind.Name(), limit)
	}
	return text, nil
}
