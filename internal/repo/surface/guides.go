package surface

import (
	"github.com/relnotes/relnotes/changelog"
	"github.com/relnotes/relnotes/internal/base/sliceutil"
	"github.com/relnotes/relnotes/internal/text/guide"
	"github.com/relnotes/relnotes/internal/text/textfile"
)

func (w *walker) holdsGuide(file string) bool {
	return w.FileURL != nil && guide.Holds(w.relative(file))
}

// outerGuides returns the component's changed guides that lie outside its folders.
func (w *walker) outerGuides() []string {
	if w.OwnsGuide == nil || len(w.Folders) == 0 || w.Folders[0] == "" {
		return nil
	}
	outer := walker{store: w.store, Request: Request{
		Folders: []string{"doc", "docs"}, FileURL: w.FileURL,
		Include: func(file string) bool { return w.holdsGuide(file) && !w.includes(file) && w.OwnsGuide(file) },
	}}
	return sliceutil.Filter(outer.changedFiles(w.From, w.To), outer.includes)
}

// upgradeNotes reads the guides that differ between the two commits.
func (w *walker) upgradeNotes(guides span) (notes []changelog.UpgradeNote) {
	read := func(commit string) (files []guide.File) {
		for _, file := range guides.files {
			if entry := w.entry(commit, file); entry.File {
				if text, err := textfile.Text(w.read(entry.ID)); err == nil {
					files = append(files, guide.File{Path: file, Name: w.relative(file), Text: text})
				}
			}
		}
		return files
	}
	for _, section := range guide.Sections(read(guides.from), read(guides.to), w.Versions, w.FileURL) {
		url := w.FileURL(section.Path)
		if url != "" && section.Anchor != "" {
			url += "#" + section.Anchor
		}
		notes = append(notes, changelog.UpgradeNote{Title: section.Title, Text: section.Text, Path: section.Path, URL: url})
	}
	return notes
}
