package history

import (
	"cmp"
	"slices"
	"strings"

	"github.com/relnotes/relnotes/ghsource"
	"github.com/relnotes/relnotes/internal/config"
	"github.com/relnotes/relnotes/internal/git"
	"github.com/relnotes/relnotes/internal/lazyre"
)

// ownWordingFrom is how many words a backport's title needs to count as its own wording.
const ownWordingFrom = 4

var pickedFrom = lazyre.New(`cherry[- ]picked from commit ([0-9a-f]{40,64})`)

// suspect is a change that may be a backport.
type suspect struct {
	change  *Change
	wording backportWording
	// originals are the pull requests that it repeats; evidence says how that is known.
	originals []int
	evidence  string
	// hasOwnWork is set if some of its commits are in none of the originals.
	hasOwnWork bool
}

// suspectOf returns nil for a change that nothing marks as a backport. In a patch
// release any change may be one.
func suspectOf(change *Change, inPatch bool) *suspect {
	if change.Void != nil && change.Void.Reason != Merge || change.Number == 0 && isMerge(change.Landing) {
		return nil
	}
	wording := readBackport(change)
	picked := slices.ContainsFunc(change.Commits, func(c *git.Commit) bool { return strings.Contains(c.Body, "picked from commit") })
	if !inPatch && !picked && !wording.marked && len(wording.likely) == 0 {
		return nil
	}
	return &suspect{change: change, wording: wording}
}

// findOriginals goes by the numbers that the change names, then by its commits,
// then by its title. base, if not nil, is the release before: what that contains needs no backport.
func (s *suspect) findOriginals(x *index, facts *facts, base *node) {
	earlier := func(original *Change) bool {
		return original != nil && original.Number != s.change.Number && !original.Landing.Date.After(s.change.Landing.Date) &&
			!contains(base, x.graph.byID[original.Landing.ID])
	}
	s.evidence = "it names the original"
	for _, n := range s.wording.sure {
		if !facts.denies(n) {
			s.add(n, x)
		}
	}
	for _, n := range s.wording.likely {
		pr, known := facts.known[n]
		if earlier(x.byPR[n]) || known && x.byPR[n] == nil && (s.wording.marked || config.Key(pr.Title) == config.Key(s.wording.title)) {
			s.add(n, x)
		}
	}
	if len(s.originals) > 0 {
		return
	}

	s.evidence = "it has the original's commits"
	copied := 0
	for _, commit := range s.change.Commits {
		if original := x.originalOf(commit); earlier(original) {
			s.add(original.Number, x)
			copied++
		}
	}
	namesake := x.byTitle[config.Key(s.wording.title)]
	if earlier(namesake) && len(s.originals) == 0 && s.wording.marked && len(strings.Fields(s.wording.title)) >= ownWordingFrom {
		s.evidence = "it has the original's title"
		s.add(namesake.Number, x)
	}
	// A backport often needs a commit or two more to fit its branch.
	const commitsPerCopy = 3
	s.hasOwnWork = copied > 0 && copied < len(s.change.Commits)
	if len(s.originals) == 1 && (copied*commitsPerCopy >= len(s.change.Commits) || x.byPR[s.originals[0]] != nil && alike(x.byPR[s.originals[0]].Title, s.wording.title)) {
		s.hasOwnWork = false
	}
}

// add notes an original. A backport of a backport is one of the first original.
func (s *suspect) add(number int, x *index) {
	numbers := []int{number}
	if step := x.byPR[number]; step != nil {
		if first := readBackport(step).sure; len(first) > 0 {
			numbers = first
		}
	}
	for _, n := range numbers {
		if !slices.Contains(s.originals, n) && n != s.change.Number {
			s.originals = append(s.originals, n)
		}
	}
}

func (x *index) originalOf(commit *git.Commit) *Change {
	if strings.Contains(commit.Body, "picked from commit") {
		if match := pickedFrom().FindStringSubmatch(commit.Body); match != nil && x.owners[match[1]] != nil {
			return x.owners[match[1]]
		}
	}
	return x.byPrint[fingerprintOf(commit)]
}

func alike(a, b string) bool {
	a, b = config.Key(a), config.Key(b)
	return strings.Contains(a, b) || strings.Contains(b, a)
}

// resolve returns the changes that stand for the suspect: one for each original,
// and the suspect itself if it has none, or work of its own.
func (s *suspect) resolve(x *index, facts *facts, inRange map[int]*Change) []*Change {
	carrier := s.change
	var changes []*Change
	for _, n := range s.originals {
		if inner := inRange[n]; inner != nil && carrier.Void != nil { // it was merged, not picked
			inner.Backport = &carrier.PullRequest
		} else {
			changes = append(changes, s.backportOf(n, x.byPR[n], facts))
		}
	}
	if len(s.originals) > 0 && !s.hasOwnWork {
		return changes
	}
	if s.wording.marked && len(s.wording.likely) == 0 {
		carrier.Title = cmp.Or(s.wording.title, carrier.Title)
	}
	return append(changes, carrier)
}

func (s *suspect) backportOf(number int, landed *Change, facts *facts) *Change {
	carrier := s.change
	original := ghsource.PullRequest{Number: number}
	if landed != nil {
		original = landed.PullRequest
	}
	backport := *carrier
	backport.PullRequest, backport.Backport, backport.Void = facts.describe(original), &carrier.PullRequest, nil
	backport.original, backport.sharesLanding = landed, len(s.originals) > 1 || s.hasOwnWork
	backport.Found = "its backport " + carrier.Name() + ": " + s.evidence
	backport.Bot = backport.Bot || IsBot(backport.Author) || landed != nil && len(landed.Commits) > 0 && IsBot(landed.Commits[0].Author.Name)
	if backport.sharesLanding && landed != nil {
		backport.Commits = landed.Commits
	}
	if !backport.sharesLanding && len(strings.Fields(s.wording.title)) >= ownWordingFrom && !alike(s.wording.title, backport.Title) {
		backport.Title = s.wording.title
	}
	if backport.Title == "" && s.wording.title == "" && len(carrier.Commits) == 1 && carrier.Commits[0] != carrier.Landing {
		backport.Title = named(carrier.Commits[0]).Title
	}
	backport.Title = cmp.Or(backport.Title, s.wording.title, carrier.Title)
	return &backport
}
