package fragments

import (
	"bytes"
	"slices"
	"strconv"
	"strings"

	"github.com/relnotes/relnotes/changelog"
)

// excerpt is the part of a changelog that an edit concerns: the blocks that differ, and the headings
// above them. Parsing all of a long changelog twice for each change would take many seconds.
type excerpt struct {
	text strings.Builder
	// changed has the lines of text that the other version lacks.
	changed map[int]bool
	// onlyBullets is set where nothing else differs, so that both versions have the same releases.
	onlyBullets bool
}

// excerpts cuts two versions of a changelog down to what differs. pr made the edit, or is 0.
func excerpts(old, now []byte, pr int) (before, after *excerpt) {
	tail := commonTail(old, now)
	oldBlocks, blocks := blocksOf(old[:len(old)-tail]), blocksOf(now[:len(now)-tail])
	const inOld, inNow = 1, 2
	versions := make(map[string]int, len(blocks))
	for _, block := range oldBlocks {
		versions[strings.TrimSpace(block)] |= inOld
	}
	for _, block := range blocks {
		versions[strings.TrimSpace(block)] |= inNow
	}
	differs := func(block string) bool { return versions[strings.TrimSpace(block)] != inOld|inNow }
	for len(oldBlocks) > 0 && len(blocks) > 0 && oldBlocks[len(oldBlocks)-1] == blocks[len(blocks)-1] {
		oldBlocks, blocks = oldBlocks[:len(oldBlocks)-1], blocks[:len(blocks)-1]
	}
	// Other bullets show where the file puts its citations, which only matters for numbers beside the edit's own.
	samples, own := 0, "#"+strconv.Itoa(pr)
	if slices.ContainsFunc(slices.Concat(oldBlocks, blocks), func(block string) bool {
		return isBullet(block) && strings.Count(block, "#") > min(1, strings.Count(block, own)) && differs(block)
	}) {
		samples = 2
	}
	return excerptOf(old, oldBlocks, differs, samples), excerptOf(now, blocks, differs, samples)
}

func excerptOf(file []byte, blocks []string, differs func(block string) bool, samples int) *excerpt {
	e := &excerpt{changed: map[int]bool{}, onlyBullets: true}
	var definitions []byte
	line := 1
	for _, block := range blocks {
		lines := strings.Count(block, "\n")
		switch {
		case differs(block):
			for i := range max(lines, 1) {
				e.changed[line+i] = true
			}
			e.onlyBullets = e.onlyBullets && isBullet(block)
			definitions = append(definitions, definitionsFor(block, file)...)
		case isBullet(block) && samples > 0:
			samples--
		case isBullet(block), isSentence(block):
			block, lines = "\n", 1
		}
		e.text.WriteString(block)
		line += lines
	}
	e.text.WriteString("\n\n" + string(definitions))
	return e
}

// releases returns them with only the entries that differ. It finds none in
// what is no changelog: a past version of the file is nobody's to fix.
func (e *excerpt) releases() []changelog.Notes {
	document, err := changelog.Parse([]byte(e.text.String()))
	if err != nil {
		return nil
	}
	all := document.All()
	for i := range all {
		all[i].Items = slices.DeleteFunc(all[i].Items, func(item changelog.Item) bool { return !e.changed[item.Line] })
	}
	return all
}

// commonTail returns how many bytes at the end of both files are well past their last difference.
func commonTail(a, b []byte) int {
	const block, context = 256, 1024
	size := 0
	for size+block <= min(len(a), len(b)) &&
		bytes.Equal(a[len(a)-size-block:len(a)-size], b[len(b)-size-block:len(b)-size]) {
		size += block
	}
	tail := a[len(a)-max(size-context, 0):]
	// At a block's start, so that no entry is cut short.
	for line := range bytes.Lines(tail) {
		if tail = tail[len(line):]; len(tail) > 0 && strings.IndexByte("-*#", tail[0]) >= 0 {
			break
		}
	}
	return len(tail)
}

// blocksOf cuts a file before each bullet and ATX heading, and before other text that follows an empty line.
// It leaves out link definitions, which are often edited at the far end of the file.
func blocksOf(data []byte) (blocks []string) {
	text, start, end, afterGap := string(data), 0, 0, false
	for line := range strings.Lines(text) {
		isIndented := strings.IndexByte(" \t\r\n", line[0]) >= 0
		if end > 0 && !isIndented && (afterGap || isBullet(line) || isDefinition(line) || line[0] == '#') {
			blocks, start = append(blocks, text[start:end]), end
		}
		end, afterGap = end+len(line), strings.TrimSpace(line) == ""
	}
	return slices.DeleteFunc(append(blocks, text[start:]), isDefinition)
}

func isBullet(block string) bool {
	return len(block) > 1 && block[1] == ' ' && strings.IndexByte("-*+", block[0]) >= 0
}

// isSentence reports whether a block is one line of prose, which can be neither a heading nor the end of a comment.
func isSentence(block string) bool {
	line := strings.TrimSpace(block)
	return len(line) > 60 && line[0] >= 'A' && line[0] <= 'Z' && !strings.ContainsAny(line, "\n>")
}

func isDefinition(block string) bool {
	return strings.HasPrefix(block, "[") && strings.HasPrefix(block[strings.IndexByte(block, ']')+1:], ": ")
}

// definitionsFor returns the lines of file that define a block's reference links.
func definitionsFor(block string, file []byte) (lines []byte) {
	for _, rest := range strings.Split(block, "[")[1:] {
		label, after, closed := strings.Cut(rest, "]")
		if !closed || strings.HasPrefix(after, "(") {
			continue
		}
		if at := bytes.Index(file, []byte("["+label+"]: ")); at > 0 && file[at-1] == '\n' {
			line, _, _ := bytes.Cut(file[at:], []byte("\n"))
			lines = append(append(lines, line...), '\n')
		}
	}
	return lines
}
