// Package evidence gathers what a release's commits and pull requests say of each change: what a model is shown,
// and what written lines are held to. It reads committed files only, and never the release's own notes.
package evidence

import (
	"cmp"
	"context"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/relnotes/relnotes/internal/base/lazyre"
	"github.com/relnotes/relnotes/internal/base/sliceutil"
	"github.com/relnotes/relnotes/internal/config"
	"github.com/relnotes/relnotes/internal/git"
	"github.com/relnotes/relnotes/internal/release/notes"
	"github.com/relnotes/relnotes/internal/release/overrides"
	"github.com/relnotes/relnotes/internal/text/cite"
	"github.com/relnotes/relnotes/internal/text/classify"
	"github.com/relnotes/relnotes/internal/text/link"
	"github.com/relnotes/relnotes/internal/text/markdown"
)

// Change is the evidence of one change.
type Change struct {
	*notes.Decision
	// Message is its descriptions and commit messages, without the title and what a template or a tool put there.
	Message []string
	// Interface says what it did to flags, CRDs, chart values and dependencies.
	Interface []string
	// Files are those that it changed, the most telling first.
	Files []File
	// Patches are those of the first Files of each class, once ReadPatches has read them.
	Patches []*git.Patch
}

// File is a changed file and what it is for.
type File struct {
	git.File
	Class classify.FileClass
	// rank is lower for a more telling file.
	rank int
	// opaque is set where the contents say nothing, or must not be shown.
	opaque bool
}

// Depth is how many files of a class have their patches read, for each change.
type Depth map[classify.FileClass]int

// Release gathers the evidence of one release's changes.
type Release struct {
	repo  *git.Repo
	scope notes.Scope
	own   config.PathSet
	cites cite.Reader
	// numbers are those of the release's pull requests.
	numbers map[int]bool
	// Changelog is the path of the component's, which may have no usual name.
	Changelog string
}

// Of takes all the decisions of a release.
func Of(repo *git.Repo, links link.Links, scope notes.Scope, decisions []*notes.Decision) *Release {
	r := &Release{
		repo: repo, scope: scope, own: scope.Component.Files(), cites: cite.Reader{Links: links}, numbers: map[int]bool{},
	}
	for _, d := range decisions {
		r.numbers[d.Change.Number] = true
	}
	return r
}

// Change returns what is known of a change without reading a file.
func (r *Release) Change(d *notes.Decision) *Change {
	c := &Change{Decision: d, Message: r.message(d), Files: r.files(d)}
	for _, item := range r.scope.Diff[d.Change] {
		c.Interface = sliceutil.AppendNew(c.Interface, markdown.Unescape(item.Describe()))
	}
	return c
}

// ReadPatches replaces the Patches of changes.
func (r *Release) ReadPatches(ctx context.Context, changes []*Change, depth Depth) error {
	const mostCommits = 8 // of a rebased pull request; the later ones answer its review
	var all []*git.Patch
	read := map[[2]string]*git.Patch{} // one commit may bring several changes
	for _, c := range changes {
		c.Patches = nil
		commits, files := c.Change.Diffed(), c.firstFiles(depth)
		for _, commit := range commits[:min(len(commits), mostCommits)] {
			for _, file := range files {
				key := [2]string{commit.ID, file}
				if read[key] == nil {
					read[key] = &git.Patch{Commit: commit, Path: file}
					all = append(all, read[key])
				}
				c.Patches = append(c.Patches, read[key])
			}
		}
	}
	err := r.repo.ReadPatches(ctx, all)
	for _, c := range changes {
		c.Patches = slices.DeleteFunc(c.Patches, func(patch *git.Patch) bool {
			return patch.Lines == nil || !classify.IsCode(patch.Path) && r.listsChanges(c.Decision, patch.Lines)
		})
	}
	return err
}

func (c *Change) firstFiles(depth Depth) (paths []string) {
	taken := Depth{}
	for _, file := range c.Files {
		if !file.opaque && taken[file.Class] < depth[file.Class] {
			paths = append(paths, file.Path)
			taken[file.Class]++
		}
	}
	return paths
}

// listsChanges reports whether lines cite several other changes of the release, as a copy of its notes does.
func (r *Release) listsChanges(d *notes.Decision, lines []string) bool {
	const several = 3
	isOther := func(digits string) bool {
		number, _ := strconv.Atoi(digits)
		return number > 0 && r.numbers[number] && !d.Change.Is(number)
	}
	cited := map[int]bool{}
	for _, line := range lines {
		// Reading citations is slow, and few lines have a number of the release at all.
		if !slices.ContainsFunc(strings.FieldsFunc(line, func(r rune) bool { return r < '0' || r > '9' }), isOther) {
			continue
		}
		for _, number := range r.cites.NumbersIn(line) {
			if isOther(strconv.Itoa(number)) {
				cited[number] = true
			}
		}
	}
	return len(cited) >= several
}

var (
	generated = lazyre.New(`generated|[._]gen\.|\.pb\.|_pb2|\.min\.|\.(?:map|snap|svg|png|jpe?g|gif|ico|woff2?|ttf|pdf)$`)
	// notesName is a page of release notes outside the changelog.
	notesName = lazyre.New(`change-?log|release[-_ ]?notes|releases/|what-?s[-_]?new`)
)

func (r *Release) files(d *notes.Decision) []File {
	words := sliceutil.Filter(strings.Fields(string(classify.WordsOf(d.Change.Title))), func(word string) bool {
		return len(word) > 3
	})
	files := make([]File, len(d.Change.Files))
	for i, changed := range d.Change.Files {
		name := strings.ToLower(changed.Path)
		f := File{File: changed, Class: classify.ClassOf(changed.Path), rank: strings.Count(name, "/")}
		f.opaque = f.Class == classify.DependencyFile && path.Base(name) != "go.mod" || r.isNotes(changed.Path) ||
			i < mostRanked && generated().MatchString(name)
		if slices.ContainsFunc(words, func(word string) bool { return strings.Contains(name, word) }) {
			f.rank -= 3
		}
		for _, against := range []bool{f.opaque, !r.own.Has(changed.Path), changed.Status == git.Deleted} {
			if against {
				f.rank += 100
			}
		}
		if f.Class == classify.SourceFile && !classify.IsCode(name) {
			f.rank += 2
		}
		files[i] = f
	}
	slices.SortStableFunc(files, func(a, b File) int {
		return cmp.Or(cmp.Compare(a.Class, b.Class), cmp.Compare(a.rank, b.rank))
	})
	return files
}

// mostRanked bounds the files of one change that are matched against a pattern.
const mostRanked = 200

func (r *Release) isNotes(file string) bool {
	if classify.IsReleaseNotes(file) || overrides.InFolder(file) || file == r.Changelog {
		return true
	}
	version := strings.TrimPrefix(r.scope.Version, "v")
	return classify.IsProse(file) &&
		(notesName().MatchString(strings.ToLower(file)) || version != "" && strings.Contains(file, version))
}

var (
	comment = lazyre.New(`(?s)<!--.*?-->`)
	// boilerplate are trailers, a template's boxes and bare headings, and a bot's commands.
	boilerplate = lazyre.New(`(?i)^(?:[\w-]+-by: |change-id: |[-*] \[[ x]\]|/(?:cc|assign|hold|lgtm)\b|-{3,}$|` +
		`\(cherry picked from|(?:\* )?merge (?:pull request|branch|remote-tracking) |#+ .*[?:]$)`)
)

// isBoilerplate spares most lines the pattern.
func isBoilerplate(line string) bool {
	first, _, _ := strings.Cut(line, " ")
	return (strings.ContainsAny(first, ":-*/(#") || strings.EqualFold(first, "merge")) && boilerplate().MatchString(line)
}

func (r *Release) message(d *notes.Decision) (lines []string) {
	const longest = 64 << 10
	texts := []string{d.Change.Body}
	if d.Change.Backport != nil {
		texts = append(texts, d.Change.Backport.Body)
	}
	for _, commit := range d.Change.Messages() {
		texts = append(texts, commit.Subject, commit.Body)
	}
	seen, size := map[string]bool{"": true, d.Change.Title: true, d.Change.Title + " (" + d.Change.Name() + ")": true}, 0
	for _, text := range texts {
		if strings.Contains(text, "<!--") {
			text = comment().ReplaceAllString(text, "")
		}
		own := strings.Split(text[:min(len(text), longest)], "\n")
		if size > longest || r.listsChanges(d, own) {
			continue
		}
		for _, line := range own {
			line = markdown.OneLine(line)
			if bare := strings.TrimPrefix(line, "* "); !seen[bare] && !isBoilerplate(line) {
				lines, seen[bare], size = append(lines, line), true, size+len(line)
			}
		}
	}
	return lines
}
