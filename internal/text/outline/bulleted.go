package outline

import (
	"slices"
	"strings"

	"github.com/relnotes/relnotes/internal/text/classify"
	"github.com/relnotes/relnotes/internal/text/markdown"
)

// splitBulletedSections takes apart the items that only head a nested list, as "* Bugfixes" does, into a paragraph
// at LabelLevel and items. An unusual name counts in a list that has a usual one.
func (f *File) splitBulletedSections() {
	var blocks []markdown.Block
	done := 0
	for start, end := 0, 0; start < len(f.Blocks); start = max(end, start+1) {
		hasUsual := false
		for end = start; end < len(f.Blocks) && markdown.IsItem(f.Blocks[end]); end++ {
			label := f.labelOf(f.Blocks[end])
			hasUsual = hasUsual || !label.Empty() && classify.TopicOf(label.In(f.Source)) != ""
		}
		for at := start; at < end && hasUsual; at++ {
			if parts := f.splitItem(f.Blocks[at]); parts != nil {
				blocks, done = append(append(blocks, f.Blocks[done:at]...), parts...), at+1
			}
		}
	}
	if blocks != nil {
		f.Blocks = slices.Concat(blocks, f.Blocks[done:])
	}
}

// labelOf returns an item's first line if that is a few words and a list follows.
func (f *File) labelOf(item markdown.Block) markdown.Span {
	const mostWords = 3
	text := item.Text.In(f.Source)
	end := strings.IndexAny(text[:min(len(text), maxLabelSize)], "\r\n")
	if end < 0 || strings.ContainsAny(strings.TrimRight(text[:end], ":*_ "), "0123456789[`.:") || len(words(text[:end])) > mostWords ||
		!markdown.IsListItem(strings.TrimSpace(text[end:])) {
		return markdown.Span{}
	}
	return f.Trim(markdown.Span{Start: item.Text.Start, End: item.Text.Start + end})
}

// splitItem returns nil for an item that is more than a label and a list, or only waits for entries.
func (f *File) splitItem(item markdown.Block) []markdown.Block {
	label := f.labelOf(item)
	if label.Empty() || f.IsPlaceholder(item) {
		return nil
	}
	head := markdown.Span{Start: item.Start, End: f.LineAt(label.End).End}
	parts, indent := []markdown.Block{{Span: head, Kind: markdown.Paragraph, Text: label, Level: LabelLevel}}, -1
	for at := head.End; at < item.End; at = f.LineAt(at).End {
		line := f.LineAt(at)
		text := f.Trim(line)
		switch depth := text.Start - line.Start; {
		case text.Empty():
		case (indent < 0 || depth <= indent) && markdown.IsListItem(line.In(f.Prose)):
			marker := strings.IndexAny(text.In(f.Source)+" ", " \t")
			text = f.Trim(markdown.Span{Start: text.Start + marker, End: text.End})
			parts, indent = append(parts, markdown.Block{Span: line, Kind: markdown.Item, Text: text}), depth
		case indent < 0:
			return nil
		default:
			last := &parts[len(parts)-1]
			last.End, last.Text.End = line.End, text.End
		}
	}
	return parts
}
