package git

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"io"
	"maps"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/sync/errgroup"
)

const (
	// pathsAtOnce keeps a command line short, and git from matching each file against many paths.
	pathsAtOnce = 120
	// longestLine and longestPatch, in bytes, cut what is generated or minified.
	longestLine  = 400
	longestPatch = 32 << 10
)

// Patch is what a commit did to a file, against its first parent.
type Patch struct {
	Commit *Commit
	Path   string
	// Lines start with " ", "+" or "-", or with "@@" and the declaration that a hunk lies in. Long ones are
	// cut, as is a long patch. A binary file has none, nor has one whose contents are missing.
	Lines []string
}

// ReadPatches fills in the Lines of patches, which are in the order of their commits.
func (r *Repo) ReadPatches(ctx context.Context, patches []*Patch) error {
	if len(patches) == 0 {
		return nil
	}
	partial, err := r.IsPartial(ctx)
	if err != nil {
		return err
	}
	reading, ctx := errgroup.WithContext(ctx)
	reading.SetLimit(4)
	for some := range slices.Chunk(patches, pathsAtOnce) {
		reading.Go(func() error {
			if partial {
				if err := r.prefetchPatches(ctx, some); err != nil {
					return err
				}
			}
			return r.readPatches(ctx, some)
		})
	}
	return reading.Wait()
}

// readPatches goes on past a file that the clone lacks, at which git stops.
func (r *Repo) readPatches(ctx context.Context, patches []*Patch) error {
	err := r.diffPatches(ctx, patches, func(out io.Reader) error { return parsePatches(out, patches) },
		"--patch", "--unified=1", "--no-prefix", "--no-ext-diff", "--no-textconv", "--no-indent-heuristic")
	if !complains(err, "unable to read") {
		return err
	}
	for _, patch := range patches {
		patch.Lines = nil
	}
	if half := len(patches) / 2; half > 0 {
		return cmp.Or(r.readPatches(ctx, patches[:half]), r.readPatches(ctx, patches[half:]))
	}
	return nil
}

func (r *Repo) diffPatches(ctx context.Context, patches []*Patch, read func(io.Reader) error, how ...string) error {
	var stdin strings.Builder
	paths := map[string]bool{}
	for i, patch := range patches {
		if paths[":(top,literal)"+patch.Path] = true; i == 0 || patch.Commit != patches[i-1].Commit {
			parents := patch.Commit.Parents
			stdin.WriteString(strings.Join(append([]string{patch.Commit.ID}, parents[:min(1, len(parents))]...), " ") + "\n")
		}
	}
	args := slices.Concat([]string{"diff-tree", "--stdin", "-r", "--root", "--no-renames"}, how, []string{"--"},
		slices.Sorted(maps.Keys(paths)))
	return r.with(noIndex, "GIT_DIFF_OPTS=").Stream(ctx, stdin.String(), args, read)
}

// prefetchPatches spares a partial clone one request for each commit.
func (r *Repo) prefetchPatches(ctx context.Context, patches []*Patch) error {
	var ids []string
	err := r.diffPatches(ctx, patches, func(out io.Reader) error {
		raw, err := io.ReadAll(out)
		for line := range strings.Lines(string(raw)) {
			// ":MODE MODE ID ID STATUS PATH", in which a submodule's id is not this repository's
			if fields := strings.Fields(strings.TrimPrefix(line, ":")); len(fields) > 4 {
				for side := range 2 {
					if mode := fields[side]; mode != "000000" && mode != "160000" {
						ids = append(ids, fields[2+side])
					}
				}
			}
		}
		return err
	}, "--raw")
	if err != nil {
		return err
	}
	return r.Prefetch(ctx, ids)
}

// parsePatches skips the files that were asked for with another commit.
func parsePatches(out io.Reader, patches []*Patch) error {
	wanted := map[[2]string]*Patch{}
	for _, patch := range patches {
		wanted[[2]string{patch.Commit.ID, patch.Path}] = patch
	}
	var commit string
	var patch *Patch
	size := 0
	for lines := bufio.NewReaderSize(out, 1<<16); ; {
		line, err := startOfLine(lines)
		if errors.Is(err, io.EOF) {
			return nil
		}
		switch {
		case err != nil:
			return err
		case line == "":
		case strings.HasPrefix(line, "diff --git "):
			patch, size = wanted[[2]string{commit, pathInHeader(line)}], 0
		case strings.Trim(line, "0123456789abcdef") == "":
			commit, patch = line, nil
		case patch == nil || size > longestPatch:
		case line[0] == '@':
			_, declaration, _ := strings.Cut(strings.TrimPrefix(line, "@@"), "@@")
			patch.Lines, size = append(patch.Lines, "@@"+cutLine(declaration)), size+1
		case size > 0 && strings.ContainsRune(" +-", rune(line[0])):
			line = cutLine(line)
			patch.Lines, size = append(patch.Lines, line), size+len(line)
		}
	}
}

func cutLine(line string) string {
	if len(line) > longestLine {
		line = strings.Clone(line[:longestLine])
	}
	return strings.ToValidUTF8(line, "")
}

// startOfLine returns as much of the next line as the reader's buffer holds.
func startOfLine(lines *bufio.Reader) (string, error) {
	start, more, err := lines.ReadLine()
	line := string(start)
	for more && err == nil {
		_, more, err = lines.ReadLine()
	}
	return line, err
}

// pathInHeader reads "diff --git PATH PATH".
func pathInHeader(header string) string {
	both := strings.TrimPrefix(header, "diff --git ")
	name := both[:len(both)/2]
	if unquoted, err := strconv.Unquote(name); err == nil && name[0] == '"' {
		return unquoted
	}
	return name
}
