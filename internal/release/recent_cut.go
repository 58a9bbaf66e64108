package release

import (
	"bytes"
	"slices"
	"strings"
	"unicode"

	"github.com/relnotes/relnotes/changelog"
	"github.com/relnotes/relnotes/internal/base/lazyre"
	"github.com/relnotes/relnotes/internal/repo/changelogfile"
	"github.com/relnotes/relnotes/internal/repo/history"
	"github.com/relnotes/relnotes/internal/text/link"
	"github.com/relnotes/relnotes/internal/text/markdown"
	"github.com/relnotes/relnotes/internal/text/outline"
	"github.com/relnotes/relnotes/internal/text/textfile"
	"github.com/relnotes/relnotes/internal/text/version"
)

// parseWithoutOldReleases parses a changelog down to the title of an old release, and its link definitions. The
// place is guessed from lines, so the parser must agree that a release starts there; else it gets the whole file.
func parseWithoutOldReleases(file textfile.File, r history.Range, links link.Links) (*changelog.Document, error) {
	parse := func(data []byte) (*changelog.Document, error) {
		document, err := changelogfile.Parse(textfile.File{Name: file.Name, Data: data})
		if err != nil {
			return nil, err
		}
		return document.In(links.URL, string(links.Kind)), nil
	}
	const tries = 3
	for wrongLeads := []string{}; len(wrongLeads) < tries; {
		cut := findCut(file.Data, r, wrongLeads)
		if cut.line == 0 {
			break
		}
		wrongLeads = append(wrongLeads, cut.lead)
		if document, err := parse(slices.Concat(file.Data[:cut.end], []byte("\n"), cut.definitions)); err == nil {
			if old, _ := document.Find(r.Component.Name, cut.version.Text); old.Line == cut.line {
				return document, nil
			}
		}
	}
	return parse(file.Data)
}

// changelogCut is the title below which a changelog is not read. Its line counts from 1, and is 0 if there is none.
type changelogCut struct {
	releaseTitle
	// end is after the title's underline, if it has one.
	line, end   int
	definitions []byte
}

// findCut finds the second and lower of two releases before r, if nothing below may be about r or names a release
// above that one. Lines with the wrongLeads are known to be no titles.
func findCut(data []byte, r history.Range, wrongLeads []string) (cut changelogCut) {
	if r.Previous.Commit == "" {
		return cut
	}
	// above has the last release before r by the lead of its title, and released the lines known not to say otherwise.
	above, released := map[string]version.Version{}, map[string]bool{}
	at, number, inProse := 0, 0, false
	for line := range bytes.Lines(data) {
		mayBeTitle := !inProse || line[0] == '#'
		inProse = unicode.IsLetter(rune(line[0]))
		if at, number = at+len(line), number+1; number == cut.line+1 && cut.line > 0 {
			if _, _, opensCode := markdown.Fence(string(line)); !opensCode || line[0] == '~' {
				cut.end = at
			}
		}
		if line[0] == '[' && bytes.Contains(line, []byte("]: ")) {
			cut.definitions = append(cut.definitions, line...)
			continue
		}
		if line[0] <= ' ' || len(line) > 1 && line[1] == ' ' && strings.IndexByte("-*+", line[0]) >= 0 {
			continue
		}
		title := titleIn(line)
		v := title.version
		isOwn := !r.Unreleased() && v.Numbered() && v.SameNumbers(r.Tag.Version)
		if isOwn || cut.line > 0 && mayBeTitle && mayNameUnreleased(line, title, released) {
			cut = changelogCut{}
			clear(above)
			continue
		}
		if !v.Numbered() || cut.line > 0 && v.Compare(cut.version) <= 0 {
			continue
		}
		_, tagged := r.Component.Release(v)
		if cut.line > 0 && !tagged && title.lead != cut.lead {
			continue
		}
		cut = changelogCut{}
		switch higher := above[title.lead]; {
		case v.Compare(r.Previous.Version) > 0:
			delete(above, title.lead)
		case tagged && higher.Numbered() && v.Compare(higher) < 0:
			cut = changelogCut{releaseTitle: title, line: number, end: at}
		case tagged && !slices.Contains(wrongLeads, title.lead):
			above[title.lead] = v
		}
	}
	return cut
}

// mayNameUnreleased reads each line once, since most are headings such as "### Fixed", and none that starts with a version.
func mayNameUnreleased(line []byte, title releaseTitle, released map[string]bool) bool {
	if released[string(line)] || title.version.Numbered() && !strings.ContainsFunc(title.lead, unicode.IsLetter) {
		return false
	}
	released[string(line)] = !outline.MayNameUnreleased(string(line))
	return !released[string(line)]
}

var versionInTitle = lazyre.New(`\d+\.\d+[\w.+-]*`)

// releaseTitle is a line that may be one. lead is what stands before the version, which tells titles from prose.
type releaseTitle struct {
	lead    string
	version version.Version
}

func titleIn(line []byte) releaseTitle {
	digit := bytes.IndexAny(line, "0123456789") // far quicker than the pattern at passing over words
	if digit < 0 {
		return releaseTitle{}
	}
	span := versionInTitle().FindIndex(line[digit:])
	if span == nil {
		return releaseTitle{}
	}
	start, end := digit+span[0], digit+span[1]
	return releaseTitle{strings.TrimRight(string(line[:start]), "[v"), version.Parse(string(line[start:end]))}
}
