package release

import (
	"bytes"
	"context"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/relnotes/relnotes/changelog"
	"github.com/relnotes/relnotes/internal/base/sliceutil"
	"github.com/relnotes/relnotes/internal/git"
	"github.com/relnotes/relnotes/internal/release/notes"
	"github.com/relnotes/relnotes/internal/repo/changelogfile"
	"github.com/relnotes/relnotes/internal/repo/history"
	"github.com/relnotes/relnotes/internal/text/cite"
	"github.com/relnotes/relnotes/internal/text/outline"
	"github.com/relnotes/relnotes/internal/text/textfile"
)

// LaterEntries returns a test for the entries under Unreleased that are about work after a release's end: those that
// a later commit wrote, and those that cite only later pull requests. file is the user's own changelog, or empty for
// the component's. only, if not nil, are all that will be tested, and are a RecentChangelog's; then less is read.
func (g *Generator) LaterEntries(
	ctx context.Context, n *Notes, file string, only []changelog.Item,
) (func(changelog.Item) bool, error) {
	name, err := g.committedName(n.Range.Component, "", file)
	if err != nil {
		return nil, err
	}
	at := func(commit string) map[string]bool {
		if only == nil {
			return unreleasedIn(g.committedDocument(commit, name))
		}
		data, _ := g.Objects.File(commit + ":" + name)
		return unreleasedIn(g.documentOf(name, data, n.Range))
	}
	versions := sync.OnceValues(func() (now, then map[string]bool) { return at("HEAD"), at(n.Range.To.Commit) })
	added := func(item changelog.Item) bool {
		now, then := versions()
		return now[textKey(item)] && !then[textKey(item)]
	}
	// A backport brings a later pull request into the release after all.
	released := func(item changelog.Item) bool {
		return slices.ContainsFunc(n.Release.Entries, func(e changelog.Entry) bool { return slices.ContainsFunc(item.PRs, e.Cites) })
	}
	// Notes are often written up just after the tag, so an added entry is later only if there was more work.
	merged, moreWork := map[int]bool{}, false
	if slices.ContainsFunc(only, added) {
		if moreWork, err = g.Git.ChangesMoreThan(ctx, n.Range.To.Commit, "HEAD", name); err != nil {
			return nil, err
		}
	}
	writtenLater := func(item changelog.Item) bool { return moreWork && added(item) }
	// Reading the later changes takes as long as the release's own, so it takes an entry that only they can settle.
	if only == nil || slices.ContainsFunc(only, func(item changelog.Item) bool {
		return len(item.PRs) > 0 && !released(item) && !writtenLater(item)
	}) {
		changes, err := g.changesAfter(ctx, n.Range)
		if err != nil {
			return nil, err
		}
		for _, change := range changes {
			merged[change.Number] = true
			moreWork = moreWork || slices.ContainsFunc(change.Files, func(f git.File) bool { return f.Path != name })
		}
	}
	return func(item changelog.Item) bool {
		citesLater := len(item.PRs) > 0 && sliceutil.All(item.PRs, func(pr int) bool { return merged[pr] })
		return !released(item) && (citesLater || writtenLater(item))
	}, nil
}

// EarlierChangelogs returns the changelog as it was at the last two stable releases that it had a section for,
// newest first. file is as for LaterEntries.
func (g *Generator) EarlierChangelogs(n *Notes, file string) (earlier []*changelog.Document, err error) {
	const mostTried = 4 // notes that are written after the tag show no habits
	name, err := g.committedName(n.Range.Component, "", file)
	if err != nil || name == "" {
		return nil, err
	}
	for _, tag := range stableBefore(n.Range, mostTried) {
		then := name
		if n.Range.Component.Name == "" && file == "" && !g.Objects.Exists(tag.Commit+":"+name) { // it may have moved
			then = changelogfile.DefaultName
		}
		document := g.committedDocument(tag.Commit, then)
		if section, _ := document.Find(n.Release.Component, tag.Version.Text); section.Release.Version != "" {
			if earlier = append(earlier, document); len(earlier) == 2 {
				break
			}
		}
	}
	return earlier, nil
}

// stableBefore returns the stable releases that a range follows, newest first.
func stableBefore(r history.Range, most int) (tags []history.Tag) {
	for _, tag := range slices.Backward(r.Component.Releases) {
		if r.Previous.Commit != "" && tag.Version.Stable() && tag.Version.Compare(r.Previous.Version) <= 0 && len(tags) < most {
			tags = append(tags, tag)
		}
	}
	return tags
}

// ShippedEntries returns a test for those of the entries under Unreleased that are no news in a release: they cite
// only changes of the last one, or stood there at the last two. file is as for LaterEntries.
func (g *Generator) ShippedEntries(
	ctx context.Context, n *Notes, file string, items []changelog.Item,
) (func(changelog.Item) bool, error) {
	var stood, stoodBefore map[string]bool
	var shipped changelog.Refs
	isNew := func(item changelog.Item) bool {
		return slices.ContainsFunc(n.Decisions, func(d *notes.Decision) bool { return item.Overlaps(d.Change.Refs()) })
	}
	isShipped := func(item changelog.Item) bool {
		return !isNew(item) && (stood[textKey(item)] && stoodBefore[textKey(item)] || item.Overlaps(shipped))
	}
	tags := stableBefore(n.Range, 2)
	if len(items) == 0 || len(tags) == 0 || tags[0].Commit != n.Range.Previous.Commit {
		return isShipped, nil
	}
	name, err := g.committedName(n.Range.Component, "", file)
	if err != nil {
		return nil, err
	}
	if data, _ := g.Objects.File(tags[0].Commit + ":" + name); slices.ContainsFunc(items, func(item changelog.Item) bool {
		return bytes.Contains(data, excerptOf(item))
	}) {
		if stood = unreleasedIn(g.documentOf(name, data, history.Range{})); len(tags) > 1 {
			stoodBefore = unreleasedIn(g.committedDocument(tags[1].Commit, name))
		}
	}
	// Reading the last release takes time, so it takes a reason: the line stood there, or it alone would raise the version.
	if slices.ContainsFunc(items, func(item changelog.Item) bool {
		isSmaller := func(e changelog.Entry) bool {
			return !e.Breaking && (item.Breaking || e.Kind == changelog.Fixed && item.Kind != changelog.Fixed)
		}
		return !cite.Refs(item.Refs).Empty() && !isNew(item) &&
			(stood[textKey(item)] || sliceutil.All(n.Release.Entries, isSmaller))
	}) {
		shipped, err = g.refsOf(ctx, history.Target{Component: n.Range.Component, Tag: tags[0]})
	}
	return isShipped, err
}

// excerptOf returns the longest run of an entry's text that its file has byte for byte, whatever its markup and links.
// Looking for that spares most runs parsing another changelog.
func excerptOf(item changelog.Item) []byte {
	runs := strings.FieldsFunc(item.Text, func(r rune) bool { return strings.ContainsRune("[]()`#\n", r) })
	runs = slices.DeleteFunc(runs, func(run string) bool { return strings.Contains(run, "://") })
	return []byte(strings.Trim(slices.MaxFunc(append(runs, ""), func(a, b string) int { return len(a) - len(b) }), " ."))
}

// refsOf returns the pull requests and commits of a tagged release.
func (g *Generator) refsOf(ctx context.Context, target history.Target) (refs changelog.Refs, err error) {
	r, err := g.History.Range(ctx, target, "", "")
	if err != nil {
		return refs, err
	}
	changes, err := g.History.Changes(ctx, r)
	if err != nil {
		return refs, err
	}
	for _, change := range changes[0] {
		own := change.Refs()
		refs.PRs, refs.Commits = append(refs.PRs, own.PRs...), append(refs.Commits, own.Commits...)
	}
	return refs, nil
}

// Finished reports whether a release's section in the changelog can be taken as complete: the release is tagged,
// or its last change committed the section with a date. file is as for LaterEntries.
func (g *Generator) Finished(n *Notes, file string) (bool, error) {
	_, tagged := n.Range.Component.Release(n.Range.Tag.Version)
	if tagged || n.Range.Unreleased() || len(n.Decisions) == 0 {
		return tagged, nil
	}
	name, err := g.committedName(n.Range.Component, n.Release.Version, file)
	if err != nil || !notes.Touches(n.Decisions[0].Change, name) {
		return false, err
	}
	section, _ := g.committedDocument(n.Range.To.Commit, name).Find(n.Release.Component, n.Release.Version)
	return section.Release.Date != "", nil
}

// MergedAfter reports whether all of some of the release's changes were merged after all of the others.
func (n *Notes) MergedAfter(some, others changelog.Refs) bool {
	isAmong := func(refs changelog.Refs) func(*notes.Decision) bool {
		return func(d *notes.Decision) bool {
			return refs.Overlaps(changelog.Refs{PRs: []int{d.Change.Number}, Commits: []string{d.Change.Landing.ID}})
		}
	}
	newest := slices.IndexFunc(n.Decisions, isAmong(others))
	return newest < 0 || !slices.ContainsFunc(n.Decisions[newest+1:], isAmong(some))
}

func (g *Generator) changesAfter(ctx context.Context, released history.Range) ([]*history.Change, error) {
	since, err := g.History.Range(ctx, history.Target{Component: released.Component}, released.To.Commit, "")
	if err != nil {
		return nil, err
	}
	changes, err := g.History.Changes(ctx, since)
	if err != nil {
		return nil, err
	}
	return changes[0], nil
}

// committedName returns the changelog's path in git's trees, links followed, or "" if it is outside them.
func (g *Generator) committedName(component *history.Component, version, file string) (name string, err error) {
	if file == "" {
		if name, err = changelogfile.NameFor(g.Workspace, component, version); err != nil || g.Git.Bare {
			return name, err
		}
		file = filepath.Join(g.Git.Root, name)
	}
	if !filepath.IsAbs(file) {
		file = filepath.Join(g.Git.Root, g.Git.Prefix, file)
	}
	if target, err := filepath.EvalSymlinks(file); err == nil {
		if relative, err := filepath.Rel(g.Git.Root, target); err == nil && filepath.IsLocal(relative) {
			name = filepath.ToSlash(relative)
		}
	}
	return name, nil
}

// committedDocument returns a changelog as a commit has it. One that is missing or unreadable is empty.
func (g *Generator) committedDocument(commit, name string) *changelog.Document {
	data, _ := g.Objects.File(commit + ":" + name)
	return g.documentOf(name, data, history.Range{})
}

// documentOf may leave out the releases before r, unless that is the zero value. What does not parse is empty.
func (g *Generator) documentOf(name string, data []byte, r history.Range) *changelog.Document {
	document, err := parseWithoutOldReleases(textfile.File{Name: name, Data: data}, r, g.Remote.Links)
	if err != nil {
		document, _ = changelog.Parse(nil)
	}
	return document
}

// unreleasedIn returns the wordings of the entries under Unreleased in a version of a changelog.
func unreleasedIn(document *changelog.Document) map[string]bool {
	section, _ := document.Find("", "")
	wordings := map[string]bool{}
	for _, item := range section.Items {
		wordings[textKey(item)] = true
	}
	return wordings
}

func textKey(item changelog.Item) string { return outline.Letters(item.Text) }
