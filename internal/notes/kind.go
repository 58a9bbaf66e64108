package notes

import (
	"regexp"
	"slices"
	"strings"

	"github.com/relnotes/relnotes/changelog"
	"github.com/relnotes/relnotes/internal/config"
	"github.com/relnotes/relnotes/internal/lazyre"
)

// kindNames are the labels, block types and commit types of each kind. Where a
// change has several, the first here wins.
var kindNames = []struct {
	kind  changelog.Kind
	names []string
}{
	{changelog.Security, strings.Fields("security sec vulnerability cve")},
	{changelog.Removed, strings.Fields("removed removal remove")},
	{changelog.Deprecated, strings.Fields("deprecated deprecation deprecate")},
	{changelog.Added, strings.Fields("added add feature features feat enhancement newfeature featurerequest new newresource newdatasource")},
	{changelog.Fixed, strings.Fields("fixed fix fixes bug bugs bugfix hotfix regression crash defect")},
	{changelog.Changed, strings.Fields("changed change improvement perf performance apichange dependencies dependency deps")},
}

func kindNamed(key string) (changelog.Kind, bool) {
	for _, k := range kindNames {
		if slices.Contains(k.names, key) {
			return k.kind, true
		}
	}
	return "", false
}

// LabelKind returns the kind that a label stands for. The config's labels come first.
func LabelKind(configured config.Labels, label string) (changelog.Kind, bool) {
	for _, k := range kindNames {
		if hasLabel(*configured.Of(k.kind), label) {
			return k.kind, true
		}
	}
	return kindNamed(labelKey(label))
}

func (r *rules) setKind(entry *changelog.Entry, s subject, n note, d *Decision) {
	kind, rule := r.declaredKind(s, n)
	if kind == "" {
		kind, rule = guessKind(s, n, d.Written)
		entry.KindGuessed = true
	}
	entry.Kind = kind
	d.record("kind", string(kind), rule)
}

func (r *rules) declaredKind(s subject, n note) (changelog.Kind, string) {
	if kind, ok := kindNamed(config.Key(n.typ)); ok {
		return kind, "the block's type, " + n.typ
	}
	if strings.HasPrefix(n.typ, "new-") {
		return changelog.Added, "the block's type, " + n.typ
	}
	if kind, label := r.kindByLabels(s.labels); label != "" {
		return kind, "the label " + label
	}
	if kind, ok := kindNamed(s.title.typ); ok {
		return kind, "the title's type, " + s.title.typ
	}
	if slices.Contains([]string{"refactor", "build", "style", "revert", "docs", "test", "ci"}, s.title.typ) {
		return changelog.Changed, "the title's type, " + s.title.typ
	}
	return "", ""
}

func (r *rules) kindByLabels(sets [][]string) (changelog.Kind, string) {
	for _, labels := range sets {
		for _, k := range kindNames {
			if label := findLabel([][]string{labels}, *r.Config.Labels.Of(k.kind), nil); label != "" {
				return k.kind, label
			}
		}
		for _, k := range kindNames {
			if label := findLabel([][]string{labels}, nil, k.names); label != "" {
				return k.kind, label
			}
		}
	}
	return "", ""
}

// wordings are tried in order on lower-case text without its scopes. The opening
// verb says most, so it goes before words further in.
var wordings = []struct {
	kind    changelog.Kind
	pattern func() *regexp.Regexp
}{
	{changelog.Security, lazyre.New(`\bcve-\d|\bghsa-|vulnerabilit|security (?:fix|issue|patch|update|advisory)`)},
	{changelog.Changed, lazyre.New(`^(?:revert|bump|upgrad)`)},
	{changelog.Fixed, lazyre.New(`^(?:(?:bug ?|hot)?fix(?:e[sd]|ing)?|bug|correct(?:s|ed|ing|ly)?|resolv(?:e[sd]?|ing)|prevent(?:s|ed|ing)?|avoid(?:s|ed|ing)?|handl(?:e[sd]?|ing)|ensur(?:e[sd]?|ing)|repair|restor(?:e[sd]?|ing)|don'?t|do not|stop|guard|properly|work ?around|make sure|add(?:s|ed|ing)? (?:a |the )?(?:missing|nil|null))\b`)},
	{changelog.Deprecated, lazyre.New(`^deprecat(?:e[sd]?|ing)\b|\b(?:is|are|as|been|now) deprecated\b`)},
	{changelog.Removed, lazyre.New(`^(?:remov(?:e[sd]?|ing)|drop(?:s|ped|ping)?|delet(?:e[sd]?|ing))\b|\b(?:is|are|been|was|were) removed\b`)},
	{changelog.Added, lazyre.New(`^(?:add(?:s|ed|ing)?|new|introduc(?:e[sd]?|ing)|implement(?:s|ed|ing)?|support(?:s|ed|ing)?|allow(?:s|ed|ing)?|enabl(?:e[sd]?|ing)|expos(?:e[sd]?|ing)|export(?:s|ed|ing)?|provid(?:e[sd]?|ing)|feature)\b`)},
	{changelog.Fixed, lazyre.New(`\b(?:(?:bug)?fix(?:es)?|bug|crash(?:es)?|panics?|nil|npe|leaks?|deadlock|race|regression|incorrect(?:ly)?|wrong(?:ly)?|broken|no longer)\b`)},
	{changelog.Added, lazyre.New(`\b(?:support(?:s|ed)?|adds?|new|now accepts|can now)\b`)},
}

func guessKind(s subject, n note, written bool) (changelog.Kind, string) {
	texts := []string{s.title.text}
	if written {
		texts = []string{n.text, s.title.text}
	}
	for _, text := range texts {
		text, _, _ = strings.Cut(strings.ToLower(text), "\n")
		// A scope may say it ("New resource: x"), or the words after it may.
		parts := append([]string{text}, afterScopes(text)...)
		for _, wording := range wordings {
			for _, part := range parts {
				if word := wording.pattern().FindString(part); word != "" {
					return wording.kind, "guessed from the wording, \"" + word + "\""
				}
			}
		}
	}
	if kind, ok := kindNamed(strings.ToLower(firstWord(s.HeadRef))); ok {
		return kind, "guessed from the branch's name, " + s.HeadRef
	}
	return changelog.Changed, "nothing says otherwise"
}

func firstWord(text string) string {
	if end := strings.IndexAny(text, "/-_ "); end >= 0 {
		return text[:end]
	}
	return text
}
