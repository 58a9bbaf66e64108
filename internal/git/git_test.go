package git

import (
	"errors"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/relnotes/relnotes/internal/testing/testrepo"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func TestOpenFromAFolderInside(t *testing.T) {
	source := testrepo.New(t, t.TempDir())
	source.Commit("Start", "a b/é/main.c")
	repo := must(Open(t.Context(), filepath.Join(source.Dir, "a b", "é")))
	if repo.Root != must(filepath.EvalSymlinks(source.Dir)) || repo.Prefix != "a b/é" || repo.Bare || repo.Shallow {
		t.Errorf("got %+v", *repo)
	}
}

func TestLogSplitsMessagesAsPeopleTypeThem(t *testing.T) {
	source := testrepo.New(t, t.TempDir())
	source.Git("commit", "-q", "--allow-empty", "--allow-empty-message", "-m", "")
	head := source.Commit("\nFix paging \r\nwithout a blank line\r\n\r\ncommit 0123\r\n")
	commits := must((&Repo{Root: source.Dir}).Log(t.Context(), Walk{Include: []string{head}}))
	if len(commits) != 2 || commits[1].Subject != "" || !slices.Equal(commits[0].Parents, []string{commits[1].ID}) {
		t.Fatalf("got %+v", commits)
	}
	if got := commits[0]; got.Subject != "Fix paging" || got.Body != "without a blank line\n\ncommit 0123" {
		t.Errorf("got %q and %q", got.Subject, got.Body)
	}
}

func TestTagsLeadToCommits(t *testing.T) {
	source := testrepo.New(t, t.TempDir())
	head := source.Commit("Start")
	source.Tag("light")
	source.Git("tag", "-m", "Release", "annotated")
	source.Git("tag", "-m", "Release", "nested", "annotated")
	source.Git("tag", "-m", "No commit", "tree", "HEAD^{tree}")
	got := map[string]string{}
	for _, tag := range must((&Repo{Root: source.Dir}).Refs(t.Context())).Tags {
		got[tag.Name] = tag.Commit
	}
	if !maps.Equal(got, map[string]string{"light": head, "annotated": head, "nested": head}) {
		t.Errorf("got %v", got)
	}
}

func TestResolveTakesOnlyOneCommit(t *testing.T) {
	source := testrepo.New(t, t.TempDir())
	source.Commit("Start")
	for _, revision := range []string{"", "--all", "^HEAD", "HEAD..HEAD", "HEAD~5", "HEAD^{tree}", "nothing", "main@{upstream}", "HEAD@{9}"} {
		if id, err := (&Repo{Root: source.Dir}).Resolve(t.Context(), revision); err == nil {
			t.Errorf("%q is %q", revision, id)
		}
	}
}

func TestChangesOfRootsAndMerges(t *testing.T) {
	source := testrepo.New(t, t.TempDir())
	root := source.Commit("Start", "A") // a name that looks like a status
	merge := source.MergeWith(1, "Rename", func() {
		source.Git("mv", "A", "é b")
		source.Commit("Rename")
	})
	repo, got := &Repo{Root: source.Dir}, map[string][]File{}
	commits := must(repo.Log(t.Context(), Walk{Include: []string{merge}}))
	err := repo.Changes(t.Context(), commits, func(commit string, file File) { got[commit] = append(got[commit], file) })
	id := source.Git("rev-parse", root+":A")
	if err != nil || !slices.Equal(got[root], []File{{"A", Added, "", id}}) ||
		!slices.Equal(got[merge], []File{{"A", Deleted, id, ""}, {"é b", Added, "", id}}) {
		t.Errorf("got %v, %v", got, err)
	}
}

func TestObjects(t *testing.T) {
	source := testrepo.New(t, t.TempDir())
	source.Write("src/main 1", "text")
	source.Commit("Start")
	objects := must((&Repo{Root: source.Dir}).Objects(t.Context()))
	defer objects.Close()
	for name, want := range map[string]bool{"HEAD:": true, "HEAD:src": true, "HEAD:src/main 1": true, "HEAD:src/main 2": false, "HEAD:src/main 1/x": false, "nothing:": false} {
		if objects.Exists(name) != want {
			t.Errorf("%q exists: %t", name, !want)
		}
	}
	for _, name := range []string{"HEAD:src", "HEAD:src/main 2", "HEAD:x\nHEAD:src/main 1"} {
		if _, err := objects.File(name); !errors.Is(err, fs.ErrNotExist) {
			t.Errorf("%q: got %v", name, err)
		}
	}
	if got := must(objects.File("HEAD:src/main 1")); string(got) != "text" {
		t.Errorf("got %q", got)
	}
}

func TestCloneWhereBareRepositoriesMustBeNamed(t *testing.T) {
	source := testrepo.New(t, t.TempDir())
	head := source.Commit("Start")
	t.Setenv("GIT_CONFIG_PARAMETERS", "'safe.bareRepository=explicit'")
	clone := must(Clone(t.Context(), source.Dir, t.TempDir(), Token{}))
	if got := must(clone.Resolve(t.Context(), "HEAD")); got != head || !clone.Bare {
		t.Errorf("got %s in %+v", got, clone)
	}
}

func TestTokenGoesOnlyToItsServerAndIsNotStored(t *testing.T) {
	store := filepath.Join(t.TempDir(), "credentials")
	t.Setenv("GIT_CONFIG_PARAMETERS", "'credential.helper=store --file="+filepath.ToSlash(store)+"'")
	t.Setenv("GIT_CONFIG_GLOBAL", os.DevNull)
	t.Setenv("GIT_TERMINAL_PROMPT", "0")
	t.Setenv("GIT_ASKPASS", "")
	repo := &Repo{Root: t.TempDir(), Token: Token{"https://forge.example", "s3cret"}}
	credential := func(action, input string) (answer string) {
		_ = repo.Stream(t.Context(), input, []string{"credential", action}, func(out io.Reader) error {
			answer = string(must(io.ReadAll(out)))
			return nil
		})
		return answer
	}
	answer := credential("fill", "url=https://forge.example/acme/kiln.git\n")
	if !strings.Contains(answer, "password=s3cret") {
		t.Errorf("its server got %q", answer)
	}
	credential("approve", answer)
	if _, err := os.Stat(store); err == nil {
		t.Error("the user's helper stored the token")
	}
	for _, url := range []string{"https://other.example/a.git", "http://forge.example/a.git", "https://forge.example:8443/a.git"} {
		if answer := credential("fill", "url="+url+"\n"); answer != "" {
			t.Errorf("%s got %q", url, answer)
		}
	}
}

func TestOldGitIsRefused(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("the stand-in for git is a shell script")
	}
	dir := t.TempDir()
	t.Setenv("PATH", dir)
	for version, tooOld := range map[string]bool{
		"1.8.3.1": true, "2.9.5": true, "2.30.1 (Apple Git-130)": true, "2.31.0.windows.1": false, "3.0.0": false,
	} {
		script := "#!/bin/sh\n[ $1 = version ] && echo 'git version " + version + "'\n"
		if err := os.WriteFile(filepath.Join(dir, "git"), []byte(script), 0o755); err != nil {
			t.Fatal(err)
		}
		_, openErr := Open(t.Context(), dir)
		_, cloneErr := Clone(t.Context(), "file:///project", dir, Token{})
		if errors.Is(openErr, ErrTooOld) != tooOld || errors.Is(cloneErr, ErrTooOld) != tooOld {
			t.Errorf("%s: got %v and %v", version, openErr, cloneErr)
		}
	}
}

func TestTagIsDatedByTheTaggersClock(t *testing.T) {
	source := testrepo.New(t, t.TempDir())
	source.Commit("Start")
	source.SetClock(time.Date(2024, 3, 4, 20, 30, 0, 0, time.FixedZone("", -8*60*60)))
	source.Git("tag", "-m", "Release", "v1.0.0")
	if got := must((&Repo{Root: source.Dir}).Refs(t.Context())).Tags[0].Date.Format(time.DateTime); got != "2024-03-04 20:30:00" {
		t.Errorf("got %s", got)
	}
}

func TestTheUsersLiteralPathspecsHideNoFile(t *testing.T) {
	source := testrepo.New(t, t.TempDir())
	source.Commit("Start", "docs/a.md")
	t.Setenv("GIT_LITERAL_PATHSPECS", "1")
	if got := must(must(Open(t.Context(), source.Dir)).Tracked(t.Context(), "docs")); !slices.Equal(got, []string{"docs/a.md"}) {
		t.Errorf("got %q", got)
	}
}

func TestChangesMoreThanLooksOnlyAtTheTipsOwnWork(t *testing.T) {
	source := testrepo.New(t, t.TempDir())
	start := source.Commit("Start", "a.go", "NEWS[1]")
	released := source.Commit("Release", "version.go")
	source.Git("checkout", "-q", "-b", "other", start)
	notes := source.Commit("Write it up", "NEWS[1]")
	work := source.Commit("Work", "NEWS1")
	source.Git("revert", "--no-edit", work)
	undone := source.Git("rev-parse", "HEAD")
	source.Git("checkout", "-q", "-b", "merged", notes)
	source.Git("merge", "-q", "--no-edit", "--strategy=ours", released)
	repo := must(Open(t.Context(), source.Dir))
	for _, c := range []struct {
		tip, file string
		want      bool
	}{
		{start, "NEWS[1]", false}, {notes, "NEWS[1]", false}, {notes, "", true}, {work, "NEWS[1]", true},
		{undone, "NEWS[1]", true}, {"HEAD", "NEWS[1]", false},
	} {
		if got := must(repo.ChangesMoreThan(t.Context(), released, c.tip, c.file)); got != c.want {
			t.Errorf("%+v: got %v", c, got)
		}
	}
}
