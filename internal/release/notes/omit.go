package notes

import (
	"cmp"
	"slices"
	"strings"

	"github.com/relnotes/relnotes/changelog"
	"github.com/relnotes/relnotes/internal/base/sliceutil"
	"github.com/relnotes/relnotes/internal/config"
	"github.com/relnotes/relnotes/internal/git"
	"github.com/relnotes/relnotes/internal/release/precedent"
	"github.com/relnotes/relnotes/internal/repo/fragments"
	"github.com/relnotes/relnotes/internal/text/classify"
)

// The reasons for omitting a change, beside those of history.Exclusion and classify.Omission.
const (
	OutsideComponent = "outside-component"
	OutsidePath      = "outside-path"
	None             = "none"
	Precedent        = "precedent"
	NoNote           = "no-note"
	SkipLabel        = "skip-label"
	SkippedAuthor    = "skipped-author"
	SkippedTitle     = "skipped-title"
)

// verdict says whether a change is left out. The zero value lists it.
type verdict struct {
	reason, rule string
	// kept is set where the config or the diff has overruled a reason.
	kept bool
}

// omission has the last word: the rules' verdict, unless precedent or skip.unwritten overrules it.
func (r *rules) omission(d *Decision, v verdict, evidence *precedent.Change) verdict {
	// With --path every change to that path is listed, whatever past notes did.
	if evidence != nil && len(r.Precedent.Listing) > 0 && !evidence.Protected && len(r.Limit) == 0 {
		traits := evidence.Traits(nil)
		switch lists := r.Precedent.Lists(traits); {
		case lists && v.reason != "" && !r.Config.Skip.Unwritten:
			d.record("listed", "though "+v.reason, r.Precedent.WhyListed(traits, true))
			v = verdict{}
		case !lists && v.reason == "":
			v = verdict{reason: Precedent, rule: r.Precedent.WhyListed(traits, false)}
		}
	}
	if v.reason == "" && r.Config.Skip.Unwritten && !d.mustBeListed() {
		return verdict{reason: NoNote, rule: "it has no written note, and skip.unwritten is set"}
	}
	return v
}

// omissionByRules is what history, the config and the built-in rules say.
func (r *rules) omissionByRules(s *changeFacts, d *Decision) verdict {
	if reason, rule := r.declaredOmission(s, d); reason != "" {
		return verdict{reason: reason, rule: rule}
	}
	reason, rule := r.builtInOmission(s, d)
	kept := slices.Contains(r.Config.Skip.Keep, reason)
	if why := r.whyDiffKeeps(s, reason); why != "" {
		if reason != "" && !kept {
			d.record("listed", "though "+reason, why)
		}
		kept = true
	}
	if s.trailer != "" && reason != classify.SkippedPath && reason != classify.ReleaseChore {
		if reason != "" && !kept {
			d.record("listed", "though "+reason, "its Changelog trailer")
		}
		kept = true
	}
	if kept {
		return verdict{kept: true}
	}
	return verdict{reason: reason, rule: rule}
}

// declaredOmission returns a reason that rests on no guess, or "".
func (r *rules) declaredOmission(s *changeFacts, d *Decision) (reason, rule string) {
	if reason, rule := r.outsideReason(s, d); reason != "" {
		return reason, rule
	}
	if s.Excluded != nil {
		return s.Excluded.Reason, s.Excluded.Detail
	}
	if reason, rule := r.skipReason(s); reason != "" {
		return reason, rule
	}
	if r.skipsTypes(s) && !d.mustBeListed() {
		return SkippedTitle, "skip.types has " + s.title.Type
	}
	if r.Written.Releases[s.Change] && !d.Written && !slices.Contains(r.Config.Skip.Keep, classify.ReleaseChore) {
		return classify.ReleaseChore, "it moves fragments into the changelog"
	}
	return "", ""
}

// mustBeListed reports whether the change has a written note, breaks something or is a security fix. Only an
// explicit setting or label may then leave it out.
func (d *Decision) mustBeListed() bool {
	return d.Written || slices.ContainsFunc(d.Entries, func(e changelog.Entry) bool {
		return e.Breaking || e.Kind == changelog.Security
	})
}

func (r *rules) builtInOmission(s *changeFacts, d *Decision) (reason, rule string) {
	// The lines that a release adds to the changelog are about other changes.
	if d.mustBeListed() && (!s.releaseChore || !d.Entries[0].FromChangelog) {
		return "", ""
	}
	if s.setsVersion {
		return classify.ReleaseChore, "its diff only sets the version"
	}
	entry := d.Entries[0]
	return classify.Omission(classify.Change{
		Title:          s.title.Title,
		Labels:         slices.Concat(s.labels...),
		Files:          s.files,
		EditsNotes:     s.editsNotes,
		ChangesLibrary: r.changesCodeOutside(s),
		Declared:       !entry.KindGuessed && entry.Kind != changelog.Changed || entry.Dependency,
		CarriesMore:    s.feature != nil || s.inRelease || len(d.Entries) > 1,
		OwnName:        r.isOwnName,
	})
}

// Concerns reports whether a change to these files is the component's.
func (s Scope) Concerns(files []git.File) bool {
	return s.concerns(files, s.Component.Files())
}

func (s *Scope) concerns(files []git.File, own config.PathSet) bool {
	// An empty commit is the whole repository's.
	return len(files) == 0 && len(s.Component.Paths) == 0 ||
		slices.ContainsFunc(files, func(f git.File) bool { return own.Has(f.Path) })
}

func (r *rules) outsideReason(s *changeFacts, d *Decision) (reason, rule string) {
	if s.Number == 0 && s.Excluded != nil && len(s.Files) == 0 {
		return "", ""
	}
	labels := slices.Concat(s.labels...)
	labelled := func(c config.Component) bool {
		return slices.ContainsFunc(labels, func(label string) bool { return NamesComponent(c, label) })
	}
	switch other := slices.IndexFunc(r.Others, labelled); {
	case slices.ContainsFunc(s.fragments, func(n fragments.Note) bool { return n.Claimed }):
	case len(s.fragments) > 0 && sliceutil.All(s.fragments, func(n fragments.Note) bool { return n.Elsewhere }):
		return OutsideComponent, "its fragment " + s.fragments[0].Path + " names only other packages"
	case labelled(r.Component), r.Inherited.ChangedBy(s.Change):
	case len(s.files) == 0 && !r.concerns(s.Files, r.component):
		return OutsideComponent, "it changes nothing in " + r.describeFiles()
	// An application's break that only touches a chart's README is not the chart's. A line in its changelog is.
	case d.mustBeListed() && !d.Entries[0].FromChangelog && onlyDocumented(s.files) && r.changesCodeOutside(s):
		return OutsideComponent, "it changes code elsewhere, and only docs or the like in " + r.describeFiles()
	case other >= 0 && len(r.Component.Paths) == 0 && (r.Component.Name != "" || len(r.Component.Labels) > 0):
		return OutsideComponent, "its label gives it to " + r.Others[other].Name
	}
	if len(r.Limit) > 0 && len(s.files) == 0 {
		return OutsidePath, "it changes nothing in " + joinGlobs(r.Limit)
	}
	return "", ""
}

// onlyDocumented reports whether files are only docs, CI and the like. Tests don't count as such, since they may
// show what a library beside the component now does for its users.
func onlyDocumented(files []classify.File) bool {
	isTest := func(f classify.File) bool { return f.Class == classify.TestFile && classify.IsCode(f.Path) }
	return len(files) > 0 && !classify.ChangesProduct(files) && !slices.ContainsFunc(files, isTest)
}

func (r *rules) describeFiles() string {
	files := cmp.Or(joinGlobs(r.Component.Paths), "the repository")
	if len(r.Component.Exclude) > 0 {
		files += ", outside the parts that are released on their own"
	}
	return files
}

func joinGlobs(globs []config.Glob) string {
	return strings.Join(sliceutil.Map(globs, func(glob config.Glob) string { return string(glob) }), ", ")
}

func (r *rules) skipReason(s *changeFacts) (reason, rule string) {
	if s.written.none != "" {
		return None, s.written.none
	}
	if len(s.written.notes) == 0 && declinesChangelog(s.Change) {
		return None, "its Changelog trailer says so"
	}
	// A bot labels a backport with an empty block as having no note; the original's note still holds.
	labels := slices.Concat(s.labels...)
	if len(s.written.notes) > 0 {
		labels = s.written.labels
	}
	if label := findLabel(labels, r.Config.Skip.Labels, classify.IsSkipLabel); label != "" {
		return SkipLabel, "the label " + label
	}
	names := []string{s.Author}
	if len(s.people) > 0 {
		names = append(names, s.people[0].Name)
	}
	for _, name := range names {
		same := func(skipped string) bool { return sameAuthor(skipped, name) }
		if name != "" && slices.ContainsFunc(r.Config.Skip.Authors, same) {
			return SkippedAuthor, "skip.authors has " + name
		}
	}
	for _, pattern := range r.skipTitles {
		if pattern.MatchString(s.Title) {
			return SkippedTitle, "skip.titles has " + pattern.String()
		}
	}
	return "", ""
}

// skipsTypes reports whether skip.types has the title's type, and the change carries nothing of another to list.
func (r *rules) skipsTypes(s *changeFacts) bool {
	isListed := func(typ string) bool {
		return !sliceutil.ContainsFold(r.Config.Skip.Types, typ)
	}
	return s.title.Type != "" && !isListed(s.title.Type) && s.feature == nil &&
		!slices.ContainsFunc(s.lines, func(line typedLine) bool { return line.standalone && isListed(line.Type) })
}

func sameAuthor(a, b string) bool {
	bare := func(name string) string {
		return strings.TrimSuffix(strings.TrimPrefix(strings.TrimPrefix(name, "@"), "app/"), "[bot]")
	}
	return strings.EqualFold(bare(a), bare(b))
}
