package notes

import (
	"slices"
	"strings"

	"github.com/relnotes/relnotes/changelog"
	"github.com/relnotes/relnotes/ghsource"
	"github.com/relnotes/relnotes/internal/history"
	"github.com/relnotes/relnotes/internal/lazyre"
	"github.com/relnotes/relnotes/internal/mdtext"
)

const markerWords = `(?:breaking(?:[ -]changes?)?|action[ -]required)`

var (
	// A marker is set off from the sentence: by a colon, brackets or bold, or by capitals at the start.
	leadingMarker = lazyre.New(`^(?:⚠\x{FE0F}? *)?(?:(?i:\*\*\[?` + markerWords + `\]?[:!]?\*\*:?|\[` + markerWords + `\]:?|\(` + markerWords + `\):?|` + markerWords + ` ?[:!])|(?:BREAKING[ -]CHANGES?|ACTION REQUIRED)(?: -|[.,]|\b))\s*`)
	innerMarker   = lazyre.New(`(?m)(?:^[\s*-]*|[.:] +)(?:\*\*)?(BREAKING[ -]CHANGES?|ACTION REQUIRED)(?:\*\*)?[:!]|\[((?i:` + markerWords + `))\]`)
	footerEnd     = lazyre.New(`^(?:[A-Z][a-z]+(?:-[A-Za-z]+)+: |(?i:closes|fixes|resolves|refs):? +#|#+ |\(cherry picked)`)
)

var breakingLabels = []string{"breaking", "breakingchange", "breakingchanges", "releasenoteactionrequired", "actionrequired", "semvermajor", "backwardsincompatible", "backwardincompatible"}

func mayHaveMarker(text string) bool {
	text = strings.ToLower(text)
	return strings.Contains(text, "breaking") || strings.Contains(text, "required")
}

// cutBreakingMarker finds a marker in a note or a title, and drops it if it leads.
func cutBreakingMarker(text string) (rest, marker string) {
	if !mayHaveMarker(text) {
		return text, ""
	}
	if found := leadingMarker().FindString(text); found != "" {
		rest = text[len(found):]
		switch {
		case saysNone().MatchString(rest):
			return text, ""
		case rest == "":
			rest = text
		}
		return rest, strings.TrimSpace(found)
	}
	if match := innerMarker().FindStringSubmatch(text); match != nil {
		return text, match[1] + match[2]
	}
	return text, ""
}

func (r *rules) setBreaking(entry *changelog.Entry, s subject, n note, d *Decision) {
	marker, migration := markerInProse(s.Change)
	// Of several notes, those that declare the break own it.
	declares := func(n note) bool { return n.marker != "" || strings.HasPrefix(n.typ, "breaking") }
	if !declares(n) && slices.ContainsFunc(s.written.notes, declares) {
		return
	}
	rule := ""
	switch label := findLabel(s.labels, r.Config.Labels.Breaking, breakingLabels); {
	case strings.HasPrefix(n.typ, "breaking"):
		rule = "the block's type, " + n.typ
	case label != "":
		rule = "the label " + label
	case s.title.marker != "":
		rule = "the " + s.title.marker + " in its title"
	case n.marker != "":
		rule = "the marker " + n.marker + " in its note"
	case marker != "":
		rule = "the marker " + marker
	default:
		return
	}
	entry.Breaking = true
	if migration = mdtext.Note(migration); !strings.Contains(strings.ToLower(entry.Text), strings.ToLower(migration)) {
		entry.Migration = migration
	}
	d.record("breaking", "yes", rule)
}

// markerInProse looks in descriptions and commit messages, and returns the text
// that follows the marker as the migration note. Bots quote other projects' notes, so theirs don't count.
func markerInProse(change *history.Change) (marker, migration string) {
	if isBump(change) {
		return "", ""
	}
	var texts []string
	for _, pr := range pullRequestsOf(change) {
		texts = append(texts, pr.Body)
	}
	for _, commit := range change.Messages() {
		texts = append(texts, commit.Body)
		if match := conventional(commit.Subject); match.bang && marker == "" {
			marker = "! in the commit " + commit.ID[:7]
		}
	}
	for _, text := range texts {
		if !mayHaveMarker(text) {
			continue
		}
		prose := readDescription(text).prose
		for at, line := range prose {
			found := leadingMarker().FindString(line)
			if !isFooter(found, line) {
				continue
			}
			if migration = paragraph(append([]string{line[len(found):]}, prose[at+1:]...)); !saysNone().MatchString(migration) && (migration != "" || strings.ToUpper(found) == found) {
				return strings.TrimSpace(found) + " in its description", migration
			}
		}
	}
	return marker, ""
}

// isFooter is stricter than for notes, since wrapped prose can start a line with
// anything, and templates ask "Breaking change: yes/no".
func isFooter(marker, line string) bool {
	return marker != "" && strings.ToUpper(marker) == marker && (strings.ContainsAny(marker, ":*[") || strings.TrimSpace(line) == strings.TrimSpace(marker))
}

// paragraph returns the text up to a blank line, and a list that follows it.
func paragraph(lines []string) string {
	var kept []string
	for at, line := range lines {
		blank := strings.TrimSpace(line) == ""
		listFollows := at+1 < len(lines) && strings.HasPrefix(lines[at+1], "- ")
		if footerEnd().MatchString(line) || blank && len(kept) > 0 && !listFollows {
			break
		}
		if !blank || len(kept) > 0 {
			kept = append(kept, line)
		}
	}
	return strings.TrimSpace(strings.Join(kept, "\n"))
}

// pullRequestsOf returns the backport, if any, and then the change's own pull request.
func pullRequestsOf(change *history.Change) []ghsource.PullRequest {
	if change.Backport != nil {
		return []ghsource.PullRequest{*change.Backport, change.PullRequest}
	}
	return []ghsource.PullRequest{change.PullRequest}
}
