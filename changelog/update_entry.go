package changelog

import (
	"cmp"
	"strings"
	"sync"

	"github.com/relnotes/relnotes/internal/text/cite"
	"github.com/relnotes/relnotes/internal/text/classify"
	"github.com/relnotes/relnotes/internal/text/link"
	"github.com/relnotes/relnotes/internal/text/markdown"
	"github.com/relnotes/relnotes/internal/text/outline"
)

// sampleEntry is an entry of the file, with what it takes to write another beside it.
type sampleEntry struct {
	release *outline.Release
	// section is nil for an entry that stands directly under its release.
	section *outline.Section
	// file holds both.
	file *outline.File
	// tag and scope are those that the entry starts with, if any.
	tag, scope label
}

// maxSampledTexts is how many entries are read for their tags and scopes. Older ones still lend their sections.
const maxSampledTexts = 200

func (d *Document) sampleEntries(releases []*outline.Release) (sample []sampleEntry) {
	for _, release := range releases {
		reader := sync.OnceValue(func() cite.Reader { return d.readerFor(release) })
		for _, entry := range release.Entries {
			if !d.isChange(entry) || entry.Section != nil && entry.Section.Parent.Under(classify.Dependencies) {
				continue
			}
			one := sampleEntry{release: release, section: entry.Section, file: d.file}
			if len(sample) < maxSampledTexts {
				tag, text := cutAnyTag(reader().Read(d.file.Document, entry.Text).Text)
				if tag.form == bracketed || entry.Section == nil { // under a heading, "fix:" is left over from a title
					one.tag = tag
				}
				one.scope, _ = cutScope(text)
			} else if sample[len(sample)-1].section == entry.Section {
				continue
			}
			sample = append(sample, one)
		}
	}
	return sample
}

// entryForm writes entries as their neighbours are.
type entryForm struct {
	file      *outline.File
	citations cite.Style
	links     link.Links
	// tag and scope are zero where the file shows none.
	tag, scope labelForm
	// scopes has the file's spelling of each scope, by its lower case.
	scopes map[string]string
	format func(Entry, string) (string, error)
}

func entryFormOf(
	f *outline.File, sample []sampleEntry, reader cite.Reader, format func(Entry, string) (string, error),
) entryForm {
	form := entryForm{file: f, citations: reader.Style, links: reader.Links, format: format, scopes: map[string]string{}}
	form.citations.RST = f.RST
	var tags, scopes votes[labelForm]
	for _, one := range sample {
		if one.tag.name != "" {
			tags.cast(one.tag.form)
		}
		if key := strings.ToLower(one.scope.name); key != "" {
			scopes.cast(one.scope.form)
			form.scopes[key] = cmp.Or(form.scopes[key], one.scope.name)
		}
	}
	tags.elect(&form.tag)
	if len(scopes) > 1 || len(scopes)*2 >= len(sample) {
		scopes.elect(&form.scope)
	}
	return form
}

// write returns an entry in the file's markup, led by what its section doesn't say.
func (f entryForm) write(entry Entry, in targetSection, tag string) (string, error) {
	if tag == "" && in.topic != classify.Fixed {
		entry = entry.AsFix()
	}
	text := entry.body()
	if f.format != nil {
		text = f.file.Markup(text)
		entry.Text, entry.Migration = firstParagraph(text), ""
		own, err := f.format(entry, f.citations.Write(cite.Refs(entry.Refs), f.links))
		rest := strings.TrimPrefix(text[len(entry.Text):], "\n")
		return markBreaking(strings.TrimSpace(strings.TrimSpace(own)+"\n"+rest), entry, in), err
	}
	if own, _ := cutAnyTag(text); own.form == bracketed || own.name != "" && own.form == f.tag {
		tag = ""
	}
	if entry.Area != "" && entry.Area != General && sectionKey(entry.Area) != sectionKey(in.name) {
		text = markdown.Lead(cmp.Or(f.scope, boldScope).around(markdown.Plain(entry.Area)), text)
	} else if scope, rest := cutScope(text); scope.form == plainScope && !strings.Contains(scope.name, " ") &&
		!entry.FromChangelog {
		text = cmp.Or(f.scope, plainScope).around(cmp.Or(f.scopes[scope.name], scope.name)) + " " + rest
	}
	if text = markBreaking(text, entry, in); tag != "" {
		text = markdown.Lead(f.tag.around(tag), text)
	}
	if f.file.RST {
		text = markdown.RestoreRST(markdown.ToRST(text), entry.RST)
	}
	return f.citations.Cite(text, cite.Refs(entry.Refs), f.links), nil
}

func markBreaking(text string, entry Entry, in targetSection) string {
	if !entry.Breaking || in.topic == classify.Breaking {
		return text
	}
	if doc, err := markdown.Parse(text); err == nil && classify.MarksBreaking(doc.Prose) {
		return text
	}
	return markdown.Lead(breakingLabel, text)
}

func (f entryForm) citeAfter(text string, entry Entry) string {
	return f.citations.After(text, cite.Refs(entry.Refs), f.links)
}
