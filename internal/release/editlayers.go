package release

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/relnotes/relnotes/internal/git"
	"github.com/relnotes/relnotes/internal/release/notes"
	"github.com/relnotes/relnotes/internal/release/overrides"
	"github.com/relnotes/relnotes/internal/repo/history"
)

// layer is a file that a release inherits, with what it takes from it.
type layer struct {
	name string
	file overrides.File
}

// layers returns the name that a release's own file should have, the file that exists
// for it or "", and those that it inherits, oldest first.
func (f *editFinder) layers(ctx context.Context) (name, own string, inherited []layer) {
	r := f.notes.Range
	unreleased := overrides.UnreleasedPath(r.Component.Name, r.From.Name)
	names, planned := []string{unreleased}, f.untaggedVersionFiles()
	if !r.Unreleased() {
		names = namesOf(r.Component, false, append([]history.Tag{r.Tag}, r.SameAs...)...)
	} else if len(planned) > 0 {
		names = planned[len(planned)-1:]
	}
	name = names[0]
	for _, candidate := range names {
		if own = f.find(candidate); own != "" {
			name = candidate
			break
		}
	}
	taken := map[string]bool{"": true, own: true}
	inherit := func(name string, ofPrerelease bool) {
		if name = f.find(name); !taken[name] {
			file := f.file(name).File
			if ofPrerelease {
				file.Intro = nil // it is about that prerelease alone
			}
			inherited, taken[name] = append(inherited, layer{name, file}), true
		}
	}
	if found := f.find(unreleased); found != "" && !f.isHotfixBeside(ctx, found) {
		inherit(unreleased, false)
	}
	for _, name := range planned {
		inherit(name, false)
	}
	for _, tag := range r.Component.Releases {
		if rollsUp(r, tag) {
			for _, name := range namesOf(r.Component, false, tag) {
				inherit(name, true)
			}
			inherit(overrides.UnreleasedPath(r.Component.Name, tag.Name), false)
		}
	}
	for _, name := range names[1:] {
		inherit(name, false)
	}
	return name, own, append(f.carriedOverLayers(ctx, taken), inherited...)
}

// versionFiles returns the component's files that name a version, lowest first, each as it should be spelled.
func (f *editFinder) versionFiles() (found []overrides.Name) {
	component := f.notes.Range.Component
	for _, prefix := range foldedPrefixes(component) {
		for _, file := range f.byPrefix[prefix] {
			for _, name := range namesOf(component, file.Unreleased, history.Tag{Version: file.Version}) {
				if overrides.Fold(overrides.Stem(name)) == overrides.Fold(overrides.Stem(file.Path)) {
					file.Path = name
					found = append(found, file)
					break
				}
			}
		}
	}
	slices.SortFunc(found, func(a, b overrides.Name) int {
		return cmp.Or(a.Version.Compare(b.Version), cmp.Compare(a.Path, b.Path))
	})
	return found
}

// untaggedVersionFiles returns, lowest first, the files of versions in the range that were
// edited but never tagged, as when the gate then asked for a larger one.
func (f *editFinder) untaggedVersionFiles() (names []string) {
	r := f.notes.Range
	if r.Previous.Name == "" && r.From.Name != "" { // --from named no release, so no version bounds the range
		return nil
	}
	for _, name := range f.all {
		v := name.Version
		if name.Unreleased || r.Previous.Name != "" && v.Compare(r.Previous.Version) <= 0 ||
			!r.Unreleased() && v.Compare(r.Tag.Version) >= 0 {
			continue
		}
		if _, tagged := r.Component.Release(v); !tagged && f.find(name.Path) != "" {
			names = append(names, name.Path)
		}
	}
	return names
}

// higherVersionFiles returns the files that edit the release's changes for a higher version that is not tagged.
// They do not apply, since that version may still come, and a broken one is left for that version to report.
func (f *editFinder) higherVersionFiles() (names []string) {
	r := f.notes.Range
	for _, file := range f.all {
		if r.Unreleased() || file.Unreleased || file.Version.Compare(r.Tag.Version) <= 0 ||
			r.Tag.Version.LeadsTo(file.Version) {
			continue
		}
		if _, tagged := r.Component.Release(file.Version); tagged {
			continue
		}
		if name := f.find(file.Path); name != "" && f.changes.AreNamedIn(f.file(name).File) {
			names = append(names, name)
		}
	}
	return names
}

// carriedOverLayers returns the edits that were made to Unreleased after another tag, as before a hotfix. Edits to
// a change apply in whichever release has it. Other edits apply only if their file was added within the range.
func (f *editFinder) carriedOverLayers(ctx context.Context, taken map[string]bool) (layers []layer) {
	r := f.notes.Range
	beforeAnyTag := overrides.Name{Path: overrides.UnreleasedPath(r.Component.Name, ""), Unreleased: true}
	for _, other := range append([]overrides.Name{beforeAnyTag}, f.all...) {
		if !other.Unreleased {
			continue
		}
		name := f.find(other.Path)
		if taken[name] {
			continue
		}
		file, older := f.file(name).File, r.Previous.Name != "" && other.Version.Compare(r.Previous.Version) < 0
		switch own := file.OfChanges(); {
		case f.changes.AreNamedIn(own):
			if !older || f.changeAdding(name) == nil && f.Objects.Exists("HEAD:"+name) {
				file = own
			}
			layers = append(layers, layer{name, file})
		case older && !file.NamesChanges():
			// One that was committed after the tag was written for that tag's release.
			if adder := f.changeAdding(name); adder != nil && !f.isAncestor(ctx, r.From.Commit, adder.Landing.ID) {
				layers = append(layers, layer{name, file})
			}
		}
	}
	return layers
}

// changeAdding returns the change of the release that added a file, or nil.
func (f *editFinder) changeAdding(name string) *history.Change {
	at := slices.IndexFunc(f.notes.Decisions, func(d *notes.Decision) bool {
		return slices.Contains(d.Change.Files, git.File{Path: name, Status: git.Added})
	})
	if at < 0 {
		return nil
	}
	return f.notes.Decisions[at].Change
}

// isHotfixBeside reports whether the release is a hotfix that was tagged on a branch without the file, and merged
// later. A file that names changes needs no such test, since it names none of the hotfix's.
func (f *editFinder) isHotfixBeside(ctx context.Context, name string) bool {
	tag := f.notes.Range.To.Commit
	if !f.notes.Range.Tagged() || f.file(name).NamesChanges() || f.Objects.Exists(tag+":"+name) ||
		!f.isAncestor(ctx, tag, "HEAD") {
		return false
	}
	written, err := f.Git.Output(ctx, "rev-list", "--reverse", tag+"..HEAD", "--", name)
	first, _, _ := strings.Cut(written, "\n")
	f.err = cmp.Or(f.err, err)
	return first != "" && !f.isAncestor(ctx, tag, first)
}

func (f *editFinder) isAncestor(ctx context.Context, commit, of string) bool {
	is, err := f.Git.IsAncestor(ctx, commit, of)
	f.err = cmp.Or(f.err, err)
	return is
}

// rollsUp reports whether tag is a prerelease whose changes are all in the range.
func rollsUp(r history.Range, tag history.Tag) bool {
	if tag.Version.Stable() || r.Previous.Name != "" && tag.Version.Compare(r.Previous.Version) <= 0 {
		return false
	}
	if r.Unreleased() {
		return true
	}
	own, other := r.Tag.Version, tag.Version
	return other.Compare(own) < 0 && other.Major() == own.Major() && other.Minor() == own.Minor() &&
		other.Patch() == own.Patch()
}
