package git

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/relnotes/relnotes/internal/base/report"
	"github.com/relnotes/relnotes/internal/git/spawn"
)

// MinVersion is the oldest git that relnotes works with.
const MinVersion = "2.31"

// ErrTooOld means that the system's git is older than MinVersion.
var ErrTooOld = errors.New("relnotes needs git " + MinVersion + " or later")

// ErrNoRepository means that the folder is not in a git repository.
var ErrNoRepository = errors.New("not a git repository")

// Open finds the repository that holds dir. The caller closes a Repo that expects any command.
func Open(ctx context.Context, dir string) (*Repo, error) { return OpenWith(ctx, dir, spawn.NewPool()) }

// OpenWith is Open with processes that were started in dir.
func OpenWith(ctx context.Context, dir string, pool *spawn.Pool) (*Repo, error) {
	repo := &Repo{Root: dir, pool: pool}
	if err := repo.open(ctx); err != nil {
		repo.Close()
		return nil, err
	}
	return repo, nil
}

// Clone makes a bare clone of url in dir, with all history but no file contents.
func Clone(ctx context.Context, url, dir string, token Token) (*Repo, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return nil, err
	}
	repo := &Repo{Token: token}
	if _, err := repo.Output(ctx, "clone", "--quiet", "--bare", "--filter=blob:none", "--", url, dir); err != nil {
		return nil, cmp.Or(checkVersion(ctx), err)
	}
	// With safe.bareRepository=explicit, git uses a bare repository only if it is named.
	repo.Root, repo.gitDir, repo.pool = dir, dir, spawn.NewPool()
	if err := repo.open(ctx); err != nil {
		return nil, err
	}
	return repo, nil
}

// open completes a Repo whose Root is any folder in it.
func (r *Repo) open(ctx context.Context) error {
	dir, err := filepath.Abs(r.Root)
	if err == nil {
		dir, err = filepath.EvalSymlinks(dir)
	}
	if err != nil {
		return fmt.Errorf("%w; check the folder's name", err)
	}
	out, err := r.Output(ctx, spawn.Describe...)
	if err != nil || strings.HasPrefix(out, spawn.SinceMinVersion) {
		if err := checkVersion(ctx); err != nil {
			return err
		}
		out = strings.TrimPrefix(out, spawn.SinceMinVersion+"\n")
	}
	switch {
	case complains(err, "not a git repository"):
		return report.Hint(fmt.Errorf("%s is %w", dir, ErrNoRepository),
			"run relnotes in a clone, or name one with -C DIR or --repo OWNER/NAME")
	case err != nil:
		return err
	}
	r.objects = new(Objects)
	r.config = sync.OnceValues(func() (config, error) { return r.readConfig(ctx) })
	lines := append(strings.Split(out, "\n"), "")
	r.Root, r.Shallow, r.Bare = lines[2], lines[0] == "true", lines[1] != "true"
	if !r.Bare {
		r.Prefix = strings.TrimSuffix(lines[3], "/")
		r.Root = filepath.Join(dir, strings.Repeat("../", strings.Count(lines[3], "/")))
	}
	return nil
}

// checkVersion returns ErrTooOld, or nil. If git does not tell its version, the next command says what is wrong.
func checkVersion(ctx context.Context) error {
	numbers := func(text string) []int {
		var major, minor int
		_, _ = fmt.Sscanf(text, "%d.%d", &major, &minor)
		return []int{major, minor}
	}
	out, _ := new(Repo).Output(ctx, "version")
	found, ok := strings.CutPrefix(out, "git version ")
	if ok && slices.Compare(numbers(found), numbers(MinVersion)) < 0 {
		return fmt.Errorf("%w, and this is %s; install a newer one from https://git-scm.com", ErrTooOld, found)
	}
	return nil
}
