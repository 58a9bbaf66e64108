package polish

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/relnotes/relnotes/changelog"
	"github.com/relnotes/relnotes/internal/base/lazyre"
	"github.com/relnotes/relnotes/internal/base/sliceutil"
	"github.com/relnotes/relnotes/internal/config"
	"github.com/relnotes/relnotes/internal/release"
	"github.com/relnotes/relnotes/internal/release/evidence"
	"github.com/relnotes/relnotes/internal/repo/changelogfile"
	"github.com/relnotes/relnotes/internal/repo/history"
	"github.com/relnotes/relnotes/internal/repo/workspace"
	"github.com/relnotes/relnotes/internal/text/markdown"
	"github.com/relnotes/relnotes/internal/text/outline"
	"github.com/relnotes/relnotes/internal/text/textfile"
)

// Budgets, in bytes, for what every prompt repeats.
const (
	pastBudget  = 8 << 10
	guideBudget = 16 << 10
)

// style is how the project writes its notes.
type style struct {
	guide string
	// past are lines of earlier releases' notes, newest first.
	past []string
	// headings are those that an entry may stand under.
	headings []string
	// sample is the newest of those releases, as far as their notes cite pull requests.
	sample sample
}

func readStyle(ctx context.Context, w *workspace.Workspace, n *release.Notes) (s style, err error) {
	committed := *w
	committed.Files = w.Files.At("HEAD")
	if s.guide, err = readGuide(&committed); err != nil {
		return s, err
	}
	inChangelog, err := changelogSections(&committed, n)
	if err != nil {
		return s, err
	}
	if s.learn(n, inChangelog); s.past == nil {
		published, err := publishedNotes(ctx, w, n)
		if err != nil {
			return s, err
		}
		s.learn(n, published)
	}
	if err := s.sample.read(ctx, w); err != nil {
		return s, err
	}
	if len(w.Config.Sections) > 0 {
		s.headings = nil
	}
	for _, heading := range n.Scope.SectionOrder() {
		s.addHeading(heading)
	}
	return s, nil
}

func readGuide(w *workspace.Workspace) (string, error) {
	name := w.Config.Polish.Guide
	if name == "" {
		return "", nil
	}
	file, err := workspace.Optional(w.Files.Read(name))
	switch {
	case err != nil:
		return "", fmt.Errorf("polish.guide: %w", err)
	case !file.Exists:
		return "", fmt.Errorf("polish.guide names %s, which is no committed file; commit it, or correct the name", name)
	}
	text, err := textfile.Text(file.Data)
	switch {
	case err != nil:
		return "", fmt.Errorf("polish.guide: %s: %w", name, err)
	case len(text) > guideBudget:
		return "", fmt.Errorf("polish.guide names %s, which is over the limit of %d KiB; shorten it", name, guideBudget>>10)
	}
	return strings.TrimSpace(markdown.WithLF(text)), nil
}

// notesOf returns the written notes of a tag, which are empty if there are none.
type notesOf func(history.Tag) changelog.Notes

func changelogSections(w *workspace.Workspace, n *release.Notes) (notesOf, error) {
	files, err := changelogfile.Existing(w, []*history.Component{n.Range.Component})
	if _, otherMarkup := errors.AsType[*changelogfile.MarkupError](err); otherMarkup ||
		errors.Is(err, changelogfile.ErrNone) {
		err = nil
	}
	written := changelogfile.Read(files, w.Remote.Links)
	return func(tag history.Tag) changelog.Notes {
		section, _ := written.Find(n.Release.Component, tag.Version.Text) // what can't be read is lint's to report
		return section.Notes
	}, err
}

func publishedNotes(ctx context.Context, w *workspace.Workspace, n *release.Notes) (notesOf, error) {
	bodies, err := release.PublishedBodies(ctx, w)
	return func(tag history.Tag) changelog.Notes {
		if bodies[tag.Name] == "" {
			return changelog.Notes{}
		}
		earlier := changelog.Release{Version: tag.Version.Text, RepositoryURL: n.Release.RepositoryURL, Forge: n.Release.Forge}
		written, _ := changelogfile.ParseWritten(tag.Name, bodies[tag.Name], earlier)
		return written.Notes
	}, err
}

// learn takes examples from the releases before the range. Neither the release's own notes are among them, nor
// those of its prereleases, nor a line about one of its changes.
func (s *style) learn(n *release.Notes, find notesOf) {
	const mostReleases = 12
	own := map[int]bool{}
	for _, d := range n.Decisions {
		own[d.Change.Number] = true
	}
	size, releases, previous := 0, 0, n.Range.Previous
	for _, tag := range slices.Backward(n.Range.Component.Releases) {
		if previous.Name == "" || tag.Version.Compare(previous.Version) > 0 || tag.Version.LeadsTo(n.Range.Tag.Version) {
			continue
		}
		if s.sample.start(tag); size > pastBudget || releases == mostReleases {
			return
		}
		written := find(tag)
		s.sample.add(tag, written)
		items := sliceutil.Filter(written.Items, func(item changelog.Item) bool {
			return !slices.ContainsFunc(item.PRs, func(pr int) bool { return own[pr] })
		})
		if versions := slices.Concat(written.Release.SameAs, []string{written.Release.Version}); items == nil ||
			n.Release.Version != "" && slices.Contains(versions, n.Release.Version) {
			continue
		}
		releases++
		for _, line := range append([]string{"## " + tag.Version.Text}, s.examples(items, n.Scope.Areas)...) {
			s.past, size = append(s.past, line), size+len(line)
		}
	}
}

// examples returns the first few entries of each heading or tag, and notes those as the project's.
func (s *style) examples(items []changelog.Item, areas []config.Area) (lines []string) {
	const each, longest, mostHeadings = 8, 170, 16
	var headings []string
	under := map[string][]string{}
	cites := func(item changelog.Item) bool { return len(item.PRs)+len(item.Commits) > 0 }
	someCite := slices.ContainsFunc(items, cites)
	for _, item := range items {
		tag, text := item.CutTag()
		heading := tag
		if last := len(item.Headings) - 1; tag == "" && last >= 0 {
			heading = item.Headings[last]
		}
		// Where entries cite their changes, a list that doesn't is prose, such as highlights.
		isArea := slices.ContainsFunc(areas, func(area config.Area) bool { return area.Answers(heading) })
		if !isArea && (cites(item) || !someCite) {
			s.addHeading(heading)
		}
		if under[heading] == nil {
			headings = append(headings, heading)
		}
		text = markdown.OneLine(linkTarget().ReplaceAllString(text, "]"))
		under[heading] = append(under[heading], "- "+evidence.Shorten(text, longest))
	}
	for _, heading := range headings[:min(len(headings), mostHeadings)] {
		if heading != "" {
			lines = append(lines, "### "+evidence.Shorten(heading, longest))
		}
		all := under[heading]
		if lines = append(lines, all[:min(len(all), each)]...); len(all) > each {
			lines = append(lines, fmt.Sprintf("(and %d more)", len(all)-each))
		}
	}
	return lines
}

var linkTarget = lazyre.New(`\]\([^)]*\)`)

func (s *style) addHeading(heading string) {
	const longest = 60
	if outline.Letters(heading) != "" && len(heading) <= longest && heading != changelog.General &&
		s.heading(heading) == "" {
		s.headings = append(s.headings, heading)
	}
}

// heading returns the project's spelling of a heading, or "" if it has none like it.
func (s *style) heading(name string) string {
	for _, heading := range s.headings {
		if outline.Letters(heading) == outline.Letters(name) {
			return heading
		}
	}
	return ""
}
