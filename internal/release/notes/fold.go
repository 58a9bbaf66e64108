package notes

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/relnotes/relnotes/changelog"
	"github.com/relnotes/relnotes/internal/base/sliceutil"
	"github.com/relnotes/relnotes/internal/git"
	"github.com/relnotes/relnotes/internal/repo/history"
	"github.com/relnotes/relnotes/internal/text/classify"
)

// foldKey is what entries share that are one line of the notes.
type foldKey struct {
	// rule is why they are, as explain says it.
	rule       string
	what, area string
	kind       changelog.Kind
	breaking   bool
}

const sameDependency = "they bump the same dependency"

// fold joins entries that say the same: a change and its backports, changes with
// one wording, and a chain of bumps of one dependency. decisions are newest first.
func fold(decisions []*Decision) []changelog.Entry {
	type line struct {
		at     int
		newest *Decision
	}
	var entries []changelog.Entry
	lines := make(map[foldKey]line, len(decisions))
	for _, d := range decisions {
		if d.Omitted != "" {
			continue
		}
		for _, entry := range d.Entries {
			keys := foldKeys(d, entry)
			into := line{len(entries), d}
			if known := slices.IndexFunc(keys, func(key foldKey) bool { return lines[key].newest != nil }); known >= 0 {
				into = lines[keys[known]]
				join(&entries[into.at], entry, into.newest, d, keys[known].rule)
			} else {
				entry.Refs = entry.Join(changelog.Refs{}) // a copy, since the decision keeps its own
				entries = append(entries, entry)
			}
			for _, key := range keys {
				lines[key] = into
			}
		}
	}
	for at := range entries {
		// join gathered them newest first, and some twice.
		refs := entries[at].Refs
		slices.Reverse(refs.PRs)
		slices.Reverse(refs.Backports)
		slices.Reverse(refs.Commits)
		entries[at].Refs = refs.Join(changelog.Refs{})
	}
	return entries
}

func foldKeys(d *Decision, entry changelog.Entry) []foldKey {
	wording := entry.Text + entry.Remark + entry.Migration
	keys := []foldKey{{"they have the same wording", wording, entry.Area, entry.Kind, entry.Breaking}}
	if d.Written || len(d.Entries) > 1 {
		return keys
	}
	// Of "Update x to 1.1" and "Bump x from 1.1 to 1.2", the later says it all. Each security fix has its own to say.
	b := classify.ParseBump(d.title)
	sameThing := foldKey{rule: sameDependency, area: entry.Area}
	if b.Name != "" {
		sameThing.what = b.Key(beforeBump(d))
	}
	switch {
	case entry.Dependency && b.Name != "":
		return []foldKey{sameThing}
	case entry.Breaking, entry.Kind == changelog.Security, entry.Remark != "":
	// "Update node to 20" is a bump, and "Update timeout to 20" changes code.
	case classify.IsDottedVersion(b.To), strings.ContainsAny(b.To, "0123456789") && !changesCode(d.Change):
		if !entry.KindGuessed && entry.Kind != changelog.Changed {
			sameThing.kind = entry.Kind
		}
		keys = append(append(keys, sameThing), samePinKeys(d, entry)...)
	default:
		keys = append(keys, samePinKeys(d, entry)...)
	}
	if d.Change.Number != 0 {
		number := strconv.Itoa(d.Change.Number)
		keys = append(keys, foldKey{rule: "they are the same pull request", what: number, breaking: entry.Breaking})
	}
	return keys
}

// samePinKeys join the bumps of one thing in one file, though their scopes differ or each says what it is for.
func samePinKeys(d *Decision, entry changelog.Entry) (keys []foldKey) {
	if !strings.Contains(d.title, ".") || !classify.HasBumpVerb(d.title) {
		return nil
	}
	update, purpose, _ := strings.Cut(classify.ParseTitle(d.title).Bare, " for ")
	b := classify.ParseBump(update)
	if !classify.IsDottedVersion(b.To) || classify.BeforeBumpVerb(update) != "" {
		return nil
	}
	for _, file := range d.Change.Files {
		if classify.ClassOf(file.Path) == classify.SourceFile {
			what := b.Key("") + " for " + purpose + " in " + file.Path
			keys = append(keys, foldKey{rule: "they bump the same thing in one file", what: what, area: entry.Area, kind: entry.Kind})
		}
	}
	return keys
}

func changesCode(change *history.Change) bool {
	return slices.ContainsFunc(change.Files, func(file git.File) bool { return classify.IsCode(file.Path) })
}

func join(into *changelog.Entry, older changelog.Entry, newest, oldest *Decision, rule string) {
	into.PRs, into.Backports = append(into.PRs, older.PRs...), append(into.Backports, older.Backports...)
	into.Commits = append(into.Commits, older.Commits...)
	into.Sources = sliceutil.AppendNew(slices.Clip(into.Sources), older.Sources...)
	into.KindGuessed = into.KindGuessed && older.KindGuessed
	into.Bump = max(into.Bump, older.Bump)
	into.Migration = cmp.Or(into.Migration, older.Migration)
	into.Authors = sliceutil.AppendNew(slices.Clip(into.Authors), older.Authors...)
	into.Advisories = AdvisoriesIn(slices.Concat(into.Advisories, older.Advisories)...)
	into.Dependency, into.InManifest = into.Dependency && older.Dependency, into.InManifest && older.InManifest
	chain := classify.ParseBump(newest.title)
	if rule == sameDependency && (isBotUpdate(newest.Change) || chain.From != "") {
		chain.From = classify.ParseBump(oldest.title).From
		into.Text, into.Remark = beforeBump(newest)+bumpText(chain), ""
	}
	if newest != oldest {
		oldest.record("folded", "with "+newest.Change.Name(), rule)
		newest.record("folded", "with "+oldest.Change.Name(), rule)
	}
}
