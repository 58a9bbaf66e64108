package git

import (
	"testing"

	"github.com/relnotes/relnotes/internal/testing/testrepo"
)

func TestEntryFindsNamesInGitsOrder(t *testing.T) {
	source := testrepo.New(t, t.TempDir())
	commit := source.Commit("Start", "a/x", "a-b", "a.b/x", "a.go", "a0", "ab/c/d", "b")
	objects := must(must(Open(t.Context(), source.Dir)).Objects(t.Context()))
	defer objects.Close()
	for name, want := range map[string]bool{
		"a": true, "a/x": true, "a-b": true, "a.b": true, "a.go": true, "a0": true, "ab/c/d": true, "b": true,
		"a.": false, "a.g": false, "b/x": false, "c": false, "ab/d": false,
	} {
		if entry := must(objects.Entry(commit, name)); (entry.ID != "") != want {
			t.Errorf("%s: got %+v, want found = %v", name, entry, want)
		}
	}
}

func TestObjectsStayOpenForTheirLastUser(t *testing.T) {
	source := testrepo.New(t, t.TempDir())
	source.Commit("Start", "a")
	repo := must(Open(t.Context(), source.Dir))
	first, second := must(repo.Objects(t.Context())), must(repo.Objects(t.Context()))
	defer first.Close()
	process := first.process
	second.Close()
	if _, err := first.File("HEAD:a"); err != nil || first != second || first.process != process {
		t.Errorf("the reader was not shared and kept: %v", err)
	}
}
