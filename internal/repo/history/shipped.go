package history

import (
	"context"
	"slices"
)

// Repeats is what a release does with the changes that patch releases of the line before have shipped.
type Repeats int

// The habits. What the previous release itself has is never listed again.
const (
	KeepRepeats Repeats = iota
	// MarkRepeats lists them too, and sets their RepeatedIn.
	MarkRepeats
	OmitRepeats
)

func (h *History) repeatsOf(component *Component) Repeats {
	switch {
	case h.Config.OmitsRepeatedBackports():
		return OmitRepeats
	case h.Config.RepeatedBackports != "" || h.Habit == nil:
		return KeepRepeats
	default:
		return h.Habit(component)
	}
}

// addShipped adds what the previous release has on a branch of its own and, if that matters, what its line's last
// patch before r has. What came out after r is no reason to leave anything out of it.
func (h *reader) addShipped(r Range) (shipped []*rangeChanges) {
	inTime := func(tag Tag) bool { return !r.Tagged() || !tag.Date.After(r.Tag.Date) }
	if r.Previous.Commit == "" {
		return nil
	}
	last := r.Previous
	if h.repeatsOf(r.Component) != KeepRepeats && (r.Unreleased() || !last.Version.SameLine(r.Tag.Version)) {
		for _, tag := range r.Component.Releases {
			if v := tag.Version; v.Stable() && inTime(tag) && v.SameLine(last.Version) && v.Order(last.Version) > 0 {
				last = tag
			}
		}
	}
	for _, tag := range slices.CompactFunc([]Tag{r.Previous, last}, func(a, b Tag) bool { return a.Commit == b.Commit }) {
		ends := []string{r.To.Commit, tag.Commit}
		isAncestor := h.skeleton.hasAll(ends) && contains(h.skeleton.byID[ends[0]], h.skeleton.byID[ends[1]])
		if inTime(tag) && !isAncestor {
			branch := Range{Target: Target{r.Component, tag}, From: r.To, To: Point{tag.Name, tag.Commit}}
			shipped = append(shipped, h.add(branch, r.From.Commit))
		}
	}
	return shipped
}

// markShipped replaces each range's changes that other branches have shipped with copies that say so.
func (h *reader) markShipped(ctx context.Context, ranges []Range, all [][]*Change, shipped [][]*rangeChanges) error {
	var pairs []twoSides
	for i := range ranges {
		for _, branch := range shipped[i] {
			pairs = append(pairs, twoSides{all[i], branch.changes})
		}
	}
	patches, err := h.patchIDs(ctx, pairs...)
	if err != nil {
		return err
	}
	for i, r := range ranges {
		for _, branch := range shipped[i] {
			set := newChangeSet(patches, branch.changes)
			set.graph, set.tip = h.graph, h.graph.byID[branch.To.Commit]
			all[i] = slices.Clone(all[i])
			for at, change := range all[i] {
				if change.Excluded != nil || !set.Has(change) {
					continue
				}
				all[i][at] = new(*change)
				all[i][at].markShipped(r, branch.Tag, h.repeatsOf(r.Component))
			}
		}
	}
	return nil
}

func (c *Change) markShipped(r Range, by Tag, habit Repeats) {
	if by.Commit == r.Previous.Commit {
		c.Excluded = &Exclusion{AlreadyReleased, r.Previous.Name + " has it too, from a branch of its own"}
	} else if c.RepeatedIn = by.Name; habit == OmitRepeats {
		c.Excluded = &Exclusion{AlreadyReleased, "it had shipped by " + by.Name + ", and repeated-backports is omit"}
	}
}
