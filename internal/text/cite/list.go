package cite

import (
	"slices"
	"strings"
)

// position is how a list of references is set off from the words before it.
type position int

const (
	mentioned     position = iota // "a regression from #12"
	referred                      // "Fix the door, see #12"
	attached                      // "Fix the door #12"
	detached                      // "Fix the door - #12", "by @someone in #12"
	afterSentence                 // "Fix the door. #12"
)

// list is references that follow each other, such as "#1, #2 and #3", and where it stands.
type list struct {
	// start is the index of the first token, which may be a word such as "PR"; first and last are references.
	start, first, last int
	position           position
	// bracket is the "(" or "[" around it, if any.
	bracket string
	// leads is set where only labels stand before it, and closes where only thanks and other references follow.
	leads, closes bool
	// credited is set where thanks or a person follow it directly.
	credited bool
	// doubtful is set where it is attached to words that it may belong to.
	doubtful         bool
	backport, titled bool
}

func (t tokens) lists() (lists []list) {
	if !slices.ContainsFunc(t, func(one token) bool { return one.kind == reference }) {
		return nil
	}
	trailing, labels := t.trailing(), t.labelsEnd()
	for i := 0; i < len(t); i++ {
		if t[i].kind != reference {
			continue
		}
		l := t.introduce(i)
		for next := t.nextInList(l); next > 0; next = t.nextInList(l) {
			l.last = next
		}
		outer := l.start
		if group := t[i].group; group >= 0 {
			outer, l.bracket = group, t[group].text
			if after := t.at(l.last + 1); l.position == attached || after.kind == word && !creditWords.has(after.text) ||
				t.at(t[group].pair+1).kind == quote || l.bracket == "" {
				l.position = mentioned
			} else if l.position > referred && t.at(group-1).kind == fullStop {
				l.position = afterSentence
			}
		}
		l.leads = outer <= labels && len(lists) == 0
		l.closes = trailing[l.last+1] && (!l.leads || t.at(l.last+1).kind != word) // "#1 Thanks @someone! - The text"
		l.credited = slices.ContainsFunc(t[l.last+1:min(len(t), l.last+3)], func(one token) bool {
			return one.kind == person || creditWords.has(one.text)
		})
		if n := len(lists); n > 0 && t.continues(lists[n-1], l) {
			l.position = lists[n-1].position
		}
		if l.position == attached && l.first == l.last && looksLikeProse(t[i]) {
			l.position = mentioned
		}
		lists, i = append(lists, l), l.last
	}
	return lists
}

// continues reports whether two lists are one, with a credit after each number: "#1 by @ann, #2 by @bo".
func (t tokens) continues(previous, l list) bool {
	isText := func(one token) bool {
		return one.kind == fullStop || one.kind == word && one.text != "and" && !creditWords.has(one.text)
	}
	between := t[previous.last+1 : l.start]
	return previous.credited && l.credited && previous.bracket+l.bracket == "" && !previous.leads &&
		len(between) > 0 && !slices.ContainsFunc(between, isText)
}

// looksLikeProse tells "1234567" and "defaced" from a commit's id.
func looksLikeProse(t token) bool {
	id := t.ref.Commit
	return id != "" && t.ref.URL == "" && (!strings.ContainsAny(id, digits) || prefixLength(id, digits) == len(id))
}

// introduce starts a list at a reference, and reads what stands before it.
func (t tokens) introduce(i int) list {
	l := list{start: i, first: i, last: i, position: detached, titled: t[i].titled}
	if t.at(i-1).kind == colon && numberWords.has(t.at(i-2).text) && t.at(i-3).kind != word {
		l.start-- // "(PR: #12)"
	}
	for numberWords.has(t.at(l.start-1).text) || t.at(l.start-1).text == "commit" && t[i].ref.Commit != "" {
		l.start--
	}
	before, earlier := t.at(l.start-1), t.at(l.start-2)
	switch {
	case before.kind == fullStop:
		l.position = afterSentence
	case before.kind == colon && (t.startsMention(l.start-2) || t.labelsMention(l.start-2)):
		l.position = mentioned
	case before.kind == reference, before.kind == quote:
		l.position = attached
	case before.kind != word:
	case before.text == "backport" && earlier.kind == opening:
		l.backport, l.start = true, l.start-1
	case before.text == "of" && before.group >= 0 && (earlier.text == "backport" || earlier.text == "cherry-pick"):
	case (before.text == "in" || before.text == "via") && t.endsCredit(l.start-2, t[i].ref):
		l.start--
	case before.text == "see":
		l.position = referred
	case before.text == "also" && earlier.text == "see":
		l.position = mentioned
	case t.startsMention(l.start - 1), t.namesNumber(l.start - 1):
		l.position = mentioned
	case !t[l.start].startsLine:
		l.position, l.doubtful = attached, t.takesNumber(l.start-1, t[i].ref)
	}
	return l
}

// takesNumber reports whether the word at the index may be a verb with the number as its object, as in "so that we
// can merge #12", or the number's owner, as in "other/lib #12".
func (t tokens) takesNumber(i int, ref Ref) bool {
	text := t[i].text
	isOwner := ref.URL == "" && (strings.Count(text, "/") == 1 || strings.HasSuffix(text, "'s"))
	return isOwner || changeVerbs.has(text) || verbLeads.has(t.at(i-1).text) && !t[i].capital
}

// startsMention tells "Fixes #12" from "A small fix #12", where the word ends the entry's text.
func (t tokens) startsMention(i int) bool {
	before := t.at(i - 1)
	isVerb := before.kind != word || before.text == "this" || before.text == "which" || sentenceWords.has(before.text)
	return sentenceWords.has(t.at(i).text) || closingWords.has(t.at(i).text) && (isVerb || t[i].capital)
}

// namesNumber tells "Support issue #12", where the noun says what the number is, from "Fix a startup issue #12".
func (t tokens) namesNumber(i int) bool {
	before := t.at(i - 1)
	return numberedNouns.has(t.at(i).text) && (i-1 <= t.labelsEnd() || before.kind != word ||
		sentenceWords.has(before.text) || before.text == "upstream" || before.text == "github")
}

// labelsMention reports whether the word at the index is a label of its own after the text, such as "Related" in
// "Seal the lid. Related: #12", and does not say that a pull request or a commit follows.
func (t tokens) labelsMention(i int) bool {
	label, before := t.at(i), t.at(i-1)
	return label.kind == word && label.text != "" && !numberWords.has(label.text) && !sourceLabels.has(label.text) &&
		(before.kind == fullStop || before.kind == opening || before.text == ";")
}

// endsCredit reports whether a person is named up to the index: by a login, or before a link by "by" and a name.
func (t tokens) endsCredit(i int, ref Ref) bool {
	const longestName = 3
	if t.at(i).kind == person {
		return true
	}
	return ref.URL != "" && i > 0 && (t[i].text == "" || t[i].capital) &&
		slices.ContainsFunc(t[max(0, i-longestName):i], func(one token) bool { return one.text == "by" })
}

// nextInList returns the index of the reference that continues a list, or 0.
// A mention needs a comma to go on: "a fix for #1 #2" cites #2.
func (t tokens) nextInList(l list) int {
	next := l.last + 1
	if joint := t.at(next); joint.kind == separator && strings.ContainsAny(joint.text, ",&/+，、") {
		next++
	}
	if t.at(next).text == "and" {
		next++
	}
	for t.at(next).kind == word && numberWords.has(t[next].text) {
		next++
	}
	if t.at(next).kind != reference || l.titled || t[next].titled || l.position <= referred && next == l.last+1 {
		return 0
	}
	return next
}

// trailing tells for each index whether the sentence is over by then.
func (t tokens) trailing() []bool {
	over := make([]bool, len(t)+1)
	over[len(t)] = true
	for i := len(t) - 1; i >= 0; i-- {
		switch one := &t[i]; {
		case one.group >= 0, one.kind != word && !one.titled:
			over[i] = over[i+1]
		case creditWords.has(one.text):
			over[i] = true
		default:
			over[i] = over[i+1] &&
				(closingWords.has(one.text) || numberWords.has(one.text) || one.text == "and" || one.text == "in")
		}
	}
	return over
}

// labelsEnd returns the index after the "[FEATURE]" or "scope:" that a paragraph starts with.
func (t tokens) labelsEnd() int {
	end := 0
	for {
		switch one := t.at(end); {
		case one.kind == opening && t.at(end+1).kind == word:
			end = one.pair + 1
		case one.kind == word && t.at(end+1).kind == colon:
			end += 2
		default:
			return end
		}
	}
}
