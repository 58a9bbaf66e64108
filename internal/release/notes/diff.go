package notes

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/relnotes/relnotes/changelog"
	"github.com/relnotes/relnotes/internal/base/sliceutil"
	"github.com/relnotes/relnotes/internal/repo/history"
	"github.com/relnotes/relnotes/internal/repo/surface"
	"github.com/relnotes/relnotes/internal/text/classify"
	"github.com/relnotes/relnotes/internal/text/manifest"
)

// Diff has what each change did to the interface and the dependencies.
type Diff map[*history.Change][]surface.Item

// changes reports whether some change gave the dependency another version.
func (diff Diff) changes(dependency string) bool {
	for _, items := range diff {
		if slices.ContainsFunc(items, func(item surface.Item) bool { return item.Name == dependency }) {
			return true
		}
	}
	return false
}

// applyDiff adds to a change's entries what its files say. It comes before the decision to omit.
func (r *rules) applyDiff(s *changeFacts, d *Decision) {
	items, entry := r.Diff[s.Change], &d.Entries[0]
	switch {
	case d.Written:
	case len(items) == 0:
		// Such as a bump in the lock file alone, or one that another change had made when it was merged.
		if entry.Dependency && r.Diff.changes(classify.ParseBump(d.title).Name) {
			entry.InManifest = true
			d.record("folded", "into the dependencies", "other changes give it a new version in a manifest")
		}
	case slices.ContainsFunc(items, surface.Item.IsInterface):
		if remark := interfaceRemark(entry.Text, items); remark != "" {
			entry.Remark, entry.Dependency = remark, false
			d.record("text", entry.WithRemark().Text, "its diff "+remark)
		}
	case entry.Dependency || len(d.Entries) == 1 && isPlainBump(s, *entry, items):
		entry.Dependency, entry.InManifest = true, true
		d.record("folded", "into the dependencies", "it only changes versions in "+items[0].Source)
		correctBump(d, items)
	}
}

// whyDiffKeeps returns why the change is listed though a rule would omit it for the reason, or "".
func (r *rules) whyDiffKeeps(s *changeFacts, reason string) string {
	at := slices.IndexFunc(r.Diff[s.Change], func(item surface.Item) bool {
		// A release sets the chart's appVersion and image tag, and is still a chore.
		setsValue := item.Type == changelog.HelmValue && item.Change == changelog.Changed
		return item.IsInterface() && (!setsValue || reason != classify.ReleaseChore)
	})
	if at < 0 || reason == classify.SkippedPath {
		return ""
	}
	item := r.Diff[s.Change][at]
	return fmt.Sprintf("it %s the %s %s", item.Change, item.Noun(), item.Name)
}

// interfaceRemark says what the items add and remove, unless the text names it.
func interfaceRemark(text string, items []surface.Item) string {
	const named = 6
	var parts []string
	for _, change := range []changelog.Kind{changelog.Added, changelog.Removed} {
		var names []string
		for _, item := range items {
			names = sliceutil.AppendNew(names, item.Unnamed(change, text)...)
		}
		if more := len(names) - named; more > 1 {
			names = append(names[:named], fmt.Sprintf("%d more", more))
		}
		if last := len(names) - 1; last > 0 {
			names = append(names[:last-1], names[last-1]+" and "+names[last])
		}
		if names != nil {
			verb := map[changelog.Kind]string{changelog.Added: "adds ", changelog.Removed: "removes "}[change]
			parts = append(parts, verb+strings.Join(names, ", "))
		}
	}
	return strings.Join(parts, "; ")
}

// isPlainBump recognises a person's update of dependencies that changes no source and gives no reason.
func isPlainBump(s *changeFacts, entry changelog.Entry, items []surface.Item) bool {
	b := classify.ParseBump(s.title.Text)
	// A Dockerfile may change along with go.mod, but the list must then say what the title does.
	inList := slices.ContainsFunc(items, func(item surface.Item) bool {
		return strings.EqualFold(path.Base(item.Name), path.Base(b.Key("")))
	})
	changesSource := slices.ContainsFunc(s.files, func(f classify.File) bool {
		name := path.Base(f.Path)
		return f.Class == classify.SourceFile && manifest.FormatOf(name) == "" && !classify.ListsPackages(name) &&
			(!inList || !classify.PinsTools(name))
	})
	if changesSource || entry.Breaking || entry.Kind == changelog.Security {
		return false
	}
	saysBump := classify.HasBumpVerb(s.title.Text) || b.Name != "" || classify.MentionsDependencies(s.title.whole)
	return saysBump && !classify.GivesBumpReason(s.title.Text)
}

// IsBump reports whether the change's title only names the new version of something.
func (d *Decision) IsBump() bool {
	return classify.ParseBump(d.title).Name != "" && !classify.GivesBumpReason(d.title)
}

// correctBump gives a bump the version that go.mod has at the end of the release: a later
// change may have raised it in passing. Other manifests hold ranges, which a title does not contradict.
func correctBump(d *Decision, items []surface.Item) {
	b := classify.ParseBump(d.title)
	at := slices.IndexFunc(items, func(item surface.Item) bool {
		return item.Name == b.Name && item.Change == changelog.Changed &&
			manifest.FormatOf(item.Source) == manifest.GoMod
	})
	if at < 0 || b.To == "" || items[at].To == "" || strings.Contains(items[at].To, b.To) {
		return
	}
	version := items[at].To
	if !strings.HasPrefix(b.To, "v") {
		version = strings.TrimPrefix(version, "v")
	}
	b.To = version
	d.title, d.Entries[0].Text = b.Title(), bumpText(b)
	d.record("text", d.Entries[0].Text, "the version in "+items[at].Source+" at the end of the release")
}
