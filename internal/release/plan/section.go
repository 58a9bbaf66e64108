package plan

import (
	"bytes"
	"context"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/relnotes/relnotes/changelog"
	"github.com/relnotes/relnotes/internal/base/report"
	"github.com/relnotes/relnotes/internal/base/sliceutil"
	"github.com/relnotes/relnotes/internal/git"
	"github.com/relnotes/relnotes/internal/release"
	"github.com/relnotes/relnotes/internal/release/gate"
	"github.com/relnotes/relnotes/internal/release/next"
	"github.com/relnotes/relnotes/internal/release/notes"
	"github.com/relnotes/relnotes/internal/release/overrides"
	"github.com/relnotes/relnotes/internal/release/prepared"
	"github.com/relnotes/relnotes/internal/repo/changelogfile"
	"github.com/relnotes/relnotes/internal/text/cite"
	"github.com/relnotes/relnotes/internal/text/classify"
	"github.com/relnotes/relnotes/internal/text/markdown"
	"github.com/relnotes/relnotes/internal/text/outline"
	"github.com/relnotes/relnotes/internal/text/textfile"
)

// planSection writes the release's section or, if relnotes has written it before, brings it up to date.
func (m *maker) planSection(ctx context.Context, c *next.Component, r *Release) error {
	if replaced := c.Replaced(); replaced != "" {
		m.g.Log.Noticef("%s replaces %s, which was prepared but not tagged", r.Tag, c.TagFor(replaced))
	}
	last, err := m.lastWritten(ctx, c)
	if err == nil {
		m.format, err = entryFormat(m.g.Config.ChangelogEntry)
	}
	if err == nil && m.polisher != nil {
		err = m.polish(ctx, c, last)
	}
	if err != nil {
		return err
	}
	var document *changelog.Document
	if last == nil {
		document, err = m.writeSection(ctx, c, r)
	} else {
		document, err = m.reviseSection(ctx, c, r, last)
	}
	if err != nil {
		return err
	}
	section, err := document.Find(c.Name, r.Version)
	if err != nil { // a release's own file may have no heading
		section = document.Whole()
	}
	if r.Notes = section.Body; last == nil || last.Date == c.Section.Release.Date {
		r.Date = section.Release.Date
	}
	if r.Emptied = last != nil && section.Body == "" && !r.Named; r.Emptied {
		m.g.Log.Warnf("nothing is left in the section of %s", r.Tag)
	}
	return m.planCopy(c, r, document)
}

// polish leaves alone the changes that the section has dealt with.
func (m *maker) polish(ctx context.Context, c *next.Component, last *writing) error {
	var settled func(changelog.Refs) bool
	if last != nil {
		landed := last.landed()
		settled = func(refs changelog.Refs) bool { return !refs.Overlaps(landed) || refs.Overlaps(c.Section.Cited) }
	}
	polished, err := m.polisher(ctx, c.Notes, settled)
	for _, write := range polished.Writes {
		m.Changes[path.Join(overrides.Folder, filepath.Base(write.Name))] = write
	}
	m.Remarks = append(m.Remarks, polished.Remarks...)
	return err
}

func (m *maker) writeSection(ctx context.Context, c *next.Component, r *Release) (*changelog.Document, error) {
	entries, err := m.inPrereleaseWords(c, m.withoutOwnCommits(c, c.Notes.Release.Entries))
	if err != nil {
		return nil, err
	}
	c.Notes.Release.Entries = slices.Concat(entries, m.raises(c, nil))
	if c.Untagged && c.Section.Line == 0 { // a new changelog would link to tags that never exist
		c.Notes.Release.RepositoryURL, c.Notes.Release.CompareURL, c.Notes.Release.PreviousTag = "", "", ""
	}
	options := ChangelogOptions{Force: m.options.Force, DryRun: true, Replaces: c.Replaced()}
	plans, err := ChangelogsFor(ctx, m.g, [][]*release.Notes{{c.Notes}}, options)
	if err != nil {
		return nil, err
	}
	updated := plans[0]
	m.Changes[r.Changelog] = textfile.Change{File: updated.File, After: updated.Document.Bytes()}
	if source := updated.Source; source != nil { // a changelog in several files
		name, err := changelogfile.Name(m.g.Workspace, c.Component)
		if err != nil {
			return nil, err
		}
		emptied := options.Replaces != "" && len(source.Document.All()) == 0
		m.Changes[name] = textfile.Change{File: source.File, After: source.Document.Bytes(), Delete: emptied}
	}
	if updated.Withheld > 0 { // ChangelogsFor has logged it
		m.Warnings = append(m.Warnings, fmt.Sprintf("the section of %s was written by hand, and does not cite %s",
			r.Tag, report.List(sliceutil.Map(updated.Lacking(), prepared.Quote), report.NamesShown)))
	}
	section, _ := updated.Document.Find(c.Name, r.Version) // without one there are no items
	undone := prepared.UndoneAmong(c.Notes.Decisions)
	for _, item := range section.Items {
		if undone.Behind(item) != nil {
			m.g.Log.Warnf("%s lists %s, which was reverted; delete the line, or `relnotes tag` refuses",
				r.Changelog, prepared.Quote(item.Entry))
		}
	}
	return updated.Document, nil
}

// reviseSection adds what has landed since the section was last written, takes out what has been
// reverted, and sets the version. All else in it stays, byte for byte.
func (m *maker) reviseSection(
	ctx context.Context, c *next.Component, r *Release, last *writing,
) (*changelog.Document, error) {
	name := m.state.Subject(c, c.Prepared).Changelog
	file, err := m.g.Files.Read(name)
	if err != nil {
		return nil, err
	}
	last.outdated, err = m.outdatedLines(c, name, last)
	if err != nil {
		return nil, err
	}
	last.added = m.newEntries(c, last)
	revised := file
	revised.Data = m.withRaisesRenumbered(c, file.Data)
	document, err := m.splice(c, revised, name, slices.Concat(last.added, m.raises(c, c.Section.Items)), last)
	if err != nil {
		return nil, err
	}
	if m.Changes[name] = (textfile.Change{File: file, After: document.Bytes()}); name != r.Changelog {
		if document, err = m.moveSection(c, document, name, r.Changelog); err != nil {
			return nil, err
		}
	}
	if err := m.revisePackages(c, last); err != nil || !m.Changes[name].Changes() {
		return document, err
	}
	return document, gate.Checker{Generator: m.g}.Enforce(ctx, c.Notes, m.options.Force)
}

// splice makes the changes of a revision in one file, and adds entries.
func (m *maker) splice(
	c *next.Component, file textfile.File, name string, entries []changelog.Entry, last *writing,
) (*changelog.Document, error) {
	added := c.Notes.Release
	added.Entries = entries
	revision := changelog.Revision{
		Version: c.Prepared.Text, Linked: last.Version,
		Redate: last.Date == c.Section.Release.Date && (last.hasNews || !c.Prepared.Same(c.Next)),
		Drop:   func(item changelog.Item) bool { return last.outdated[item.Markdown] },
	}
	if m.options.Branch == nil { // there they have come with the base branch
		revision.Take = m.writtenSince(c, name, last)
	}
	document, err := changelog.ParseFile(name, file.Data)
	if err == nil {
		document, err = document.Revise(added, revision)
	}
	if err == nil && len(entries) > 0 {
		var updated changelog.Updated
		updated, err = document.Update([]changelog.Release{added}, changelog.UpdateOptions{Format: m.format})
		document = updated.Document
	}
	if err != nil {
		return nil, fmt.Errorf("%s is unchanged: %w", file.Name, err)
	}
	return document, nil
}

// revisePackages brings up to date the sections that an earlier run wrote into the changelogs of a component's packages.
func (m *maker) revisePackages(c *next.Component, last *writing) error {
	fresh := *c.Notes
	fresh.Release.Entries = last.added
	for _, p := range m.state.Files.Packages(c.Holder) {
		name := path.Join(p.Folder, changelogfile.DefaultName)
		file, err := m.read(name)
		if err != nil {
			return err
		}
		if _, planned := m.Changes[name]; planned || !isKept(file, c.Prepared) {
			continue
		}
		entries := notesWithin(&fresh, p.Folder).Release.Entries
		entries = slices.DeleteFunc(entries, func(entry changelog.Entry) bool { return cite.Refs(entry.Refs).Empty() })
		document, err := m.splice(c, file, name, entries, last)
		if err != nil {
			return err
		}
		m.Changes[name] = textfile.Change{File: file, After: document.Bytes()}
	}
	return nil
}

// moveSection is for a changelog with a file for each release or line, where a new version has another file.
func (m *maker) moveSection(
	c *next.Component, document *changelog.Document, from, to string,
) (*changelog.Document, error) {
	target, err := m.read(to)
	if err != nil {
		return nil, err
	} else if target.Exists {
		return nil, report.Refusef("the section of %s belongs in %s now, which exists; move it there from %s",
			c.Decided.Tag, target.Name, from)
	}
	source := textfile.Change{File: m.Changes[from].File, Delete: len(document.All()) == 1}
	if !source.Delete {
		var rest *changelog.Document
		if document, rest, err = document.Split([]changelog.Release{c.Notes.Release}); err != nil {
			return nil, err
		}
		source.After = rest.Bytes()
	}
	m.Changes[from], m.Changes[to] = source, textfile.Change{File: target, After: document.Bytes()}
	return document, nil
}

// outdatedLines returns the Markdown of the entries whose change was reverted, or whose fragment was edited.
// The changes of the latter count as new from then on.
func (m *maker) outdatedLines(c *next.Component, name string, last *writing) (map[string]bool, error) {
	untouched := m.options.Branch != nil && c.Record.Tag != "" && !slices.Contains(m.options.Branch.Edited, name) &&
		m.state.Finder.SectionAt(c.Unreleased.To.Commit, m.state.Subject(c, c.Prepared)).Line == 0
	undone, reworded := prepared.UndoneAmong(c.Notes.Decisions), m.editedFragments(c, last)
	lines := map[string]bool{}
	var rewritten []string
	for _, item := range c.Section.Items {
		if reverted := undone.Behind(item); reverted != nil {
			if lines[item.Markdown] = untouched || prepared.Repeats(item, reverted, m.format); lines[item.Markdown] {
				m.noticeReverted(c, item)
			} else {
				rewritten = append(rewritten, prepared.Quote(item.Entry))
			}
		}
		for d, before := range reworded {
			switch one := []*notes.Decision{d}; {
			case prepared.Repeats(item, one, m.format):
			case strings.Contains(before, strings.TrimPrefix(outline.Letters(item.Text), "breaking")):
				lines[item.Markdown], last.isNew[d] = true, true
			case prepared.About(item, one) != nil:
				m.g.Log.Warnf("the fragment of %s has been edited, and so has its line in %s; the line stays: %s",
					d.Change.Name(), name, prepared.Quote(item.Entry))
			}
		}
	}
	if rewritten == nil {
		return lines, nil
	}
	problem := fmt.Sprintf("%s lists in a person's words what has since been reverted: %s", name,
		strings.Join(rewritten, ", "))
	if m.options.Force {
		m.g.Log.Warn(problem)
		return lines, nil
	}
	return nil, report.Refusal(problem + "; nothing was written. Delete the line, or pass --force to keep it")
}

func (m *maker) noticeReverted(c *next.Component, item changelog.Item) {
	m.g.Log.Noticef("%s was reverted, so its line is taken out", prepared.Quote(item.Entry))
	previous, policy := c.Previous.Version.Text, m.g.Config.Check.Policy
	needed := policy.Needs(previous, item.Entry)
	needsAsMuch := func(entry changelog.Entry) bool { return policy.Needs(previous, entry) >= needed }
	if needed > changelog.Patch && m.options.Version == "" && !slices.ContainsFunc(c.Notes.Release.Entries, needsAsMuch) {
		m.g.Log.Warnf("%s stays, although the change that called for it was reverted; "+
			"for a lower version, name one or edit the heading", c.Decided.Tag)
	}
}

// editedFragments returns the listed changes whose fragments were edited or withdrawn
// since the section was last written, each with the letters that they had then.
func (m *maker) editedFragments(c *next.Component, last *writing) map[*notes.Decision]string {
	written, touched := c.Notes.Scope.Written, map[string]bool{}
	for d := range last.isNew {
		for _, file := range d.Change.Files {
			if _, isFragment := written.Names[file.Path]; isFragment && !written.Releases[d.Change] {
				touched[file.Path] = true
			}
		}
	}
	edited := map[*notes.Decision]string{}
	for _, d := range c.Notes.Decisions {
		for _, file := range d.Change.Files {
			if touched[file.Path] && !last.isNew[d] {
				before, _ := m.g.Objects.File(last.Base + ":" + file.Path) // it may have been gone by then
				edited[d] += outline.Letters(string(before))
			}
		}
	}
	return edited
}

// newEntries returns those of the changes that landed since the section was last written.
func (m *maker) newEntries(c *next.Component, last *writing) []changelog.Entry {
	landed := last.landed()
	var entries []changelog.Entry
	var passedOver []string
	for _, entry := range m.withoutOwnCommits(c, c.Notes.Release.Entries) {
		switch {
		case entry.Overlaps(landed):
			entries = append(entries, entry)
		case !last.guessed || entry.Dependency || prepared.Lists(c.Section, entry):
		// The version would not have passed the gate with it, so it came later.
		case len(m.g.Config.Check.Policy.Check(c.Previous.Version.Text, c.Prepared.Text, []changelog.Entry{entry})) > 0:
			entries = append(entries, entry)
		default:
			passedOver = append(passedOver, prepared.Quote(entry))
		}
	}
	if passedOver != nil {
		m.g.Log.Noticef("the section was written after these landed and lacks them, so they stay out: %s; "+
			"`relnotes update %s --add-missing` adds them", report.List(passedOver, report.NamesShown), c.Decided.Tag)
	}
	return entries
}

// writtenSince returns a test for the entries that came under Unreleased after the section was last written.
// Any other that stands there was moved there.
func (m *maker) writtenSince(c *next.Component, name string, last *writing) func(changelog.Item) bool {
	before := map[string]bool{}
	data, _ := m.g.Objects.File(last.Base + ":" + name) // a file that is missing or unreadable had none
	if document, err := changelog.ParseFile(name, data); err == nil {
		unreleased, _ := document.Find(c.Name, "")
		for _, item := range unreleased.Items {
			before[outline.Letters(item.Text)] = true
		}
	}
	earlier := sliceutil.Filter(c.Notes.Decisions, func(d *notes.Decision) bool { return !last.isNew[d] })
	return func(item changelog.Item) bool {
		return !before[outline.Letters(item.Text)] && prepared.About(item, earlier) == nil
	}
}

// withoutOwnCommits leaves out the commits that hold an earlier run's edits and nothing else, whatever their titles.
func (m *maker) withoutOwnCommits(c *next.Component, entries []changelog.Entry) []changelog.Entry {
	if !c.Prepared.Numbered() {
		return entries
	}
	isOther := func(f git.File) bool { return !m.Changes[f.Path].Exists && !classify.IsReleaseNotes(f.Path) }
	subject := m.state.Subject(c, c.Prepared)
	for _, d := range c.Notes.Decisions {
		landing := d.Change.Landing
		isOwn := c.Evidence.Finished != nil && c.Evidence.Finished.ID == landing.ID
		if !isOwn && !d.Written && notes.Touches(d.Change, subject.Changelog) &&
			!slices.ContainsFunc(d.Change.Files, isOther) {
			isOwn = m.state.Finder.SectionAt(landing.ID, subject).Body != m.state.Finder.SectionAt(landing.ID+"^", subject).Body
		}
		if isOwn {
			entries = sliceutil.Filter(entries, func(e changelog.Entry) bool { return !e.Overlaps(d.Change.Refs()) })
		}
	}
	return entries
}

// raises returns an entry for each dependency that made the release necessary, unless an earlier run wrote it.
func (m *maker) raises(c *next.Component, written []changelog.Item) (entries []changelog.Entry) {
	for _, on := range c.Decided.RaisedBy {
		holder, _ := m.state.Files.HolderOf(on.Of) // it is known
		if written == nil || !holder.Prepared.Same(holder.Next) && !slices.ContainsFunc(written, isRaiseOf(on)) {
			entries = append(entries, changelog.Entry{
				Text: "Update " + markdown.Code(on.Package) + " to " + holder.Next.Text,
				Kind: changelog.Changed, Area: changelog.General, Dependency: true,
			})
		}
	}
	return entries
}

func isRaiseOf(on next.Raise) func(changelog.Item) bool {
	return func(item changelog.Item) bool {
		return cite.Refs(item.Refs).Empty() && strings.Contains(item.Text, markdown.Code(on.Package))
	}
}

// withRaisesRenumbered follows a dependency whose version has grown, in whatever words its line has now.
func (m *maker) withRaisesRenumbered(c *next.Component, data []byte) []byte {
	lines := bytes.SplitAfter(data, []byte("\n"))
	for _, holder := range m.released {
		if !holder.Prepared.Numbered() || holder.Prepared.Same(holder.Next) {
			continue
		}
		for _, on := range m.state.Files.Dependents(holder.Holder, holder.Next) {
			for _, item := range c.Section.Items {
				if at := item.Line - 1; at < len(lines) && isRaiseOf(next.Raise{Package: on.Package})(item) {
					lines[at] = bytes.Replace(lines[at], []byte(" "+holder.Prepared.Text), []byte(" "+holder.Next.Text), 1)
				}
			}
		}
	}
	return bytes.Join(lines, nil)
}

// IsGenerated reports whether a release's section has nothing that a person wrote, moved or took out.
func IsGenerated(g *release.Generator, n *release.Notes, written changelogfile.Written) (bool, error) {
	format, err := entryFormat(g.Config.ChangelogEntry)
	if err != nil {
		return false, err
	}
	document, err := changelog.ParseFile(written.Name, []byte(written.Source))
	return err == nil && document.IsGenerated(n.Release, changelog.UpdateOptions{Format: format}), err
}
