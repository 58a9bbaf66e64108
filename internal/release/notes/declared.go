package notes

import (
	"strings"

	"github.com/relnotes/relnotes/changelog"
	"github.com/relnotes/relnotes/internal/base/lazyre"
	"github.com/relnotes/relnotes/internal/text/classify"
)

// declareBump gives an entry the bump that its fragment or a label declares.
func (r *rules) declareBump(entry *changelog.Entry, n note, s *changeFacts, d *Decision) {
	bump, rule := n.bump, n.source
	for _, labels := range s.labels {
		if bump == 0 {
			bump, rule = r.bumpOfLabels(labels)
		}
	}
	// The entry's kind is its title's, but every typed line counts for the version.
	if line := s.feature; line != nil && bump == 0 && !line.standalone &&
		!entry.Breaking && entry.Kind != changelog.Added {
		bump, rule = changelog.Minor, `its commit "feat: `+line.Text+`"`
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

var releaseAsFooter = lazyre.New(`(?i)^\s*release-as:\s*v?(\d\S*)\s*$`)

// releaseAs returns the version in the last "Release-As:" footer of the change's commits, or else of its description.
func releaseAs(s *changeFacts) (version string) {
	for _, m := range messagesOf(s) {
		if !strings.Contains(strings.ToLower(m.text), "release-as:") { // for speed: see BenchmarkGenerate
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
