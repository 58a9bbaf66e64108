package gate

import (
	"cmp"
	"context"
	"slices"

	"github.com/relnotes/relnotes/internal/config"
	"github.com/relnotes/relnotes/internal/release"
	"github.com/relnotes/relnotes/internal/repo/history"
	"github.com/relnotes/relnotes/internal/repo/surface"
	"github.com/relnotes/relnotes/internal/repo/workspace"
	"github.com/relnotes/relnotes/internal/text/finding"
)

// Checked is the result of checking a release.
type Checked struct {
	Findings []finding.Finding
	Compared surface.Report
}

// Check checks a version against its changes, and compares the files at the two ends of its range.
// next is the version for unreleased changes. each gives every break a finding of its own.
func (g Checker) Check(ctx context.Context, n *release.Notes, next string, each bool) (checked Checked, err error) {
	severities, err := workspace.Severities(g.Generator.Config)
	if err != nil {
		return checked, err
	}
	c, err := g.Candidate(ctx, n)
	if err != nil {
		return checked, err
	}
	c.Version = cmp.Or(c.Version, next)
	checked = Checked{Findings: Gate(c, severities)}
	if n.Range.From.Commit == "" || !anyBreakRuleOn(severities) {
		return checked, nil
	}
	if checked.Compared, err = surface.Compare(ctx, g.Generator.Git, g.comparison(n, severities)); err != nil {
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
	request := g.Generator.DiffRequest(n.Scope, n.Range.From.Commit, n.Range.To.Commit, changes)
	own, ignored := request.Include, config.NewPathSet(g.Generator.Config.Check.Ignore)
	request.Include = func(file string) bool { return own(file) && !ignored.Has(file) }
	request.GoAPI = severities[goAPIBreak.Name] != finding.Off
	_, request.AllGoAPI = severities[goAPIBreak.Name] // a project that sets the rule wants it
	return request
}
