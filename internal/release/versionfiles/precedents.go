package versionfiles

import (
	"bytes"
	"context"
	"path"
	"slices"
	"strings"

	"github.com/relnotes/relnotes/internal/base/sliceutil"
	"github.com/relnotes/relnotes/internal/repo/history"
	"github.com/relnotes/relnotes/internal/text/classify"
	"github.com/relnotes/relnotes/internal/text/manifest"
	"github.com/relnotes/relnotes/internal/text/version"
	"github.com/relnotes/relnotes/internal/text/versionline"
)

// precedents are the lines, in files of any kind, that held a component's version at each of its last releases.
type precedents struct{ set *Set }

func (k precedents) edits(ctx context.Context, released []*Holder) ([]edit, error) {
	return eachOf(released, func(c *Holder) (edits []edit, err error) {
		files, err := k.files(ctx, c)
		if err != nil {
			return nil, err
		}
		for _, f := range files {
			// Docs in a folder such as version-1.2.x stay with that line.
			if !c.Next.SameLine(c.previous()) && slices.ContainsFunc(manifest.Versions([]byte(path.Dir(f.name))),
				func(named manifest.Value) bool { return named.Text == c.previous().Line() }) {
				continue
			}
			found, err := k.editsNow(ctx, c, f, files)
			if err != nil {
				return nil, err
			}
			edits = appendUntaken(edits, found)
		}
		added, err := k.addedSince(ctx, c, edits)
		if err != nil {
			return nil, err
		}
		named, err := k.namedSince(ctx, c)
		edits = appendUntaken(appendUntaken(edits, added), named)
		for i := range edits {
			edits[i].learned = true
		}
		return edits, err
	})
}

// isLocked is true for the lock files that follow their manifests, or that have checksums which only a tool can renew.
func isLocked(name string) bool {
	base := path.Base(name)
	return base == "go.sum" || base == "go.work.sum" || base == "Chart.lock" ||
		slices.ContainsFunc([]manifest.Format{manifest.NPM, manifest.Cargo, manifest.PyProject},
			func(format manifest.Format) bool { return slices.Contains(format.LockFiles(), base) })
}

func (k precedents) files(ctx context.Context, c *Holder) ([]followed, error) {
	s, last := k.set, c.lastReleases()
	files, err := s.follow(ctx, c, last, isLocked)
	if err != nil || len(last) == 0 {
		return nil, err
	}
	patches := c.releasesFrom(last[0], func(tag history.Tag) bool { return tag.Version.IsPatch() })
	if !c.Next.Stable() && last[0].Version.Stable() {
		files, err = k.asAt(c, c.lastPrerelease(), files)
	} else if c.Next.IsPatch() && patches != nil && !last[0].Version.IsPatch() {
		files, err = k.asAt(c, patches[0], files)
	}
	if err != nil {
		return nil, err
	}
	// The prereleases since show what is new.
	if latest := c.lastPrerelease(); latest.Version.Compare(last[0].Version) > 0 && latest.Version.SameNumbers(c.Next) {
		newer, err := s.follow(ctx, c, c.releasesFrom(latest, func(history.Tag) bool { return true }), isLocked)
		if err != nil {
			return nil, err
		}
		files = append(files, newer...)
	}
	// A line such as "~> 1.2" stood still through the patch releases.
	firsts := c.releasesFrom(last[0], func(tag history.Tag) bool { return !tag.Version.IsPatch() })
	if c.Next.SameLine(last[0].Version) || !c.Next.Stable() || len(firsts) < compared || firsts[2].Name == last[2].Name {
		return files, nil
	}
	older, err := s.follow(ctx, c, firsts, isLocked)
	for _, f := range older {
		if lines := f.lines.Series(); lines != nil {
			files = append(files, followed{f.name, lines})
		}
	}
	return files, err
}

// asAt keeps the lines that an earlier release of the new one's kind has set: docs may skip prereleases and patches.
// Before the first prerelease, text for people waits.
func (k precedents) asAt(c *Holder, like history.Tag, files []followed) (kept []followed, err error) {
	for _, f := range files {
		var then []byte
		if like.Commit != "" && (!c.Next.Stable() || classify.ClassOf(f.name) == classify.DocsFile) {
			if then, err = k.set.fileAt(like.Commit, f.name); err != nil {
				return nil, err
			}
		}
		waits := then == nil && !c.Next.Stable() && classify.IsProse(f.name)
		if f.lines = f.lines.Within(then, like.Version); f.lines != nil && !waits {
			kept = append(kept, f)
		}
	}
	return kept, nil
}

// editsNow follows lines that are gone to another file, if only one has them that did not before.
func (k precedents) editsNow(ctx context.Context, c *Holder, f followed, all []followed) (edits []edit, err error) {
	if _, err := k.set.read(f.name); err != nil {
		return nil, err
	}
	if edits = k.set.lineEdits(c, f.name, f.lines); edits != nil {
		return edits, nil
	}
	changed, err := k.set.changedSince(ctx, c.lastReleases()[0].Commit)
	stem := func(name string) string { return strings.TrimSuffix(name, path.Ext(name)) }
	for _, d := range changed {
		moved := d.Before.ID == "" && (path.Base(d.Name) == path.Base(f.name) || stem(d.Name) == stem(f.name))
		if !moved && (path.Ext(d.Name) != path.Ext(f.name) || classify.IsProse(d.Name) || k.set.holderOf(d.Name) != c) {
			continue
		}
		if slices.ContainsFunc(all, func(other followed) bool { return other.name == d.Name }) {
			continue
		}
		if _, err := k.set.read(d.Name); err != nil {
			return nil, err
		}
		found := k.set.lineEdits(c, d.Name, f.lines)
		// In any other file, only a development version is sure to be the project's, unless it is new and named for it.
		if !moved && (d.Before.ID != "" || !strings.EqualFold(stem(path.Base(d.Name)), "version")) {
			found = sliceutil.Filter(found, func(e edit) bool { return c.isDevelopment(e.Old.Text) })
		}
		if !slices.ContainsFunc(found, func(e edit) bool { return e.own && c.isVersionOrPart(e.Old.Text) }) {
			continue
		} else if edits != nil {
			return nil, nil
		}
		edits = found
	}
	return edits, err
}

// isVersionOrPart is false for a whole version that the component's files would not have.
func (c *Holder) isVersionOrPart(text string) bool {
	return !strings.Contains(text, ".") || c.owns(c.Folder, text, false)
}

// isDevelopment reports whether a text is a version such as 1.3.0-SNAPSHOT, which has had no tag and gets none.
func (c *Holder) isDevelopment(text string) bool {
	v := version.Parse(text)
	_, released := c.Release(v)
	return v.Numbered() && !v.Stable() && !released && !v.Same(c.Next) && v.Compare(c.previous()) > 0
}

// lineEdits sets the lines of a file that has been read, but for those of which a manifest knows better.
func (s *Set) lineEdits(c *Holder, name string, lines *versionline.Lines) (edits []edit) {
	data, isGoMod := s.cache[name].Data, manifest.FormatOf(name) == manifest.GoMod
	kept := s.foreignVersions(name, data)
	for p := range c.byLerna {
		if p.File == name {
			kept = append(kept, p.Version)
			for _, dependency := range p.Dependencies {
				kept = append(kept, dependency.Version)
			}
		}
	}
	for _, e := range lines.Set(data, c.Next, c.Date) {
		start, _ := e.Old.Span()
		// Like a require without a folder, a replace line with a version needs its checksum in go.sum.
		replaced := isGoMod && bytes.Contains(data[bytes.LastIndexByte(data[:start], '\n')+1:start], []byte("=>"))
		if !replaced && !slices.ContainsFunc(kept, e.Old.Overlaps) {
			edits = append(edits, edit{file: name, Edit: e.Edit, own: e.Version && !isGoMod})
		}
	}
	return edits
}

// addedSince finds the development version of those lines on others like them, as in a new module's pom.xml.
// Nobody else's version is 1.3.0-SNAPSHOT by chance.
func (k precedents) addedSince(ctx context.Context, c *Holder, edits []edit) (added []edit, err error) {
	type sample struct{ base, old string }
	samples := map[sample]string{}
	for _, e := range edits {
		if e.own && c.isDevelopment(e.Old.Text) {
			samples[sample{path.Base(e.file), e.Old.Text}] = e.New
		}
	}
	if len(samples) == 0 {
		return nil, nil
	}
	changed, err := k.set.changedSince(ctx, c.lastReleases()[0].Commit)
	for _, d := range changed {
		for like, text := range samples {
			if path.Base(d.Name) != like.base || k.set.holderOf(d.Name) != c || classify.IsProse(d.Name) {
				continue
			}
			file, err := k.set.read(d.Name)
			if err != nil {
				return nil, err
			}
			then, err := k.set.fileAt(c.lastReleases()[0].Commit, d.Name)
			if err != nil {
				return nil, err
			}
			for _, value := range manifest.Versions(file.Data, like.old) {
				if value.Text == like.old && !bytes.Contains(then, []byte(like.old)) {
					added = append(added, setting(d.Name, value, text))
				}
			}
		}
	}
	return added, err
}
