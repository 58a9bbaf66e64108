package fragments

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/relnotes/relnotes/changelog"
	"github.com/relnotes/relnotes/internal/base/sliceutil"
	"github.com/relnotes/relnotes/internal/config"
	"github.com/relnotes/relnotes/internal/git"
	"github.com/relnotes/relnotes/internal/repo/history"
	"github.com/relnotes/relnotes/internal/text/textfile"
)

// Reader reads the fragments of many ranges. It is not safe for concurrent use.
type Reader struct {
	Repo    *git.Repo
	Objects *git.Objects
	// Globs name the plain fragments.
	Globs []config.Glob

	// settings has the tools that were read, and parsed their fragments, which many components and ranges share.
	settings map[settingsKey]*tool
	parsed   map[fragmentKey]parsedFragment
	// diffs has the edits of changelogs by the ids before and after, and warned the warnings given.
	diffs  map[editKey]entryDiff
	warned map[string]bool
	// early has the warnings that Expect came upon, for the next Read to give.
	early Set
	// marked says whether a folder above components has any tool's settings at HEAD.
	marked map[string]bool
}

// Query is one component's changes in one range.
type Query struct {
	// Changes are oldest first.
	Changes []*history.Change
	// Commit is the end of the range, and Tagged says that it has been released.
	Commit string
	Tagged bool
	// From is the start of the range, or empty.
	From string
	// Folders are the component's. None means the whole repository.
	Folders []string
	// IsOwn and IsKnown report whether a name in a fragment is this component's, or any component's.
	IsOwn, IsKnown func(name string) bool
	// IsChangelog reports whether a path is this component's changelog.
	IsChangelog func(path string) bool
}

// fragment is a parsed file.
type fragment struct {
	Note
	// packages are those that it is meant for, with their bumps. None means any.
	packages map[string]level
	// component is a part of the project, which need not have releases of its own.
	component string
	// pr is the pull request that the fragment says it is about, or 0.
	pr int
	// more are the further notes of a file that has several.
	more []Note
}

func (f fragment) names() []string {
	if len(f.packages) == 0 && f.component != "" {
		return []string{f.component}
	}
	return slices.Sorted(maps.Keys(f.packages))
}

func (r *Reader) init() {
	if r.settings == nil {
		r.settings, r.parsed, r.diffs = map[settingsKey]*tool{}, map[fragmentKey]parsedFragment{}, map[editKey]entryDiff{}
		r.warned, r.marked = map[string]bool{}, map[string]bool{}
	}
}

// Read returns the notes that the changes wrote.
func (r *Reader) Read(ctx context.Context, q Query) (set Set, err error) {
	err = r.ReadEach(ctx, []Query{q}, func(_ int, found Set) { set = found })
	return set, err
}

// ReadEach gives visit what Read returns for each query, in order. Their changelogs are read in one go.
func (r *Reader) ReadEach(ctx context.Context, queries []Query, visit func(at int, set Set)) (err error) {
	r.init()
	sets, edits := make([]Set, len(queries)), make([][]changelogEdit, len(queries))
	var ids []string
	for i, q := range queries {
		if sets[i], err = r.readFragments(ctx, q); err != nil {
			return err
		}
		if len(sets[i].Notes) == 0 { // where there are fragments, it is the releases that write the changelog
			edits[i] = changelogEdits(q)
		}
		for _, edit := range edits[i] {
			ids = append(ids, edit.old, edit.now)
		}
	}
	if err := r.Repo.Prefetch(ctx, ids); err != nil {
		return err
	}
	if err := r.readDiffs(sliceutil.Filter(slices.Concat(edits...), changelogEdit.hasWork)); err != nil {
		return err
	}
	for i, q := range queries {
		lines, err := r.ownLines(q, edits[i])
		if err != nil {
			return err
		}
		for _, line := range lines {
			sets[i].Notes[line.change] = append(sets[i].Notes[line.change], line.note())
		}
		visit(i, sets[i])
	}
	return nil
}

// Expect compares the changelog's versions for a query whose changes are not final. Any error shows in Read.
func (r *Reader) Expect(q Query) {
	r.init()
	if tools, err := r.findTools(q, &r.early); err != nil || len(tools) > 0 {
		return
	}
	if edits := changelogEdits(q); r.readDiffs(edits) == nil {
		_, _ = r.ownLines(q, edits)
	}
}

func (r *Reader) readFragments(ctx context.Context, q Query) (Set, error) {
	set := Set{Notes: map[*history.Change][]Note{}, Names: map[string][]string{}, Warnings: r.early.Warnings}
	r.early = Set{}
	tools, err := r.findTools(q, &set)
	if err != nil || len(tools) == 0 {
		return set, err
	}
	set.Tool, set.Prerelease = tools[0].name, tools[0].prerelease
	err = r.readFiles(ctx, q, tools, &set)
	return set, err
}

func (r *Reader) readFiles(ctx context.Context, q Query, tools []*tool, set *Set) error {
	byNumber := changesByNumber(q.Changes)
	joint, err := r.jointBackports(ctx, q.Changes)
	if err != nil {
		return err
	}
	t := tracker{
		Reader: r, tools: tools, joint: joint, alive: map[string]*tracked{}, releases: map[*history.Change]bool{},
	}
	files, err := t.track(q, byNumber)
	if err != nil {
		return err
	}
	for _, file := range t.all {
		set.Names[file.path] = nil
	}
	if err := r.parseAll(ctx, files); err != nil {
		return err
	}
	for _, file := range files {
		parsed := r.parsed[file.key()]
		if err := parsed.err; err != nil {
			if !r.warnIfUnfixable(err, file.path, file.id, set) {
				return err
			}
			continue
		}
		note, others := q.noteOf(parsed.fragment)
		note.Path, set.Names[file.path] = file.path, parsed.names()
		owner := cmp.Or(byNumber[parsed.pr], file.owner)
		if owner == nil {
			continue
		}
		for _, n := range append([]Note{note}, parsed.more...) {
			if n.Path = file.path; n.hasContent() && !slices.ContainsFunc(set.Notes[owner], n.repeats) {
				set.Notes[owner] = append(set.Notes[owner], n)
			}
		}
		if file.inTree && !q.Tagged {
			r.checkNames(q, file.path, others, set)
		}
		if file.inTree && !file.tool.keepsFiles && !note.Elsewhere {
			set.Pending = append(set.Pending, File{file.path, others})
		}
	}
	for _, backport := range joint {
		backport.share(set.Notes)
	}
	set.Releases = t.releases
	slices.SortFunc(set.Pending, func(a, b File) int { return strings.Compare(a.Path, b.Path) })
	return nil
}

// warnIfUnfixable turns an error into a warning if HEAD no longer has that version of the file, so that nobody can
// fix it. It reports whether it did.
func (r *Reader) warnIfUnfixable(fault error, file, id string, set *Set) bool {
	if head, err := r.entry("HEAD", file); err != nil || head.ID == id {
		return false
	}
	r.warn(set, "an earlier version of a file was not read: %v", fault)
	return true
}

// checkNames warns of a misspelt package, for which a pending fragment would be listed nowhere.
func (r *Reader) checkNames(q Query, file string, names []string, set *Set) {
	for _, name := range names {
		if !q.IsKnown(name) {
			r.warn(set, "%s names %q, which is no package or component here, so nothing is released for it; "+
				"correct the name", file, name)
		}
	}
}

// warn gives each warning once, though many ranges have the same files.
func (r *Reader) warn(set *Set, format string, args ...any) {
	if warning := fmt.Sprintf(format, args...); !r.warned[warning] {
		set.Warnings, r.warned[warning] = append(set.Warnings, warning), true
	}
}

// changesByNumber returns the changes by the numbers of their pull requests and backports.
func changesByNumber(changes []*history.Change) map[int]*history.Change {
	byNumber := map[int]*history.Change{}
	for _, change := range changes {
		for _, number := range history.Numbers(change) {
			byNumber[number] = change
		}
	}
	return byNumber
}

// noteOf returns what a fragment says to the component, and the other packages that it names.
func (q Query) noteOf(f fragment) (note Note, others []string) {
	note = f.Note
	if len(f.packages) == 0 {
		if f.component != "" {
			note.Claimed = q.IsOwn(f.component)
			note.Elsewhere = !note.Claimed && len(q.Folders) > 0 && q.IsKnown(f.component)
		}
		return note, nil
	}
	released := false
	for _, name := range f.names() {
		// A package that has been renamed or removed is still a part of the whole repository.
		if !q.IsOwn(name) && (len(q.Folders) > 0 || q.IsKnown(name)) {
			others = append(others, name)
			continue
		}
		note.Claimed, released = true, released || !f.packages[name].isNone()
		note.Bump = max(note.Bump, f.packages[name].bump())
	}
	note.Elsewhere, note.None = !note.Claimed, note.Claimed && !released
	note.Breaking = note.Breaking || note.Bump == changelog.Major
	return note, others
}

// list returns a folder's entries by name. A missing folder has none.
func (r *Reader) list(commit, folder string) (map[string]git.TreeEntry, error) {
	entries, err := r.Objects.Folder(commit, folder)
	listing := make(map[string]git.TreeEntry, len(entries))
	for _, entry := range entries {
		listing[entry.Name] = entry
	}
	return listing, err
}

// entry returns the zero entry for a missing file.
func (r *Reader) entry(commit, file string) (git.TreeEntry, error) {
	return r.Objects.Entry(commit, path.Clean(file))
}

func (r *Reader) text(file, id string) (string, error) {
	data, err := r.Objects.File(id)
	if err != nil {
		return "", fmt.Errorf("reading %s: %w", file, err)
	}
	return textfile.Text(data)
}
