package notes

import (
	"cmp"

	"github.com/relnotes/relnotes/internal/repo/fragments"
)

// readFragments makes notes of a change's fragments, or of the lines that it added to the changelog.
func readFragments(filed []fragments.Note, from origin) writtenNotes {
	written := writtenNotes{origin: from}
	for _, f := range filed {
		if f.Elsewhere || f.Line != (from == inChangelog) {
			continue
		}
		var read writtenNotes
		switch {
		case f.None:
			read.none = f.Path + " says that there is nothing to tell"
		case f.Blocks:
			read = readNotes(asBlock(f.Text), f.Path)
		default:
			read.notes = []note{readNote(note{typ: f.Type, section: f.Section, source: f.Path}, f.Text)}
		}
		for _, n := range read.notes {
			n.typ, n.section, n.bump = cmp.Or(n.typ, f.Type), f.Section, f.Bump
			if f.Breaking {
				n.breaks = f.Path + " says so"
			}
			if n.text != "" {
				written.notes = append(written.notes, n)
			} else if written.textless == nil || n.bump > written.textless.bump {
				written.textless = &n
			}
		}
		written.none = cmp.Or(written.none, read.none)
	}
	if len(written.notes) > 0 || written.textless != nil {
		written.none = ""
	}
	return written
}

// asBlock lets a fragment be bare text.
func asBlock(fragment string) string {
	if mentionsNotes(fragment) && len(readDescription(fragment).blocks) > 0 {
		return fragment
	}
	return "````release-note\n" + fragment + "\n````"
}
