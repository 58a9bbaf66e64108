package fragments

import (
	"bytes"
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"github.com/relnotes/relnotes/changelog"
	"github.com/relnotes/relnotes/internal/base/lazyre"
	"github.com/relnotes/relnotes/internal/text/classify"
)

// excerpt is the part of a changelog that an edit concerns: the hunks of its diff, and the headings
// above them. Parsing all of a long changelog twice for each change would take many seconds.
type excerpt struct {
	text strings.Builder
	// lines counts those of text, and changed has those that the other version lacks.
	lines   int
	changed map[int]bool
	// onlyBullets is set where nothing else differs, so that both versions have the same releases.
	onlyBullets bool
	// definitions are those of the reference links in the changed lines.
	definitions string
}

// excerpts cuts two versions of a changelog down to what differs. pr made the edit, or is 0.
func excerpts(oldFile, file []byte, pr int) (before, after *excerpt) {
	tail := farTail(oldFile, file)
	old, now := string(oldFile[:len(oldFile)-tail]), string(file[:len(file)-tail])
	before = &excerpt{changed: map[int]bool{}, onlyBullets: true}
	after = &excerpt{changed: map[int]bool{}, onlyBullets: true}
	hunks := hunksOf(old, now)
	// Other bullets show where the file puts its citations, which matters for numbers beside the edit's own,
	// unless it is one link in brackets at the end.
	samples, own := 0, "#"+strconv.Itoa(pr)
	for _, h := range hunks {
		for line := range strings.Lines(old[h.Start:h.End] + h.New) {
			numbers := strings.Count(line, "#")
			endsWithOne := numbers == 1 && strings.Contains(line, " ([#") && strings.HasSuffix(strings.TrimSpace(line), "))")
			if line[0] != '#' && !endsWithOne && numbers > min(1, strings.Count(line, own)) {
				samples = 2
			}
		}
	}
	if len(hunks) > 0 { // link definitions may have kept the far end in
		far := max(0, len(old)-hunks[len(hunks)-1].End-near)
		old, now = old[:len(old)-far], now[:max(0, len(now)-far)]
	}
	end := 0
	for _, h := range hunks {
		shared := headingsAbove(old[end:h.Start], samples)
		before.add(shared, withoutEntriesOf(now, old[h.Start:h.End]))
		after.add(shared, withoutEntriesOf(old, h.New))
		end, samples = h.End, 0
	}
	before.define(oldFile)
	after.define(file)
	return before, after
}

// near is how many bytes below an edit still matter. An entry further down is an older release's own,
// even if it is equal to a new one.
const near = 1024

// farTail returns how many bytes at the end of both files are well past their last difference.
func farTail(a, b []byte) int {
	const step = 256
	size := 0
	for size+step <= min(len(a), len(b)) && bytes.Equal(a[len(a)-size-step:len(a)-size], b[len(b)-size-step:len(b)-size]) {
		size += step
	}
	tail := a[len(a)-max(size-near, 0):]
	for line := range bytes.Lines(tail) { // no entry is cut short
		if tail = tail[len(line):]; len(tail) > 0 && (strings.IndexByte("-*#", tail[0]) >= 0) {
			break
		}
	}
	return len(tail)
}

// withoutEntriesOf takes out of a hunk the bullets that the other version has too: moved ones, and placeholders.
func withoutEntriesOf(other, hunk string) (rest string) {
	const longest = 16 << 10 // in a rewritten file, the search would take longer than parsing them
	if len(hunk) > longest {
		return hunk
	}
	for start, end := 0, 0; start < len(hunk); start = end {
		for end == start || continuesEntry(hunk[:end], hunk[end:]) {
			end += len(firstLine(hunk[end:]))
		}
		entry := strings.TrimSuffix(hunk[start:end], "\n") + "\n"
		above, below, found := strings.Cut(other, entry)
		if !found || !isBullet(entry) || !strings.HasSuffix(above, "\n") || continuesEntry(entry, below) {
			rest += hunk[start:end]
		}
	}
	return rest
}

// add appends lines that both versions have, and then changed ones.
func (e *excerpt) add(shared, changed string) {
	e.text.WriteString(shared)
	e.lines += strings.Count(shared, "\n")
	for line := range strings.Lines(changed) {
		if isDefinition(line) {
			continue
		}
		e.text.WriteString(line)
		if e.lines++; strings.TrimSpace(line) != "" {
			e.changed[e.lines] = true
			e.onlyBullets = e.onlyBullets && (isBullet(line) || isIndented(line))
		}
	}
}

// define finds the lines of file that define the reference links in the changed lines.
func (e *excerpt) define(file []byte) {
	labels, at := map[string]bool{}, 0
	for line := range strings.Lines(e.text.String()) {
		if at++; !e.changed[at] {
			continue
		}
		for _, rest := range strings.Split(line, "[")[1:] {
			if label, after, closed := strings.Cut(rest, "]"); closed && !strings.HasPrefix(after, "(") {
				labels[label] = true
			}
		}
	}
	var definitions strings.Builder
	for line := range bytes.Lines(file) {
		if len(labels) == 0 {
			break
		}
		if line[0] != '[' {
			continue
		}
		if label, _, defines := bytes.Cut(line[1:], []byte("]: ")); defines && labels[string(label)] {
			delete(labels, string(label))
			definitions.Write(line)
		}
	}
	e.definitions = definitions.String()
}

// withoutBullets returns a copy in which the entries' lines are blank.
func (e *excerpt) withoutBullets() *excerpt {
	bare := &excerpt{changed: e.changed, definitions: e.definitions}
	for line := range strings.Lines(e.text.String()) {
		if isBullet(line) || isIndented(line) {
			line = "\n"
		}
		bare.text.WriteString(line)
	}
	return bare
}

// hunksOf returns the lines that differ, widened to whole entries. It leaves out those that
// are only link definitions, which are often edited at the far end of the file.
func hunksOf(old, now string) (hunks []udiff.Edit) {
	start, tail := commonEnds(old, now)
	edits := udiff.Lines(old[start:len(old)-tail], now[start:len(now)-tail])
	// at is how far old has gone into the hunks, and open says that the last one ends within an entry.
	at, open := 0, false
	finish := func(limit int) {
		for open && at < limit {
			if open = continuesEntry(old[:at], old[at:]); open {
				at += len(firstLine(old[at:]))
			}
		}
		if last := len(hunks) - 1; last >= 0 {
			hunks[last].New += old[hunks[last].End:at]
			hunks[last].End = at
		}
	}
	for _, edit := range edits {
		edit.Start, edit.End = edit.Start+start, edit.End+start
		if onlyDefinitions(old[edit.Start:edit.End]) && onlyDefinitions(edit.New) {
			continue
		}
		if finish(edit.Start); !open {
			from := edit.Start
			inEntry := continuesEntry(old[:from], old[from:]) ||
				continuesEntry(old[:from], edit.New+firstLine(old[edit.End:]))
			for inEntry && from > at {
				from -= len(lastLine(old[:from]))
				inEntry = strings.TrimSpace(firstLine(old[from:])) == "" || continuesEntry(old[:from], old[from:])
			}
			hunks = append(hunks, udiff.Edit{Start: from, New: old[from:edit.Start]})
		}
		last := &hunks[len(hunks)-1]
		last.End, last.New, at, open = edit.End, last.New+edit.New, edit.End, true
	}
	finish(len(old))
	return hunks
}

// commonEnds returns the sizes of the whole lines that two texts share at their start and at their end.
func commonEnds(a, b string) (start, tail int) {
	shortest := min(len(a), len(b))
	for step := 4096; step > 0; step /= 8 {
		for start+step <= shortest && a[start:start+step] == b[start:start+step] {
			start += step
		}
	}
	start = strings.LastIndexByte(a[:start], '\n') + 1
	for step := 4096; step > 0; step /= 8 {
		for start+tail+step <= shortest && a[len(a)-tail-step:len(a)-tail] == b[len(b)-tail-step:len(b)-tail] {
			tail += step
		}
	}
	return start, tail - len(firstLine(a[len(a)-tail:]))
}

// continuesEntry reports whether the first text below belongs with the last above: it is indented,
// or goes on with a paragraph, or is a heading's underline.
func continuesEntry(above, below string) bool {
	gap := strings.TrimSpace(lastLine(above)) == "" || lastLine(above)[0] == '#'
	for line := range strings.Lines(below) {
		if strings.TrimSpace(line) != "" {
			return isIndented(line) || !gap && !isBullet(line) && !isDefinition(line) && line[0] != '#'
		}
		gap = true
	}
	return false
}

// headingsAbove returns those lines of text that may say which release and section its end is in, and
// a few bullets as samples. It goes back as far as Unreleased, or the second version, which shows that there
// are newer ones.
func headingsAbove(text string, samples int) string {
	var kept []string
	var bullets []int
	end, versions, level := len(text), 0, 7
	for at := len(text); at > 0 && versions < 2; {
		line := lastLine(text[:at])
		if at -= len(line); at > 0 && (strings.TrimSpace(line) == "" || continuesEntry(text[:at], line)) {
			continue
		}
		entry, title := text[at:end], strings.TrimLeft(line, "#")
		switch depth := len(line) - len(title); {
		case (isBullet(line) || isDefinition(line)) && strings.Contains(entry, "-->"): // a sample that ends a comment
		case isBullet(line):
			bullets = append(bullets, len(kept))
		case isDefinition(line), isSentence(entry), depth >= level && classify.TopicOf(strings.TrimSpace(title)).Kind():
			entry = "\n"
		case depth > 0 || len(entry) < 100:
			if versionLike().MatchString(line) {
				versions++
			} else if depth > 0 && strings.Contains(line, "Unreleased") && !strings.Contains(text[at:], "-->") {
				versions = 2
			}
			level = min(level, cmp.Or(depth, level))
		}
		end, kept = at, append(kept, entry)
	}
	for _, at := range bullets[:max(0, len(bullets)-samples)] {
		kept[at] = "\n"
	}
	if end > 0 {
		kept = append(kept, "\n")
	}
	slices.Reverse(kept)
	return strings.Join(slices.CompactFunc(kept, func(a, b string) bool { return a == "\n" && b == a }), "")
}

var versionLike = lazyre.New(`^\W*(?i:version |release )?[\w@/-]*\d+\.\d`)

// releases returns them with only the entries that differ. It finds none in
// what is no changelog: a past version of the file is nobody's to fix.
func (e *excerpt) releases() []changelog.Notes {
	document, err := changelog.Parse([]byte(e.text.String() + "\n\n" + e.definitions))
	if err != nil {
		return nil
	}
	all := document.All()
	for i := range all {
		all[i].Items = slices.DeleteFunc(all[i].Items, func(item changelog.Item) bool { return !e.changed[item.Line] })
	}
	return all
}

func firstLine(text string) string {
	if end := strings.IndexByte(text, '\n'); end >= 0 {
		return text[:end+1]
	}
	return text
}

func lastLine(text string) string {
	return text[strings.LastIndexByte(strings.TrimSuffix(text, "\n"), '\n')+1:]
}

func isIndented(line string) bool { return line[0] == ' ' || line[0] == '\t' }

func isBullet(line string) bool {
	return len(line) > 1 && line[1] == ' ' && strings.IndexByte("-*+", line[0]) >= 0
}

// isSentence reports whether text is one line of prose, which can be neither a heading nor the end of a comment.
func isSentence(text string) bool {
	line := strings.TrimSpace(text)
	return len(line) > 60 && line[0] >= 'A' && line[0] <= 'Z' && !strings.ContainsAny(line, "\n>")
}

func isDefinition(line string) bool {
	return strings.HasPrefix(line, "[") && strings.HasPrefix(line[strings.IndexByte(line, ']')+1:], ": ")
}

func onlyDefinitions(text string) bool {
	for line := range strings.Lines(text) {
		if !isDefinition(line) && strings.TrimSpace(line) != "" {
			return false
		}
	}
	return true
}
