package history

import (
	"cmp"
	"context"

	"github.com/relnotes/relnotes/internal/base/sliceutil"
)

// Router says which components a change may concern. The ranges of a monorepo's components overlap,
// so that giving each all of its changes would cost components times commits.
type Router interface {
	// Routes reports whether the component gets only the changes that concern it.
	Routes(*Component) bool
	// Learn is shown changes, oldest first, before Concerned is asked about them. They have their files and labels.
	Learn([]*Change) error
	// Concerned returns each component once.
	Concerned(*Change) []*Component
}

// route returns the changes of each range. own has what was read for each.
func (h *reader) route(ranges []Range, own []*rangeChanges) ([][]*Change, error) {
	all := make([][]*Change, len(ranges))
	shares := map[*rangeChanges]map[*Component][]*Change{}
	for i, r := range own {
		if h.router == nil || !h.router.Routes(ranges[i].Component) {
			all[i] = r.changes
			continue
		}
		if shares[r] == nil {
			if err := h.router.Learn(r.changes); err != nil {
				return nil, err
			}
			shares[r] = map[*Component][]*Change{}
			for _, change := range r.changes {
				for _, component := range h.router.Concerned(change) {
					shares[r][component] = append(shares[r][component], change)
				}
			}
		}
		all[i] = shares[r][ranges[i].Component]
	}
	return all, nil
}

// trunk has the landings of the graph's trunk, read once, so that a range can skip those of other components.
type trunk struct {
	*reader
	// byStep has the landings of each step.
	byStep [][]*landing
	// steps has, in order, the steps that concern each component.
	steps map[*Component][]int
}

// readTrunk reads as much of the trunk as routed ranges span.
func (h *reader) readTrunk(ctx context.Context) (*trunk, error) {
	t := &trunk{reader: h, steps: map[*Component][]int{}}
	lowest, highest := len(h.graph.trunk)+1, 0
	for _, r := range h.distinct {
		if first, last, ok := t.wholeSteps(r); ok {
			lowest, highest = min(lowest, first), max(highest, last)
		}
	}
	if highest == 0 {
		return t, nil
	}
	tip := h.graph.trunk[highest-1]
	landings := landingsOf(tip, between(tip, h.graph.trunk[lowest-1].firstParent()), h.Links)
	h.loadFilesAhead(ctx, likelyDiffed(landings), h.closed())
	if err := h.identify(ctx, landings); err != nil {
		return nil, err
	}
	changes := collect(landings, h.prs, h.Links)
	if err := cmp.Or(h.awaitFiles(), h.files.fill(ctx, h.Git, changes)); err != nil {
		return nil, err
	}
	if err := h.router.Learn(changes); err != nil {
		return nil, err
	}
	t.byStep = make([][]*landing, highest+1)
	for _, l := range landings {
		t.byStep[l.step] = append(t.byStep[l.step], l)
	}
	for _, change := range changes {
		for _, component := range h.router.Concerned(change) {
			for _, commit := range change.Messages() {
				t.steps[component] = append(t.steps[component], h.graph.byID[commit.ID].step)
			}
		}
	}
	for component, steps := range t.steps {
		t.steps[component] = sliceutil.SortedSet(steps)
	}
	return t, nil
}

// wholeSteps returns the steps of the trunk, first to last, that lie wholly in a range.
// It reports false if there are none, or one of its components needs them all.
func (t *trunk) wholeSteps(of *rangeChanges) (first, last int, ok bool) {
	if t.router == nil || of.shippedFor != "" || !sliceutil.All(of.components, t.router.Routes) {
		return 0, 0, false
	}
	for n := t.graph.byID[of.To.Commit]; n != nil && last == 0; n = n.firstParent() {
		if n.onTrunk {
			last = n.step
		}
	}
	first = lastStepIn(t.graph.byID[of.From.Commit], map[*node]bool{}) + 1
	return first, last, first <= last
}

// landings returns a range's landings, without the whole steps that concern none of its components.
func (t *trunk) landings(of *rangeChanges) (landings []*landing) {
	from, to := t.graph.byID[of.From.Commit], t.graph.byID[of.To.Commit]
	first, last, ok := t.wholeSteps(of)
	if !ok {
		return landingsOf(to, between(to, from), t.Links)
	}
	if first > 1 {
		tip := t.graph.trunk[first-2]
		landings = landingsOf(tip, between(tip, from), t.Links)
	}
	var steps []int
	for _, component := range of.components {
		all := t.steps[component]
		steps = append(steps, positionsBefore(all, last+1)[len(positionsBefore(all, first)):]...)
	}
	for _, step := range sliceutil.SortedSet(steps) {
		landings = append(landings, t.byStep[step]...)
	}
	return append(landings, landingsOf(to, between(to, from, t.graph.trunk[last-1]), t.Links)...)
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
