package git

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"testing"

	"github.com/relnotes/relnotes/internal/git/spawn"
	"github.com/relnotes/relnotes/internal/testing/testrepo"
)

func TestProcessStartedAheadAnswersOnce(t *testing.T) {
	source := testrepo.New(t, t.TempDir())
	source.Commit("Start")
	repo := must(OpenWith(t.Context(), source.Dir, spawn.Opening(source.Dir)))
	defer repo.Close()
	if refs := must(repo.Refs(t.Context())); len(refs.Tags) != 0 {
		t.Errorf("got %v", refs.Tags)
	}
	source.Tag("v1.0.0")
	if refs := must(repo.Refs(t.Context())); len(refs.Tags) != 1 {
		t.Errorf("a later question got the old answer %v", refs.Tags)
	}
}

func TestProcessStartedAheadEndsWithItsUsersContext(t *testing.T) {
	source := testrepo.New(t, t.TempDir())
	source.Commit("Start")
	repo := must(OpenWith(t.Context(), source.Dir, spawn.Opening(source.Dir)))
	defer repo.Close()
	ctx, cancel := context.WithCancel(t.Context())
	p := must(repo.start(ctx, spawn.CatFile...))
	cancel()
	if err := p.wait(ctx); !errors.Is(err, context.Canceled) { // its input is open, so only a kill ends it
		t.Errorf("got %v", err)
	}
}

func TestPathsStartAtTheTopWhereverGitWasStarted(t *testing.T) {
	source := testrepo.New(t, t.TempDir())
	source.Write("NEWS", "top")
	source.Write("sub/NEWS", "below")
	source.Commit("Start")
	sub := filepath.Join(source.Dir, "sub")
	repo := must(OpenWith(t.Context(), sub, spawn.Opening(sub)))
	defer repo.Close()
	objects := must(repo.Objects(t.Context()))
	defer objects.Close()
	for _, name := range []string{"HEAD:NEWS", "HEAD:./NEWS"} {
		if got := must(objects.File(name)); string(got) != "top" {
			t.Errorf("%s is %q", name, got)
		}
	}
}

func TestEachFileGoesOnPastAMissingOne(t *testing.T) {
	const count, missing = 100, 41
	source := testrepo.New(t, t.TempDir())
	var names []string
	for i := range count {
		if names = append(names, fmt.Sprint("HEAD:", i)); i != missing {
			source.Write(fmt.Sprint(i), fmt.Sprint("file ", i))
		}
	}
	source.Commit("Start")
	objects := must((&Repo{Root: source.Dir}).Objects(t.Context()))
	defer objects.Close()
	visits := 0
	err := objects.EachFile(names, func(at int, data []byte, err error) {
		visits++
		if errors.Is(err, fs.ErrNotExist) != (at == missing) || err == nil && string(data) != fmt.Sprint("file ", at) {
			t.Errorf("%d is %q, %v", at, data, err)
		}
	})
	if after := must(objects.File("HEAD:7")); err != nil || visits != count || string(after) != "file 7" {
		t.Errorf("got %v after %d files, and then %q", err, visits, after)
	}
}
