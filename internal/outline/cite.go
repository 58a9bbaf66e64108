package outline

import (
	"slices"
	"strconv"
	"strings"

	"github.com/relnotes/relnotes/internal/lazyre"
	"github.com/relnotes/relnotes/internal/markdown"
)

// Cited returns the pull requests that a span names as "#1" or "GH-1" or links
// to, in order and each once. Links to issues count only where it names nothing else.
func (f *File) Cited(span markdown.Span) []int {
	text := span.In(f.Prose)
	var hidden []markdown.Edit
	var referenced strings.Builder
	for _, link := range f.LinksIn(span) {
		url, resolves := f.Target(link)
		switch label := link.Text.In(f.Prose); {
		case !resolves:
		case len(label) < maxLabelSize && (strings.Contains(label, "#") || strings.Contains(label, "GH-")) || strings.HasPrefix(url.In(f.Prose), "#"):
			// The text says which number is meant, and in which repository.
			hidden = append(hidden, markdown.Edit{Span: markdown.Span{Start: link.Text.End + 1, End: link.End}})
		case !link.Inline:
			referenced.WriteString(" " + url.In(f.Source))
		}
	}
	if hidden != nil {
		text = markdown.Apply(f.Prose, span, hidden)
	}
	text += referenced.String()
	if numbers := numbersAfter(text, "#", "GH-", "/pull/"); numbers != nil {
		return numbers
	}
	return numbersAfter(text, "/issues/")
}

func numbersAfter(text string, prefixes ...string) []int {
	var numbers []int
	seen := map[int]bool{}
	for at := 0; at < len(text); at++ {
		size := leadingDigits(text[at:])
		if size == 0 {
			continue
		}
		before, digits := text[:at], text[at:at+size]
		at += size
		if digits[0] == '0' || size > 9 || at < len(text) && isLetter(text[at]) {
			continue
		}
		number, _ := strconv.Atoi(digits) // nine digits at most
		if !seen[number] && slices.ContainsFunc(prefixes, func(prefix string) bool { return introduces(before, prefix) }) {
			numbers, seen[number] = append(numbers, number), true
		}
	}
	return numbers
}

// introduces tells "#1" and "PR#1" from "owner/name#1" and "&#1;".
func introduces(before, prefix string) bool {
	before, ok := strings.CutSuffix(before, prefix)
	if !ok || prefix != "#" {
		return ok
	}
	before = strings.TrimSuffix(before, `\`)
	start := len(before)
	for start > 0 && (isWord(before[start-1]) || before[start-1] == '&') {
		start--
	}
	return slices.Contains([]string{"", "pr", "gh", "pull", "issue", "bug"}, strings.ToLower(before[start:]))
}

var imagePattern = lazyre.New(`(?:^|[\s(\[*` + "`" + `])((?:[a-z0-9-]+\.)+[a-z]{2,}(?::\d+)?(?:/[a-z0-9._-]+)+:(\w[\w.-]*\w)(?:@sha256:[0-9a-f]{64})?)`)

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
		if !section.Under(Images) && !f.ListsImages(block) {
			continue
		}
		for _, m := range imagePattern().FindAllStringSubmatchIndex(block.In(f.Source), -1) {
			at := block.Start
			images = append(images, Image{markdown.Span{Start: at + m[2], End: at + m[3]}, markdown.Span{Start: at + m[4], End: at + m[5]}})
		}
	}
	return images
}

// ListsImages reports whether the block starts with a label such as "Image:", and an image follows.
func (f *File) ListsImages(block markdown.Block) bool {
	text := block.Text.In(f.Source)
	label, rest, found := strings.Cut(text, ":")
	if !found || len(label) > 24 || !strings.Contains(label, "mage") || TopicOf(label) != Images {
		return false
	}
	first := imagePattern().FindStringIndex(rest)
	return first != nil && Letters(rest[:first[0]]) == ""
}
