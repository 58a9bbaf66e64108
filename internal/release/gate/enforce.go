package gate

import (
	"context"

	"github.com/relnotes/relnotes/internal/base/report"
	"github.com/relnotes/relnotes/internal/base/sliceutil"
	"github.com/relnotes/relnotes/internal/release"
	"github.com/relnotes/relnotes/internal/text/finding"
)

// Enforce is for commands that write a release somewhere. It logs the findings, and refuses on an error unless
// force is set.
func (g Checker) Enforce(ctx context.Context, n *release.Notes, force bool) error {
	findings, err := g.Findings(ctx, n)
	switch {
	case err != nil && force:
		g.Generator.Log.Warn("the version was not checked: " + report.Message(err))
	case err != nil:
		return err
	case force || finding.Count(findings, finding.Error) == 0:
		Warn(g.Generator.Log, findings)
	default:
		for _, found := range findings {
			if found.Severity != finding.Note {
				g.Generator.Log.Notice(found.String())
			}
		}
		return report.Refusef("%s is too small for its changes, so nothing was written; "+
			"choose a version that fits, or pass --force", n.Range.Tag.Name)
	}
	return nil
}

// Warn logs errors and warnings as warnings, and returns how many. Only the check command shows notes.
func Warn(log report.Log, findings []finding.Finding) (printed int) {
	for _, found := range findings {
		if found.Severity != finding.Note {
			found.Severity = finding.Warning
			log.Notice(found.String())
			printed++
		}
	}
	return printed
}

// Advice is what Findings returned for each release.
type Advice []checked

type checked struct {
	findings []finding.Finding
	err      error
}

// Advise checks the versions of releases that are only printed.
func (g Checker) Advise(ctx context.Context, all []*release.Notes) Advice {
	return sliceutil.Map(all, func(n *release.Notes) (c checked) {
		c.findings, c.err = g.Findings(ctx, n)
		return c
	})
}

// Give logs the findings as warnings. With strict, they fail the run.
func (a Advice) Give(log report.Log, strict bool) error {
	warnings := 0
	for _, c := range a {
		if c.err != nil && strict {
			return c.err
		} else if c.err != nil {
			log.Warn("the version was not checked: " + report.Message(c.err))
		}
		warnings += Warn(log, c.findings)
	}
	if strict && warnings > 0 {
		return report.Refusef("%s about the version, and --strict is set",
			report.Count(warnings, "warning", "warnings"))
	}
	return nil
}
