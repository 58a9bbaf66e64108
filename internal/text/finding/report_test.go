package finding

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
)

func report(t *testing.T, format Format, findings ...Finding) string {
	t.Helper()
	var out strings.Builder
	if err := Report(&out, format, ".", findings); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func TestLineFormats(t *testing.T) {
	t.Chdir(t.TempDir())
	hostile := Finding{"a,b:c.md", 3, 7, "rule", Error, "100% \x1b[2J\n::stop-commands::x ##[group]"}
	for _, test := range []struct {
		format  Format
		finding Finding
		want    string
	}{
		{Text, hostile, `a,b:c.md:3:7: error: 100% \x1b[2J ::stop-commands::x ## [group] [rule]`},
		{GitHub, hostile, `::error file=a%2Cb%3Ac.md,line=3,col=7,title=rule::a,b:c.md:3:7: 100%25 \x1b[2J ::stop-commands::x ## [group]`},
		{Text, Finding{Rule: "rule", Severity: Note, Message: "m"}, "note: m [rule]"},
		{GitHub, Finding{Rule: "rule", Severity: Note, Message: "m"}, "::notice title=rule::m"},
		{Text, Finding{File: "::debug::", Rule: "rule", Severity: Note, Message: "m"}, "./::debug::: note: m [rule]"},
	} {
		if got := report(t, test.format, test.finding); got != test.want+"\n" {
			t.Errorf("%s:\n got %q\nwant %q", test.format, got, test.want)
		}
	}
}

func TestJSONKeepsTextButNotItsEffects(t *testing.T) {
	want := Finding{"a.md", 1, 2, "rule", Warning, "##[group] \u009b2J"}
	out := report(t, JSON, want)
	var got struct{ Findings []Finding }
	if err := json.Unmarshal([]byte(out), &got); err != nil || !slices.Equal(got.Findings, []Finding{want}) {
		t.Errorf("read back %v, %v", got, err)
	}
	if strings.Contains(out, "##[") || strings.Contains(out, "\u009b") {
		t.Errorf("not escaped: %q", out)
	}
	if out := report(t, JSON); !strings.Contains(out, `"findings": []`) {
		t.Errorf("no findings gave %s", out)
	}
}

func TestSARIFPlacesResults(t *testing.T) {
	t.Chdir(t.TempDir())
	out := strings.Join(strings.Fields(report(t, SARIF, Finding{"my notes.md", 4, 0, "rule", Note, "m"})), "")
	want := `"results":[{"ruleId":"rule","level":"note","message":{"text":"m"},"locations":[{"physicalLocation":` +
		`{"artifactLocation":{"uri":"my%20notes.md"},"region":{"startLine":4,"startColumn":1,"endLine":4,"endColumn":2}}}]}]`
	if !strings.Contains(out, want) {
		t.Errorf("got %s", out)
	}
}

// enterCheckout makes WORKSPACE/app with a changelog, and enters its folder docs.
func enterCheckout(t *testing.T) (workspace string) {
	workspace = t.TempDir()
	t.Setenv("GITHUB_WORKSPACE", workspace)
	files := fstest.MapFS{"app/.git/HEAD": {}, "app/CHANGELOG.md": {}, "app/docs/NEWS.md": {}}
	if err := os.CopyFS(workspace, files); err != nil {
		t.Fatal(err)
	}
	t.Chdir(filepath.Join(workspace, "app/docs"))
	return workspace
}

func TestSARIFPlacesWhatHasNoFile(t *testing.T) {
	enterCheckout(t)
	var log sarifLog
	out := report(t, SARIF, Finding{Rule: "rule", Message: "one"}, Finding{"https://example.org/r", 3, 1, "rule", Note, "two"})
	if err := json.Unmarshal([]byte(out), &log); err != nil {
		t.Fatal(err)
	}
	results := log.Runs[0].Results
	for _, result := range results {
		if place := result.Locations[0].Physical; place.Artifact.URI != "CHANGELOG.md" || place.Region.StartLine != 1 {
			t.Errorf("%s is at %+v", result.Message.Text, place)
		}
	}
	if results[0].Fingerprints == results[1].Fingerprints || results[1].Message.Text != "https://example.org/r:3:1: two" {
		t.Errorf("got %+v", results)
	}
}

func TestPathsForGitHubStartAtTheRepository(t *testing.T) {
	workspace := enterCheckout(t)
	for path, want := range map[string]string{
		"NEWS.md": "docs/NEWS.md", "../CHANGELOG.md": "CHANGELOG.md", "../../loose.md": "loose.md",
		filepath.Join(workspace, "app/CHANGELOG.md"): "CHANGELOG.md",
	} {
		for format, text := range map[Format]string{GitHub: "file=" + want + ",", SARIF: `"uri": "` + want + `"`, Text: path + ": "} {
			if got := report(t, format, Finding{File: path, Severity: Note}); !strings.Contains(got, text) {
				t.Errorf("%s as %s: got %s", path, format, got)
			}
		}
	}
}

func TestSeveritiesApply(t *testing.T) {
	got := Severities{"a": Off, "b": Error}.Apply([]Finding{{Rule: "a", Severity: Error}, {Rule: "b", Severity: Note}, {Rule: "c", Severity: Note}})
	if want := []Finding{{Rule: "b", Severity: Error}, {Rule: "c", Severity: Note}}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
	if got, want := Summary(got), "1 error, 1 note"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

var _ = Define("date-format", Error, "A date is malformed.")

func TestParseSeverities(t *testing.T) {
	if got, err := ParseSeverities(map[string]string{"Date-Format": "OFF"}); err != nil || got["date-format"] != Off {
		t.Errorf("got %v, %v", got, err)
	}
	for want, configured := range map[string]map[string]string{
		"did you mean date-format?":       {"date-fromat": "off"},
		"use error, warning, note or off": {"date-format": "loud"},
	} {
		if _, err := ParseSeverities(configured); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error with %q", err, want)
		}
	}
}
