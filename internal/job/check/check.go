// Package check checks that a version fits its changes.
package check

import (
	"context"
	"slices"
	"strings"

	"github.com/relnotes/relnotes/changelog"
	"github.com/relnotes/relnotes/internal/base/report"
	"github.com/relnotes/relnotes/internal/release"
	"github.com/relnotes/relnotes/internal/release/gate"
	"github.com/relnotes/relnotes/internal/release/next"
	"github.com/relnotes/relnotes/internal/text/finding"
)

// Options say which release to check.
type Options struct {
	Request release.Request
	// File is the user's own changelog, or empty for the component's.
	File string
	// Each gives every break a finding of its own.
	Each bool
}

// Run checks the requested version, or for unreleased changes the one that they call for.
func Run(ctx context.Context, g *release.Generator, options Options) ([]finding.Finding, error) {
	checker := gate.Checker{Generator: g, File: options.File}
	n, err := checker.Notes(ctx, options.Request)
	if err != nil {
		return nil, err
	}
	var due next.Version
	if n.Range.Unreleased() {
		if due, err = next.For(ctx, g, n, next.Options{AtLeast: changelog.Patch, File: options.File}); err != nil {
			g.Log.Warn("no version was checked: " + err.Error()) // the files can still be compared
		}
	}
	checked, err := checker.Check(ctx, n, due.Version, options.Each)
	if err != nil {
		return nil, err
	}
	if due.Tag != "" {
		g.Log.Noticef("checking them as %s", due.Tag)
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
	behind, err := next.LeftBehind(ctx, g, n.Range)
	return append(checked.Findings, behind...), err
}
