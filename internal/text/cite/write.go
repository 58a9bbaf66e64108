package cite

import (
	"slices"
	"strconv"
	"strings"

	"github.com/relnotes/relnotes/internal/text/link"
	"github.com/relnotes/relnotes/internal/text/markdown"
)

// Write returns citations such as "#5602 (backport #5702)". They are linked if links has a URL.
func (s Style) Write(refs Refs, links link.Links) string {
	link := func(label, url string) string {
		switch {
		case url == "" || s.unlinked:
			return label
		case s.RST && !s.address:
			return markdown.RSTLink(label, url)
		case s.angled:
			return "<" + url + ">"
		case s.address:
			return url
		}
		return "[" + label + "](" + url + ")"
	}
	pulls := func(numbers []int) (written []string) {
		for _, number := range numbers {
			if s.role != "" {
				written = append(written, s.role+"`"+strconv.Itoa(number)+"`")
				continue
			}
			label := links.Cite(number)
			if s.prefix == "GH-" && label[0] == '#' || s.prefix == "!" && links.URL == "" {
				label = s.prefix + strconv.Itoa(number)
			}
			written = append(written, link(s.label+label, links.PullRequest(number)))
		}
		return written
	}
	sources := pulls(refs.PRs)
	for _, id := range refs.Commits {
		sources = append(sources, link(id[:min(len(id), ShortCommit)], links.Commit(id)))
	}
	text := strings.Join(sources, ", ")
	if len(refs.PRs) > 0 {
		text = s.lead + text
	}
	switch {
	case text == "", s.bracket == "":
	case s.bracket == "[":
		text = "[" + text + "]"
	default:
		text = "(" + text + ")"
	}
	if len(refs.Backports) > 0 {
		text += " (backport " + strings.Join(pulls(refs.Backports), ", ") + ")"
	}
	return strings.TrimSpace(text)
}

// Item returns an entry as a list item with no final line feed. The bullet includes its spaces.
func (s Style) Item(bullet, text string, refs Refs, links link.Links) string {
	return markdown.Bullet(bullet, s.Cite(text, refs, links))
}

// Cite returns an entry's text with the citations in its first paragraph.
func (s Style) Cite(text string, refs Refs, links link.Links) string {
	text = strings.TrimSpace(text)
	if refs.Empty() {
		return text
	}
	lines := strings.Split(text, "\n")
	end := markdown.ParagraphEnd(lines)
	if end == 0 {
		return strings.TrimSpace(s.Write(refs, links) + "\n\n" + text)
	}
	first := strings.Join(lines[:end], "\n")
	return s.citeParagraph(first, end == len(lines), refs, links) + text[len(first):]
}

func (s Style) citeParagraph(text string, alone bool, refs Refs, links link.Links) string {
	z := newTokenizer()
	defer z.close()
	t := z.tokenize(plain(text), markdown.Span{End: len(text)})
	refers, stop := slices.ContainsFunc(t, func(one token) bool { return one.kind == reference }), ""
	switch bare, ended := strings.CutSuffix(text, "."); {
	case refers && s.guarded && t[len(t)-1].kind != fullStop:
		text, t = text+".", append(t, token{kind: fullStop})
	case refers || !ended || strings.HasSuffix(bare, ".") || strings.HasSuffix(bare, `\`):
	case s.stop == afterCitation:
		text, t, stop = bare, t[:len(t)-1], "."
	case s.stop == noStop && alone && !strings.Contains(bare, ". "):
		text, t = bare, t[:len(t)-1]
	}
	if s.leading && len(refs.PRs)+len(refs.Commits) > 0 {
		if refers || s.unlinked && len(refs.PRs) == 0 {
			s.joint = ": "
		}
		sources, backports := Refs{PRs: refs.PRs, Commits: refs.Commits}, Refs{Backports: refs.Backports}
		return strings.TrimSpace(s.Write(sources, links) + s.joint + text + stop + " " + s.Write(backports, links))
	}
	if s.bracket == "" && s.wouldMention(t, refs, links) {
		s.bracket = "("
	}
	return text + " " + s.Write(refs, links) + stop
}

// wouldMention reports whether bare citations after the tokens would read as a part of their sentence.
func (s Style) wouldMention(t tokens, refs Refs, links link.Links) bool {
	first := token{kind: reference, group: -1}
	if len(refs.PRs) == 0 && len(refs.Commits) > 0 {
		first.ref.Commit = refs.Commits[0][:min(len(refs.Commits[0]), ShortCommit)]
	}
	l := append(t, first).introduce(len(t))
	unlinked := s.unlinked || links.URL == ""
	return l.position <= referred || l.start < l.first || s.setOff && l.position != afterSentence ||
		s.doubts(l) || l.position == attached && unlinked && looksLikeProse(first)
}

// After returns what to append to a paragraph of hand-written text, which stays as it is, to cite refs.
func (s Style) After(text string, refs Refs, links link.Links) string {
	z := newTokenizer()
	defer z.close()
	if t := z.tokenize(plain(text), markdown.Span{End: len(text)}); s.bracket == "" && s.wouldMention(t, refs, links) {
		s.bracket = "("
	}
	return " " + s.Write(refs, links)
}
