package history

import (
	"context"
	"slices"

	"github.com/relnotes/relnotes/internal/git"
	"github.com/relnotes/relnotes/internal/text/link"
)

// Router says which components each of the changes may concern. Their files and labels are filled in.
type Router func(changes []*Change) (map[*Change][]*Component, error)

// routes has the trunk's changes, read once and assigned to the components that they concern.
type routes struct {
	graph *graph
	links link.Links
	// trunk has the landings of each step.
	trunk [][]*landing
	// steps has, in order, the steps that concern each routed component.
	steps map[*Component][]int
	// concerned has the components of each change on the trunk, by its commits.
	concerned map[string][]*Component
}

// RoutedChanges is like Changes, but may leave out of a routed component's ranges what the router does not
// give it. The ranges of many components overlap, so that reading each in full costs components times commits.
func (h *History) RoutedChanges(ctx context.Context, ranges []Range, routed []*Component,
	router Router) ([][]*Change, error) {
	g, err := h.loadWhole(ctx, endsOf(ranges)...)
	if err != nil || len(g.trunk) == 0 {
		return nil, err
	}
	reader, tip := h.newReader(), g.trunk[len(g.trunk)-1]
	landings := landingsOf(tip, between(tip), h.Links)
	if err := reader.identify(ctx, landings); err != nil {
		return nil, err
	}
	changes := collect(landings, reader.prs, h.Links)
	if err := reader.files.fill(ctx, h.Git, changes); err != nil {
		return nil, err
	}
	concerned, err := router(changes)
	if err != nil {
		return nil, err
	}
	reader.routes = &routes{g, h.Links, make([][]*landing, len(g.trunk)+1), map[*Component][]int{},
		map[string][]*Component{}}
	reader.routes.distribute(landings, changes, routed, concerned)
	return reader.changes(ctx, ranges)
}

func (r *routes) distribute(
	landings []*landing, changes []*Change, routed []*Component, concerned map[*Change][]*Component,
) {
	for _, l := range landings {
		r.trunk[l.step] = append(r.trunk[l.step], l)
	}
	for _, component := range routed {
		r.steps[component] = nil
	}
	for _, change := range changes {
		for _, commit := range change.Messages() {
			r.concerned[commit.ID] = append(r.concerned[commit.ID], concerned[change]...)
			for _, component := range concerned[change] {
				if steps, ok := r.steps[component]; ok {
					r.steps[component] = append(steps, r.graph.byID[commit.ID].step)
				}
			}
		}
	}
	for component, steps := range r.steps {
		slices.Sort(steps)
		r.steps[component] = slices.Compact(steps)
	}
}

// wholeSteps returns the steps of the trunk, first to last, that lie wholly in a range.
// It reports false if there are none, or the component is not routed.
func (r *routes) wholeSteps(of Range) (first, last int, ok bool) {
	if r == nil {
		return 0, 0, false
	}
	for n := r.graph.byID[of.To.Commit]; n != nil && last == 0; n = n.firstParent() {
		if n.onTrunk {
			last = n.step
		}
	}
	first = lastStepIn(r.graph.byID[of.From.Commit], map[*node]bool{}) + 1
	_, routed := r.steps[of.Component]
	return first, last, routed && first <= last
}

// landings returns a range's landings without the whole steps that don't concern its component.
func (r *routes) landings(of Range) (landings []*landing, ok bool) {
	first, last, ok := r.wholeSteps(of)
	if !ok {
		return nil, false
	}
	from, to, steps := r.graph.byID[of.From.Commit], r.graph.byID[of.To.Commit], r.steps[of.Component]
	if first > 1 {
		tip := r.graph.trunk[first-2]
		landings = landingsOf(tip, between(tip, from), r.links)
	}
	for _, step := range positionsBefore(steps, last+1)[len(positionsBefore(steps, first)):] {
		landings = append(landings, r.trunk[step]...)
	}
	return append(landings, landingsOf(to, between(to, from, r.graph.trunk[last-1]), r.links)...), true
}

// lastStepIn returns the last step of the trunk that brought a commit which n contains, or 0.
func lastStepIn(n *node, seen map[*node]bool) (step int) {
	if n == nil || seen[n] {
		return 0
	}
	if n.step != 0 {
		return n.step
	}
	seen[n] = true
	for _, parent := range n.parents {
		step = max(step, lastStepIn(parent, seen))
	}
	return step
}

// keep drops the other components' changes from the whole steps, since one merge may bring many.
func (r *routes) keep(of Range, changes []*Change) []*Change {
	first, last, ok := r.wholeSteps(of)
	if !ok {
		return changes
	}
	return slices.DeleteFunc(changes, func(change *Change) bool {
		return !slices.ContainsFunc(change.Messages(), func(commit *git.Commit) bool {
			step := r.graph.byID[commit.ID].step
			return step < first || step > last || slices.Contains(r.concerned[commit.ID], of.Component)
		})
	})
}
