package versionfiles

import (
	"bytes"
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/relnotes/relnotes/internal/base/sliceutil"
	"github.com/relnotes/relnotes/internal/text/classify"
	"github.com/relnotes/relnotes/internal/text/manifest"
	"github.com/relnotes/relnotes/internal/text/textfile"
	"github.com/relnotes/relnotes/internal/text/version"
)

// kind is one kind of file that holds versions.
type kind interface {
	// edits gives the released components their Next versions. It includes the edits that are made already.
	edits(ctx context.Context, released []*Holder) ([]edit, error)
}

// kinds lists them in the order of their say: where two would edit the same text, the earlier one does.
func (s *Set) kinds() []kind {
	return []kind{manifests{s}, goModules{s}, markers{s}, records{s}, listedFiles{s}, precedents{s}}
}

// edit is one in a file, named by its path from the top.
type edit struct {
	file string
	manifest.Edit
	// own is set where the text is a component's own version, and not a range, a copy in a lock file or a date.
	own bool
	// learned is set where only earlier releases told.
	learned bool
}

// setting returns the edit of a component's own version.
func setting(file string, old manifest.Value, text string) edit {
	return edit{file: file, Edit: manifest.Edit{Old: old, New: text}, own: true}
}

// following returns the edit of anything else that moves with a version.
func following(file string, old manifest.Value, text string) edit {
	return edit{file: file, Edit: manifest.Edit{Old: old, New: text}}
}

func (s *Set) collect(ctx context.Context, released []*Holder) (all []edit, err error) {
	for _, k := range s.kinds() {
		found, err := k.edits(ctx, released)
		if err != nil {
			return nil, err
		}
		all = appendUntaken(all, found)
	}
	return all, nil
}

// appendUntaken adds the later edits that touch no text of the earlier ones.
func appendUntaken(earlier, later []edit) []edit {
	taken := map[string][]manifest.Value{}
	for _, e := range earlier {
		taken[e.file] = append(taken[e.file], e.Old)
	}
	return append(earlier, slices.DeleteFunc(later, func(e edit) bool {
		return e.Old.Text == "" || slices.ContainsFunc(taken[e.file], e.Old.Overlaps)
	})...)
}

// Edits returns the changes that give the released components their Next versions, by path from the top.
// A file that has its version already is among them, unchanged.
func (s *Set) Edits(ctx context.Context, released []*Holder) (map[string]textfile.Change, error) {
	edits, err := s.collect(ctx, released)
	if err != nil {
		return nil, err
	}
	for _, name := range filesOf(edits, func(e edit) bool { return e.learned && e.Old.Text != e.New }) {
		s.log.Noticef("%s gets the version, as it did at the last releases", s.cache[name].Name)
	}
	return s.apply(edits)
}

func (s *Set) apply(edits []edit) (map[string]textfile.Change, error) {
	byFile, changes := map[string][]manifest.Edit{}, map[string]textfile.Change{}
	for _, e := range edits {
		byFile[e.file] = append(byFile[e.file], e.Edit)
	}
	for _, name := range slices.Sorted(maps.Keys(byFile)) {
		file := s.cache[name]
		after, err := manifest.Apply(file.Data, byFile[name])
		if err != nil {
			return nil, fmt.Errorf("%s: %w", file.Name, err)
		}
		changes[name] = textfile.Change{File: file, After: after}
	}
	return changes, nil
}

// Behind returns the files of a commit, or of the work tree for "", that hold the component's own version and
// don't have v yet. c.Previous is the release before v. Docs count only if a marker or a config names them.
func (s *Set) Behind(ctx context.Context, c *Holder, v version.Version, commit string) ([]string, error) {
	edits, err := s.editsAt(ctx, c, v, commit)
	return filesOf(edits, func(e edit) bool {
		mayWait := e.learned && classify.ClassOf(e.file) == classify.DocsFile
		return e.own && !mayWait && e.Old.Text != e.New && !version.Parse(e.Old.Text).Same(v)
	}), err
}

// Explains returns the files that a commit changes only as giving the component v would.
func (s *Set) Explains(ctx context.Context, c *Holder, v version.Version, commit string) (names []string, err error) {
	edits, err := s.editsAt(ctx, c, v, commit+"^")
	if err != nil {
		return nil, err
	}
	changes, err := s.snapshots[commit+"^"].apply(edits)
	for _, name := range slices.Sorted(maps.Keys(changes)) {
		if data, err := s.fileAt(commit, name); err != nil {
			return nil, err
		} else if bytes.Equal(withoutNumbers(data), withoutNumbers(changes[name].After)) {
			names = append(names, name)
		}
	}
	return names, err
}

// withoutNumbers leaves out what a date, or another component's version, may have changed too.
func withoutNumbers(data []byte) (rest []byte) {
	done := 0
	for _, number := range manifest.Numbers(data) {
		if start, end := number.Span(); number.IsDate() || number.IsVersion() {
			rest, done = append(rest, data[done:start]...), end
		}
	}
	return append(rest, data[done:]...)
}

// Found returns the files that only earlier releases show to hold the component's version, as its last tag has them.
func (s *Set) Found(ctx context.Context, c *Holder) ([]string, error) {
	asked := *c
	if asked.Previous = c.lastStable(); asked.Previous.Commit == "" {
		return nil, nil
	}
	edits, err := s.editsAt(ctx, &asked, c.Scheme().Next(asked.previous(), version.Patch, asked.Previous.Date), "")
	return filesOf(edits, func(e edit) bool { return e.learned && e.own }), err
}

// editsAt asks what would change if a component alone took a version, and leaves the set as it is.
func (s *Set) editsAt(ctx context.Context, c *Holder, v version.Version, commit string) ([]edit, error) {
	then, err := s.at(commit)
	if err != nil {
		return nil, err
	}
	twin, err := then.HolderOf(c.Component)
	if err != nil {
		return nil, err
	}
	defer func() { twin.Next = version.Version{} }()
	twin.Previous, twin.Prerelease, twin.Prepared, twin.Next = c.Previous, c.Prerelease, c.Prepared, v
	then.Follow(twin)
	return then.collect(ctx, []*Holder{twin})
}

func filesOf(edits []edit, wanted func(edit) bool) []string {
	return sliceutil.SortedSet(sliceutil.Map(sliceutil.Filter(edits, wanted), func(e edit) string { return e.file }))
}

// eachOf joins the edits of a kind that takes the components one by one.
func eachOf(released []*Holder, edits func(*Holder) ([]edit, error)) (all []edit, err error) {
	for _, c := range released {
		own, err := edits(c)
		if err != nil {
			return nil, err
		}
		all = append(all, own...)
	}
	return all, nil
}
