// Package fragments reads the notes that authors keep in the repository: the files
// of changesets, Knope, towncrier, scriv, reno, changie, chloggen and go-changelog, plain
// files, and the lines that a change adds to the changelog. It reads them from history, since
// a release deletes them.
package fragments

import (
	"github.com/relnotes/relnotes/changelog"
	"github.com/relnotes/relnotes/internal/repo/history"
)

// Note is what one fragment, or one line of the changelog, says about a change.
type Note struct {
	// Path is the file, from the top of the repository.
	Path string
	// Text is Markdown as its author wrote it, not yet made safe. Each item of a list is an entry.
	// Where it is empty, the title stands in for it.
	Text string
	// RST is what Text was converted from, if that is reStructuredText.
	RST string
	// Blocks is set where Text is read like a release-note block's content, or holds such blocks.
	Blocks bool
	// Categories is set where each heading in Text is the section of the entries below it.
	Categories bool
	// Type is the tool's word for the kind, such as "bugfix", or "".
	Type string
	// Section is the project's heading for that type, such as "Bugfixes", or "".
	Section string
	// Bump is the declared bump, or 0.
	Bump     changelog.Bump
	Breaking bool
	// None is set where the fragment says that there is nothing to tell, as an empty changeset does.
	None bool
	// Claimed is set where the fragment names this component, and Elsewhere where it names only others.
	Claimed, Elsewhere bool
	// Line is set for a line that the change added to the changelog.
	Line bool
}

func (n Note) hasContent() bool { return n.Text != "" || n.None || n.Type != "" || n.Bump != 0 }

// repeats is true where a backport brings the original's fragment and a copy under its own number.
func (n Note) repeats(other Note) bool {
	return n.Text != "" && n.Text == other.Text && n.Elsewhere == other.Elsewhere
}

// File is a fragment that is still in the tree, and that its tool deletes at a release.
type File struct {
	Path string
	// Others are the other packages that it names.
	Others []string
}

// Set is the fragments of one component in one range.
type Set struct {
	// Tool is the tool whose fragments the project keeps, such as "changesets", or "".
	Tool string
	// Prerelease is the name, such as "next", of the prereleases that the tool is set to make, or "".
	Prerelease string
	// Notes has the notes of each change that has any.
	Notes map[*history.Change][]Note
	// Names has the packages or the component that each fragment names, by its path, whoever asks.
	// A withdrawn fragment names none.
	Names map[string][]string
	// Releases has the changes that moved fragments into the changelog.
	Releases map[*history.Change]bool
	// Pending are the files that a release of the range uses up, sorted by path.
	Pending []File
	// Warnings name malformed fragments and settings that can't be fixed any more.
	Warnings []string
}
