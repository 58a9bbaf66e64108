package claims

import (
	"context"
	"fmt"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/relnotes/relnotes/internal/config"
	"github.com/relnotes/relnotes/internal/git"
	"github.com/relnotes/relnotes/internal/release"
	"github.com/relnotes/relnotes/internal/release/evidence"
	"github.com/relnotes/relnotes/internal/release/notes"
	"github.com/relnotes/relnotes/internal/repo/sourcenames"
	"github.com/relnotes/relnotes/internal/text/classify"
	"github.com/relnotes/relnotes/internal/text/link"
	"github.com/relnotes/relnotes/internal/text/markdown"
)

// Line is the claims of a text, and the changes that it is about.
type Line struct {
	Claims  []Claim
	Changes []*notes.Decision
}

// Problem is a claim that nothing bears out.
type Problem struct {
	Claim
	// Nearest is the name in the source that may have been meant, or empty.
	Nearest string
}

// Describe says what is wrong. where names the release's last commit.
func (p Problem) Describe(where string) string {
	switch {
	case p.Kind != Name:
		return fmt.Sprintf("the %s %s is in no message or diff of the change", p.Kind, p.Text)
	case p.Nearest != "":
		return fmt.Sprintf("`%s` is nowhere in the source of %s; the nearest is `%s`", p.Text, where, p.Nearest)
	}
	return fmt.Sprintf("`%s` is nowhere in the source of %s", p.Text, where)
}

// Checker checks lines about one release. It reads the source and the diffs only if a claim needs them, and once.
type Checker struct {
	// Evidence is what the lines are held to.
	Evidence *evidence.Release

	repo  *git.Repo
	notes *release.Notes
	// own are the component's versions and the release's pull requests, which any line may name.
	own map[string]bool
	// project is its name, which the names that it puts together may start with.
	project string
	source  *sourcenames.Vocabulary
	facts   map[*notes.Decision]*facts
}

// New returns a checker for the release.
func New(repo *git.Repo, links link.Links, n *release.Notes) *Checker {
	c := &Checker{
		repo: repo, notes: n, Evidence: evidence.Of(repo, links, n.Scope, n.Decisions),
		project: path.Base(links.URL) + " " + n.Range.Component.Name,
		own:     map[string]bool{}, facts: map[*notes.Decision]*facts{},
	}
	for _, version := range append([]string{n.Release.Version}, n.Release.SameAs...) {
		c.own[version] = true
	}
	c.own[n.Range.Tag.Version.Line()] = true
	for _, tag := range n.Range.Component.Releases {
		c.own[tag.Version.Text] = true
	}
	for _, d := range n.Decisions {
		c.own[d.Change.Name()], c.own[links.PullRequest(d.Change.Number)] = true, true
	}
	return c
}

// Check returns the problems of each line.
func (c *Checker) Check(ctx context.Context, lines []Line) ([][]Problem, error) {
	open := make([][]Claim, len(lines))
	var unread []*evidence.Change
	for i, line := range lines {
		for _, claim := range line.Claims {
			settled, err := c.inRelease(ctx, claim)
			if err != nil {
				return nil, err
			}
			if !settled {
				open[i] = append(open[i], claim)
			}
		}
		for _, d := range line.Changes {
			if open[i] != nil && c.facts[d] == nil {
				c.facts[d] = c.newFacts(c.Evidence.Change(d))
				unread = append(unread, c.facts[d].change)
			}
		}
	}
	// This goes deeper than any prompt, since a model that is an agent may have read more.
	depth := evidence.Depth{
		classify.SourceFile: 40, classify.DocsFile: 12, classify.TestFile: 8, classify.DependencyFile: 2, classify.CIFile: 4,
	}
	if err := c.Evidence.ReadPatches(ctx, unread, depth); err != nil {
		return nil, err
	}
	problems := make([][]Problem, len(lines))
	for i, line := range lines {
		some := func(has func(*facts) bool) bool {
			return slices.ContainsFunc(line.Changes, func(d *notes.Decision) bool { return has(c.facts[d]) })
		}
		for _, claim := range open[i] {
			if claim.Kind == Name {
				problems[i] = append(problems[i], c.checkName(claim, some)...)
			} else if !some(func(f *facts) bool { return f.bearsOut(claim) }) {
				problems[i] = append(problems[i], Problem{Claim: claim})
			}
		}
	}
	return problems, c.dropThoseInSource(ctx, lines, problems)
}

// inRelease reports whether a claim holds whichever change it is about.
func (c *Checker) inRelease(ctx context.Context, claim Claim) (holds bool, err error) {
	if claim.Kind != Name {
		return c.own[claim.Text], nil
	}
	if c.source == nil {
		c.source, err = sourcenames.Read(ctx, c.repo, c.notes.Range.To.Commit, c.notes.Scope.Component.Paths)
	}
	return err == nil && has(c.source, claim), err
}

func has(words *sourcenames.Vocabulary, name Claim) bool {
	if strings.HasPrefix(name.Text, "-") {
		return words.HasFlag(name.Text)
	}
	return words.Has(name.Text) || !name.Certain && words.Has(strings.TrimSuffix(name.Text, "s"))
}

// checkName decides on a name that the release's source lacks.
func (c *Checker) checkName(name Claim, some func(func(*facts) bool) bool) []Problem {
	asWord := c.source.Has(name.Text) // but not as a flag
	problem := Problem{Claim: name}
	problem.Certain = name.Certain && !asWord
	misspelt := false
	if !asWord {
		problem.Nearest, misspelt = c.source.Nearest(name.Text)
	}
	added := some(func(f *facts) bool { return has(f.addedWords(), name) })
	inDiff := some(func(f *facts) bool { return has(f.codeWords(), name) || f.codeWords().Quotes(name.Text) })
	told := some(func(f *facts) bool { return has(f.toldWords(), name) })
	isFlag := sourcenames.IsFlag(name.Text)
	switch {
	case added && !asWord && (name.Certain || isFlag): // a later change renamed it, or took it back
	case inDiff:
		return nil
	case name.Certain && (misspelt || isFlag && problem.Nearest != ""): // a title's slip, or a name from before the review
	case told:
		return nil
	case !isFlag && c.source.Assembles(strings.TrimPrefix(name.Text, "-"), c.project, func(piece string) bool {
		return some(func(f *facts) bool { return f.codeWords().Has(piece) || f.toldWords().Has(piece) })
	}):
		return nil
	}
	return []Problem{problem}
}

// facts is a change's evidence as texts, each made on first use.
type facts struct {
	change *evidence.Change
	// told is what people say of the change, in messages and docs. code is the rest of its diff.
	told, code func() string
	// addedWords are those that it added to the component's source.
	toldWords, codeWords, addedWords func() *sourcenames.Vocabulary
}

func (c *Checker) newFacts(change *evidence.Change) *facts {
	diff := func(keep func(path, line string) bool) string {
		var text strings.Builder
		for _, patch := range change.Patches {
			for _, line := range patch.Lines {
				if keep(patch.Path, line) {
					text.WriteString(line[1:] + "\n")
				}
			}
		}
		return text.String()
	}
	f := &facts{change: change}
	f.told = sync.OnceValue(func() string {
		lines := slices.Concat([]string{change.Change.Title}, change.Message, change.Change.Labels, change.Interface)
		for _, entry := range change.Entries {
			if !entry.FromChangelog { // the notes are no evidence for themselves
				lines = append(lines, markdown.Unescape(entry.Text), markdown.Unescape(entry.Migration), entry.Area)
			}
		}
		for _, issue := range change.Change.Closes {
			lines = append(lines, fmt.Sprintf("#%d", issue.Number))
		}
		for _, file := range change.Files {
			lines = append(lines, file.Path)
		}
		return strings.Join(append(lines, diff(func(path, _ string) bool { return classify.IsProse(path) })), "\n")
	})
	f.code = sync.OnceValue(func() string { return diff(func(path, _ string) bool { return !classify.IsProse(path) }) })
	words := func(text func() string) func() *sourcenames.Vocabulary {
		return sync.OnceValue(func() *sourcenames.Vocabulary { return sourcenames.Of(text()) })
	}
	f.toldWords, f.codeWords = words(f.told), words(f.code)
	f.addedWords = words(func() string {
		paths := c.notes.Scope.Component.Paths
		return diff(func(path, line string) bool {
			return line[0] == '+' && sourcenames.IsSource(path) && (len(paths) == 0 || config.MatchesAny(paths, path))
		})
	})
	return f
}

// bearsOut is for a claim that is no name.
func (f *facts) bearsOut(claim Claim) bool {
	switch figure := claim.figure(); {
	case claim.Kind == Advisory:
		return slices.Contains(notes.AdvisoriesIn(f.told(), f.code()), claim.Text)
	case claim.Kind == Link:
		return hasLink(f.told(), claim.Text) || hasLink(f.code(), claim.Text)
	case figure != claim.Text: // a measurement or a reference is in no code
		return hasFigure(f.told(), figure)
	default:
		return hasFigure(f.told(), figure) || hasFigure(f.code(), figure)
	}
}

// hasLink wants the whole address, since the start of one may be another host's.
func hasLink(text, target string) bool {
	return strings.Contains(text, target) && slices.ContainsFunc(address().FindAllStringSubmatch(text, -1),
		func(match []string) bool {
			page, _, _ := strings.Cut(match[1]+match[2], "#")
			return match[1]+match[2] == target || strings.TrimSuffix(page, "/") == strings.TrimSuffix(target, "/")
		})
}
