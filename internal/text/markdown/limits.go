package markdown

import (
	"fmt"
	"slices"
)

// Limits far above real use. Within them, parsing takes linear time and memory.
const (
	maxLines    = 1_000_000
	maxLineSize = 256 << 10
	maxNesting  = 32
	// maxExpansion is how much a file may grow when its reference links are resolved.
	maxExpansion = 64 << 20

	// goldmark keeps a record for each open list on each line, blank ones too.
	maxNestedLines = 4 * maxLines
)

func (d *Document) checkLines() error {
	if len(d.lineStarts) > maxLines {
		return fmt.Errorf("it has over %d lines; move old releases to another file", maxLines)
	}
	for i, end := range slices.Concat(d.lineStarts[1:], []int{len(d.Source)}) {
		if end-d.lineStarts[i] > maxLineSize {
			return fmt.Errorf("line %d is longer than %d KiB; break it up", i+1, maxLineSize>>10)
		}
	}
	return nil
}

func (d *Document) checkExpansion() error {
	size := 0
	for _, link := range d.Links {
		if definition, ok := d.Lookup(link.Label.In(d.Source)); ok {
			if size += definition.End - definition.Start; size > maxExpansion {
				return fmt.Errorf("its reference links expand to over %d MiB; shorten the definition at line %d",
					maxExpansion>>20, d.Line(definition.Start))
			}
		}
	}
	return nil
}
