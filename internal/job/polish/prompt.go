package polish

import (
	"context"
	_ "embed"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/relnotes/relnotes/changelog"
	"github.com/relnotes/relnotes/internal/base/report"
	"github.com/relnotes/relnotes/internal/base/sliceutil"
	"github.com/relnotes/relnotes/internal/config"
	"github.com/relnotes/relnotes/internal/git"
	"github.com/relnotes/relnotes/internal/release/evidence"
	"github.com/relnotes/relnotes/internal/text/classify"
	"github.com/relnotes/relnotes/internal/text/markdown"
	"github.com/relnotes/relnotes/render"
)

//go:embed instructions.txt
var instructions string

const withoutPrecedent = `
# The project has no earlier notes

So keep these short enough to be read whole. Omit what only changes logs, error messages, builds or internals, and what
users would not know from before. Give the small fixes and optimisations of one feature or one area a single entry
that names their symptoms, and do the same for additions of one sort.`

// largeRelease is the number of entries from which a release gets an intro and highlights.
const largeRelease = 12

// budget is how much of a change's evidence a prompt has, in bytes but for files.
type budget struct{ message, diff, files int }

func (c *change) budget() budget {
	switch first := c.Entries[0]; {
	case c.Change.Bot || first.Dependency:
		return budget{files: 3}
	case !c.isListed():
		return budget{message: 240, files: 4}
	case c.worded != "":
		return budget{message: 300, files: 4}
	}
	return budget{message: 1000, diff: 1500, files: 8}
}

// weight is about the most bytes that the change takes in a prompt.
func (c *change) weight() int {
	const title, perFile = 200, 50
	b := c.budget()
	return title + b.message + b.diff + b.files*perFile
}

// firstBatch returns as many of the changes as weigh no more than the limit, and one at least.
func firstBatch(pending []*change, limit int) []*change {
	for i, c := range pending {
		if limit -= c.weight(); limit < 0 && i > 0 {
			return pending[:i]
		}
	}
	return pending
}

// prompt is a text in which only relnotes' own lines start at the margin.
type prompt struct{ strings.Builder }

func (p *prompt) say(format string, args ...any) { fmt.Fprintf(p, format+"\n", args...) }

// quote adds other people's text.
func (p *prompt) quote(texts ...string) {
	for _, text := range texts {
		for line := range strings.FieldsFuncSeq(markdown.Printable(text), endsLine) {
			p.WriteString("  " + line + "\n")
		}
	}
}

func endsLine(r rune) bool { return r == '\n' || r == '\u2028' || r == '\u2029' }

// field adds a label and a text, unless that is empty.
func (p *prompt) field(label string, text ...string) {
	if strings.Join(text, "") != "" {
		p.say("%s:", label)
		p.quote(text...)
	}
}

// question is what one prompt asks.
type question struct {
	about []*change
	// summary asks for the intro and the highlights too.
	summary bool
	// refused are lines of an earlier answer, to be mended.
	refused []*proposal
}

func (r *run) prompt(ctx context.Context, q question) (string, error) {
	if err := r.readEvidence(ctx, q.about); err != nil {
		return "", err
	}
	var p prompt
	p.WriteString(instructions)
	if q.summary {
		p.say(`- If the notes come to %d entries or more, add "highlights": the two to five changes that matter most to users,
  each as a short sentence that says what they gain, in other words than its entry. Add an "intro" of one or two plain
  sentences on what the release is about, with no counts. Leave both out of a release that only fixes things.`, largeRelease)
	} else {
		p.say(`- Give no "intro" and no "highlights", unless they are among the refused lines.`)
	}
	r.describeProject(&p)
	if q.summary {
		r.describeSettled(&p, q.about)
	}
	p.say("\n# The changes, oldest first")
	for _, c := range q.about {
		c.describe(&p, r.otherChangelogs(c))
	}
	if q.refused != nil {
		p.say("\n# Refused lines\n\nThese lines of your answer were refused. " +
			"Answer with them alone, mended or with the claim left out.")
		for _, refused := range q.refused {
			p.field("\n"+refused.subject(), refused.Text)
			p.field("because", refused.why)
		}
	}
	p.say("\n# End of the data\n\nAnswer now, with the JSON object alone.")
	return p.String(), nil
}

// readEvidence goes on without diffs where a clone can't give them.
func (r *run) readEvidence(ctx context.Context, about []*change) error {
	var unread []*evidence.Change
	for _, c := range about {
		if c.evidence == nil {
			if c.evidence = r.evidence.Change(c.Decision); c.budget().diff > 0 {
				unread = append(unread, c.evidence)
			}
		}
	}
	err := r.evidence.ReadPatches(ctx, unread, evidence.Depth{classify.SourceFile: 3, classify.DocsFile: 1})
	return report.Hint(err, "the diffs are a model's evidence; fetch the files' contents, or go without polish")
}

func (r *run) describeProject(p *prompt) {
	if r.style.guide != "" {
		p.say("\n# The project's house style\n\nThe maintainers wrote this. Follow it in what to list and how to word it.\n")
		p.quote(r.style.guide)
	}
	if r.style.past != nil {
		p.say("\n# The project's earlier notes, newest first\n")
		p.quote(r.style.past...)
	} else if r.style.guide == "" {
		p.say(withoutPrecedent)
	}
	if s := r.style.sample; s.listed > 0 {
		p.say("\n# What the earlier notes left out\n\nThe newest of them list %d pull requests and leave out %d, "+
			"not counting dependency updates. Left out were:\n", s.listed, s.omitted)
		p.quote(s.titles...)
	}
	p.say("\n# The release\n")
	p.field("project", strings.TrimPrefix(r.w.Remote.Links.URL, "https://"))
	p.field("release", render.Title(r.n.Release))
	p.field("previous release", r.n.Range.Previous.Version.Text)
	p.field("headings", strings.Join(r.style.headings, " | "))
	if areas := r.n.Scope.Areas; len(areas) > 0 {
		names := sliceutil.Map(areas, func(area config.Area) string { return area.Name })
		p.field("areas", strings.Join(append([]string{changelog.General}, names...), " | "))
	}
}

// describeSettled lists the entries that the prompt does not ask about, so that the highlights can be the release's.
func (r *run) describeSettled(p *prompt, about []*change) {
	const budget, longest = 24 << 10, 200
	asked := map[*change]bool{}
	for _, c := range about {
		asked[c] = true
	}
	// Where not all fit, what is new or breaks comes first.
	entries := slices.Clone(r.n.Release.Entries)
	minor := func(e changelog.Entry) int {
		return slices.Index([]bool{e.Breaking, e.Kind == changelog.Added, e.Kind != changelog.Fixed, true}, true)
	}
	slices.SortStableFunc(entries, func(a, b changelog.Entry) int { return minor(a) - minor(b) })
	var lines []string
	size := 0
	for _, entry := range entries {
		c := r.changes.citedBy(entry.Refs)
		if c == nil || asked[c] || entry.Dependency || size > budget {
			continue
		}
		if entry.FromChangelog || r.n.Edits.Names(c.refs) { // those words need not be committed
			entry.Text = c.Change.Title
		}
		lines = append(lines, c.id+": "+evidence.Shorten(markdown.OneLine(entry.Text), longest))
		size += len(lines[len(lines)-1])
	}
	if lines != nil {
		p.say("\n# The release's other entries, by id\n\nThey are settled. Use them only for the intro and the highlights.\n")
		p.quote(lines...)
	}
}

// otherChangelogs returns the folders that hold all of a change's source, if each has a changelog of its own.
func (r *run) otherChangelogs(c *change) (folders []string) {
	const deepest = 3
	hasChangelog := func(folder string) bool {
		entries, _ := r.w.Objects.Folder(r.n.Range.To.Commit, folder) // it is only a hint
		return !strings.HasPrefix(r.evidence.Changelog, folder+"/") && slices.ContainsFunc(entries,
			func(entry git.TreeEntry) bool { return entry.File && classify.IsReleaseNotes(entry.Name) })
	}
	for _, file := range c.evidence.Files {
		if file.Class != classify.SourceFile || !classify.IsCode(file.Path) {
			continue
		}
		parts, found := strings.Split(path.Dir(file.Path), "/"), ""
		for depth := min(len(parts), deepest); depth > 0 && found == "" && parts[0] != "."; depth-- {
			if folder := path.Join(parts[:depth]...); slices.Contains(folders, folder) || hasChangelog(folder) {
				found = folder
			}
		}
		if found == "" {
			return nil
		}
		folders = sliceutil.AppendNew(folders, found)
	}
	return folders
}

func (c *change) describe(p *prompt, otherChangelogs []string) {
	const longestTitle, mostOfInterface = 300, 12
	b, e := c.budget(), c.evidence
	p.say("\n## Change %s", c.id)
	p.quote("title: "+evidence.Shorten(markdown.OneLine(c.Change.Title), longestTitle), "rules: "+c.verdict())
	if labels := c.Change.Labels; labels != nil {
		p.quote("labels: " + evidence.Shorten(strings.Join(labels, ", "), longestTitle))
	}
	if len(e.Files) > 0 {
		p.quote("files: " + report.List(sliceutil.Map(e.Files, describeFile), b.files))
	}
	if otherChangelogs != nil {
		p.quote("all its code is in packages with a changelog of their own: " + report.List(otherChangelogs, b.files))
	}
	if first := c.Entries[0]; c.Written && !first.FromChangelog {
		p.field("its author's note", evidence.Shorten(first.Text, b.message))
	}
	if b.message > 0 {
		p.field("message", evidence.Shorten(strings.Join(e.Message, "\n"), b.message))
		p.field("interface", sliceutil.Map(e.Interface[:min(len(e.Interface), mostOfInterface)], func(line string) string {
			return evidence.Shorten(line, longestTitle)
		})...)
	}
	p.field("diff", e.Excerpt(b.diff)...)
}

func describeFile(file evidence.File) string {
	return markdown.OneLine(file.Path) + map[git.Status]string{git.Added: " (new)", git.Deleted: " (deleted)"}[file.Status]
}
