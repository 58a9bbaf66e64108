package gate

import (
	"fmt"
	"slices"
	"strings"

	"github.com/relnotes/relnotes/changelog"
	"github.com/relnotes/relnotes/internal/base/report"
	"github.com/relnotes/relnotes/internal/release"
	"github.com/relnotes/relnotes/internal/text/version"
)

// nextPrerelease refuses one that would go back a stage, or only repeat the last of its channel.
func (c Candidate) nextPrerelease(n *release.Notes, of, stage string) (string, error) {
	r, stable := n.Range, version.Parse(of)
	if !stable.Stable() { // a Release-As footer named it in full
		return of, nil
	}
	next := c.Scheme.Prerelease(stable, stage)
	if next.Stable() {
		return "", fmt.Errorf("%q marks a finished release, not a prerelease; give --pre a word such as rc or beta",
			stage)
	}
	for _, last := range slices.Backward(r.Component.Releases) {
		sameChannel := last.Version.Stage() == next.Stage() || last.Version.Staged() && next.Staged()
		switch {
		case !last.Version.LeadsTo(stable) || !sameChannel:
			continue
		case next.Compare(last.Version) <= 0:
			return "", report.Refusef("%s would come before %s, which exists; give --pre a later name",
				r.Component.TagFor(next.Text), last.Name)
		case last.Commit == r.To.Commit && strings.EqualFold(last.Version.Stage(), next.Stage()):
			step := "leave out --pre"
			if n.Scope.Written.Prerelease != "" {
				step = "run `changeset pre exit`"
			}
			return "", report.Refusef("nothing has changed since %s; %s for the release itself", last.Name, step)
		}
		break
	}
	return c.skipWrittenPrereleases(n.Decisions, stable, next, stage).Text, nil
}

// skipWrittenPrereleases does not reuse the number of a prerelease that has a section but no tag. The highest
// such section is the release that was prepared, unless a fragment has come that it lacks.
func (c Candidate) skipWrittenPrereleases(from decisions, stable, next version.Version, stage string) version.Version {
	highest, found := next, false
	for _, section := range c.sections {
		if v := version.Parse(section); v.LeadsTo(stable) && v.Stage() == next.Stage() && v.Compare(highest) >= 0 {
			highest, found = v, true
		}
	}
	unwritten := func(entry changelog.Entry) bool {
		return !slices.ContainsFunc(c.Written, func(item changelog.Item) bool { return sameChange(item.Entry, entry) })
	}
	if found && from.hasFragments() && slices.ContainsFunc(from.declared(c.Generated), unwritten) {
		return append(slices.Clone(c.Scheme), version.Release{Version: highest}).Prerelease(stable, stage)
	}
	return highest
}
