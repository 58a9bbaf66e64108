package overrides

import (
	"slices"
	"strings"

	"github.com/relnotes/relnotes/changelog"
	"github.com/relnotes/relnotes/internal/base/sliceutil"
	"github.com/relnotes/relnotes/internal/text/markdown"
	"github.com/relnotes/relnotes/render"
)

const interfaceHeading = "Interface changes"

// cutDerived takes out what generate writes from the files' contents, and its closing link.
// A draft has none of these, but finished notes that started as generate's output do.
func (r *reader) cutDerived(blocks []markdown.Block) []markdown.Block {
	dependencies, others := r.derived("dependencies"), r.derived("interface", "comparison")
	upgradeNotes := r.derived("upgrade notes")
	isInterface := func(title string) bool { return strings.EqualFold(title, interfaceHeading) }
	generated := len(r.release.Interface) > 0 &&
		!slices.ContainsFunc(r.release.Sections, func(s changelog.Section) bool { return isInterface(s.Title) })
	inInterface := false
	return sliceutil.Filter(blocks, func(block markdown.Block) bool {
		text := markdown.OneLine(r.text(block))
		if block.Kind == markdown.Heading {
			inInterface = generated && isInterface(text)
			return !inInterface
		}
		if markdown.IsItem(block) && dependencies[text] && !r.texts[markdown.OneLine(r.bullet(block).text)] {
			r.listsDependencies = true
			return false
		}
		if markdown.IsItem(block) && upgradeNotes[text] {
			return false
		}
		if inInterface && markdown.IsItem(block) && !others[text] {
			r.warn(block, "%q is not stored; what stands under %s comes from the source",
				excerpt(text), interfaceHeading)
			return false
		}
		return !others[text] || !inInterface && block.Kind != markdown.Paragraph
	})
}

// derived returns the blocks that parts of the built-in layouts write, with and without links.
func (r *reader) derived(parts ...string) map[string]bool {
	texts, release := map[string]bool{}, r.release
	template := `{{template "` + strings.Join(parts, `" .}}{{template "`) + `" .}}`
	for _, release.RepositoryURL = range []string{release.RepositoryURL, ""} {
		text, err := render.Markdown(release, render.Options{Template: template})
		doc, parseErr := markdown.Parse(text)
		if err != nil || parseErr != nil { // then generate can't have written them either
			continue
		}
		for _, block := range doc.Blocks {
			texts[markdown.OneLine(block.Text.In(doc.Source))] = true
		}
	}
	return texts
}

// replacedByDependencies returns the entries that the list of dependencies stands in for.
func (d *draft) replacedByDependencies(release changelog.Release) (replaced []changelog.Refs) {
	for _, entry := range release.Entries {
		if d.listsDependencies && entry.InManifest {
			replaced = append(replaced, entry.Refs)
		}
	}
	return replaced
}
