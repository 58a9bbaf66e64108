package overrides

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/relnotes/relnotes/changelog"
	"github.com/relnotes/relnotes/internal/base/lazyre"
	"github.com/relnotes/relnotes/internal/base/sliceutil"
	"github.com/relnotes/relnotes/internal/text/classify"
	"github.com/relnotes/relnotes/internal/text/markdown"
	"github.com/relnotes/relnotes/internal/text/outline"
	"github.com/relnotes/relnotes/render"
)

const guide = `<!-- relnotes: Reword, move, merge, delete or add entries, and keep each one's
references at the end of its first paragraph. Text under the title is the intro;
a heading of your own starts a section. To cancel, delete everything. -->

`

// ErrEmptyDraft is Learn's error for a draft with nothing in it.
var ErrEmptyDraft = errors.New("the notes are empty")

var (
	imageLine = lazyre.New("^(?i:(image:\\s*))?`?([A-Za-z0-9][\\w.:/-]*:\\w[\\w.-]*(?:@sha256:[0-9a-f]+)?)`?" +
		"(?: \\([\\w/, \\\\]+\\))?(?:, digest `[^`]+`)?(?:, identical to `.+`)?$")
	// boilerplate matches text that is not the user's: the empty release's line, the guide, and publish's markers.
	boilerplate           = lazyre.New(`(?s)^(?:No user-facing changes\.|<!-- relnotes:(?: |begin|end).*-->)$`)
	dependencyBoilerplate = lazyre.New(`^(?:<!-- markdownlint-[\w -]+-->|<details><summary>\d+ updates</summary>|</details>)$`)
)

// Draft returns the notes for a person to edit. It uses a built-in layout even
// where a template is configured, since Learn must know how to read it.
func Draft(release changelog.Release, layout render.Layout) (string, error) {
	release.RepositoryURL = "" // "#123" is easier to move and merge than a link
	// What comes from the files' contents can't be edited, and would stand in for some of the entries.
	release.Interface, release.Dependencies, release.UpgradeNotes, release.CompareURL = nil, nil, nil, ""
	text, err := render.Markdown(release, render.Options{Layout: layout})
	return guide + text, err
}

// draft is edited notes, taken apart.
type draft struct {
	intro             string
	sections          []changelog.Section
	highlights        []Line
	lines             []line
	images            []string
	listsContributors bool
	// listsDependencies is set where the text has generate's list from the manifests.
	listsDependencies bool
	// cited is all that a changelog's section cites, also outside its entries.
	cited    changelog.Refs
	warnings []string
}

// reader takes apart edited notes. It has the release that they were made from, to recognise its entries.
type reader struct {
	draft
	*lineReader
	doc     *markdown.Document
	release changelog.Release
	layout  render.Layout
	// isChangelog and hasOwnForm are those of Edited.
	isChangelog, hasOwnForm bool
	// items are the entries as they are written, by their lines.
	items    map[int]changelog.Item
	children map[*outline.Section][]*outline.Section
	bullets  map[int]line // by offset
	// listed are the changes that are cited under relnotes' own headings.
	listed  map[ref]bool
	uncited func() []wordedEntry
}

func readDraft(edited Edited, release changelog.Release) (*draft, error) {
	file, section, written, err := parseDraft(edited, release)
	if err != nil {
		return nil, err
	}
	r := &reader{
		lineReader: newLineReader(release), doc: file.Document, release: release, layout: edited.Layout,
		isChangelog: edited.IsChangelog, hasOwnForm: edited.HasOwnForm, items: map[int]changelog.Item{},
		children: map[*outline.Section][]*outline.Section{}, bullets: map[int]line{}, listed: map[ref]bool{},
	}
	r.uncited = sync.OnceValue(r.uncitedEntries)
	for _, item := range written.Items {
		r.items[item.Line] = item
	}
	blocks := section.Body[len(file.Opening(section)):]
	if edited.Section == nil && !r.isChangelog && !section.Heading.Empty() {
		blocks = slices.Concat([]markdown.Block{section.Heading}, blocks)
	}
	blocks = sliceutil.Filter(blocks, func(block markdown.Block) bool {
		return !boilerplate().MatchString(r.text(block)) && (!r.isChangelog || !file.IsPlaceholder(block) || r.isEntry(block))
	})
	switch {
	case r.isChangelog:
		r.cited = written.Cited
	case len(blocks) == 0:
		return nil, ErrEmptyDraft
	default:
		blocks = r.cutTitle(blocks)
		r.checkDefinitions()
	}
	top := r.keepSections(section.Sections, r.cutImageLines(r.cutDerived(blocks)))
	r.markListed(top)
	r.readIntroAndRest(top)
	return &r.draft, nil
}

// parseDraft returns the edited notes as an outline, and as what they say.
func parseDraft(edited Edited, release changelog.Release) (
	file *outline.File, section *outline.Release, written changelog.Notes, err error) {
	if file, err = outline.ParseFile(edited.Name, edited.Text); err != nil {
		return nil, nil, written, err
	}
	from, to := 0, len(file.Source)
	if edited.Section != nil {
		at := slices.IndexFunc(file.Releases, func(r *outline.Release) bool {
			return file.Line(r.Heading.Start) == edited.Section.Line
		})
		if at < 0 {
			return nil, nil, written, changelog.ErrNoSection
		}
		section, written = file.Releases[at], *edited.Section
		from, to = section.Start, section.End()
	}
	if at := strings.IndexRune(file.Source[from:to], utf8.RuneError); at >= 0 &&
		!slices.ContainsFunc(release.Entries, func(e changelog.Entry) bool { return strings.ContainsRune(e.Text, utf8.RuneError) }) {
		return nil, nil, written, errors.New(atLine(file.Line(from+at), "this is not UTF-8; save the file as UTF-8"))
	}
	for _, fence := range file.OpenFences {
		if fence.End >= len(strings.TrimSpace(file.Source)) && fence.Start >= from && fence.Start < to {
			return nil, nil, written, errors.New(atLine(file.Line(fence.Start),
				"this code block is never closed, and takes in all that follows; close it"))
		}
	}
	if section != nil {
		return file, section, written, nil
	}
	text := markdown.Printable(markdown.WithLF(edited.Text))
	document, err := changelog.ParseFile(edited.Name, []byte(text))
	if err == nil {
		file, err = outline.ParseFile(edited.Name, text)
	}
	if err != nil {
		return nil, nil, written, err
	}
	return file, file.Whole(), document.In(release.RepositoryURL, release.Forge).Whole(), nil
}

func atLine(number int, format string, args ...any) string {
	return fmt.Sprintf("line %d: ", number) + fmt.Sprintf(format, args...)
}

func (r *reader) warn(block markdown.Block, format string, args ...any) {
	r.warnings = append(r.warnings, atLine(r.doc.Line(block.Start), format, args...))
}

func (r *reader) text(block markdown.Block) string { return block.Text.In(r.doc.Source) }

func (r *reader) cutTitle(blocks []markdown.Block) []markdown.Block {
	at := slices.IndexFunc(blocks, func(block markdown.Block) bool { return block.Kind == markdown.Heading })
	if at < 0 {
		return blocks
	}
	written, title := unescaped(r.text(blocks[at])), render.Title(r.release)
	namesRelease := strings.Contains(strings.ToLower(written), strings.ToLower(cmp.Or(r.release.Version, "unreleased")))
	if !strings.EqualFold(written, title) && r.text(blocks[at]) != markdown.Plain(title) {
		opens := !slices.ContainsFunc(blocks[:at], outline.IsContent)
		heading := &outline.Section{Title: written, Topic: classify.TopicOf(written)}
		if r.isOwnHeading(heading, placement{}) || !opens || !namesRelease && blocks[at].Level > 1 {
			return blocks
		}
		r.warn(blocks[at], "the title %q is not stored; it comes from the component's title and the version", written)
	}
	return slices.Delete(blocks, at, at+1)
}

func (r *reader) cutImageLines(blocks []markdown.Block) []markdown.Block {
	return sliceutil.Filter(blocks, func(block markdown.Block) bool {
		if block.Kind != markdown.Paragraph {
			return true
		}
		match := imageLine().FindStringSubmatch(r.text(block))
		if match == nil || match[1] == "" {
			return true
		}
		r.images = append(r.images, match[2])
		return false
	})
}

// prose returns blocks as Markdown, without what stood between them and was read as something else.
func (r *reader) prose(blocks []markdown.Block) string {
	var runs []string
	for len(blocks) > 0 {
		span, count := blocks[0].Span, 1
		for ; count < len(blocks) && strings.TrimSpace(r.doc.Source[span.End:blocks[count].Start]) == ""; count++ {
			span.End = blocks[count].End
		}
		if text := r.doc.Standalone(span); text != "" {
			runs = append(runs, text)
		}
		blocks = blocks[count:]
	}
	return strings.Join(runs, "\n\n")
}

// bullet returns an item of a list as an entry's line.
func (r *reader) bullet(block markdown.Block) line {
	l, ok := r.bullets[block.Start]
	if ok {
		return l
	}
	number := r.doc.Line(block.Start)
	item, isItem := r.items[number]
	if isItem && r.isChangelog {
		l = r.readItem(item)
	} else {
		l = r.readLine(r.doc.Unindented(block.Text))
	}
	l.number, l.breaking = number, item.Breaking
	r.bullets[block.Start] = l
	return l
}

// checkDefinitions reports link definitions that nothing uses; the others are now inline links.
func (r *reader) checkDefinitions() {
	used := map[string]bool{}
	for _, link := range r.doc.Links {
		used[markdown.FoldLabel(link.Label.In(r.doc.Source))] = true
	}
	for _, definition := range r.doc.Definitions {
		if !used[markdown.FoldLabel(definition.Label)] {
			r.warn(markdown.Block{Span: definition.Span}, "no link uses %q, so it is not stored",
				markdown.OneLine(definition.In(r.doc.Source)))
		}
	}
}
