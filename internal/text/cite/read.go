package cite

import (
	"slices"
	"strings"

	"github.com/relnotes/relnotes/internal/text/link"
	"github.com/relnotes/relnotes/internal/text/markdown"
)

// Reader finds citations. The zero value takes the numbers of any repository, and knows no style.
type Reader struct {
	// Links says which repository's numbers count, and whether they are written "#12" or "!12".
	Links link.Links
	// Aliases are other paths of that repository, such as a former name.
	Aliases []string
	// Accept, if set, is asked about each of the repository's references. One that it refuses is text.
	Accept func(Ref) bool
	// Style is the file's, which settles what could be either a citation or a mention.
	Style Style
}

// Entry is an entry taken apart.
type Entry struct {
	Refs
	// Text is its Markdown without the citations. Those of a nested list stay.
	Text string
}

// Line reads an entry's Markdown, without its bullet.
func (r Reader) Line(text string) Entry {
	doc, err := markdown.Parse(text)
	if err != nil {
		return Entry{Text: text}
	}
	return r.Read(doc, markdown.Span{End: len(text)})
}

// Read reads the entry that stands at a span, without its bullet.
func (r Reader) Read(doc *markdown.Document, span markdown.Span) Entry {
	refs, edits := r.read(doc, span)
	return Entry{refs, strings.TrimSpace(doc.Unindented(span, edits...))}
}

// Cited returns the citations of the entry or paragraph at a span.
func (r Reader) Cited(doc *markdown.Document, span markdown.Span) Refs {
	refs, _ := r.read(doc, span)
	return refs
}

// Numbers returns all of the repository's numbers in a span, mentions and issues too.
func (r Reader) Numbers(doc *markdown.Document, span markdown.Span) (numbers []int) {
	for t := range scan(doc, span) {
		if t.kind == reference && t.ref.Number > 0 && r.owns(t.ref) {
			numbers = append(numbers, t.ref.Number)
		}
	}
	return numbers
}

// NumbersIn does the same for plain text, such as a commit's subject.
func (r Reader) NumbersIn(text string) []int {
	return r.Numbers(plain(text), markdown.Span{End: len(text)})
}

func plain(text string) *markdown.Document { return &markdown.Document{Source: text, Prose: text} }

// read takes the first paragraph that cites anything, and after it the nested items that cite in the same way.
func (r Reader) read(doc *markdown.Document, span markdown.Span) (refs Refs, edits []markdown.Edit) {
	z := newTokenizer()
	defer z.close()
	var model *list
	seen := map[Ref]bool{}
	for _, p := range doc.Paragraphs(span) {
		if model != nil && !p.Item {
			continue
		}
		t := z.tokenize(doc, p.Span)
		lists := r.citations(t)
		if model != nil {
			lists = slices.DeleteFunc(lists, func(l list) bool {
				return l.bracket != model.bracket || l.leads != model.leads
			})
		} else if len(lists) > 0 {
			model, edits = &lists[len(lists)-1], t.edits(t.removal(lists, r.takes))
		}
		for _, l := range lists {
			for _, one := range t[l.first : l.last+1] {
				if key := (Ref{Number: one.ref.Number, Commit: one.ref.Commit}); one.kind == reference &&
					r.takes(one.ref) && !seen[key] {
					seen[key] = true
					refs.add(key, l.backport)
				}
			}
		}
	}
	return refs, edits
}

func (r *Refs) add(ref Ref, backport bool) {
	switch {
	case ref.Commit != "":
		r.Commits = append(r.Commits, ref.Commit)
	case backport:
		r.Backports = append(r.Backports, ref.Number)
	default:
		r.PRs = append(r.PRs, ref.Number)
	}
}

// doubts reports whether the file gives no reason to take a doubtful list for a citation.
func (s Style) doubts(l list) bool { return l.doubtful && s.guarded && !s.attached }

func (r Reader) owns(ref Ref) bool {
	if ref.Number > 0 && onOtherForge(ref.URL, r.Links.URL) {
		return false
	}
	return ref.Repository == "" || r.Links.URL == "" && r.Aliases == nil && !ref.qualified ||
		ref.Repository == RepositoryOf(r.Links.URL) || slices.Contains(r.Aliases, ref.Repository)
}

// onOtherForge reports whether a link leads to a public forge that the repository is not on. A project
// that has moved or is mirrored has the same path there, but other numbers. Other hosts may be aliases.
func onOtherForge(link, repository string) bool {
	return repository != "" && slices.ContainsFunc([]string{"github.com", "gitlab.com", "codeberg.org"},
		func(host string) bool {
			name, _, _ := strings.Cut(host, ".")
			return strings.Contains(link, "://"+host+"/") && !strings.Contains(repository, name)
		})
}

// takes reports whether a reference can be a citation. On GitLab "#12" is an issue.
func (r Reader) takes(ref Ref) bool {
	usesBang := r.Links.Sigil() == "!" || r.Links.URL == "" && r.Style.prefix == "!"
	isChange := ref.Commit != "" || ref.pullRequest || (ref.Prefix == "!") == usesBang
	return isChange && r.owns(ref) && (r.Accept == nil || r.Accept(ref))
}
