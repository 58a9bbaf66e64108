package prepare

import (
	"errors"

	"github.com/relnotes/relnotes/internal/release"
	"github.com/relnotes/relnotes/internal/release/next"
	"github.com/relnotes/relnotes/internal/repo/workspace"
	"github.com/relnotes/relnotes/internal/text/textfile"
)

// repository is the components that are released, and the generator of their notes.
type repository struct {
	*release.Generator
	state *next.Repository
	// mergeEnds has the answers of endOfMerge, which components that are released together share.
	mergeEnds map[string]string
}

func openRepository(g *release.Generator) (*repository, error) {
	if g.Git.Bare {
		return nil, errors.New("there is no work tree; run relnotes in a checkout")
	}
	state, err := next.Open(g)
	return &repository{Generator: g, state: state, mergeEnds: map[string]string{}}, err
}

// read returns a file that need not exist.
func (r *repository) read(name string) (workspace.File, error) {
	return workspace.Optional(r.Files.Read(name))
}

// planEndOfPreMode deletes the file that `changeset pre exit` leaves for the stable release to remove.
func (r *repository) planEndOfPreMode(p plan) error {
	const name = ".changeset/pre.json"
	file, err := r.read(name)
	if file.Exists && r.Objects.Exists("HEAD:"+name) {
		p.changes[name] = textfile.Change{File: file, Delete: true}
	}
	return err
}
