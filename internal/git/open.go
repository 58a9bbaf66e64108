package git

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/relnotes/relnotes/internal/base/report"
)

// MinVersion is the oldest git that relnotes works with.
const MinVersion = "2.31"

// ErrTooOld means that the system's git is older than MinVersion.
var ErrTooOld = errors.New("relnotes needs git " + MinVersion + " or later")

// ErrNoRepository means that the folder is not in a git repository.
var ErrNoRepository = errors.New("not a git repository")

// Use is what a caller is about to read.
type Use []string

// The uses. The slowest is best named first.
var (
	UseRefs     = Use(listRefs)
	UseSettings = Use(listSettings)
	UseObjects  = Use(catFile)
	UseLog      = Use(Walk{}.arguments(commitFormat))
)

// Expect starts git on the uses.
func (r *Repo) Expect(uses ...Use) {
	for _, use := range uses {
		r.startAhead(use...)
	}
}

// Open finds the repository that holds dir, and meanwhile expects the uses. The caller closes a Repo that expects any.
func Open(ctx context.Context, dir string, uses ...Use) (*Repo, error) {
	return open(ctx, &Repo{Root: dir}, uses)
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
	repo.Root, repo.gitDir = dir, dir
	return open(ctx, repo, nil)
}

// open completes a Repo whose Root is any folder in it.
func open(ctx context.Context, repo *Repo, uses []Use) (_ *Repo, err error) {
	dir, err := filepath.Abs(repo.Root)
	if err == nil {
		dir, err = filepath.EvalSymlinks(dir)
	}
	if err != nil {
		return nil, fmt.Errorf("%w; check the folder's name", err)
	}
	if program, err := exec.LookPath("git"); err == nil { // else the first command says what is wrong
		repo.program = program
	}
	repo.ahead = &waiting{processes: map[string]func() (*process, error){}}
	repo.Expect(uses...)
	defer func() {
		if err != nil {
			repo.Close()
		}
	}()
	const sinceMinVersion = "--path-format=absolute" // an older git prints the option
	out, err := repo.Output(ctx, "rev-parse", sinceMinVersion,
		"--is-shallow-repository", "--is-inside-work-tree", "--absolute-git-dir", "--show-prefix")
	if err != nil || strings.HasPrefix(out, sinceMinVersion) {
		if err := checkVersion(ctx); err != nil {
			return nil, err
		}
		out = strings.TrimPrefix(out, sinceMinVersion+"\n")
	}
	switch {
	case complains(err, "not a git repository"):
		return nil, report.Hint(fmt.Errorf("%s is %w", dir, ErrNoRepository),
			"run relnotes in a clone, or name one with -C DIR or --repo OWNER/NAME")
	case err != nil:
		return nil, err
	}
	repo.objects = new(Objects)
	repo.config = sync.OnceValues(func() (config, error) { return repo.readConfig(ctx) })
	lines := append(strings.Split(out, "\n"), "")
	repo.Root, repo.Shallow, repo.Bare = lines[2], lines[0] == "true", lines[1] != "true"
	if !repo.Bare {
		repo.Prefix = strings.TrimSuffix(lines[3], "/")
		repo.Root = filepath.Join(dir, strings.Repeat("../", strings.Count(lines[3], "/")))
	}
	return repo, nil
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
