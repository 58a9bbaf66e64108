package htmlpage

import (
	"cmp"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/relnotes/relnotes/changelog"
	"github.com/relnotes/relnotes/internal/base/lazyre"
	"github.com/relnotes/relnotes/internal/text/markdown"
	"github.com/relnotes/relnotes/render"
)

// Article is a part of a page under a title of its own, usually a release.
type Article struct {
	title    string
	markdown string
	// release is nil for an article that is no release.
	release *changelog.Release
	// entries are what the filters know of list items, by their first line in markdown, from 1.
	entries map[int]changelog.Entry
}

// OfGenerated returns the page of generated releases.
func OfGenerated(releases []changelog.Release, options render.Options) (page string, err error) {
	title, articles := "Release notes", make([]Article, len(releases))
	for i, release := range releases {
		if release.RepositoryURL != "" {
			title = path.Base(release.RepositoryURL) + " releases"
		}
		if articles[i], err = Generated(release, options); err != nil {
			return "", err
		}
	}
	return Page(title, articles)
}

// OfWritten returns the page of a changelog's sections.
func OfWritten(sections []changelog.Notes) (page string, err error) {
	articles := make([]Article, len(sections))
	for i, notes := range sections {
		if articles[i], err = written(notes); err != nil {
			return "", err
		}
	}
	return Page("Changelog", articles)
}

// Generated returns a release's article, with the text that its Markdown has.
func Generated(release changelog.Release, options render.Options) (Article, error) {
	var marks Marks
	marked := release
	marked.Entries, options.NoTitle = marks.Add(release.Entries), true
	text, err := render.Markdown(marked, options)
	article := marks.Article(render.Title(release), text)
	article.release = &release
	return article, err
}

func written(notes changelog.Notes) (Article, error) {
	release := notes.Release
	release.Title = cmp.Or(release.Title, release.Component)
	article := Article{render.Title(release), notes.Body, &release, map[int]changelog.Entry{}}
	// The items have their lines in the file. Read again, they have those in the body.
	body, err := changelog.Parse([]byte("# 1.0.0\n" + notes.Body))
	if err != nil {
		return article, err
	}
	for _, section := range body.All() {
		for _, item := range section.Items {
			article.entries[item.Line-1] = item.Entry
		}
	}
	return article, nil
}

// Marks follows entries through any template, so that the page can filter the list items that they become.
type Marks struct{ entries []changelog.Entry }

// A mark is an index between two noncharacters, which Unicode reserves for such use.
var mark = lazyre.New("\uFDD0([0-9]{1,9})\uFDD1 ?")

// Add returns copies of the entries, with a mark in their text.
func (m *Marks) Add(entries []changelog.Entry) []changelog.Entry {
	marked := slices.Clone(entries)
	for i, entry := range entries {
		label := "\uFDD0" + strconv.Itoa(len(m.entries)) + "\uFDD1"
		entry = entry.WithRemark()
		marked[i] = entry
		if marked[i].Text = markdown.Lead(label, entry.Text); entry.FixText != "" {
			marked[i].FixText = markdown.Lead(label, entry.FixText)
		}
		m.entries = append(m.entries, entry)
	}
	return marked
}

// Article returns an article of Markdown that was rendered from marked entries. The title is plain text.
func (m *Marks) Article(title, marked string) Article {
	article := Article{title: title, entries: map[int]changelog.Entry{}}
	lines := strings.Split(marked, "\n")
	for i, line := range lines {
		if match := mark().FindStringSubmatch(line); match != nil {
			if index, _ := strconv.Atoi(match[1]); index < len(m.entries) {
				article.entries[i+1] = m.entries[index]
			}
			lines[i] = mark().ReplaceAllString(line, "")
		}
	}
	article.markdown = strings.Join(lines, "\n")
	return article
}
