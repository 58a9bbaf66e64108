package apidiff

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/relnotes/relnotes/internal/git"
	"github.com/relnotes/relnotes/internal/testrepo"
)

func everything(string) bool { return true }

func compare(t *testing.T, dir, from, to string, include func(string) bool) Report {
	t.Helper()
	repo, err := git.Open(t.Context(), dir)
	if err != nil {
		t.Fatal(err)
	}
	report, err := Compare(t.Context(), repo, from, to, include)
	if err != nil {
		t.Fatal(err)
	}
	return report
}

func summarize(report Report) string {
	var out strings.Builder
	for _, b := range report.Breaks {
		fmt.Fprintf(&out, "%s: %s", strings.TrimSpace(b.Package+" "+b.Name), b.Change)
		if b.Change == Changed {
			fmt.Fprintf(&out, " from %s to %s", b.Before, b.After)
		}
		out.WriteString("\n")
	}
	for _, dir := range report.Copied {
		fmt.Fprintf(&out, "%s is copied\n", dir)
	}
	if report.Unparsed > 0 {
		fmt.Fprintf(&out, "%d unparsed\n", report.Unparsed)
	}
	return out.String()
}

// Each archive holds two trees, old/ and new/, and the breaks between them.
func TestCompare(t *testing.T) {
	archives, _ := filepath.Glob("testdata/*.txtar")
	savedAs := map[string]func(string) string{
		"lf":       func(s string) string { return s },
		"bom-crlf": func(s string) string { return "\ufeff" + strings.ReplaceAll(s, "\n", "\r\n") },
	}
	for _, name := range archives {
		for form, save := range savedAs {
			t.Run(filepath.Base(name)+"/"+form, func(t *testing.T) {
				archive, err := txtar.ParseFile(name)
				if err != nil {
					t.Fatal(err)
				}
				r := testrepo.New(t, t.TempDir())
				from := commitTree(r, archive, "old/", savedAs["lf"])
				to := commitTree(r, archive, "new/", save)
				got, want := summarize(compare(t, r.Dir, from, to, everything)), string(archive.Files[len(archive.Files)-1].Data)
				if got != want {
					t.Errorf("got:\n%s\nwant:\n%s", got, want)
				}
			})
		}
	}
}

func commitTree(r *testrepo.Repo, archive *txtar.Archive, prefix string, save func(string) string) string {
	r.Git("read-tree", "--empty")
	for _, file := range archive.Files {
		if name, ok := strings.CutPrefix(file.Name, prefix); ok {
			r.Write(name, save(string(file.Data)))
		}
	}
	return r.Commit(prefix)
}

// history has two breaks in one package, by different commits, among harmless edits.
func history(t *testing.T) (r *testrepo.Repo, from, to string, culprits []string) {
	r = testrepo.New(t, t.TempDir())
	commit := func(file, source string) string {
		r.Write(file, "package lib\n"+source)
		return r.Commit("Edit")
	}
	commit("other/a.go", "func Other() {}")
	commit("lib/b.go", "")
	from = commit("lib/a.go", "func A() {}\nfunc B() {}")
	r.Write("lib/b.go", "package lib\nfunc B() {}")
	commit("lib/a.go", "func A() {}")
	r.MergeWith(7, "Change A", func() {
		culprits = append(culprits, commit("lib/a.go", "\nfunc A(int) {}"))
		commit("lib/a.go", "\nfunc A(n int) {}")
	})
	culprits = append(culprits, commit("lib/b.go", ""))
	commit("other/a.go", "")
	return r, from, commit("lib/b.go", "func C() {}"), culprits
}

func TestCompareNamesTheCommitAndPlace(t *testing.T) {
	r, from, to, culprits := history(t)
	got := compare(t, r.Dir, from, to, func(file string) bool { return strings.HasPrefix(file, "lib/") }).Breaks
	want := []Break{
		{Package: "lib", Name: "A", Change: Changed, Before: "func()", After: "func(int)", File: "lib/a.go", Line: 3, Commit: culprits[0]},
		{Package: "lib", Name: "B", Change: Removed, File: "lib/a.go", Commit: culprits[1]},
	}
	if fmt.Sprint(got) != fmt.Sprint(want) {
		t.Errorf("got  %+v\nwant %+v", got, want)
	}
}

func TestCompareBlamesTheLastOfTwoSteps(t *testing.T) {
	const withFlag = "package p\nvar _ = flags.Bool(`fast`, false, ``)"
	r := testrepo.New(t, t.TempDir())
	r.Write("app/a.go", withFlag)
	r.Write("lib/a.go", "package p\ntype Old struct{}\nfunc F(*Old)")
	from := r.Commit("Start")
	r.Write("app/a.go", "package p")
	r.Write("options/a.go", withFlag)
	r.Write("lib/a.go", "package p\ntype New struct{}\ntype Old = New\nfunc F(*New)")
	r.Commit("Move the flag, and rename the type behind an alias")
	r.Write("options/a.go", "package p")
	r.Write("lib/a.go", "package p\ntype New struct{}\nfunc F(*New)")
	to := r.Commit("Remove the flag and the alias")

	breaks := compare(t, r.Dir, from, to, everything).Breaks
	if len(breaks) != 3 || slices.ContainsFunc(breaks, func(b Break) bool { return b.Commit != to }) {
		t.Errorf("got %+v, want --fast, F and Old by %s", breaks, to)
	}
}

func TestComparePartialCloneFetchesInBatches(t *testing.T) {
	r, from, to, _ := history(t)
	r.Git("config", "uploadpack.allowFilter", "true")
	r.Git("config", "uploadpack.allowAnySHA1InWant", "true")
	clone := filepath.Join(t.TempDir(), "clone")
	r.Git("clone", "-q", "--bare", "--filter=blob:none", "file://"+filepath.ToSlash(r.Dir), clone)
	t.Setenv("GIT_NO_LAZY_FETCH", "0")

	if got, want := compare(t, clone, from, to, everything), compare(t, r.Dir, from, to, everything); fmt.Sprint(got) != fmt.Sprint(want) {
		t.Errorf("got  %+v\nwant %+v", got, want)
	}
	// The clone itself, the two ends of the range, and the commits between.
	if packs, _ := filepath.Glob(filepath.Join(clone, "objects/pack/*.pack")); len(packs) > 3 {
		t.Errorf("%d downloads, want at most 3", len(packs))
	}
}

func FuzzComparison(f *testing.F) {
	sample, err := os.ReadFile("file.go")
	if err != nil {
		f.Fatal(err)
	}
	f.Add(string(sample), "package p\ntype A = B\ntype B = []A\ntype C C\ntype D struct{ D; *C }")
	f.Add("package p\nconst a = b + b\nconst b = a + a\nvar _ = flags.Int(a, 0, ``)", "package p\nfunc () M() {}\ntype I interface{ I; ~int | A[B] }")
	f.Fuzz(func(t *testing.T, before, after string) {
		at := func(code string) *snapshot {
			s := (&source{err: os.ErrClosed}).at("") // reads nothing more
			parsed := parseFile("p.go", []byte(code), nil)
			s.pkg(".").add(&parsed)
			return s
		}
		comparison{at(before), at(after), "."}.breaks()
		if breaks := (comparison{at(after), at(after), "."}).breaks(); len(breaks) > 0 {
			t.Errorf("code breaks itself: %+v", breaks)
		}
	})
}

func TestCompareReadsALicensedFolderThatIsAskedForAlone(t *testing.T) {
	archive, err := txtar.ParseFile("testdata/copied.txtar")
	if err != nil {
		t.Fatal(err)
	}
	r := testrepo.New(t, t.TempDir())
	from, to := commitTree(r, archive, "old/", strings.Clone), commitTree(r, archive, "new/", strings.Clone)
	got := summarize(compare(t, r.Dir, from, to, func(file string) bool { return strings.HasPrefix(file, "app/sdk/") }))
	if want := "app/sdk/api Theirs: removed\n"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
