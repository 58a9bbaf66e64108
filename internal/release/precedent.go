package release

import (
	"github.com/relnotes/relnotes/internal/base/report"
	"github.com/relnotes/relnotes/internal/release/notes"
	"github.com/relnotes/relnotes/internal/release/precedent"
	"github.com/relnotes/relnotes/internal/repo/history"
	"github.com/relnotes/relnotes/internal/repo/workspace"
)

// readPrecedent returns what `relnotes learn` stored, which is nothing where it never ran.
func (g *Generator) readPrecedent() (precedent.File, error) {
	stored, err := workspace.Optional(g.Files.Read(precedent.Path))
	if err != nil || !stored.Exists || g.options.Learning {
		return precedent.File{}, err
	}
	return precedent.Parse(stored.Name, stored.Data)
}

// habitOf says what past notes did with changes that patch releases had shipped. The model may be nil.
func (g *Generator) habitOf(model *precedent.Model) history.Repeats {
	switch {
	case g.options.Learning:
		return history.MarkRepeats
	case model != nil && model.OmitsRepeats:
		return history.OmitRepeats
	default:
		return history.KeepRepeats
	}
}

// noticePrecedent says that a learned guess hides changes, and how to see them.
func (g *Generator) noticePrecedent(all []*Notes) {
	hidden := 0
	for _, n := range all {
		for _, omission := range n.Release.Omitted {
			if omission.Reason == notes.Precedent {
				hidden++
			}
		}
	}
	if hidden > 0 {
		g.Log.Noticef("%s left out as past notes would (%s); `relnotes explain` shows which, and why",
			report.Count(hidden, "change is", "changes are"), precedent.Path)
	}
}
