package git

import (
	"context"
	"slices"
	"strconv"
	"strings"
	"time"
)

// Mainline selects among a branch's own commits, which are those reached through first parents.
type Mainline struct {
	// Tip is a commit's id. After, if set, ends the walk.
	Tip, After string
	// Paths, Mentions and Until, if set, keep the commits that change such a file, have that text, or are that old.
	Paths    []string
	Mentions string
	Until    time.Time
	// Limit, if above zero, is the most commits to return.
	Limit int
}

// Mainline returns the commits, newest first.
func (r *Repo) Mainline(ctx context.Context, line Mainline) ([]*Commit, error) {
	args := []string{"--first-parent", line.Tip}
	if line.After != "" {
		args = append(args, "^"+line.After)
	}
	if line.Mentions != "" {
		args = append(args, "--fixed-strings", "--grep="+line.Mentions)
	}
	if !line.Until.IsZero() {
		args = append(args, "--min-age="+strconv.FormatInt(line.Until.Unix(), 10))
	}
	if line.Limit > 0 {
		args = append(args, "--max-count="+strconv.Itoa(line.Limit))
	}
	args = append(args, "--")
	for _, path := range line.Paths {
		args = append(args, ":(literal)"+path)
	}
	return r.listCommits(ctx, args...)
}

// ParentsFirst returns the commits that to contains and from does not, each after its parents.
func (r *Repo) ParentsFirst(ctx context.Context, from, to string) ([]*Commit, error) {
	return r.listCommits(ctx, "--topo-order", "--reverse", to, "^"+from, "--")
}

func (r *Repo) listCommits(ctx context.Context, selection ...string) (commits []*Commit, err error) {
	read := readCommits(func(commit *Commit) { commits = append(commits, commit) })
	err = r.Stream(ctx, "", slices.Concat([]string{"rev-list"}, commitFormat, selection), read)
	return commits, err
}

// ForkPoint returns the last commit that two have in common.
func (r *Repo) ForkPoint(ctx context.Context, a, b string) (string, error) {
	return r.Output(ctx, "merge-base", a, b)
}

// TreeOf returns the id of a commit's tree.
func (r *Repo) TreeOf(ctx context.Context, commit string) (string, error) {
	return r.Output(ctx, "rev-parse", "--verify", commit+"^{tree}")
}

// BlobAt returns a file as a commit has it.
func (r *Repo) BlobAt(ctx context.Context, commit, name string) (Blob, error) {
	out, err := r.Output(ctx, "--literal-pathspecs", "ls-tree", "-z", commit, "--", name)
	if fields := strings.Fields(out); len(fields) > 3 && fields[1] != "tree" {
		return Blob{fields[0], fields[2]}, err
	}
	return Blob{}, err
}

// Patch returns the changes from one tree to another as a unified diff.
func (r *Repo) Patch(ctx context.Context, from, to string) (string, error) {
	return r.Pipe(ctx, "", "diff-tree", "--patch", "--no-renames", from, to)
}

// Fingerprint identifies the changes from one tree to another, but for those to some files. A rebase leaves it as it is.
func (r *Repo) Fingerprint(ctx context.Context, from, to string, except []string) (string, error) {
	args := []string{"diff-tree", "--patch", "--unified=0", "--no-renames", from, to, "--"}
	for _, name := range except {
		args = append(args, ":(exclude,literal)"+name)
	}
	patch, err := r.Pipe(ctx, "", args...)
	if err != nil || patch == "" {
		return "none", err
	}
	id, err := r.Pipe(ctx, patch, "patch-id", "--stable")
	id, _, _ = strings.Cut(id, " ")
	return id, err
}

// LastToTouch returns the last commit in from..to, other than a merge, that changed a path, or "" if none did.
func (r *Repo) LastToTouch(ctx context.Context, from, to, path string) (string, error) {
	return r.Output(ctx, "rev-list", "--topo-order", "--no-merges", "-n1", from+".."+to, "--", ":(literal)"+path)
}

// FirstToTouch returns the first commit in from..to that changed a path, or "" if none did.
func (r *Repo) FirstToTouch(ctx context.Context, from, to, path string) (string, error) {
	all, err := r.Output(ctx, "rev-list", "--reverse", from+".."+to, "--", ":(literal)"+path)
	first, _, _ := strings.Cut(all, "\n")
	return first, err
}

// LastWith returns the newest commit up to tip that added a string to a file or removed it, or "".
func (r *Repo) LastWith(ctx context.Context, tip, file, text string) (string, error) {
	return r.Output(ctx, "log", "-1", "--format=%H", "--no-patch", "--no-show-signature", "--no-follow", "--no-textconv",
		"--first-parent", "-S"+text, tip, "--", ":(literal)"+file)
}
