package classify

import "strings"

//nolint:misspell // the lists hold stems of words
var (
	// problems start a title such as "fix: crash on start", which would say the opposite without its type.
	problems = List(`a, an, the, accidental, bad, broken, data, duplicate, error+, excessive, failure+, false, flaky,
		hang, inconsistent, incorrect, infinite, invalid, issue+, memory, missing, nil, null, possible, potential,
		spurious, stale, unexpected, wrong`)
	// faults do so among its first words, unless it has one of the remedies.
	faults      = List("bug+, crash, crashes, deadlock+, leak, leaks, panic, panics, race, regression+, typo+")
	advisoryIDs = List("cve*, ghsa*")
	remedies    = List(`fix+, avoid+, prevent+, resolv+, solv+, handl+, address+, eliminat+, stop+, plug, remov+,
		recover+, catch, mitigat+, correct+, patch, don't, not, no, never, without, instead, rather, to, so, that,
		which, guard+, workaround, work around`)
	// clauseVerbs show that a title is a sentence with a subject, unless one of the conjunctions comes first.
	clauseVerbs  = List("is, are, was, no longer, now, should, must, fails, causes, does, doesn't, can, can't, cannot")
	conjunctions = List("when, if, while, that, which, where, because, so")
	// outcomes show that a title tells how things are after the change.
	outcomes = List("fix+, now, no longer, should, shouldn't, must, correctly, properly, instead")
	actions  = List(`abort+, accept+, account for, add+, address+, adjust+, align+, allow+, also, always, append+,
		apply, assign+, avoid+, bump+, call+, cancel+, catch+, chang+, check+, clamp+, clarify, clean+, clear+, clos+,
		compar+, comput+, configur+, consider+, convert+, copy, correct+, creat+, deduplicat+, default to, defer+,
		delet+, detect+, disabl+, disallow+, do, don't, dont, downgrad+, drop+, emit+, enabl+, enforc+, ensur+,
		escap+, exclud+, exit+, expand+, expos+, fall back, filter+, flush+, follow+, forward+, generat+, get, guard+,
		handl+, hid+, honor+, honour+, ignor+, implement+, improv+, includ+, increas+, initializ+, invalidat+, keep+,
		let, limit+, load+, lock, log, mak+, mark+, match+, merg+, mov+, never, normaliz+, omit+, only, pag+, pars+,
		pass+, persist+, pin, prefer+, preserv+, prevent+, print+, propagat+, protect+, provid+, quot+, rais+, read+,
		recogniz+, recover+, reduc+, refresh+, refus+, reject+, releas+, remov+, renam+, repair+, replac+, report+,
		requir+, reset+, resolv+, respect+, restor+, retry, return+, reus+, revert+, run, sanitiz+, sav+, send+, set,
		show+, skip+, sort+, specify, start+, stop+, stor+, strip+, support+, suppress+, switch+, sync, tak+, throw+,
		tolerat+, treat+, trim+, turn+, updat+, upgrad+, us+, validat+, verify, wait+, warn+, work around, workaround,
		wrap+, writ+`)
)

// IsSentence reports whether words have a subject and a verb, unlike an imperative or the name of a thing.
func IsSentence(words Words) bool {
	for ; !words.Empty() && conjunctions.Prefix(words) == ""; words = words.Rest() {
		if clauseVerbs.Prefix(words) != "" {
			return true
		}
	}
	return false
}

// NamesProblem reports whether the title of a fix is the name of what was wrong, so that "Fix" can go before it.
func NamesProblem(title string) bool {
	words := WordsOf(title)
	return !IsSentence(words) && (problems.Prefix(words) != "" || faults.Prefix(words) != "" ||
		(faults.Find(words.First(3)) != "" || advisoryIDs.Prefix(words) != "") && remedies.Find(words) == "")
}

// NamesRemedy reports whether the title of a fix surely says what was done, or how things are now.
func NamesRemedy(title string) bool {
	words := WordsOf(title)
	if first := words.First(1); strings.HasSuffix(string(first), "ly ") && actions.Prefix(words.Rest()) != "" {
		return true // "gracefully handle"
	}
	// In "updates are lost", the first word is the subject.
	return outcomes.Find(words) != "" || actions.Prefix(words) != "" && !IsSentence(words.First(3))
}
