package gosource

import (
	"testing"

	"github.com/relnotes/relnotes/internal/git"
)

// oneFile is a repository in which a commit's name is the contents of its only file.
type oneFile struct{}

func (oneFile) Folder(commit, _ string) []git.TreeEntry {
	return []git.TreeEntry{{Name: "p.go", ID: commit, File: true}}
}
func (oneFile) ReadEach(ids []string, visit func(int, []byte)) {
	for at, id := range ids {
		visit(at, []byte(id))
	}
}
func (oneFile) Prefetch([]string) {}

func FuzzComparison(f *testing.F) {
	f.Add("package p\nfunc (*T[K]) M(a ...K) chan<- map[K]func()\ntype T[K any] struct{ F [2]K }",
		"package p\ntype A = B\ntype B = []A\ntype C C\ntype D struct{ D; *C }")
	f.Add("package p\nconst a = b + b\nconst b = a + a\nvar _ = flags.Int(a, 0, ``)",
		"package p\nfunc () M() {}\ntype I interface{ I; ~int | A[B] }")
	f.Add("package p\nvar _ = flags.Int(`a`, -1<<2/0*`x`, ``)", "package p\nvar _ = flags.Int(`a`, []int{1.5/2, 'a'}, ``)")
	f.Fuzz(func(t *testing.T, before, after string) {
		r, top := NewReader(oneFile{}, nil), []string{"."}
		for _, compare := range []func(from, to string, dirs []string) ([]Difference, []string){r.Breaks, r.Flags} {
			compare(before, after, top)
			if found, _ := compare(after, after+"\n", top); found != nil {
				t.Errorf("code differs from itself: %+v", found)
			}
		}
	})
}
