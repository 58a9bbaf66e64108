package release

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/relnotes/relnotes/changelog"
	"github.com/relnotes/relnotes/internal/base/report"
	"github.com/relnotes/relnotes/internal/base/sliceutil"
	"github.com/relnotes/relnotes/internal/git"
	"github.com/relnotes/relnotes/internal/release/notes"
	"github.com/relnotes/relnotes/internal/release/overrides"
	"github.com/relnotes/relnotes/internal/repo/history"
	"github.com/relnotes/relnotes/internal/text/version"
)

// layer is a file that a release inherits, with what it takes from it.
type layer struct {
	name string
	file overrides.File
}

// editFinder finds the files of one release. It keeps its first error.
type editFinder struct {
	editFiles
	git     *git.Repo
	objects *git.Objects
	log     report.Log
	notes   *Notes
	// changes are those of the release that are the component's.
	changes overrides.Changes
	// all are the component's files.
	all []*editFile
	// newName is for the release's own file, if it has none yet.
	newName string
	err     error
}

func (g *Generator) newEditFinder(n *Notes, files editFiles) *editFinder {
	own, name := n.Release, n.Range.Component.Flag()
	own.Omitted = sliceutil.Filter(own.Omitted, func(o changelog.Omission) bool {
		return o.Reason != notes.OutsideComponent
	})
	return &editFinder{
		editFiles: files, git: g.Git, objects: g.Objects, log: g.Log, notes: n, changes: overrides.ChangesOf(own),
		all: files.of[name], newName: n.Edits.Name, err: files.unclear[name],
	}
}

func (f *editFinder) read(file *editFile) overrides.File {
	contents, _, err := file.contents()
	f.err = cmp.Or(f.err, err)
	return f.withoutPublished(file, contents)
}

// committed returns a file as a commit has it. One that is missing or broken there is empty.
func (f *editFinder) committed(file *editFile, commit string) overrides.File {
	data, _ := f.objects.File(commit + ":" + file.path)
	contents, err := overrides.Parse(file.path, data)
	if err != nil {
		return overrides.File{}
	}
	return contents
}

// withoutPublished takes out of a version's file the intro and the like that a lower release has had, with its changes.
func (f *editFinder) withoutPublished(file *editFile, contents overrides.File) overrides.File {
	r := f.notes.Range
	if file.Unreleased || file.Version.Compare(r.Previous.Version) <= 0 {
		return contents
	}
	var published overrides.File
	for _, tag := range stableBefore(r, len(r.Component.Releases)) {
		if !f.objects.Exists(tag.Commit + ":" + file.path) {
			break
		}
		if then := f.committed(file, tag.Commit); then.OfCitedChanges().NamesChanges() && !f.changes.AreNamedIn(then) {
			published = then
		}
	}
	return contents.WithoutOwnPartsOf(published)
}

// filesOf returns the files of a tag, or of the changes since it; first the one that is spelled as the tag is.
func (f *editFinder) filesOf(tag string, since bool) (found []*editFile) {
	name := overrides.Path(tag)
	if since {
		name = overrides.UnreleasedPath(f.notes.Range.Component.Name, tag)
	}
	folded := func(path string) string { return foldName(overrides.Stem(path)) }
	if other := f.others[folded(name)]; other != nil {
		return []*editFile{other}
	}
	wanted, _ := overrides.ParseName(name)
	for _, file := range f.all {
		switch {
		case folded(file.path) != folded(name):
			if file.Unreleased == since && strings.EqualFold(file.Version.Text, wanted.Version.Text) &&
				(tag == "") == (file.Version.Text == "") {
				found = append(found, file)
			}
		case len(found) > 0 && folded(found[0].path) == folded(name):
			f.err = cmp.Or(f.err, fmt.Errorf("%s and %s are for the same release; join them into one",
				found[0].path, file.path))
		default:
			found = slices.Insert(found, 0, file)
		}
	}
	return found
}

// layers returns the release's own file or nil, and those that it inherits, weakest first. For unreleased changes,
// ahead may be another file, of a version that is planned: its intro and sections are shown and edited with them.
func (f *editFinder) layers(ctx context.Context) (own, ahead *editFile, inherited []layer) {
	r := f.notes.Range
	unreleased, planned, prereleases := f.filesOf(r.From.Name, true), f.plannedFiles(), f.editedPrereleases(ctx)
	var named []*editFile
	if r.Unreleased() {
		planned = slices.DeleteFunc(planned, f.isLeftOver)
		if named = unreleased; len(prereleases) > 0 { // its edits would win over those since the last release
			since := prereleases[len(prereleases)-1].Name
			named, f.newName = f.filesOf(since, true), overrides.UnreleasedPath(r.Component.Name, since)
		}
		// Edits to changes would tie the intro of a version that is far ahead to the next release, so such a file gets none.
		for _, file := range planned {
			if ahead = file; f.read(file).EditsEntries() {
				named, ahead = []*editFile{file}, nil
			}
		}
	} else {
		for _, tag := range append([]history.Tag{r.Tag}, r.SameAs...) {
			named = append(named, f.filesOf(tag.Name, false)...)
		}
	}
	if len(named) > 0 {
		own = named[0]
	}
	taken := map[*editFile]bool{own: true}
	inherit := func(files []*editFile, part func(overrides.File) overrides.File) {
		for _, file := range files {
			if !taken[file] {
				inherited, taken[file] = append(inherited, layer{file.path, part(f.read(file))}), true
			}
		}
	}
	whole := func(file overrides.File) overrides.File { return file }
	inherit(sliceutil.Filter(unreleased, func(file *editFile) bool { return !f.isHotfixBeside(ctx, file) }), whole)
	inherit(sliceutil.Filter(planned, func(file *editFile) bool { return file != ahead }), whole)
	if ahead != nil {
		inherit([]*editFile{ahead}, func(file overrides.File) overrides.File {
			file.Intro, file.Sections = nil, nil
			return file
		})
	}
	for _, tag := range prereleases {
		inherit(f.filesOf(tag.Name, false), overrides.File.WithoutIntro) // that is about the prerelease alone
		inherit(f.filesOf(tag.Name, true), whole)
	}
	inherit(named, whole)

	var earlier, later []layer
	for _, file := range f.all {
		switch {
		case taken[file]:
		case file.Unreleased:
			earlier = append(earlier, f.carriedOver(ctx, file)...)
		case !r.Unreleased() && file.Version.Compare(r.Tag.Version) > 0:
			later = append(later, f.ofHigherVersion(ctx, file)...)
		default:
			earlier = append(earlier, f.ofLowerVersion(ctx, file)...)
		}
	}
	return own, ahead, slices.Concat(earlier, inherited, later)
}

// editedPrereleases returns, lowest first, the prereleases with files whose changes are all in the range.
func (f *editFinder) editedPrereleases(ctx context.Context) []history.Tag {
	r := f.notes.Range
	return sliceutil.Filter(r.Component.Releases, func(tag history.Tag) bool {
		v := tag.Version
		if v.Stable() || r.Previous.Name != "" && v.Compare(r.Previous.Version) <= 0 ||
			!r.Unreleased() && v.Compare(r.Tag.Version) >= 0 ||
			f.filesOf(tag.Name, false) == nil && f.filesOf(tag.Name, true) == nil {
			return false
		}
		return !r.Unreleased() && v.SameNumbers(r.Tag.Version) || f.isAncestor(ctx, tag.Commit, r.To.Commit)
	})
}

func (f *editFinder) isTagged(v version.Version) bool {
	_, tagged := f.notes.Range.Component.Release(v)
	return tagged
}

// plannedFiles returns, lowest first, the files of versions in the range that were
// edited but never tagged, as when the gate then asked for a larger one.
func (f *editFinder) plannedFiles() []*editFile {
	r := f.notes.Range
	if r.Previous.Name == "" && r.From.Name != "" { // --from named no release, so no version bounds the range
		return nil
	}
	return sliceutil.Filter(f.all, func(file *editFile) bool {
		v := file.Version
		return !file.Unreleased && (r.Previous.Name == "" || v.Compare(r.Previous.Version) > 0) &&
			(r.Unreleased() || v.Compare(r.Tag.Version) < 0) && !f.isTagged(v)
	})
}

// isLeftOver reports whether a version's file was written for changes that an earlier release took under another number.
func (f *editFinder) isLeftOver(file *editFile) bool {
	contents, from := f.read(file), f.notes.Range.From.Commit
	return contents.NamesChanges() && !f.changes.AreNamedIn(contents) && from != "" && f.objects.Exists(from+":"+file.path)
}

// ofHigherVersion returns the edits that were made to the release's changes while it was to get a higher version.
// A file that names none of them is for a release that is still to come.
func (f *editFinder) ofHigherVersion(ctx context.Context, file *editFile) []layer {
	r, tagged := f.notes.Range, f.isTagged(file.Version)
	contents, _, err := file.contents()
	if err != nil && !tagged {
		f.log.Warn("edits that may be meant for this release are not applied: " + report.Message(err))
	}
	if err != nil || !f.changes.AreNamedIn(contents) {
		return nil
	}
	// A release on another branch, such as a patch with backports, does not take the higher version's place.
	committed := f.objects.Exists(r.To.Commit + ":" + file.path)
	if !committed && (tagged || r.Tagged() && !f.isAncestor(ctx, r.To.Commit, "HEAD")) {
		return nil
	}
	// What the file has gained since the release was tagged is about the version that it is named for.
	then := contents
	if committed && r.Tagged() {
		then = f.committed(file, r.To.Commit)
	}
	taken := f.withoutPublished(file, contents).OfChanges()
	if f.changes.AreNamedIn(then.OfCitedChanges()) && !r.Tag.Version.LeadsTo(file.Version) {
		taken = taken.WithOwnPartsOf(f.withoutPublished(file, then))
	}
	return []layer{{file.path, taken}}
}

// ofLowerVersion returns the edits that were made to the release's changes before a hotfix passed or took their
// version, or in a release that --from reaches back over.
func (f *editFinder) ofLowerVersion(ctx context.Context, file *editFile) []layer {
	r := f.notes.Range
	tag, tagged := r.Component.Release(file.Version)
	passed := tagged && (r.Previous.Name == "" || file.Version.Compare(r.Previous.Version) > 0)
	if tagged && !passed && (!file.Version.Same(r.Previous.Version) || !f.isAddedBeside(ctx, file) ||
		!f.isAncestor(ctx, r.From.Commit, r.To.Commit)) {
		return nil
	}
	contents, _, err := file.contents()
	if contents = contents.OfCitedChanges(); err != nil || !f.changes.AreNamedIn(contents) ||
		passed && !f.isAncestor(ctx, tag.Commit, r.To.Commit) {
		return nil
	}
	return []layer{{file.path, contents}}
}

// carriedOver returns the edits that were made to Unreleased after another tag, as before a hotfix. Edits to
// a change apply in whichever release has it. Other edits apply only if their file was added within the range.
func (f *editFinder) carriedOver(ctx context.Context, file *editFile) []layer {
	r, contents := f.notes.Range, f.read(file)
	older := r.Previous.Name != "" && file.Version.Compare(r.Previous.Version) < 0
	switch cited := contents.OfCitedChanges(); {
	case f.changes.AreNamedIn(cited):
		if !older || f.changeAdding(file) == nil && f.objects.Exists("HEAD:"+file.path) {
			contents = cited
		}
		return []layer{{file.path, contents}}
	case older && !contents.NamesChanges() && f.isAddedBeside(ctx, file):
		return []layer{{file.path, contents}}
	}
	return nil
}

// changeAdding returns the change of the release that added a file, or nil.
func (f *editFinder) changeAdding(file *editFile) *history.Change {
	at := slices.IndexFunc(f.notes.Decisions, func(d *notes.Decision) bool {
		return slices.ContainsFunc(d.Change.Files, func(f git.File) bool { return f.Path == file.path && f.Status == git.Added })
	})
	if at < 0 {
		return nil
	}
	return f.notes.Decisions[at].Change
}

// isAddedBeside reports whether the release added a file before it had the previous tag.
// One that was committed after that tag was written for that tag's release.
func (f *editFinder) isAddedBeside(ctx context.Context, file *editFile) bool {
	adder := f.changeAdding(file)
	return adder != nil && !f.isAncestor(ctx, f.notes.Range.From.Commit, adder.Landing.ID)
}

// isHotfixBeside reports whether the release is a hotfix that was tagged on a branch without the file, and merged
// later. A file that names changes needs no such test, since it names none of the hotfix's.
func (f *editFinder) isHotfixBeside(ctx context.Context, file *editFile) bool {
	tag := f.notes.Range.To.Commit
	if !f.notes.Range.Tagged() || f.read(file).NamesChanges() || f.objects.Exists(tag+":"+file.path) ||
		!f.isAncestor(ctx, tag, "HEAD") {
		return false
	}
	first, err := f.git.FirstToTouch(ctx, tag, "HEAD", file.path)
	f.err = cmp.Or(f.err, err)
	return first != "" && !f.isAncestor(ctx, tag, first)
}

func (f *editFinder) isAncestor(ctx context.Context, commit, of string) bool {
	is, err := f.git.IsAncestor(ctx, commit, of)
	f.err = cmp.Or(f.err, err)
	return is
}
