package release

import (
	"bytes"
	"context"
	"slices"
	"sync"

	"github.com/relnotes/relnotes/changelog"
	"github.com/relnotes/relnotes/internal/git"
	"github.com/relnotes/relnotes/internal/release/notes"
	"github.com/relnotes/relnotes/internal/repo/changelogfile"
	"github.com/relnotes/relnotes/internal/repo/history"
	"github.com/relnotes/relnotes/internal/text/classify"
	"github.com/relnotes/relnotes/internal/text/finding"
)

// RuleMisfiled finds the entry that git merges cleanly into the wrong section, as it does once a release has
// put its heading above the lines that a pull request added to.
var RuleMisfiled = finding.Define("entry-misfiled", finding.Warning,
	"A change that came after a release has its entry in that release's section.")

// MisfiledMessage says what is wrong with an entry, given the version and the change's name.
const MisfiledMessage = "this entry is under %s, which was released without %s; move it to the unreleased changes"

// MisfiledEntries takes entries that a tag's section in the changelog name has got since, and returns by their
// lines the names of the later changes that they are about. Any other is a late note on the release itself.
func (g *Generator) MisfiledEntries(
	ctx context.Context, tag, name string, added []changelog.Item,
) (map[int]string, error) {
	target, err := g.Components.Target(tag)
	if err != nil {
		return nil, err
	}
	// A release branch's notes are copied to the main branch, where the changes that they cite are not in the tag.
	if follows, err := g.Git.IsAncestor(ctx, target.Tag.Commit, "HEAD"); err != nil || !follows {
		return nil, err
	}
	changes, err := g.changesAfter(ctx, history.Range{Target: target, To: history.Point{Commit: target.Tag.Commit}})
	if err != nil {
		return nil, err
	}
	released := sync.OnceValues(func() (changelog.Refs, error) { return g.refsOf(ctx, target) })
	found := map[int]string{}
	for _, change := range changes {
		if !changesCode(change.Files) {
			continue
		}
		var before, after []byte
		if notes.Touches(change, name) {
			before, _ = g.Objects.File(change.Landing.ID + "^:" + name) // either may be missing
			after, _ = g.Objects.File(change.Landing.ID + ":" + name)
		}
		for _, item := range added {
			if item.Overlaps(change.Refs()) {
				found[item.Line] = change.Name()
			} else if words := excerptOf(item); bytes.Count(after, words) > bytes.Count(before, words) {
				// Its author may cite an issue, or have added a line that the release lacked.
				refs, err := released()
				if err != nil {
					return nil, err
				}
				if !item.Overlaps(refs) && g.wrote(change, name, target, item) {
					found[item.Line] = change.Name()
				}
			}
		}
	}
	return found, nil
}

// wrote reports whether a change added an entry to a release's section or to the unreleased changes.
func (g *Generator) wrote(change *history.Change, name string, target history.Target, item changelog.Item) bool {
	has := func(commit string) bool {
		document := g.committedDocument(commit, name)
		return slices.ContainsFunc([]string{target.Tag.Version.Text, ""}, func(version string) bool {
			section, _ := document.Find(target.Component.Name, version)
			return slices.ContainsFunc(section.Items, func(other changelog.Item) bool { return textKey(other) == textKey(item) })
		})
	}
	return has(change.Landing.ID) && !has(change.Landing.ID+"^")
}

// changesCode tells a change that may need an entry from one that only corrects the notes.
func changesCode(files []git.File) bool {
	return slices.ContainsFunc(files, func(f git.File) bool { return !classify.IsProse(f.Path) })
}

// MisfiledIn returns a finding for each entry that the checked-out pull request adds to a released section
// along with its code. In a clone without tags, a section with a date counts as released.
func (g *Generator) MisfiledIn(ctx context.Context, change *history.Change) (findings []finding.Finding, err error) {
	landing, err := g.proposedLanding(ctx, &change.PullRequest)
	if err != nil || landing == nil || len(landing.Parents) == 0 {
		return nil, err
	}
	var files []git.File
	err = g.Git.Changes(ctx, []*git.Commit{landing}, func(_ string, file git.File) { files = append(files, file) })
	if err != nil || !changesCode(files) {
		return nil, err
	}
	byFile, err := changelogfile.OwnersByFile(g.Workspace)
	if err != nil {
		return nil, err
	}
	for _, file := range files {
		owners := byFile[file.Path]
		if len(owners) == 0 {
			continue
		}
		before := g.committedDocument(landing.Parents[0], file.Path)
		for _, section := range g.committedDocument(landing.ID, file.Path).All() {
			r := section.Release
			_, tagged := owners.TagOf(r.Component, r.Version)
			if !tagged && (owners.HasTags() || r.Date == "") {
				continue
			}
			was, absent := before.Find(r.Component, r.Version)
			if absent != nil || was.Release.Version == "" {
				continue
			}
			for _, item := range changelogfile.Added(was, section) {
				found := RuleMisfiled.Findingf(MisfiledMessage, r.Version, change.Name())
				findings = append(findings, found.At(file.Path, item.Line, item.Column))
			}
		}
	}
	return findings, nil
}
