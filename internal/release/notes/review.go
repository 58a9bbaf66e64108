package notes

import (
	"slices"

	"github.com/relnotes/relnotes/changelog"
	"github.com/relnotes/relnotes/internal/repo/history"
	"github.com/relnotes/relnotes/internal/text/classify"
)

// Review is the decision on one change, with what its author could still fix.
type Review struct {
	*Decision
	// EmptyBlock is set if the description has a release-note block with nothing in it.
	EmptyBlock bool
	// TypedTitle is set for a Conventional Commits title, which is written to be a note.
	TypedTitle bool
	// SkipLabel is the label that leaves the change out, if any.
	SkipLabel string
	// KindLabels has the first label of each kind. It is empty if typed blocks settle the kinds.
	KindLabels map[changelog.Kind]string
}

// ReviewOf decides one change on its own.
func ReviewOf(change *history.Change, scope Scope) (Review, error) {
	result, err := Decide([]*history.Change{change}, scope)
	if err != nil {
		return Review{}, err
	}
	own := pullRequestsOf(change)[0]
	written := writtenFor(change, scope.Written.Notes[change])
	review := Review{
		Decision:   result.Decisions[0],
		EmptyBlock: len(written.notes) == 0 && written.none == "" && len(readDescription(own.Body).blocks) > 0,
		TypedTitle: readTitle(change).Type != "",
		KindLabels: map[changelog.Kind]string{},
	}
	if review.Omitted == SkipLabel {
		labels := slices.Concat(own.Labels, change.Labels)
		review.SkipLabel = findLabel(labels, scope.Config.Skip.Labels, classify.IsSkipLabel)
	}
	untyped := func(n note) bool { return n.typ == "" && n.section == "" }
	if len(written.notes) > 0 && !slices.ContainsFunc(written.notes, untyped) {
		return review, nil
	}
	for _, label := range slices.Backward(own.Labels) {
		if kind, _ := kindOfLabels(scope.Config.Labels, []string{label}); kind != "" {
			review.KindLabels[kind] = label
		}
	}
	return review, nil
}
