package history

import (
	"cmp"
	"container/heap"
	"math"
	"slices"

	"github.com/relnotes/relnotes/internal/git"
)

// node is a commit with its loaded parents. A parent that was not loaded is nil.
type node struct {
	*git.Commit
	parents []*node
	// generation is greater than that of every ancestor, whatever the clocks said.
	generation int
	// step is the position in the trunk, from 1, of the first commit there that contains this one, or 0.
	step    int
	onTrunk bool
	// reach is the step of the last commit of the trunk that this one contains, or 0.
	reach int
	// index is its position in the graph's nodes.
	index int
}

// nodeSet is some of one graph's commits, by index. The nil set is empty.
type nodeSet []bool

func (s nodeSet) has(n *node) bool { return n != nil && s != nil && s[n.index] }

func (s nodeSet) addAll(other nodeSet) {
	for i, has := range other {
		s[i] = s[i] || has
	}
}

func (n *node) firstParent() *node {
	if len(n.parents) == 0 {
		return nil
	}
	return n.parents[0]
}

// graph is commits in memory, so that many ranges cost one git process.
type graph struct {
	byID map[string]*node
	// nodes has parents before their children.
	nodes []*node
	// trunk is the line of first parents below the deepest commit, oldest first.
	// Most tags are on it, and what its commits contain is known without a search.
	trunk []*node

	ancestors    nodeSet
	ancestorsTip *node
}

func newGraph(commits []*git.Commit) *graph {
	g := &graph{byID: make(map[string]*node, len(commits)), nodes: make([]*node, 0, len(commits))}
	nodes := make([]node, len(commits))
	for i, commit := range slices.Backward(commits) {
		if g.byID[commit.ID] == nil {
			nodes[i].Commit, g.byID[commit.ID], g.nodes = commit, &nodes[i], append(g.nodes, &nodes[i])
		}
	}
	for _, n := range g.nodes {
		for _, id := range n.Parents {
			n.parents = append(n.parents, g.byID[id])
		}
	}
	for _, n := range g.nodes {
		setGeneration(n)
	}
	slices.SortStableFunc(g.nodes, func(a, b *node) int { return cmp.Compare(a.generation, b.generation) })
	if len(g.nodes) > 0 {
		g.numberTrunk()
	}
	return g
}

// hasAll is false for a nil graph.
func (g *graph) hasAll(ids []string) bool {
	return g != nil && !slices.ContainsFunc(ids, func(id string) bool { return g.byID[id] == nil })
}

func (g *graph) numberTrunk() {
	for n := g.nodes[len(g.nodes)-1]; n != nil; n = n.firstParent() {
		g.trunk = append(g.trunk, n)
	}
	slices.Reverse(g.trunk)
	for i, n := range g.trunk {
		n.step, n.onTrunk = i+1, true
	}
	for _, n := range slices.Backward(g.nodes) {
		for _, parent := range n.parents {
			if parent != nil && n.step != 0 && (parent.step == 0 || n.step < parent.step) {
				parent.step = n.step
			}
		}
	}
	for i, n := range g.nodes {
		if n.index = i; n.onTrunk {
			n.reach = n.step
		}
		for _, parent := range n.parents {
			if parent != nil {
				n.reach = max(n.reach, parent.reach)
			}
		}
	}
}

func setGeneration(n *node) int {
	if n == nil {
		return 0
	}
	if n.generation == 0 {
		for _, parent := range n.parents {
			n.generation = max(n.generation, setGeneration(parent))
		}
		n.generation++
	}
	return n.generation
}

// between returns the commits that to contains and none of from does. Any may be nil.
// It looks no further back than where they meet.
func between(to *node, from ...*node) map[*node]bool { return firstBetween(math.MaxInt, to, from...) }

// firstBetween is between, but stops once it has found most.
func firstBetween(most int, to *node, from ...*node) map[*node]bool {
	wanted := map[*node]bool{} // false for a commit that from contains
	var queue newestFirst
	pending := 0
	visit := func(n *node, want bool) {
		was, seen := wanted[n]
		switch {
		case n == nil:
		case !seen:
			wanted[n] = want
			heap.Push(&queue, n)
			if want {
				pending++
			}
		case was && !want:
			wanted[n] = false
			pending--
		}
	}
	visit(to, true)
	for _, n := range from {
		visit(n, false)
	}
	found := map[*node]bool{}
	for pending > 0 && len(found) < most {
		n := heap.Pop(&queue).(*node)
		if wanted[n] {
			found[n] = true
			pending--
		}
		for _, parent := range n.parents {
			visit(parent, found[n])
		}
	}
	return found
}

// contains reports whether ancestor is commit or comes before it.
func contains(commit, ancestor *node) bool {
	if commit == nil || ancestor == nil {
		return false
	}
	if viaTrunk := ancestor.step != 0 && ancestor.step <= commit.reach; viaTrunk || ancestor.onTrunk {
		return viaTrunk
	}
	// What is left is a way that avoids the trunk, through commits that reach as far as the ancestor does.
	seen := map[*node]bool{}
	for todo := []*node{commit}; len(todo) > 0; {
		n := todo[len(todo)-1]
		switch todo = todo[:len(todo)-1]; {
		case n == ancestor:
			return true
		case n == nil || n.onTrunk || n.generation <= ancestor.generation || n.reach < ancestor.reach || seen[n]:
		default:
			seen[n], todo = true, append(todo, n.parents...)
		}
	}
	return false
}

// ancestorsOf returns the commits that tip contains. It keeps the last answer, as every component asks about HEAD.
func (g *graph) ancestorsOf(tip *node) nodeSet {
	if g.ancestors == nil || g.ancestorsTip != tip {
		g.ancestors, g.ancestorsTip = g.newSet(), tip
		for i, n := range slices.Backward(g.nodes) {
			g.ancestors[i] = g.ancestors[i] || n == tip
			for _, parent := range n.parents {
				if g.ancestors[i] && parent != nil {
					g.ancestors[parent.index] = true
				}
			}
		}
	}
	return g.ancestors
}

// descendants returns the commits that contain start, start among them.
func (g *graph) descendants(start *node) nodeSet {
	found := g.newSet()
	for _, n := range g.nodes[start.index:] {
		found[n.index] = n == start || slices.ContainsFunc(n.parents, found.has)
	}
	return found
}

func (g *graph) newSet() nodeSet { return make(nodeSet, len(g.nodes)) }

type newestFirst []*node

func (q newestFirst) Len() int           { return len(q) }
func (q newestFirst) Less(i, j int) bool { return q[i].generation > q[j].generation }
func (q newestFirst) Swap(i, j int)      { q[i], q[j] = q[j], q[i] }
func (q *newestFirst) Push(n any)        { *q = append(*q, n.(*node)) }
func (q *newestFirst) Pop() any {
	last := (*q)[len(*q)-1]
	*q = (*q)[:len(*q)-1]
	return last
}
