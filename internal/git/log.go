package git

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"strings"
)

// Walk selects the commits that some of Include contain and none of Exclude do.
// Both hold commit ids.
type Walk struct {
	Include, Exclude []string
	// Everything adds all branches, remote branches and tags to Include.
	Everything bool
	// Mentions, if not empty, keeps only commits whose message has one of these strings.
	Mentions []string
	// Loose lets commits that Exclude contains through, where clocks were wrong. That saves a process.
	Loose bool
}

// Range is the walk from..to. With no from, it is all that to contains.
func Range(from, to string) Walk {
	if from == "" {
		return Walk{Include: []string{to}}
	}
	return Walk{Include: []string{to}, Exclude: []string{from}}
}

func (w Walk) arguments(options []string) []string {
	args := append([]string{"rev-list", "--stdin"}, options...)
	if w.Everything {
		args = append(args, "--branches", "--remotes", "--tags")
	}
	for _, text := range w.Mentions {
		args = append(args, "--fixed-strings", "--grep="+text)
	}
	return append(args, "--")
}

func (w Walk) run(ctx context.Context, r *Repo, read func(io.Reader) error, options ...string) error {
	var stdin strings.Builder
	for _, id := range w.Include {
		stdin.WriteString(id + "\n")
	}
	for _, id := range w.Exclude {
		stdin.WriteString("^" + id + "\n")
	}
	return r.Stream(ctx, stdin.String(), w.arguments(options), read)
}

// Log returns the walk's commits, newest first.
func (r *Repo) Log(ctx context.Context, walk Walk) ([]*Commit, error) {
	var commits []*Commit
	if err := r.EachCommit(ctx, walk, func(commit *Commit) { commits = append(commits, commit) }); err != nil {
		return nil, err
	}
	return r.DropExcluded(ctx, walk, commits)
}

// ExpectLog lets git start before the walk for Log is known, if that goes by commits alone.
func (r *Repo) ExpectLog() { r.pool.Expect(r.command(Walk{}.arguments(commitFormat))) }

// EachCommit gives visit the commits of a loose walk as git finds them, newest first.
func (r *Repo) EachCommit(ctx context.Context, walk Walk, visit func(*Commit)) error {
	return walk.run(ctx, r, readCommits(visit), commitFormat...)
}

// Graph is like Log, but gives only each commit's ID and Parents.
func (r *Repo) Graph(ctx context.Context, walk Walk) ([]*Commit, error) {
	var commits []*Commit
	err := walk.run(ctx, r, func(out io.Reader) error {
		data, err := io.ReadAll(out)
		for line := range strings.Lines(string(data)) {
			ids := strings.Fields(line)
			commits = append(commits, &Commit{ID: ids[0], Parents: ids[1:]})
		}
		return err
	}, "--parents")
	if err != nil {
		return nil, err
	}
	return r.DropExcluded(ctx, walk, commits)
}

// Count returns how many commits the walk has.
func (r *Repo) Count(ctx context.Context, walk Walk) (int, error) {
	commits, err := r.Graph(ctx, walk)
	return len(commits), err
}

// IsAncestor reports whether commit is tip or comes before it.
func (r *Repo) IsAncestor(ctx context.Context, commit, tip string) (bool, error) {
	beyond, err := r.Count(ctx, Range(tip, commit))
	return err == nil && beyond == 0, err
}

// ChangesMoreThan reports whether any commit of from..to, other than a merge, changes anything but file, which may be "".
func (r *Repo) ChangesMoreThan(ctx context.Context, from, to, file string) (bool, error) {
	args := []string{"rev-list", "--max-count=1", "--full-history", "--no-merges", to, "^" + from, "--", ":(top)"}
	if file != "" {
		args = append(args, ":(top,exclude,literal)"+file)
	}
	first, err := r.Output(ctx, args...)
	return first != "", err
}

// commitFormat has rev-list print what parseCommit reads.
var commitFormat = []string{"--encoding=UTF-8", "--format=%T %P%n%aN%n%aE%n%at%n%ce%n%ct%n%B%x00"}

// readCommits returns a reader of commitFormat.
func readCommits(visit func(*Commit)) func(io.Reader) error {
	return func(out io.Reader) error {
		return eachRecord(out, func(record string) error {
			commit, err := parseCommit(record)
			if err == nil {
				visit(commit)
			}
			return err
		})
	}
}

func parseCommit(record string) (*Commit, error) {
	fields := strings.SplitN(strings.TrimPrefix(record, "\n"), "\n", 8)
	if len(fields) != 8 {
		return nil, fmt.Errorf("git rev-list printed %.80q, which is no commit; check the clone with git fsck", record)
	}
	// The first line, not git's %s: that would glue on a body that follows without a blank line.
	subject, body, _ := strings.Cut(strings.TrimSpace(strings.ReplaceAll(fields[7], "\r\n", "\n")), "\n")
	tree, parents, _ := strings.Cut(fields[1], " ")
	return &Commit{
		ID: strings.TrimPrefix(fields[0], "commit "), Tree: tree, Parents: strings.Fields(parents),
		Author: Person{fields[2], fields[3]}, AuthorDate: unixTime(fields[4]),
		CommitterEmail: fields[5], Date: unixTime(fields[6]),
		Subject: strings.TrimSpace(subject), Body: strings.TrimSpace(body),
	}, nil
}

// eachRecord calls visit with each piece of out that ends in a NUL.
func eachRecord(out io.Reader, visit func(string) error) error {
	reader := bufio.NewReaderSize(out, 1<<16)
	for {
		record, err := reader.ReadString(0)
		if err == io.EOF {
			return nil
		}
		if err != nil {
			return err
		}
		if err := visit(record[:len(record)-1]); err != nil {
			return err
		}
	}
}
