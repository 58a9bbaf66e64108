package notes

import (
	"slices"
	"strings"

	"github.com/relnotes/relnotes/changelog"
	"github.com/relnotes/relnotes/internal/base/lazyre"
	"github.com/relnotes/relnotes/internal/base/sliceutil"
	"github.com/relnotes/relnotes/internal/text/markdown"
)

const advisoryPattern = `(?i)\b(?:CVE-\d{4}-\d{4,}|GHSA(?:-[0-9a-z]{4}){3})\b`

var (
	advisoryID = lazyre.New(advisoryPattern)
	// upstreamNotes matches the rest of a bot's message, from where it starts to quote.
	upstreamNotes = lazyre.New(`(?ims)(?:^>|release notes|changelog).*`)
	// advisoryOrMarkup also matches code, links and addresses, in which an id must stay as it is.
	advisoryOrMarkup = lazyre.New("`+[^`]*`+|" + `\[[^\]]*\][(\[][^)\]]*[)\]]|https?://\S+|` + advisoryPattern)
)

// AdvisoriesIn returns the CVE and GHSA ids in texts, each once and in its registry's spelling.
func AdvisoriesIn(texts ...string) (ids []string) {
	for _, text := range texts {
		// Every commit's message comes through here, and the pattern is slow to fail.
		if !mayNameAdvisory(text) {
			continue
		}
		for _, id := range advisoryID().FindAllString(text, -1) {
			registry, rest, _ := strings.Cut(id, "-")
			ids = sliceutil.AppendNew(ids, strings.ToUpper(registry)+"-"+strings.ToLower(rest))
		}
	}
	return ids
}

// mayNameAdvisory reports whether a hyphen in text follows a registry's name.
func mayNameAdvisory(text string) bool {
	for {
		before, after, found := strings.Cut(text, "-")
		endsIn := func(name string) bool { return strings.EqualFold(before[max(0, len(before)-len(name)):], name) }
		if !found || endsIn("cve") || endsIn("ghsa") {
			return found
		}
		text = after
	}
}

// ownMessages returns the title and the commits' messages, without the notes of other projects that a bot quotes.
func ownMessages(s *changeFacts) []string {
	texts := []string{s.title.whole}
	for _, commit := range s.Messages() {
		texts = append(texts, commit.Subject)
	}
	for _, m := range messagesOf(s) {
		switch {
		case !m.ofCommit:
		case s.botUpdate:
			texts = append(texts, upstreamNotes().ReplaceAllString(m.text, ""))
		case !strings.Contains(m.text, "updated-dependencies:"): // a person's pull request may gather bots' commits
			texts = append(texts, m.text)
		}
	}
	return texts
}

// assignAdvisories gives each entry the advisories that it names. Those that only the title or
// a commit names go to the first security entry, else to the first.
func assignAdvisories(s *changeFacts, d *Decision) {
	// A test or a page about an advisory does not fix it, and nor does a revert of the fix.
	if !d.Written && (s.fixesNothing() || strings.HasPrefix(s.Title, "Revert ")) {
		return
	}
	var named []string
	for i, entry := range d.Entries {
		d.Entries[i].Advisories = AdvisoriesIn(entry.Text, entry.Migration)
		named = append(named, d.Entries[i].Advisories...)
	}
	first := max(0, slices.IndexFunc(d.Entries, func(e changelog.Entry) bool {
		return e.Kind == changelog.Security || e.Advisories != nil
	}))
	for _, id := range AdvisoriesIn(ownMessages(s)...) {
		if !slices.Contains(named, id) {
			d.Entries[first].Advisories = append(d.Entries[first].Advisories, id)
		}
	}
}

// markAsSecurity makes a security entry of one that has advisories.
func markAsSecurity(entry *changelog.Entry, d *Decision) {
	if entry.Kind == changelog.Added && !entry.KindGuessed && !entry.Breaking && entry.Bump == 0 {
		entry.Bump = changelog.Minor // it is still a feature
	}
	entry.Kind, entry.KindGuessed = changelog.Security, false
	d.record("kind", string(entry.Kind), "it names "+strings.Join(entry.Advisories, ", "))
}

// LinkAdvisories links the ids that Markdown has outside code and links.
func LinkAdvisories(text string) string {
	text, _ = linkAdvisories(text)
	return text
}

// linkAdvisories also returns the ids that now have a link.
func linkAdvisories(text string) (_ string, linked []string) {
	text = advisoryOrMarkup().ReplaceAllStringFunc(text, func(match string) string {
		found := AdvisoriesIn(match)
		if match[0] != '`' {
			linked = append(linked, found...)
		}
		if len(found) == 1 && strings.EqualFold(found[0], match) {
			return advisoryLink(found[0])
		}
		return match
	})
	return text, linked
}

// withAdvisories links the ids that the text has, and adds the others.
func withAdvisories(text string, ids []string) string {
	text, linked := linkAdvisories(text)
	var links []string
	for _, id := range ids {
		if !slices.Contains(linked, id) {
			links = append(links, advisoryLink(id))
		}
	}
	return markdown.Aside(text, strings.Join(links, ", "))
}

func advisoryLink(id string) string {
	if strings.HasPrefix(id, "CVE") {
		return "[" + id + "](https://www.cve.org/CVERecord?id=" + id + ")"
	}
	return "[" + id + "](https://github.com/advisories/" + id + ")"
}
