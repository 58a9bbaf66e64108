package git

import (
	"bufio"
	"context"
	"crypto/sha256"
	"errors"
	"hash"
	"io"
	"slices"
	"strings"
)

// Status says what a commit did to a file.
type Status byte

// The statuses that matter to callers; any other is a modification.
const (
	Added   Status = 'A'
	Deleted Status = 'D'
)

// File is a path that a commit changed. A rename is a deletion and an addition.
type File struct {
	Path   string
	Status Status
	// Before and After are the ids of its contents, or empty where it is missing, a symbolic link or a submodule.
	Before, After string
}

// IsFile is false for what is missing, a symbolic link or a submodule.
func (b Blob) IsFile() bool { return strings.HasPrefix(b.Mode, "100") }

// File returns the path and what happened to it.
func (d Difference) File() File {
	file := File{Path: d.Name, Status: 'M'}
	switch {
	case d.Before.ID == "":
		file.Status = Added
	case d.After.ID == "":
		file.Status = Deleted
	}
	if d.Before.IsFile() {
		file.Before = d.Before.ID
	}
	if d.After.IsFile() {
		file.After = d.After.ID
	}
	return file
}

// Changes calls visit with each file that each commit changed against its first parent, all in one process. It reads
// no file contents. Git does not look into the folders named in closed, which end in a slash: each is one file.
func (r *Repo) Changes(ctx context.Context, commits []*Commit, visit func(commit string, file File), closed ...string) error {
	const folderMode = "040000"
	var stdin strings.Builder
	for _, commit := range commits {
		stdin.WriteString(commit.ID)
		if len(commit.Parents) > 0 {
			stdin.WriteString(" " + commit.Parents[0])
		}
		stdin.WriteByte('\n')
	}
	return r.diffTrees(ctx, stdin.String(), rawOptions(closed), func(out io.Reader) error {
		var commit, header string
		return eachRecord(out, func(record string) error {
			switch {
			case header != "":
				d := parseDifference(header, record)
				isFolder := d.Before.Mode == folderMode || d.After.Mode == folderMode
				if isFolder {
					d.Name += "/"
				}
				if header = ""; !isFolder || slices.Contains(closed, d.Name) {
					visit(commit, d.File())
				}
			case strings.HasPrefix(record, ":"):
				header = record
			default:
				commit = record
			}
			return nil
		})
	})
}

// ExpectChanges lets git start before the commits for Changes are known.
func (r *Repo) ExpectChanges(closed []string) {
	r.pool.Expect(r.with(noIndex).command(slices.Concat(diffTree, rawOptions(closed))))
}

func rawOptions(closed []string) []string {
	options := []string{"-z", "--raw", "--no-abbrev"}
	if len(closed) > 0 {
		options = append(options, "-t", "--")
	}
	for _, folder := range closed {
		options = append(options, ":(top,exclude)"+folder)
	}
	return options
}

// parseDifference reads a raw header, ":MODE MODE ID ID STATUS".
func parseDifference(header, name string) Difference {
	var fields [4]string
	header = strings.TrimPrefix(header, ":")
	for i := range fields {
		fields[i], header, _ = strings.Cut(header, " ")
	}
	side := func(mode, id string) Blob {
		if mode == "000000" {
			return Blob{}
		}
		return Blob{mode, id}
	}
	return Difference{name, side(fields[0], fields[2]), side(fields[1], fields[3])}
}

// diffTrees compares each line's first commit with its second, if there is one.
func (r *Repo) diffTrees(ctx context.Context, lines string, options []string, read func(io.Reader) error) error {
	if lines == "" {
		return nil
	}
	return r.with(noIndex).Stream(ctx, lines, slices.Concat(diffTree, options), read)
}

var diffTree = []string{"diff-tree", "--stdin", "-r", "--root", "--no-renames", "--ignore-submodules=none"}

// noIndex is for diff-tree, which loads the index and makes no use of it. That takes long in a large checkout.
const noIndex = "GIT_INDEX_FILE=relnotes-no-index"

// Span is the commits from the one after From, which is empty at the start of history, to To.
type Span struct{ From, To string }

// PatchIDs returns a digest of the lines that each span adds to and removes from the files that count. Like git's
// own patch id it ignores line numbers and white space, and unlike it the lines around. It is empty if none count.
func (r *Repo) PatchIDs(ctx context.Context, spans []Span, counts func(file string) bool) (map[Span]string, error) {
	var stdin strings.Builder
	for _, span := range spans {
		stdin.WriteString(strings.TrimSpace(span.To+" "+span.From) + "\n")
	}
	digests := map[Span]hash.Hash{}
	options := []string{"--always", "--patch", "--unified=0", "--full-index", "--no-prefix"}
	err := r.diffTrees(ctx, stdin.String(), options, func(out io.Reader) error {
		lines := bufio.NewReaderSize(out, 1<<16)
		var bare []byte
		at, counted, index := -1, false, ""
		for {
			line, err := lines.ReadString('\n')
			if errors.Is(err, io.EOF) {
				return nil
			} else if err != nil {
				return err
			}
			switch names, isHeader := strings.CutPrefix(line, "diff --git "); {
			case at+1 < len(spans) && line == spans[at+1].To+"\n":
				at, counted = at+1, false
				delete(digests, spans[at]) // it may be asked for twice
				continue
			case isHeader:
				counted = counts(strings.Trim(names[:len(names)/2], ` "`))
			case strings.HasPrefix(line, "index "):
				index = line
				continue
			case strings.HasPrefix(line, "@@"):
				continue
			case strings.HasPrefix(line, "Binary files "):
				line = index
			}
			if !counted {
				continue
			}
			if digests[spans[at]] == nil {
				digests[spans[at]] = sha256.New()
			}
			bare = bare[:0]
			for word := range strings.FieldsSeq(line) {
				bare = append(bare, word...)
			}
			bare = append(bare, '\n')
			digests[spans[at]].Write(bare)
		}
	})
	ids := make(map[Span]string, len(digests))
	for span, digest := range digests {
		ids[span] = string(digest.Sum(nil))
	}
	return ids, err
}

// Blob is a file as a tree has it. The zero value is a missing file.
type Blob struct{ Mode, ID string }

// Difference is a file that two trees have differently.
type Difference struct {
	Name          string
	Before, After Blob
}

// DiffTrees compares two trees or commits.
func (r *Repo) DiffTrees(ctx context.Context, from, to string) (found []Difference, err error) {
	out, err := r.Output(ctx, "diff-tree", "-r", "-z", "--raw", "--no-renames", "--no-abbrev", from, to)
	for records := strings.Split(out, "\x00"); len(records) >= 2; records = records[2:] {
		found = append(found, parseDifference(records[0], records[1]))
	}
	return found, err
}
