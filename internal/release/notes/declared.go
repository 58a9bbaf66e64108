package notes

import (
	"slices"
	"strings"

	"github.com/relnotes/relnotes/changelog"
	"github.com/relnotes/relnotes/internal/base/lazyre"
	"github.com/relnotes/relnotes/internal/base/sliceutil"
	"github.com/relnotes/relnotes/internal/config"
	"github.com/relnotes/relnotes/internal/git"
	"github.com/relnotes/relnotes/internal/repo/history"
	"github.com/relnotes/relnotes/internal/text/classify"
	"github.com/relnotes/relnotes/internal/text/spelling"
)

// declareBump gives an entry the bump that its fragment or a label declares.
func (r *rules) declareBump(entry *changelog.Entry, n note, s *changeFacts, d *Decision) {
	bump, rule := n.bump, n.source
	for _, labels := range s.labels {
		if bump == 0 {
			bump, rule = r.bumpOfLabels(labels)
		}
	}
	// The entry's kind is its title's, but a feature among its commits counts for the version.
	if line := s.feature; line != nil && bump == 0 && !line.standalone &&
		!entry.Breaking && entry.Kind != changelog.Added {
		if commit := `its commit "feat: ` + line.Text + `"`; entry.Kind == changelog.Fixed && s.isSquash() {
			d.record("bump", changelog.Patch.String(), "it was squashed as a fix, which outranks "+commit)
		} else {
			bump, rule = changelog.Minor, commit
		}
	}
	if bump != 0 {
		entry.Bump = bump
		d.record("bump", bump.String(), rule)
	}
}

// bumpOfLabels returns the largest bump that one of the labels declares.
func (r *rules) bumpOfLabels(labels []string) (bump changelog.Bump, rule string) {
	labelsOf := r.Config.Labels
	for i, configured := range [][]string{labelsOf.Major, labelsOf.Minor, labelsOf.Patch} {
		bump := changelog.Major - changelog.Bump(i)
		builtIn := func(label string) bool { return classify.BumpOfLabel(label) == bump.String() }
		if label := findLabel(labels, configured, builtIn); label != "" {
			return bump, "the label " + label
		}
	}
	return 0, ""
}

// changelogTrailers returns the values of a commit's Changelog trailers, by which GitLab chooses and groups entries.
func changelogTrailers(commit *git.Commit) (values []string) {
	if strings.Contains(commit.Body, "hangelog:") { // for speed: see BenchmarkGenerate
		for value := range commit.Trailers("Changelog") {
			values = append(values, strings.ToLower(value))
		}
	}
	return values
}

// changelogTrailer returns the value among the change's trailers whose kind takes precedence, or "".
func changelogTrailer(change *history.Change) string {
	var values []string
	for _, commit := range change.Messages() {
		values = append(values, changelogTrailers(commit)...)
	}
	if values == nil {
		return ""
	}
	for _, topic := range classify.Kinds() {
		if at := slices.IndexFunc(values, func(value string) bool { return classify.TopicOfType(value) == topic }); at >= 0 {
			return values[at]
		}
	}
	if slices.Contains(values, "other") {
		return "other"
	}
	return ""
}

// declinesChangelog reports whether each of the change's commits has a trailer such as "Changelog: skip", and no other.
func declinesChangelog(change *history.Change) bool {
	return len(change.Commits) > 0 && sliceutil.All(change.Commits, func(commit *git.Commit) bool {
		values := changelogTrailers(commit)
		return values != nil && len(commit.ListItems()) <= len(values) && sliceutil.All(values, func(value string) bool {
			return classify.SaysNone(value) || value == "skip" || value == "ignore"
		})
	})
}

var releaseAsFooter = lazyre.New(`(?i)^\s*release-as:\s*v?(\d\S*)\s*$`)

// releaseAs returns the version in the last "Release-As:" footer of the change's commits, or else of its description.
func releaseAs(s *changeFacts) (version string) {
	for _, m := range messagesOf(s) {
		if !spelling.ContainsAny(m.text, "release-as:") { // for speed: see BenchmarkGenerate
			continue
		}
		for _, line := range readDescription(m.text).prose {
			if match := releaseAsFooter().FindStringSubmatch(line); match != nil {
				version = match[1]
			}
		}
	}
	return version
}

// findLabel returns the first label that the config names, in any letter case, or that builtIn accepts.
func findLabel(labels, configured []string, builtIn func(label string) bool) string {
	for _, label := range labels {
		if hasLabel(configured, label) || builtIn != nil && builtIn(label) {
			return label
		}
	}
	return ""
}

func hasLabel(labels []string, label string) bool {
	return slices.ContainsFunc(labels, func(l string) bool { return strings.EqualFold(strings.TrimSpace(l), label) })
}

// labelTopic splits "area/provider/aws" or "provider: aws" into its families and its last word.
func labelTopic(label string) (families []string, name string) {
	parts := strings.FieldsFunc(strings.ToLower(label), func(r rune) bool { return r == '/' || r == ':' })
	for i := range parts {
		parts[i] = strings.TrimSpace(parts[i])
	}
	if len(parts) == 0 {
		return nil, ""
	}
	return parts[:len(parts)-1], parts[len(parts)-1]
}

// NamesComponent reports whether a label is one of the component's own.
func NamesComponent(component config.Component, label string) bool {
	families, name := labelTopic(label)
	ofPart := len(families) == 1 &&
		slices.Contains([]string{"area", "component", "pkg", "package", "module"}, families[0])
	return hasLabel(component.Labels, label) ||
		ofPart && component.Name != "" && spelling.Key(name) == spelling.Key(component.Name)
}
