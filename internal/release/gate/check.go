package gate

import (
	"context"
	"slices"
	"strings"

	"github.com/relnotes/relnotes/changelog"
	"github.com/relnotes/relnotes/internal/base/report"
	"github.com/relnotes/relnotes/internal/config"
	"github.com/relnotes/relnotes/internal/release"
	"github.com/relnotes/relnotes/internal/repo/history"
	"github.com/relnotes/relnotes/internal/repo/surface"
	"github.com/relnotes/relnotes/internal/repo/workspace"
	"github.com/relnotes/relnotes/internal/text/finding"
)

// Check checks a version against its changes, and compares the files at the two ends
// of its range. each gives every break a finding of its own.
func (g Checker) Check(ctx context.Context, request release.Request, each bool) ([]finding.Finding, error) {
	n, err := g.notes(ctx, request)
	if err != nil {
		return nil, err
	}
	checked, err := g.CheckNotes(ctx, n, each)
	if err != nil {
		return nil, err
	}
	if c := checked.Candidate; n.Range.Unreleased() && c.Version != "" {
		g.Log.Noticef("checking them as %s", c.tag(c.Version))
	}
	compared := checked.Compared
	if compared.GoPackages > 0 {
		g.Log.Noticef("compared the exported API and flags of %s; "+
			"behaviour, constants' values, dependencies and flags named at run time can't be seen",
			report.Count(compared.GoPackages, "changed Go package", "changed Go packages"))
	}
	if len(compared.Copied) > 0 {
		g.Log.Noticef("not compared, as copied code with a licence file of its own: %s",
			strings.Join(compared.Copied, ", "))
	}
	told := func(file string) bool { return slices.Contains(n.Unparsed, file) }
	g.NoticeUnparsed(slices.DeleteFunc(compared.Unparsed, told))
	return checked.Findings, nil
}

// Checked is the result of checking a release.
type Checked struct {
	// Candidate has the next version where the release has none.
	Candidate Candidate
	Findings  []finding.Finding
	Compared  surface.Report
}

// CheckNotes is Check for notes that are already written.
func (g Checker) CheckNotes(ctx context.Context, n *release.Notes, each bool) (checked Checked, err error) {
	severities, err := workspace.Severities(g.Config)
	if err != nil {
		return checked, err
	}
	c, err := g.candidate(ctx, n)
	if err != nil {
		return checked, err
	}
	if n.Range.Unreleased() {
		next, err := g.nextStable(ctx, c, n, changelog.Patch)
		if c.Version = next.Version; err != nil { // the files can still be compared
			g.Log.Warn("no version was checked: " + err.Error())
		}
	}
	checked = Checked{Candidate: c, Findings: Gate(c, severities)}
	if n.Range.From.Commit == "" || !anyBreakRuleOn(severities) {
		return checked, nil
	}
	if checked.Compared, err = surface.Compare(ctx, g.Git, g.comparison(n, severities)); err != nil {
		return checked, err
	}
	checked.Findings = append(checked.Findings, Breaks(c, checked.Compared.Items, each, severities)...)
	return checked, nil
}

// comparison is the request of the notes' own diff, with Go API added and check.ignore left out.
func (g Checker) comparison(n *release.Notes, severities finding.Severities) surface.Request {
	var changes []*history.Change
	for _, decision := range slices.Backward(n.Decisions) {
		changes = append(changes, decision.Change)
	}
	request := g.DiffRequest(n.Scope, n.Range.From.Commit, n.Range.To.Commit, changes)
	own, ignored := request.Include, config.NewPathSet(g.Config.Check.Ignore)
	request.Include = func(file string) bool { return own(file) && !ignored.Has(file) }
	request.GoAPI = severities[goAPIBreak.Name] != finding.Off
	return request
}
