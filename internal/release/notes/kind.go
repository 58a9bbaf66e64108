package notes

import (
	"cmp"
	"slices"
	"strings"

	"github.com/relnotes/relnotes/changelog"
	"github.com/relnotes/relnotes/internal/config"
	"github.com/relnotes/relnotes/internal/text/classify"
)

// kindDecision is a kind and the rule that gave it.
type kindDecision struct {
	kind    changelog.Kind
	rule    string
	guessed bool
}

// kindOfType returns "" for a type that is no kind's.
func kindOfType(typ string) changelog.Kind {
	if topic := classify.TopicOfType(typ); topic.Kind() {
		return changelog.Kind(topic)
	}
	return ""
}

// kindOfChange is the kind of the entries whose own note doesn't tell.
func (r *rules) kindOfChange(s *changeFacts) kindDecision {
	for _, labels := range s.labels {
		if kind, label := kindOfLabels(r.Config.Labels, labels); label != "" {
			return kindDecision{kind: kind, rule: "the label " + label}
		}
	}
	if s.trailer != "" {
		return kindDecision{kind: cmp.Or(kindOfType(s.trailer), changelog.Changed), rule: "the trailer Changelog: " + s.trailer}
	}
	if s.Landing != nil && classify.IsAdvisoryMerge(s.Landing.Subject) {
		return kindDecision{kind: changelog.Security, rule: "it was merged from a security advisory's private fork"}
	}
	// "chore" and no type at all leave it to the wording. So does "security" on a test, which fixes nothing.
	if typ := s.title.Type; typ != "" && typ != "chore" && (typ != "security" || !s.fixesNothing()) {
		return kindDecision{kind: cmp.Or(kindOfType(typ), changelog.Changed), rule: "the title's type, " + typ}
	}
	return guessKind(s)
}

// kindOfLabels returns the kind that takes precedence, and its label. The config's labels come first.
func kindOfLabels(configured config.Labels, labels []string) (changelog.Kind, string) {
	if len(labels) == 0 {
		return "", ""
	}
	for _, topic := range classify.Kinds() {
		if label := findLabel(labels, *configured.Of(changelog.Kind(topic)), nil); label != "" {
			return changelog.Kind(topic), label
		}
	}
	topics := make([]classify.Topic, len(labels))
	for i, label := range labels {
		topics[i] = classify.TopicOfLabel(label)
	}
	for _, topic := range classify.Kinds() {
		if at := slices.Index(topics, topic); at >= 0 {
			return changelog.Kind(topic), labels[at]
		}
	}
	return "", ""
}

func kindOfNote(n note, ofChange kindDecision) kindDecision {
	switch topic := classify.TopicOfNote(n.typ, n.section); {
	case topic.Kind():
		return kindDecision{kind: changelog.Kind(topic), rule: n.typeRule()}
	case topic == classify.Dependencies:
		return kindDecision{kind: changelog.Changed, rule: n.typeRule()}
	}
	if ofChange.guessed {
		return cmp.Or(kindInWords(n.text), ofChange)
	}
	return ofChange
}

// kindInWords returns the zero value if the wording suggests nothing.
func kindInWords(text string) kindDecision {
	if kind, words := classify.GuessKind(text); kind != "" {
		return kindDecision{changelog.Kind(kind), `guessed from the wording, "` + words + `"`, true}
	}
	return kindDecision{}
}

// guessKind guesses for the change as a whole, where nothing declares a kind.
func guessKind(s *changeFacts) kindDecision {
	if s.botUpdate && strings.Contains(strings.ToLower(s.Title), "[security]") {
		return kindDecision{changelog.Security, "guessed from the bot's [security] mark", true}
	}
	guess := kindInWords(s.title.Text)
	if guess.kind == changelog.Security && s.fixesNothing() {
		return kindDecision{changelog.Changed, "it names a vulnerability, but changes nothing that users get", true}
	}
	if line := s.feature; line != nil && !line.standalone && (guess.kind == "" || guess.kind == changelog.Added) {
		// Nobody reviews the list in a squash's message.
		return kindDecision{changelog.Added, `its commit "feat: ` + line.Text + `"`, s.isSquash() && guess.kind == ""}
	}
	if guess.kind != "" {
		return guess
	}
	// Later commits fix up the first, so only that one speaks for the change.
	if len(s.Commits) > 0 {
		if typ := classify.Conventional(s.Commits[0].Subject).Type; typ == "feat" || typ == "fix" {
			return kindDecision{kindOfType(typ), "guessed from its first commit's type, " + typ, true}
		}
	}
	// A branch such as "remove-dial" only repeats a title whose wording was weighed above.
	if kind := kindOfType(firstWord(s.HeadRef)); kind != "" && kind != changelog.Removed {
		return kindDecision{kind, "guessed from the branch's name, " + s.HeadRef, true}
	}
	return kindDecision{changelog.Changed, "nothing says otherwise", true}
}

// fixesNothing reports whether a change is only tests, docs or CI, by its files or by its own word.
// Tests may lie in source files, as Rust's do.
func (s *changeFacts) fixesNothing() bool {
	return len(s.files) > 0 && !classify.ChangesProduct(s.files) || classify.SaysTestsOnly(s.title.Title)
}

func firstWord(text string) string {
	if end := strings.IndexAny(text, "/-_ "); end >= 0 {
		return text[:end]
	}
	return text
}
