package versionfiles

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"path"
	"slices"

	"github.com/relnotes/relnotes/internal/base/sliceutil"
	"github.com/relnotes/relnotes/internal/git"
	"github.com/relnotes/relnotes/internal/repo/history"
	"github.com/relnotes/relnotes/internal/text/classify"
	"github.com/relnotes/relnotes/internal/text/version"
	"github.com/relnotes/relnotes/internal/text/versionline"
)

// compared is how many releases a line must have followed.
const compared = 3

// lastReleases returns the branch's last release and the two before it, newest first. Prereleases count only
// where there is no other release.
func (c *Holder) lastReleases() []history.Tag {
	last := c.Previous
	if last.Commit == "" {
		last = c.Prerelease
	}
	return c.releasesFrom(last, func(history.Tag) bool { return true })
}

func (c *Holder) releasesFrom(last history.Tag, wanted func(history.Tag) bool) (tags []history.Tag) {
	for i, tag := range slices.Backward(c.Releases) {
		// As v7.20 for v7.2.0 is: spelled unlike the last, and older than the release below it.
		mistyped := i > 0 && tag.Version.Short() != last.Version.Short() && tag.Date.Before(c.Releases[i-1].Date)
		if len(tags) < compared && !mistyped && last.Commit != "" && tag.Version.Order(last.Version) <= 0 && wanted(tag) &&
			(tag.Version.Stable() || !last.Version.Stable()) {
			tags = append(tags, tag)
		}
	}
	return tags
}

// past reads a file's copies as versionline asks for them, and keeps the first failure.
type past struct {
	versionline.History
	err error
}

func (s *Set) pastOf(c *Holder, tags []history.Tag, name string) *past {
	p := &past{History: versionline.History{
		Known:    c.knownVersions(),
		Released: func(v version.Version) bool { _, found := c.Release(v); return found },
	}}
	reader := func(commit string) func() []byte {
		return func() []byte {
			data, err := s.fileAt(commit, name)
			p.err = cmp.Or(p.err, err)
			return data
		}
	}
	for _, tag := range tags {
		p.Known = append(p.Known, tag.Version.Text)
		p.Releases = append(p.Releases, versionline.Release{Version: tag.Version, Date: tag.Date, Read: reader(tag.Commit)})
	}
	if len(tags) > 0 {
		p.Before = reader(tags[0].Commit + "^")
	}
	return p
}

// fileAt returns nil for a file that a commit lacks, or that is too large to be edited.
func (s *Set) fileAt(commit, name string) ([]byte, error) {
	if commit == "" {
		return nil, nil
	}
	data, err := s.objects.File(commit + ":" + name)
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, git.ErrTooLarge) {
		return nil, nil
	}
	return data, err
}

// followed is a file that has followed a component's releases.
type followed struct {
	name  string
	lines *versionline.Lines
}

// follow finds the lines that have followed some releases. Only a file that differs between each two of them, or that
// the last one's own commit changed, can have any, so trees tell which few to read.
func (s *Set) follow(ctx context.Context, c *Holder, tags []history.Tag, skip func(string) bool) ([]followed, error) {
	if len(tags) == 0 {
		return nil, nil
	}
	var names, ids []string
	search := treeSearch{objects: s.objects, found: func(name string, copies []git.TreeEntry) {
		if !classify.IsReleaseNotes(name) && !skip(name) && s.mayHold(c, name, tags[0]) {
			names = append(names, name)
			ids = append(ids, sliceutil.Map(copies, func(entry git.TreeEntry) string { return entry.ID })...)
		}
	}}
	err := search.from("", []string{tags[0].Commit, tags[0].Commit + "^"})
	if err == nil && len(tags) > 1 {
		err = search.from(c.Folder, sliceutil.Map(tags, func(tag history.Tag) string { return tag.Commit }))
	}
	if err != nil {
		return nil, err
	}
	if err := s.git.Prefetch(ctx, slices.DeleteFunc(ids, func(id string) bool { return id == "" })); err != nil {
		s.log.Warnf("the files of %s could not be downloaded, so lines that only earlier releases show to hold "+
			"the version are left as they are: %v", tags[0].Name, err)
		return nil, ctx.Err()
	}
	var found []followed
	for _, name := range sliceutil.SortedSet(names) {
		if err = cmp.Or(err, ctx.Err()); err != nil {
			break
		}
		past := s.pastOf(c, tags, name)
		if lines := versionline.Find(past.History); lines != nil {
			found = append(found, followed{name, lines})
		}
		err = past.err
	}
	return found, err
}

// mayHold is false for a file of another component that has had the same version, and so may mean its own.
func (s *Set) mayHold(c *Holder, name string, last history.Tag) bool {
	other := s.holderOf(name)
	if other == nil || other == c {
		return true
	}
	_, same := other.Release(last.Version)
	return !same
}

// treeSearch finds the files that differ between each two commits in a row, and that the first two both have.
// It opens no folder that two of them share.
type treeSearch struct {
	objects *git.Objects
	found   func(name string, copies []git.TreeEntry)
}

func (t treeSearch) from(folder string, commits []string) error {
	return t.walk(folder, sliceutil.Map(commits, func(commit string) string { return commit + ":" + folder }))
}

func (t treeSearch) walk(folder string, names []string) (err error) {
	trees := make([][]git.TreeEntry, len(names))
	for i, name := range names {
		if name == "" {
			continue
		}
		if trees[i], err = t.objects.Tree(name); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	for _, entry := range trees[0] {
		copies := []git.TreeEntry{entry}
		for _, tree := range trees[1:] {
			if then := git.Lookup(tree, entry.Name); then.ID != copies[len(copies)-1].ID {
				copies = append(copies, then)
			}
		}
		if len(copies) < len(trees) || copies[1].ID == "" {
			continue
		}
		name := path.Join(folder, entry.Name)
		if _, vendored := classify.VendorFolder(name + "/"); entry.Folder && !vendored {
			if err := t.walk(name, sliceutil.Map(copies, func(then git.TreeEntry) string { return then.ID })); err != nil {
				return err
			}
		} else if entry.File {
			t.found(name, copies)
		}
	}
	return nil
}
