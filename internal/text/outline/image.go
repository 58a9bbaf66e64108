package outline

import (
	"strings"

	"github.com/relnotes/relnotes/internal/base/lazyre"
	"github.com/relnotes/relnotes/internal/text/classify"
	"github.com/relnotes/relnotes/internal/text/markdown"
)

var imagePattern = lazyre.New(`(?:^|[\s(\[*` + "`" +
	`])((?:[a-z0-9-]+\.)+[a-z]{2,}(?::\d+)?(?:/[a-z0-9._-]+)+:(\w[\w.-]*\w)(?:@sha256:[0-9a-f]{64})?)`)

// Image is a reference to a container image.
type Image struct {
	Ref, Tag markdown.Span
}

// Images returns the images that a release ships: those under a heading such as
// "Images", and on lines that start with "Image:".
func (f *File) Images(release *Release) []Image {
	var images []Image
	sections := release.Sections
	var section *Section
	for _, block := range release.Body {
		if len(sections) > 0 && sections[0].Heading.Start == block.Start {
			section, sections = sections[0], sections[1:]
		}
		if !section.Under(classify.Images) && !f.ListsImages(block) {
			continue
		}
		for _, m := range imagePattern().FindAllStringSubmatchIndex(block.In(f.Source), -1) {
			at := block.Start
			images = append(images, Image{markdown.Span{Start: at + m[2], End: at + m[3]},
				markdown.Span{Start: at + m[4], End: at + m[5]}})
		}
	}
	return images
}

// ListsImages reports whether the block starts with a label such as "Image:", and an image follows.
func (f *File) ListsImages(block markdown.Block) bool {
	text := block.Text.In(f.Source)
	label, rest, found := strings.Cut(text, ":")
	// Many entries have a colon, and TopicOf is slow for so many: see BenchmarkFileSize.
	mayName := found && len(label) <= 24 && strings.Contains(strings.ToLower(label), "image")
	if !mayName || classify.TopicOf(label) != classify.Images {
		return false
	}
	first := imagePattern().FindStringIndex(rest)
	return first != nil && Letters(rest[:first[0]]) == ""
}
