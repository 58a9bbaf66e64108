package gate

import (
	"context"
	"fmt"

	"github.com/relnotes/relnotes/changelog"
	"github.com/relnotes/relnotes/internal/base/lazyre"
	"github.com/relnotes/relnotes/internal/base/report"
	"github.com/relnotes/relnotes/internal/release"
	"github.com/relnotes/relnotes/internal/repo/workspace"
	"github.com/relnotes/relnotes/internal/text/finding"
	"github.com/relnotes/relnotes/internal/text/markdown"
)

// ErrNothingToRelease is the answer for a component with no changes that call for a release.
const ErrNothingToRelease = report.Refusal("there is nothing to release")

// Next is the version that unreleased changes call for.
type Next struct {
	Component string `json:"component"`
	// Current is empty before the first release. Neither version has a "v".
	Current string `json:"current"`
	Version string `json:"version"`
	Tag     string `json:"tag"`
	// Bump is what the changes need, and Deciding those that need it. A first release has neither.
	Bump     changelog.Bump    `json:"bump"`
	Deciding []changelog.Entry `json:"-"`
	// Guessed is set if no label, type, fragment or written heading backs the bump.
	Guessed bool `json:"-"`
	// ChoresOnly is set if every change is a dependency bump, or has the type chore or build.
	ChoresOnly bool `json:"-"`
	// Findings are the gate's for that version.
	Findings []finding.Finding `json:"-"`

	// reason says what chose the version, where the size of the changes did not.
	reason string
}

// NextOptions adjust the version that the changes call for.
type NextOptions struct {
	// Pre, such as "rc", asks for the next prerelease of it.
	Pre string
	// AtLeast releases a component whatever its own changes are, as when a dependency of it is raised.
	AtLeast changelog.Bump
}

// NextJSON encodes versions as `relnotes next --format json` prints them.
func NextJSON(all []Next) (string, error) {
	return markdown.EncodeJSON(struct {
		Schema int    `json:"schema"`
		Next   []Next `json:"next"`
	}{1, append([]Next{}, all...)})
}

// Next suggests the tag for unreleased changes, and tells the user why. With nothing
// to suggest, the error is a refusal.
func (g Checker) Next(ctx context.Context, request release.Request, pre string) (next Next, err error) {
	request.Version = "Unreleased" // also where its end is a tag
	n, err := g.notes(ctx, request)
	if err != nil {
		return next, err
	}
	if next, err = g.NextOf(ctx, n, NextOptions{Pre: pre}); err == nil {
		g.Explain(next)
	}
	return next, err
}

var prereleaseName = lazyre.New(`^[A-Za-z][A-Za-z-]*$`)

// NextOf is Next for notes that are already written, without the explanation.
func (g Checker) NextOf(ctx context.Context, n *release.Notes, options NextOptions) (next Next, err error) {
	if declared := n.Scope.Written.Prerelease; options.Pre == "" && prereleaseName().MatchString(declared) {
		options.Pre = declared // changesets is in pre mode until `changeset pre exit`
	}
	if options.Pre != "" && !prereleaseName().MatchString(options.Pre) {
		return next, fmt.Errorf("%q can't name a prerelease; "+
			"give --pre a word such as rc or beta, and it is numbered for you", options.Pre)
	}
	c, err := g.candidate(ctx, n)
	if err != nil {
		return next, err
	}
	if next, err = g.nextStable(ctx, c, n, options.AtLeast); err != nil {
		return next, err
	}
	if options.Pre != "" {
		if next.Version, err = c.nextPrerelease(n, next.Version, options.Pre); err != nil {
			return next, err
		}
	}
	severities, err := workspace.Severities(g.Config)
	c.Version = next.Version
	next.Tag, next.Findings = c.tag(c.Version), Gate(c, severities)
	return next, err
}

// ExplainAll is Explain under each tag. With none it returns ErrNothingToRelease.
func (g Checker) ExplainAll(all []Next) error {
	for _, next := range all {
		g.Log.Notice(next.Tag + ":")
		g.Explain(next)
	}
	if len(all) == 0 {
		return ErrNothingToRelease
	}
	return nil
}

// Explain tells the user which changes decide a version, and what the gate finds in it.
func (g Checker) Explain(next Next) {
	const shown = 10
	switch {
	case next.reason != "":
		g.Log.Notice(next.reason)
	case len(next.Deciding) == 0:
		g.Log.Noticef("a %s release follows the packages that it depends on, or is released with", next.Bump)
	default:
		changes := report.Count(len(next.Deciding), "change calls", "changes call")
		g.Log.Noticef("%s for a %s release:", changes, next.Bump)
		for _, entry := range next.Deciding[:min(shown, len(next.Deciding))] {
			g.Log.Noticef("  %s: %s", nameEntry(entry, g.Remote.Links), whyDeciding(entry))
		}
		if more := len(next.Deciding) - shown; more > 0 {
			g.Log.Noticef("  and %d more", more)
		}
	}
	if next.Guessed {
		g.Log.Noticef("%s rests on a guess: no label, type or fragment declares the size of these changes", next.Tag)
	}
	g.warnOf(next.Findings)
}

func whyDeciding(entry changelog.Entry) string {
	switch {
	case entry.Bump != 0:
		return "declared " + entry.Bump.String()
	case entry.Breaking:
		return "breaking"
	case entry.KindGuessed:
		return string(entry.Kind) + ", by its wording"
	default:
		return string(entry.Kind)
	}
}
