package cite

import (
	"cmp"
	"iter"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/relnotes/relnotes/internal/base/sliceutil"

	"github.com/relnotes/relnotes/internal/text/markdown"
)

// Style is how a file writes citations. The zero value puts bare links at the end of an entry.
type Style struct {
	// RST writes links as reStructuredText does.
	RST bool
	// leading puts them first, with joint between them and the text.
	leading bool
	joint   string
	// bracket is the "(" or "[" around them, if any.
	bracket  string
	prefix   string
	unlinked bool
	spelling
	// titled is set where the entries' own words are the links.
	titled bool
	// referring is set where entries often cite with "see #12".
	referring bool
	// setOff is set where citations never simply follow the last word, so that a number there is a mention.
	setOff bool
	// attached is set where citations often do.
	attached bool
	// afterStop is set where citations follow the final full stop, so that a number before it is a mention.
	afterStop bool
	stop      stop
	// guarded keeps a reference in an entry's text from reading as a citation. It is set for every file's style.
	guarded bool
}

// spelling is what stands for a number, other than "#12" or a link with that text.
type spelling struct {
	// lead is a word such as "PR " before the numbers, and label one that each has, as in "[PR #12](…)".
	lead, label string
	// address is set where the URL is written out, and angled where it is between "<" and ">".
	address, angled bool
	// role is Sphinx's for the number, such as ":pr:".
	role string
}

// stop is where an entry's final full stop goes.
type stop int

const (
	asWritten stop = iota
	noStop
	afterCitation
)

// Sample is how some entries cite.
type Sample []vote

type vote struct {
	Style
	repository string
	// numbered is set unless it cites a commit.
	numbered bool
	// pullRole is the role of a pull request among its citations.
	pullRole string
}

// sampleSize keeps a style that has changed following the newest entries.
const sampleSize = 100

// Sampler takes samples of a document, and reads each entry once. It is safe for concurrent use.
type Sampler struct {
	Document *markdown.Document
	votes    sync.Map // a Sample of at most one vote, by entry
}

// Of looks at entries, newest first, until enough of them have a citation.
func (s *Sampler) Of(entries iter.Seq[markdown.Span]) (sample Sample) {
	seen := 0
	for entry := range entries {
		votes, known := s.votes.Load(entry)
		if !known {
			votes = votesOf(s.Document, entry)
			s.votes.Store(entry, votes)
		}
		sample = append(sample, votes.(Sample)...)
		if seen++; len(sample) == sampleSize || seen == 5*sampleSize {
			break
		}
	}
	return sample
}

func votesOf(doc *markdown.Document, entry markdown.Span) Sample {
	paragraphs := doc.Paragraphs(entry)
	if len(paragraphs) == 0 {
		return nil
	}
	z := newTokenizer()
	defer z.close()
	t := z.tokenize(doc, paragraphs[0].Span)
	reader := Reader{Style: Style{titled: true, referring: true, guarded: true}}
	if slices.ContainsFunc(t, func(one token) bool { return one.ref.Prefix == "!" }) {
		reader.Style.prefix = "!"
	}
	lists := reader.citations(t)
	// An entry with numbers at both ends is for the others to settle.
	if reader.Style.leading = true; len(lists) == 0 || lists[0] != reader.citations(t)[0] {
		return nil
	}
	return Sample{t.voteOf(doc, lists[max(0, slices.IndexFunc(lists, t.hasNumber))])}
}

func (t tokens) voteOf(doc *markdown.Document, l list) vote {
	ref, before, after := t[l.first].ref, l.start-1, l.last+1
	v := vote{Style: Style{titled: l.titled, prefix: ref.Prefix, unlinked: ref.URL == ""}}
	v.leading, v.spelling = l.leads && !l.closes && !l.titled, t.spellingOf(doc, l)
	v.numbered = ref.Number > 0
	for _, one := range t[l.first : l.last+1] {
		if one.ref.pullRequest {
			v.pullRole = one.ref.role
		}
	}
	if !ref.qualified {
		v.repository = ref.Repository
	}
	v.referring, v.afterStop, v.attached = l.position == referred, l.position == afterSentence, l.position == attached
	if group := t[l.first].group; group >= 0 {
		v.bracket, before, after = l.bracket, group-1, t[group].pair+1
	}
	if v.joint = " "; v.leading && (t.at(after).kind == colon || t.at(after).kind == separator) {
		v.joint = doc.Source[t[after].Start-min(t[after].space, 1):t[after].End] + " "
	}
	switch ended := t[len(t)-1].kind == fullStop; {
	case ended && !v.leading && t.at(before).kind != fullStop:
		v.stop = afterCitation
	case !ended && (v.leading || t.at(before).kind != fullStop):
		v.stop = noStop
	}
	return v
}

func (t tokens) spellingOf(doc *markdown.Document, l list) (s spelling) {
	first := t[l.first]
	written := first.In(doc.Source)
	s.role = first.ref.role
	if first.ref.URL != "" && strings.Trim(written, "<>") == first.ref.URL {
		s.address, s.angled = true, written[0] == '<'
	}
	namesOne := func(words string) bool {
		return singleNumberWords.has(strings.ToLower(strings.TrimRight(words, ": ")))
	}
	if lead := doc.Source[t[l.start].Start:first.Start]; namesOne(lead) {
		s.lead = lead
	}
	if label, _, _ := strings.Cut(strings.TrimPrefix(written, "["), first.ref.Prefix); namesOne(label) {
		s.label = label
	}
	return s
}

// minVotes is how many entries must share a style for it to count as the file's.
const minVotes = 3

// Style returns the way in which most of the sample is written.
func (s Sample) Style() Style {
	style, _ := sliceutil.Commonest(s, func(v vote) Style {
		return Style{leading: v.leading, titled: v.titled, bracket: v.bracket}
	})
	alike := slices.DeleteFunc(slices.Clone(s), func(v vote) bool {
		return v.leading != style.leading || v.bracket != style.bracket
	})
	style.joint, _ = sliceutil.Commonest(alike, func(v vote) string { return v.joint })
	style.unlinked, _ = sliceutil.Commonest(alike, func(v vote) bool { return v.unlinked })
	style.spelling, _ = sliceutil.Commonest(alike, func(v vote) spelling { return v.spelling })
	style.prefix, _ = sliceutil.Commonest(slices.DeleteFunc(alike, func(v vote) bool { return v.prefix == "" }),
		func(v vote) string { return v.prefix })
	if stop, count := sliceutil.Commonest(s, func(v vote) stop { return v.stop }); count >= minVotes && count*5 >= len(s)*4 &&
		!style.titled {
		style.stop = stop
	}
	bare := s.count(func(v vote) bool { return !v.leading && !v.titled && v.bracket == "" })
	// One bare number is the very mention that is in question.
	style.setOff = len(s)-bare > 1 && (bare-1)*10 < len(s)-bare
	style.attached = s.count(func(v vote) bool { return v.attached }) >= max(2, len(s)/3)
	afterStop := s.count(func(v vote) bool { return v.afterStop })
	style.afterStop = afterStop > 0 && afterStop >= s.count(func(v vote) bool { return v.stop == afterCitation })
	style.titled = style.titled || s.count(func(v vote) bool { return v.titled }) > 1
	style.referring, style.guarded = s.count(func(v vote) bool { return v.referring }) >= max(minVotes, len(s)/3), true
	style.role = s.roleFor(style)
	return style
}

// roleFor prefers the role of pull requests to that of issues, where a style has one.
func (s Sample) roleFor(style Style) string {
	if at := slices.IndexFunc(s, func(v vote) bool { return v.pullRole != "" }); at >= 0 && style.role != "" {
		return s[at].pullRole
	}
	return style.role
}

// CitesNumbers reports whether the sample shows how pull requests are cited.
func (s Sample) CitesNumbers() bool {
	return slices.ContainsFunc(s, func(v vote) bool { return v.numbered })
}

// StyleAfter is Style for a file whose last release has the sample last. That decides where citations stand and
// how they are spelled, since a project may have changed its ways; the file decides what is a mention.
func (s Sample) StyleAfter(last Sample) Style {
	style := s.Style()
	if !last.CitesNumbers() {
		return style
	}
	newest := slices.DeleteFunc(slices.Clone(last), func(v vote) bool { return !v.numbered }).Style()
	style.leading, style.joint, style.bracket = newest.leading, newest.joint, newest.bracket
	style.prefix, style.unlinked, style.spelling = cmp.Or(newest.prefix, style.prefix), newest.unlinked, newest.spelling
	if style.role = s.roleFor(style); last.Settled() {
		style.stop = last.Style().stop
	}
	style.setOff = style.setOff && !newest.attached
	return style
}

func (s Sample) count(has func(vote) bool) (count int) {
	for _, v := range s {
		if has(v) {
			count++
		}
	}
	return count
}

// Repositories returns those that the sample links to most, or none where links are the exception.
func (s Sample) Repositories() (names []string) {
	counts, top := map[string]int{}, 0
	for _, v := range s {
		if v.repository != "" {
			counts[v.repository]++
			top = max(top, counts[v.repository])
		}
	}
	if top*4 < len(s) {
		return nil
	}
	return slices.DeleteFunc(slices.Sorted(maps.Keys(counts)), func(name string) bool { return counts[name] < top })
}

// Settled reports whether the sample is large enough to go by.
func (s Sample) Settled() bool { return len(s) >= minVotes }

// FormerName returns the repository that most of the sample links to in place of the one with the address.
// A lone link is as likely to lead to another project.
func (s Sample) FormerName(url string) (string, bool) {
	name, count := sliceutil.Commonest(s, func(v vote) string { return v.repository })
	linksHome := url != "" && slices.ContainsFunc(s, func(v vote) bool { return v.repository == RepositoryOf(url) })
	return name, strings.Contains(name, "/") && count > 1 && count*2 > len(s) && !linksHome
}
