package release

import (
	"slices"
	"strings"

	"github.com/relnotes/relnotes/changelog"
	"github.com/relnotes/relnotes/internal/base/report"
	"github.com/relnotes/relnotes/internal/git"
	"github.com/relnotes/relnotes/internal/release/notes"
	"github.com/relnotes/relnotes/internal/release/overrides"
	"github.com/relnotes/relnotes/internal/repo/history"
	"github.com/relnotes/relnotes/internal/text/cite"
	"github.com/relnotes/relnotes/internal/text/link"
	"github.com/relnotes/relnotes/internal/text/version"
)

// Explanation is what became of one change, or of an entry that was written by hand.
type Explanation struct {
	changelog.Refs
	Title string `json:"title"`
	// Commit is empty for an entry written by hand.
	Commit  string         `json:"commit"`
	Found   string         `json:"found"`
	Reasons []notes.Reason `json:"reasons"`
	// Name is "#123", or the start of a commit's id.
	Name string `json:"-"`
	// Outcome is where the finished notes list the change, or why they don't.
	Outcome string `json:"-"`
}

// Explain returns the reasons behind a release's notes. only, if not empty, is
// a pull request's number or URL, or the start of a commit's id.
func (n *Notes) Explain(only string) ([]Explanation, error) {
	number, _ := link.ParseNumber(only)
	explanations := []Explanation{}
	used := make([]bool, len(n.Edits.Effects))
	for _, d := range n.Decisions {
		reasons := slices.Clone(d.Reasons)
		for i, effect := range n.Edits.Effects {
			if isAbout(effect.Refs, d.Change) {
				reasons, used[i] = append(reasons, reasonOf(effect)), true
			}
		}
		if c := d.Change; only == "" || c.Is(number) || hasCommit(c, only, number != 0) {
			explanations = append(explanations, Explanation{
				Refs: withEmptyLists(c.Refs()), Name: c.Name(), Title: c.Title,
				Commit: c.Landing.ID, Found: c.Found, Reasons: reasons, Outcome: n.outcomeOf(d),
			})
		}
	}
	for i, effect := range n.Edits.Effects {
		if !used[i] && (only == "" || effect.Cites(number)) {
			found := "by hand"
			if effect.ByModel {
				found = "by the model"
			}
			explanations = append(explanations, Explanation{
				Refs:  withEmptyLists(changelog.Refs{PRs: effect.PRs}),
				Found: found, Reasons: []notes.Reason{reasonOf(effect)},
			})
		}
	}
	if only != "" && len(explanations) == 0 {
		return nil, report.Refusef("%s is not in %s; `relnotes find %s` says which release has it", only, n.Range,
			strings.TrimPrefix(only, "#"))
	}
	return explanations, nil
}

func (n *Notes) outcomeOf(d *notes.Decision) string {
	refs, reason := d.Change.Refs(), d.Omitted
	if at := slices.IndexFunc(n.Release.Entries, func(e changelog.Entry) bool { return e.Overlaps(refs) }); at >= 0 {
		entry := n.Release.Entries[at]
		outcome := string(entry.Kind)
		if entry.Breaking {
			outcome += ", breaking"
		}
		if entry.Area != changelog.General {
			outcome += ", " + entry.Area
		}
		return outcome
	}
	if at := slices.IndexFunc(n.Release.Omitted, func(o changelog.Omission) bool { return o.Overlaps(refs) }); at >= 0 {
		reason = n.Release.Omitted[at].Reason
	}
	return "omitted: " + reason
}

func reasonOf(effect overrides.Effect) notes.Reason {
	if effect.ByModel {
		return notes.Reason{Topic: "model", Value: effect.What, Rule: effect.File}
	}
	return notes.Reason{Topic: "override", Value: effect.What, Rule: effect.File}
}

// withEmptyLists keeps the JSON's lists from being null.
func withEmptyLists(refs changelog.Refs) changelog.Refs {
	refs.PRs, refs.Backports = append([]int{}, refs.PRs...), append([]int{}, refs.Backports...)
	return refs
}

func hasCommit(change *history.Change, start string, mayBeNumber bool) bool {
	shortest := 4 // as in git
	if mayBeNumber {
		shortest = cite.ShortCommit
	}
	return len(start) >= shortest && slices.ContainsFunc(change.Messages(), func(c *git.Commit) bool {
		return strings.HasPrefix(c.ID, strings.ToLower(start))
	})
}

// IsVersion reports whether an argument names a release, and not a change.
func IsVersion(argument string) bool {
	_, _, ok := version.SplitTag(argument)
	return ok || strings.EqualFold(argument, "unreleased") || strings.EqualFold(argument, history.Latest)
}
