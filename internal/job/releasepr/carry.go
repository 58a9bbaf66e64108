package releasepr

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/relnotes/relnotes/changelog"
	"github.com/relnotes/relnotes/internal/git"
	"github.com/relnotes/relnotes/internal/release/prepared"
	"github.com/relnotes/relnotes/internal/repo/changelogfile"
	"github.com/relnotes/relnotes/internal/repo/history"
	"github.com/relnotes/relnotes/internal/text/merge"
)

// repeatCommits makes people's commits again on top of HEAD, without their edits to the notes, and returns the last.
func (p *proposer) repeatCommits(ctx context.Context, index *git.Index, writer git.Writer) (parent string, err error) {
	parent = p.head
	for _, commit := range p.branch.others {
		edits, err := p.editsOf(ctx, commit)
		if err != nil {
			return "", err
		}
		before, err := index.Tree(ctx)
		for _, edit := range edits {
			if isNotes(edit.Name, p.branch.records) {
				p.branch.noteEdit(edit.Name, commit.Author)
			} else if err == nil {
				err = p.repeatEdit(ctx, index, commit, edit)
			}
		}
		if err != nil {
			return "", err
		}
		if tree, err := index.Tree(ctx); err != nil {
			return "", err
		} else if tree != before {
			if parent, err = writer.Repeat(ctx, tree, parent, commit); err != nil {
				return "", err
			}
		}
	}
	return parent, nil
}

// editsOf returns what a commit changes. For a merge that is the files which merging alone would not have given.
func (p *proposer) editsOf(ctx context.Context, commit *git.Commit) (edits []git.Difference, err error) {
	if len(commit.Parents) == 1 {
		return p.git.DiffTrees(ctx, commit.Parents[0], commit.ID)
	} else if len(commit.Parents) > 2 {
		return nil, p.branch.refuse("has a merge of several branches")
	}
	fork, err := p.git.ForkPoint(ctx, commit.Parents[0], commit.Parents[1])
	if err != nil {
		return nil, err
	}
	files := map[string][4]git.Blob{} // as the fork, each parent and the merge have them
	for i, side := range []string{commit.Parents[0], commit.Parents[1], commit.ID} {
		changed, err := p.git.DiffTrees(ctx, fork, side)
		if err != nil {
			return nil, err
		}
		for _, d := range changed {
			blobs, seen := files[d.Name]
			if !seen {
				blobs = [4]git.Blob{d.Before, d.Before, d.Before, d.Before}
			}
			blobs[i+1] = d.After
			files[d.Name] = blobs
		}
	}
	// Between two lines of people's commits, only the merge has both one's and the other's changes to a file.
	ofBase := p.g.Contains(ctx, p.head, commit.Parents[0]) || p.g.Contains(ctx, p.head, commit.Parents[1])
	for _, name := range slices.Sorted(maps.Keys(files)) {
		blobs := files[name]
		blob, text, err := p.merged(blobs[0], blobs[1], blobs[2])
		result, _ := p.g.Objects.File(blobs[3].ID) // it may be deleted
		if err != nil || text == nil && blob != blobs[3] || text != nil && (!ofBase || string(text) != string(result)) {
			edits = append(edits, git.Difference{Name: name, After: blobs[3]})
		}
	}
	return edits, nil
}

// merged returns a file with the changes of both sides: as one of the blobs, or else as text.
func (p *proposer) merged(base, first, second git.Blob) (blob git.Blob, text []byte, err error) {
	switch {
	case first == base || first == second:
		return second, nil, nil
	case second == base:
		return first, nil, nil
	case !base.IsFile() || !first.IsFile() || !second.IsFile():
		return blob, nil, merge.ErrConflict
	}
	var texts [3][]byte
	for i, side := range []git.Blob{base, first, second} {
		if texts[i], err = p.g.Objects.File(side.ID); err != nil {
			return blob, nil, err
		}
	}
	if blob.Mode = first.Mode; first.Mode == base.Mode {
		blob.Mode = second.Mode
	}
	both, err := merge.Lines(string(texts[0]), string(texts[1]), string(texts[2]))
	return blob, append([]byte{}, both...), err
}

func (p *proposer) putMerged(index *git.Index, name string, base, first, second git.Blob) error {
	blob, text, err := p.merged(base, first, second)
	if err != nil {
		return err
	}
	if index.Put(name, blob); text != nil {
		return index.Write(name, text)
	}
	return nil
}

// repeatEdit makes one change to a file. Where that can't be set apart from the version
// that relnotes wrote there, it takes all that the branch had changed in the file by then.
func (p *proposer) repeatEdit(ctx context.Context, index *git.Index, commit *git.Commit, edit git.Difference) error {
	err := merge.ErrConflict
	if len(commit.Parents) == 1 {
		err = p.putMerged(index, edit.Name, edit.Before, index.Blob(edit.Name), edit.After)
	}
	if !errors.Is(err, merge.ErrConflict) {
		return err
	}
	fork, err := p.git.ForkPoint(ctx, p.head, commit.ID)
	if err != nil {
		return err
	}
	then, thenErr := p.git.BlobAt(ctx, fork, edit.Name)
	now, nowErr := p.git.BlobAt(ctx, p.head, edit.Name)
	if err = cmp.Or(thenErr, nowErr); err == nil {
		err = p.putMerged(index, edit.Name, then, now, edit.After)
	}
	return p.branch.describe(err, edit.Name)
}

func (b *branch) describe(err error, name string) error {
	if errors.Is(err, merge.ErrConflict) {
		return b.refuse("has an edit to " + name + " that conflicts with newer changes")
	}
	return err
}

// carryNotes puts the branch's changelogs and overrides into the index, with what the base branch has changed in them
// since. It returns the records of the releases that go on. A file that nobody has edited is let go if it is in the way.
func (p *proposer) carryNotes(ctx context.Context, index *git.Index) (kept []prepared.Record, err error) {
	b := &p.branch
	if b.own == nil {
		return nil, nil
	}
	fork, err := p.git.ForkPoint(ctx, p.head, b.tip)
	if err != nil {
		return nil, err
	}
	changed, err := p.git.DiffTrees(ctx, fork, b.tip)
	if err != nil {
		return nil, err
	}
	dropped := map[string]bool{}
	for _, r := range b.records {
		if p.isHeldBack(r, fork) {
			return nil, b.refuse("has the section of " + r.Tag + " deleted, which an update would bring back")
		}
		if overtaken, err := p.overtakenBy(ctx, r); err != nil {
			return nil, err
		} else if dropped[r.Changelog] = overtaken != ""; overtaken != "" && slices.Contains(b.edited, r.Changelog) {
			return nil, b.refuse("has edits to " + r.Changelog + " from before " + overtaken + " was released")
		}
	}
	for _, d := range changed {
		if !isNotes(d.Name, b.records) || dropped[d.Name] {
			continue
		}
		err := p.carryFile(index, d)
		if errors.Is(err, merge.ErrConflict) && !slices.Contains(b.edited, d.Name) {
			dropped[d.Name] = true
		} else if err != nil {
			return nil, b.describe(err, d.Name)
		}
	}
	return slices.DeleteFunc(slices.Clone(b.records), func(r prepared.Record) bool { return dropped[r.Changelog] }), nil
}

// isHeldBack reports whether a person has undone all that relnotes wrote in a release's changelog.
func (p *proposer) isHeldBack(r prepared.Record, fork string) bool {
	// A file that is named after its version may have been renamed.
	if !slices.Contains(p.branch.edited, r.Changelog) || changelogfile.VersionIn(r.Changelog) != "" {
		return false
	}
	before, _ := p.g.Objects.File(fork + ":" + r.Changelog) // it may be missing on either side
	now, _ := p.g.Objects.File(p.branch.tip + ":" + r.Changelog)
	document, err := changelog.ParseFile(r.Changelog, now)
	if err != nil || !slices.Equal(strings.Fields(string(before)), strings.Fields(string(now))) {
		return false
	}
	section, _ := document.Find("", r.Version) // without one it has no version
	return section.Release.Version == ""
}

// overtakenBy names a release of the same component that was made in another way since the section was written, or "".
func (p *proposer) overtakenBy(ctx context.Context, r prepared.Record) (string, error) {
	c := p.componentOf(r)
	if c == nil {
		return "", nil
	}
	if at := slices.IndexFunc(c.Releases, func(tag history.Tag) bool { return tag.Name == r.Tag }); at >= 0 {
		return r.Tag, nil
	}
	if r.Base == p.head || len(c.Releases) == 0 {
		return "", nil
	}
	since, err := p.git.Graph(ctx, git.Range(r.Base, p.head))
	for _, commit := range since {
		for _, tag := range c.Releases {
			if tag.Commit == commit.ID && tag.Version.Stable() {
				return tag.Name, err
			}
		}
	}
	return "", err
}

func (p *proposer) carryFile(index *git.Index, d git.Difference) error {
	now := index.Blob(d.Name)
	at := slices.IndexFunc(p.branch.records, func(r prepared.Record) bool { return r.Changelog == d.Name })
	if at < 0 || now == d.Before || !now.IsFile() || !d.Before.IsFile() || !d.After.IsFile() {
		return p.putMerged(index, d.Name, d.Before, now, d.After)
	}
	var documents [3]*changelog.Document
	for i, blob := range []git.Blob{d.After, d.Before, now} {
		data, err := p.g.Objects.File(blob.ID)
		if err == nil {
			documents[i], err = changelog.ParseFile(d.Name, data)
		}
		if err != nil {
			return err
		}
	}
	cut := changelog.Release{RepositoryURL: p.g.Remote.Links.URL}
	if c := p.componentOf(p.branch.records[at]); c != nil {
		cut.Component = c.Name
	}
	section, _ := prepared.Newest(documents[0], cut.Component) // a person may have given it another version
	cut.Version = section.Release.Version
	rebased, err := documents[0].Rebase(cut, documents[1], documents[2])
	if errors.Is(err, changelog.ErrNoSection) {
		return merge.ErrConflict
	} else if err != nil {
		return err
	}
	return index.Write(d.Name, rebased.Bytes())
}
