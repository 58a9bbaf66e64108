package release

import (
	"github.com/relnotes/relnotes/internal/base/report"
	"github.com/relnotes/relnotes/internal/release/notes"
	"github.com/relnotes/relnotes/internal/release/precedent"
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
