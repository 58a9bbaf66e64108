package cite

import (
	"slices"

	"github.com/relnotes/relnotes/internal/base/sliceutil"
)

// citations returns those of a paragraph's lists that are citations.
func (r Reader) citations(t tokens) []list {
	lists := slices.DeleteFunc(t.lists(), func(l list) bool {
		isOwn := func(one token) bool { return one.kind == reference && r.takes(one.ref) }
		return r.Style.isMention(t, l) || !slices.ContainsFunc(t[l.first:l.last+1], isOwn)
	})
	if slices.ContainsFunc(lists, func(l list) bool { return l.position != referred && !l.titled }) {
		lists = slices.DeleteFunc(lists, func(l list) bool { return l.position == referred })
	}
	// A bare number that ends the sentence is a part of it if one in brackets came first.
	if n := len(lists) - 1; n > 0 && lists[n].position == attached && t.at(lists[n].start-1).kind == word &&
		lists[n-1].bracket != "" && t.hasNumber(lists[n-1]) && !r.Style.attached {
		lists = lists[:n]
	}
	only := func(keep func(list) bool) []list {
		return sliceutil.Filter(lists, keep)
	}
	leading := only(func(l list) bool {
		// A bare number may be the subject, as in "#12 is not enough".
		subject := t.at(l.last+1).kind == word && !t[l.last+1].capital && t[l.first].ref.URL == ""
		return l.leads && (!subject || r.Style.leading)
	})
	closing := only(func(l list) bool { return l.closes && !l.titled })
	citesAtEnd := slices.ContainsFunc(closing, t.hasNumber) || slices.ContainsFunc(closing, endsText)
	if len(leading) > 0 && (r.Style.leading || !citesAtEnd) {
		return append(leading, only(func(l list) bool { return l.backport && l.last+2 == len(t) && !l.leads })...)
	}
	// What follows the text's last full stop is all of the citation.
	for i, l := range slices.Backward(closing) {
		if group := t[l.first].group; endsText(l) && (i == 0 || !endsText(closing[i-1]) ||
			t[closing[i-1].first].group != group || group < 0 && !t.continues(closing[i-1], l)) {
			return closing[i:]
		}
	}
	setOff := func(l list) bool {
		return !l.titled && (l.bracket != "" && !l.leads || l.closes && l.position != attached)
	}
	if slices.ContainsFunc(lists, func(l list) bool { return setOff(l) && l.closes && t.hasNumber(l) }) {
		return only(setOff)
	}
	// Somebody may have written on after the citation: "Seal the lid. #12 It leaked."
	betweenSentences := func(l list) bool {
		next := t.at(l.last + 1)
		return !citesAtEnd && l.position == afterSentence && (next.kind != word || next.capital)
	}
	found := only(func(l list) bool { return setOff(l) || !l.titled && (l.closes || betweenSentences(l)) })
	if len(found) > 0 {
		return found
	}
	return only(func(l list) bool {
		if l.titled {
			return r.Style.titled && t[l.first].ref.pullRequest
		}
		next := t.at(l.last + 1)
		return next.kind == fullStop || next.startsLine && (next.capital || next.kind != word)
	})
}

// isMention reports whether a list is a part of its sentence, in a file of this style.
func (s Style) isMention(t tokens, l list) bool {
	switch {
	case l.titled:
		return false
	case l.position == referred:
		return !s.referring
	case l.position == attached && !l.credited:
		return s.setOff || s.doubts(l) || s.afterStop && l.last+2 == len(t) && t[l.last+1].kind == fullStop
	}
	return l.position == mentioned
}

func endsText(l list) bool { return l.position == afterSentence && !l.backport }

// hasNumber reports whether a list cites a pull request other than a backport.
func (t tokens) hasNumber(l list) bool {
	return !l.backport && slices.ContainsFunc(t[l.first:l.last+1], func(one token) bool { return one.ref.Number > 0 })
}
