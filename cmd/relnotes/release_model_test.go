package main

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/relnotes/relnotes/internal/testing/testrepo"
)

var sequences = flag.Int("sequences", 60, "how many random sequences the model of a release runs against the fake")

// place is where a release is prepared, edited and finished: a checkout, or a pull request on a forge.
type place interface {
	// land commits a change with what is staged, and returns its commit.
	land(title string) string
	// update prepares the release. kill, if not nil, first has a run die on its way.
	update(kill *rand.Rand, args ...string) (code int, output string)
	// read returns a file as the release has it, and edit commits other text there in some way.
	read(name string) string
	edit(name, text string, random *rand.Rand)
	// retitle adds a note to the pull request's title, and finish returns that title and the published text.
	retitle(note string)
	finish(tag string, random *rand.Rand) (title, published string)
}

// modelChange is a change on the base branch. Its word is in no other text.
type modelChange struct {
	word, commit string
	// gone is set once its line must not be in the section.
	listed, gone, reverted, rewritten, ownLine bool
}

// releaseModel knows what a release's section must say, whatever has happened to it.
type releaseModel struct {
	t       *testing.T
	repo    *testrepo.Repo
	place   place
	random  *rand.Rand
	changes []*modelChange
	// lines are those that people wrote, byte for byte.
	lines                []string
	version, date, title string
	inManifest           []string
	words                int
	steps                []string
}

const modelChangelog = "# Changelog\n\n## [Unreleased]\n\n## [1.0.0] - 2024-01-01\n\n### Added\n\n- First firing.\n\n" +
	"[Unreleased]: https://example.org/kiln/compare/v1.0.0...HEAD\n[1.0.0]: https://example.org/kiln/releases/tag/v1.0.0\n"

const modelManifest = "{\n\"name\": \"kiln\",\n\"version\": \"1.0.0\",\n\"type\": \"module\"\n}\n"

var modelSection = regexp.MustCompile(`(?s)\n## \[(\d[^\]]*)\] - (\S+)\n(.*?)\n## \[1\.0\.0\]`)

func (m *releaseModel) word() string {
	m.words++
	return fmt.Sprintf("brick%c%cx", 'a'+m.words/26, 'a'+m.words%26)
}

func (m *releaseModel) failf(format string, args ...any) {
	m.t.Helper()
	m.t.Fatalf("after %s: %s\n%s", strings.Join(m.steps, ", "), fmt.Sprintf(format, args...), m.place.read("CHANGELOG.md"))
}

// section returns the file, and the release's version, date and lines.
func (m *releaseModel) section() (file, v, date string, lines []string) {
	file = m.place.read("CHANGELOG.md")
	match := modelSection.FindStringSubmatch(file)
	if match == nil {
		m.failf("the release has no section")
	}
	return file, match[1], match[2], strings.Split(match[3], "\n")
}

func (m *releaseModel) land() {
	c := &modelChange{word: m.word()}
	kind := []string{"fix", "fix", "fix", "feat", "feat!"}[m.random.IntN(5)]
	// In a checkout the changelog has the release in it, and only on a branch can the two go apart.
	if _, inCheckout := m.place.(*checkoutPlace); !inCheckout && len(m.changes) > 1 && m.random.IntN(4) == 0 {
		line := "- Mind the " + c.word + "."
		before, _ := os.ReadFile(filepath.Join(m.repo.Dir, "CHANGELOG.md"))
		m.repo.Write("CHANGELOG.md", strings.Replace(string(before), "## [Unreleased]\n\n", "## [Unreleased]\n\n"+line+"\n\n", 1))
		c.ownLine = true
	}
	m.repo.Write("src/"+c.word+".c", "")
	c.commit = m.place.land(kind + ": lay the " + c.word)
	m.changes, m.steps = append(m.changes, c), append(m.steps, kind+" "+c.word)
}

// revert leaves the first change, so that there is always something to release.
func (m *releaseModel) revert() {
	c := m.changes[m.random.IntN(len(m.changes))]
	if c == m.changes[0] || c.reverted || c.ownLine {
		return
	}
	m.repo.Git("rm", "-q", "src/"+c.word+".c")
	m.place.land(fmt.Sprintf("Revert %q\n\nThis reverts commit %s.", m.repo.Git("log", "-1", "--format=%s", c.commit), c.commit))
	c.reverted, m.steps = true, append(m.steps, "revert "+c.word)
	if c.rewritten && !c.gone {
		if code, output := m.place.update(nil); code != exitFindings || !strings.Contains(output, c.word) {
			m.failf("a person's words for a reverted change were not refused: exit %d, %s", code, output)
		}
		m.change(func(lines []string) []string { return m.without(lines, c) })
	}
	c.gone = true
}

// without deletes a change's line with what is nested in it.
func (m *releaseModel) without(lines []string, c *modelChange) []string {
	hasWord := func(line string) bool { return strings.Contains(line, c.word) }
	m.lines = slices.DeleteFunc(m.lines, hasWord)
	return slices.DeleteFunc(lines, hasWord)
}

func (m *releaseModel) change(edit func(lines []string) []string) {
	file, _, _, lines := m.section()
	before := strings.Join(lines, "\n")
	if after := strings.Join(edit(lines), "\n"); after != before {
		m.place.edit("CHANGELOG.md", strings.Replace(file, before+"\n## [1.0.0]", after+"\n## [1.0.0]", 1), m.random)
	}
}

func (m *releaseModel) editEntry(kind string) {
	c := m.changes[m.random.IntN(len(m.changes))]
	if !c.listed || c.gone || kind == "delete" && c == m.changes[0] {
		return
	}
	m.steps = append(m.steps, kind+" "+c.word)
	m.change(func(lines []string) []string {
		at := slices.IndexFunc(lines, func(line string) bool { return strings.Contains(line, c.word) })
		end := at + 1
		for end < len(lines) && strings.HasPrefix(lines[end], "  ") {
			end++
		}
		switch kind {
		case "delete":
			c.gone = true
			return m.without(lines, c)
		case "move":
			item := slices.Clone(lines[at:end])
			lines = slices.Delete(lines, at, end)
			if to := slices.IndexFunc(lines, func(line string) bool { return strings.HasPrefix(line, "- ") }); to >= 0 {
				at = to
			}
			return slices.Insert(lines, at, item...)
		case "nest":
			c.rewritten, m.lines = true, append(m.lines, "  - More on the "+c.word+": "+m.word()+".")
			return slices.Insert(lines, end, m.lines[len(m.lines)-1])
		}
		m.lines = slices.DeleteFunc(m.lines, func(line string) bool { return line == lines[at] })
		if lines[at] = strings.Replace(lines[at], c.word, m.word()+" "+c.word, 1); kind == "mark" {
			lines[at] = strings.Replace(strings.Replace(lines[at], "**BREAKING:** ", "", 1), "- ", "- **Hot:** ", 1)
		}
		c.rewritten, m.lines = true, append(m.lines, lines[at])
		return lines
	})
}

func (m *releaseModel) editRelease(kind string) {
	m.steps = append(m.steps, kind)
	file, v, date, _ := m.section()
	switch kind {
	case "prose", "line":
		text := map[string]string{"prose": "Mind the ", "line": "- Also the "}[kind] + m.word() + "."
		m.lines = append(m.lines, text)
		m.change(func(lines []string) []string { return append([]string{"", text}, lines...) })
	case "date":
		m.date = fmt.Sprintf("2099-03-%02d", 1+len(m.steps))
		m.place.edit("CHANGELOG.md", strings.Replace(file, "["+v+"] - "+date, "["+v+"] - "+m.date, 1), m.random)
	case "heading":
		m.version = fmt.Sprintf("%d.0.0", 3+len(m.steps))
		m.place.edit("CHANGELOG.md", strings.Replace(file, "## ["+v+"]", "## ["+m.version+"]", 1), m.random)
	case "name":
		m.version = fmt.Sprintf("%d.0.0", 3+len(m.steps))
		m.update("v" + m.version)
	case "manifest":
		line := fmt.Sprintf("%q: true,\n", m.word())
		m.inManifest = append(m.inManifest, line)
		m.place.edit("package.json", strings.Replace(m.place.read("package.json"), "\"type\"", line+"\"type\"", 1), m.random)
	case "title":
		m.title = "(hold for " + m.word() + ")"
		m.place.retitle(m.title)
	}
}

// update checks that the section has gained and lost what it should, and that no other line has changed or moved.
func (m *releaseModel) update(args ...string) {
	var before []string
	if len(m.steps) > 0 && m.changes[0].listed {
		_, _, _, before = m.section()
	}
	var kill *rand.Rand
	if m.steps = append(m.steps, "update"); m.random.IntN(6) == 0 {
		kill, m.steps = m.random, append(m.steps, "killed")
	}
	if code, output := m.place.update(kill, args...); code != exitDone {
		m.failf("exit %d: %s", code, output)
	}
	file, v, date, lines := m.section()
	for _, c := range m.changes {
		count := 0
		for line := range strings.Lines(file) {
			if strings.HasPrefix(line, "- ") && strings.Contains(line, c.word) {
				count++
			}
		}
		if c.listed = !c.gone; count > 1 || c.listed != (count == 1) || c.listed && !slices.ContainsFunc(lines,
			func(line string) bool { return strings.Contains(line, c.word) }) {
			m.failf("%s is listed %d times", c.word, count)
		}
	}
	for _, line := range m.lines {
		if !slices.Contains(lines, line) || strings.Count(file, line+"\n") != 1 {
			m.failf("%q is not in the section once", line)
		}
	}
	rest := lines
	for _, line := range before {
		isReverted := func(c *modelChange) bool { return c.reverted && strings.Contains(line, c.word) }
		if at := slices.Index(rest, line); line == "" || line[0] == '#' || slices.ContainsFunc(m.changes, isReverted) {
			continue
		} else if rest = rest[at+1:]; at < 0 {
			m.failf("%q has changed or moved", line)
		}
	}
	manifest := m.place.read("package.json")
	wantText(m.t, manifest, append(slices.Clone(m.inManifest), fmt.Sprintf(`"version": %q`, v))...)
	wantText(m.t, file, "\n["+v+"]: ", "/v"+v+"...HEAD", "## [Unreleased]\n")
	if m.t.Failed() || m.version != "" && v != m.version || m.date != "" && date != m.date ||
		v == "1.0.0" {
		m.failf("the release is %s of %s", v, date)
	}
}

func runModel(t *testing.T, seed uint64, steps int, repo *testrepo.Repo, where place) {
	m := &releaseModel{t: t, repo: repo, place: where, random: rand.New(rand.NewPCG(seed, 0))}
	m.land()
	m.land()
	m.update()
	for range steps {
		switch n := m.random.IntN(20); {
		case n < 4:
			m.land()
		case n < 6:
			m.revert()
		case n < 12:
			m.editEntry([]string{"reword", "reword", "delete", "move", "nest", "mark"}[n-6])
		case n < 19:
			m.editRelease([]string{"prose", "line", "date", "heading", "name", "manifest", "title"}[n-12])
		default:
			m.update()
		}
	}
	m.update()
	_, v, _, lines := m.section()
	title, published := where.finish("v"+v, m.random)
	if title != "" && (!strings.Contains(title, "v"+v) || !strings.Contains(title, m.title)) {
		m.failf("the title is %q", title)
	}
	if tags := repo.Git("tag"); tags != "v1.0.0\nv"+v {
		m.failf("the tags are %q", tags)
	}
	if got := repo.Git("show", "v"+v+":CHANGELOG.md"); !strings.Contains(got, strings.Join(lines, "\n")) {
		m.failf("the tag has %s", got)
	}
	wantText(t, published, slices.Concat(m.lines)...)
	for _, c := range m.changes {
		if strings.Contains(published, c.word) == c.gone || t.Failed() {
			m.failf("the release is wrong about %s:\n%s", c.word, published)
		}
	}
}

func TestModelOfARelease(t *testing.T) {
	t.Parallel()
	start := startModel(t)
	for seed := range *sequences {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			t.Parallel()
			r := start.fork(t)
			if seed%4 == 0 {
				runModel(t, uint64(seed), 6, r.Repo, &checkoutPlace{fakePlace{r}})
			} else {
				runModel(t, uint64(seed), 6, r.Repo, &fakePlace{r})
			}
		})
	}
}
