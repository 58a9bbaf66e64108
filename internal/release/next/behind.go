package next

import (
	"context"

	"github.com/relnotes/relnotes/internal/release"
	"github.com/relnotes/relnotes/internal/release/versionfiles"
	"github.com/relnotes/relnotes/internal/repo/history"
	"github.com/relnotes/relnotes/internal/repo/workspace"
	"github.com/relnotes/relnotes/internal/text/finding"
)

var versionLeftBehind = finding.Define("version-left-behind", finding.Warning,
	"A file that had the last release's version at its tag does not have this release's.")

// LeftBehind has a finding for each version file that a tagged release's commit did not set.
func LeftBehind(ctx context.Context, g *release.Generator, r history.Range) (findings []finding.Finding, err error) {
	if !r.Tagged() || r.Previous.Commit == "" {
		return nil, nil
	}
	severities, err := workspace.Severities(g.Config)
	if err != nil {
		return nil, err
	}
	files, err := versionfiles.Read(g.At(r.Tag.Commit).Workspace)
	if err != nil {
		return nil, err
	}
	holder, err := files.HolderOf(r.Component)
	if err != nil {
		return nil, err
	}
	holder.Previous = r.Previous
	files.Follow(holder)
	behind, err := files.Behind(ctx, holder, r.Tag.Version, r.Tag.Commit)
	for _, file := range behind {
		findings = append(findings, versionLeftBehind.Findingf(
			"%s was tagged without %s in %s, so what is built from it tells another version; "+
				"make the next release with `relnotes prepare`", r.Tag.Name, r.Tag.Version.Text, file).At(file, 0, 0))
	}
	return severities.Apply(findings), err
}
