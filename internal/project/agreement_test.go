package project_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/relnotes/relnotes/changelog"
	"github.com/relnotes/relnotes/internal/project"
)

// These tests hold the notes that git alone gives against projects' own
// changelogs. Run them with -v to see the figures and each disagreement.

// realNotes returns every release of a shared history, and the project's changelog.
func realNotes(t *testing.T, bundle, changelogFile string) ([]*project.Notes, string) {
	t.Helper()
	shared, _ := filepath.Abs("../../../shared")
	written, err := os.ReadFile(filepath.Join(shared, "changelogs", changelogFile))
	if err != nil {
		t.Skip("../shared is absent")
	}
	t.Chdir(t.TempDir())
	if out, err := exec.Command("git", "clone", "-q", "--bare", filepath.Join(shared, "histories", bundle), ".").CombinedOutput(); err != nil {
		t.Fatalf("git clone: %v\n%s", err, out)
	}
	quiet := func(string) {}
	p, err := project.Open(t.Context(), project.Options{Offline: true, Now: time.Now, Notice: quiet, Warn: quiet})
	if err != nil {
		t.Fatal(err)
	}
	defer p.Close()
	all, err := p.AllNotes(t.Context(), nil)
	if err != nil {
		t.Fatal(err)
	}
	return all, string(written)
}

// score counts the cases that came out right.
type score struct{ right, all int }

func (s *score) add(right bool) {
	if s.all++; right {
		s.right++
	}
}

func (s score) atLeast(t *testing.T, what string, share float64) {
	t.Helper()
	got := float64(s.right) / float64(s.all)
	t.Logf("%s: %d of %d, %.1f%%", what, s.right, s.all, 100*got)
	if s.all == 0 || got < share {
		t.Errorf("%s: want at least %.1f%%", what, 100*share)
	}
}

// azurermHeadings returns the kinds that the headings of azurerm's changelog give
// each pull request, by version. IMPROVEMENTS and ENHANCEMENTS count as changed.
func azurermHeadings(written string) map[string]map[int][]changelog.Kind {
	kinds := map[string]changelog.Kind{
		"FEATURES": changelog.Added, "IMPROVEMENTS": changelog.Changed, "ENHANCEMENTS": changelog.Changed,
		"DEPENDENCIES": changelog.Changed, "BUG FIXES": changelog.Fixed, "BUGS": changelog.Fixed, "DEPRECATIONS": changelog.Deprecated,
	}
	citation := regexp.MustCompile(`\[(?:#|GH-)(\d+)\]`)
	versions := map[string]map[int][]changelog.Kind{}
	var cited map[int][]changelog.Kind
	var kind changelog.Kind
	for line := range strings.Lines(written) {
		if heading := strings.Trim(line, ": \r\n"); strings.HasPrefix(line, "## ") {
			cited, kind = map[int][]changelog.Kind{}, ""
			versions[strings.Fields(line)[1]] = cited
		} else if heading != "" && heading == strings.ToUpper(heading) {
			kind = kinds[heading]
		}
		for _, match := range citation.FindAllStringSubmatch(line, -1) {
			if number, _ := strconv.Atoi(match[1]); kind != "" {
				cited[number] = append(cited[number], kind)
			}
		}
	}
	return versions
}

func TestAgreementWithAzurerm(t *testing.T) {
	all, written := realNotes(t, "azurerm.bundle", "hashicorp-terraform-provider-azurerm.md")
	versions := azurermHeadings(written)
	var strict, asAdditions, lenient, listed score
	releases := 0
	for _, n := range all {
		cited := versions[n.Release.Version]
		if cited != nil {
			releases++
		}
		for _, d := range n.Decisions {
			theirs, ours := cited[d.Change.Number], d.Entries[0].Kind
			if theirs == nil {
				continue
			}
			if listed.add(d.Omitted == ""); d.Omitted != "" {
				t.Logf("omitted as %s: %s %s", d.Omitted, d.Change.Name(), d.Change.Title)
				continue
			}
			same, improves := slices.Contains(theirs, ours), slices.Contains(theirs, changelog.Changed)
			strict.add(same)
			asAdditions.add(ours == changelog.Added && improves || same && ours != changelog.Changed)
			agrees := same || ours == changelog.Added && improves
			if lenient.add(agrees); !agrees {
				t.Logf("%s, not %s: %s %s", ours, theirs[0], d.Change.Name(), d.Change.Title)
			}
		}
	}
	t.Logf("%d releases", releases)
	strict.atLeast(t, "same kind, improvements as changed", 0.45)
	asAdditions.atLeast(t, "same kind, improvements as added", 0.65)
	lenient.atLeast(t, "same kind, improvements as either", 0.8)
	listed.atLeast(t, "listed", 0.99)
}

// phpa's changelog cites no pull requests, so an entry agrees if its release has a heading of its kind.
func TestAgreementWithPHPA(t *testing.T) {
	all, written := realNotes(t, "phpa.bundle", "jthomperoo-predictive-horizontal-pod-autoscaler.md")
	document, err := changelog.Parse([]byte(written))
	if err != nil {
		t.Fatal(err)
	}
	var agreeing, filled score
	for _, n := range all {
		theirs, err := document.Find("", n.Release.Version)
		if err != nil {
			t.Logf("%s is not in the changelog", n.Release.Version)
			continue
		}
		filled.add(len(n.Release.Entries) > 0)
		for _, ours := range n.Release.Entries {
			agrees := slices.ContainsFunc(theirs.Release.Entries, func(e changelog.Entry) bool { return e.Kind == ours.Kind })
			if agreeing.add(agrees); !agrees {
				t.Logf("%s has nothing %s: %s", n.Release.Version, ours.Kind, ours.Text)
			}
		}
	}
	agreeing.atLeast(t, "entries of a kind that their release has", 2.0/3)
	filled.atLeast(t, "releases with entries", 1)
}
