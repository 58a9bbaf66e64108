package surface

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/relnotes/relnotes/changelog"
	"github.com/relnotes/relnotes/internal/git"
	"github.com/relnotes/relnotes/internal/repo/history"
	"github.com/relnotes/relnotes/internal/testing/testrepo"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// compare takes each commit of the range for a pull request, numbered from 1.
func compare(t *testing.T, dir string, request Request) Report {
	t.Helper()
	repo, err := git.Open(t.Context(), dir)
	must(t, err)
	commits, err := repo.Log(t.Context(), git.Walk{Include: []string{request.To}, Exclude: []string{request.From}})
	must(t, err)
	var changes []*history.Change
	for _, commit := range slices.Backward(commits) {
		change := &history.Change{Landing: commit, Commits: []*git.Commit{commit}}
		change.Number = len(changes) + 1
		must(t, repo.Changes(t.Context(), change.Commits, func(_ string, file git.File) {
			change.Files = append(change.Files, file)
		}))
		changes = append(changes, change)
	}
	request.Changes = changes
	report, err := Compare(t.Context(), repo, request)
	must(t, err)
	return report
}

func summarize(report Report, withPRs bool) string {
	var out strings.Builder
	for _, item := range report.Items {
		fmt.Fprintf(&out, "%s: %s", strings.TrimSpace(item.Source+" "+item.Name), item.Change)
		if item.Property != "" {
			out.WriteString(" " + item.Property)
		}
		if item.Change == changelog.Changed {
			fmt.Fprintf(&out, " from %s to %s", item.From, item.To)
		}
		if item.Breaks && item.Type != GoAPI && item.Type != changelog.Flag {
			out.WriteString(", breaks")
		}
		if item.unlisted {
			out.WriteString(", unlisted")
		}
		if withPRs {
			fmt.Fprintf(&out, " by %v", item.PRs)
		}
		out.WriteString("\n")
	}
	for _, dir := range report.Copied {
		fmt.Fprintf(&out, "%s is copied\n", dir)
	}
	for _, file := range report.Unparsed {
		fmt.Fprintf(&out, "%s is unparsed\n", file)
	}
	return out.String()
}

// Each archive holds two trees, old/ and new/, and the differences between them.
func TestCompare(t *testing.T) {
	archives, _ := filepath.Glob("testdata/*.txtar")
	savedAs := map[string]func(string) string{
		"lf":       strings.Clone,
		"bom-crlf": func(s string) string { return "\ufeff" + strings.ReplaceAll(s, "\n", "\r\n") },
	}
	for _, name := range archives {
		for form, save := range savedAs {
			t.Run(filepath.Base(name)+"/"+form, func(t *testing.T) {
				archive, err := txtar.ParseFile(name)
				must(t, err)
				r := testrepo.New(t, t.TempDir())
				from, to := commitTree(r, archive, "old/", strings.Clone), commitTree(r, archive, "new/", save)
				report := compare(t, r.Dir, Request{From: from, To: to, GoAPI: true, AllGoAPI: true})
				if got, want := summarize(report, false), string(archive.Files[len(archive.Files)-1].Data); got != want {
					t.Errorf("got:\n%s\nwant:\n%s", got, want)
				}
				for _, item := range report.Items {
					if !slices.Equal(item.PRs, []int{1}) {
						t.Errorf("%s is tied to %v, want the only change", item.Name, item.PRs)
					}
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

func TestCompareReadsAFolderThatIsAskedFor(t *testing.T) {
	r := testrepo.New(t, t.TempDir())
	write := func(code string) string {
		for _, dir := range []string{"test/sdk", "test/sdk/e2e", "other"} {
			r.Write(dir+"/a.go", "package a\n"+code)
		}
		return r.Commit("Edit")
	}
	r.Write("go.mod", "module example.org/app")
	r.Write("test/sdk/LICENSE", "")
	from, to := write("func A() {}"), write("")
	got := summarize(compare(t, r.Dir, Request{From: from, To: to, Folders: []string{"test/sdk"}, GoAPI: true}), false)
	if want := "test/sdk A: removed\n"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestComparisonURL(t *testing.T) {
	for _, test := range []struct{ module, from, to, want string }{
		{"github.com/a/b", "v1.0.0", "v1.1.0", "https://github.com/a/b/compare/v1.0.0...v1.1.0"},
		{"github.com/a/b/sub/v2", "v2.0.0", "v2.1.0", "https://github.com/a/b/compare/sub/v2.0.0...sub/v2.1.0"},
		{"github.com/a/b", "v3.0.0+incompatible", "v0.0.0-20240101000000-0123456789ab",
			"https://github.com/a/b/compare/v3.0.0...0123456789ab"},
		{"k8s.io/klog/v2", "v2.1.0", "v2.2.0", "https://github.com/kubernetes/klog/compare/v2.1.0...v2.2.0"},
		{"example.org/a/b", "v1.0.0", "v1.1.0", ""},
	} {
		r := testrepo.New(t, t.TempDir())
		require := func(version string) string {
			r.Write("go.mod", "module m\nrequire "+test.module+" "+version)
			return r.Commit("Edit")
		}
		got := compare(t, r.Dir, Request{From: require(test.from), To: require(test.to)}).Dependencies()
		if len(got) != 1 || got[0].URL != test.want {
			t.Errorf("%s: got %+v, want %q", test.module, got, test.want)
		}
	}
}

func FuzzYAML(f *testing.F) {
	f.Add(crd("a: {type: array, items: {enum: [x]}}"), crd("a: &a {properties: {b: *a}}"))
	f.Add("a: &a {b: 1}\nc: {<<: *a, 1: [x]}", "a: null")
	f.Fuzz(func(t *testing.T, before, after string) {
		trees := func(text string) []*field {
			values, _ := parseValues("", []byte(text))
			found, _ := newSchemaParts().parseCRDs("templates/a.yaml", []byte(text))
			return []*field{values, found[crdName{"example.org", "Kiln"}]}
		}
		was, is, again := trees(before), trees(after), trees(after)
		for i := range is {
			if is[i] == nil {
				continue
			}
			new(fieldComparer).compare("", was[i], is[i])
			var c fieldComparer
			if c.compare("", is[i], again[i]); c.items != nil {
				t.Errorf("a file differs from itself: %+v", c.items)
			}
		}
	})
}

func TestOnlyLibrariesHaveGoAPI(t *testing.T) {
	const program, library = "package main\n", "package kiln\n\ntype Kiln struct{}\n"
	for name, c := range map[string]struct {
		files     map[string]string
		isLibrary bool
	}{
		"no program":               {nil, true},
		"an example and a tool":    {map[string]string{"examples/a/main.go": program, "internal/gen/main.go": program}, true},
		"a library with a command": {map[string]string{"kiln.go": library, "cmd/kiln/kiln.go": program}, true},
		"a module in a program":    {map[string]string{"main.go": program, "fan/go.mod": "module example.org/fan\n"}, true},
		"a program at the top":     {map[string]string{"kiln.go": program}, false},
		"a command and a version":  {map[string]string{"v.go": "package kiln\n\nfunc Version() {}\n", "cmd/kiln/kiln.go": program}, false},
	} {
		r := testrepo.New(t, t.TempDir())
		for file, text := range c.files {
			r.Write(file, text)
		}
		r.Write("fan/fan.go", "package fan\n\nfunc Spin() {}\n")
		from := r.Commit("Start")
		r.Write("fan/fan.go", "package fan\n")
		report := compare(t, r.Dir, Request{From: from, To: r.Commit("Stop"), GoAPI: true})
		if (len(report.Items) == 1) != c.isLibrary {
			t.Errorf("%s: got %s", name, summarize(report, false))
		}
	}
}
