package component

import (
	"cmp"
	"slices"
	"strings"

	"github.com/relnotes/relnotes/internal/base/sliceutil"
	"github.com/relnotes/relnotes/internal/repo/history"
	"github.com/relnotes/relnotes/internal/text/classify"
	"github.com/relnotes/relnotes/internal/text/version"
)

// joinRenamed makes one component of the prefixes that are one line of releases: their versions count on
// from each other, and nothing says that they are for different files. It works back from the youngest,
// which is the one that today's files name.
func (s *Set) joinRenamed() error {
	lines := slices.DeleteFunc(slices.Clone(s.All),
		func(c *history.Component) bool { return len(c.Releases) == 0 || len(c.Tags) > 0 })
	slices.SortStableFunc(lines, func(a, b *history.Component) int {
		first, other := b.Releases[0], a.Releases[0]
		return cmp.Or(first.Date.Compare(other.Date), first.Version.Compare(other.Version))
	})
	keys := sliceutil.Map(lines, func(c *history.Component) string { return nameKey(c.Name) })
	for i := range lines {
		first := lines[i].Releases[0].Version
		for j := i + 1; j < len(lines); j++ {
			// A monorepo has many pairs, and one package takes up from another only after its last version.
			if !s.areAlike(keys[i], keys[j]) && !first.Follows(lines[j].Latest().Version) {
				continue
			}
			why, err := s.whyOneLine(lines[j], lines[i])
			if err != nil {
				return err
			}
			if why == "" {
				continue
			}
			if lines[j], err = s.join(lines[j], lines[i], why); err != nil {
				return err
			}
			keys[j] = nameKey(lines[j].Name)
			break
		}
	}
	return nil
}

// areAlike reports whether two names, as nameKey gives them, may well be for one product: one is
// empty or the repository's, or they are like "kiln-parent" and "parent".
func (s *Set) areAlike(a, b string) bool {
	if len(a) < len(b) {
		a, b = b, a
	}
	rest, ends := strings.CutSuffix(a, b)
	return b == "" || a == s.locator.repository || b == s.locator.repository || ends && strings.HasSuffix(rest, "-")
}

// join puts one component in the place of two. One tag is enough to rename a line if the files bear the new
// name out; otherwise it may be a slip.
func (s *Set) join(earlier, later *history.Component, why string) (*history.Component, error) {
	last := later
	if earlier.Latest().Version.Compare(later.Latest().Version) > 0 {
		last = earlier
	}
	spelled := history.Usual(earlier, later)
	if known, err := s.isKnownByName(last); err != nil {
		return nil, err
	} else if known && !strings.EqualFold(earlier.Name, later.Name) { // a change of case is a slip
		spelled = last
	}
	named, other := spelled, earlier
	if named == earlier {
		other = later
	}
	known, err := s.isKnownByName(named)
	if s.IsConfigured(other) || other.Name == "" && !known && !s.IsConfigured(named) {
		named = other
	}
	joined := history.Join(earlier, later, named, spelled)
	s.All[slices.Index(s.All, named)] = joined
	s.All = slices.DeleteFunc(s.All, func(c *history.Component) bool { return c == earlier || c == later })
	joined.Main = joined.Main || len(s.All) == 1
	s.locator.components, s.Of(joined).renamed = s.All, why
	return joined, err
}

// isKnownByName reports whether a component's name is the repository's, or leads to a folder at HEAD.
func (s *Set) isKnownByName(c *history.Component) (bool, error) {
	at, err := s.locator.packageOf(c)
	return c.Name != "" && (at.found() || s.locator.isNamesake(c)), err
}

// handover is how the tags of one prefix take up from those of another.
type handover struct {
	// step is set if the first new version is the next after an old one, or is tagged under both.
	step bool
	// fresh is set if a new component might start at that version too, as at 1.0.0.
	fresh bool
	// lingers is set if the old prefix had lower versions afterwards, and returns if it had higher ones.
	lingers, returns bool
}

// handoverOf reports whether, by their tags alone, two components can be one line.
func (s *Set) handoverOf(earlier, later *history.Component) (h handover, ok bool) {
	first := later.Releases[0]
	stray := len(later.Releases) == 1 && releasesAfter(earlier, first.Date) > 1 && s.locator.mayBeTop(later)
	if earlier.Releases[0].Version.Compare(first.Version) > 0 || hasSameTag(earlier, later.Latest()) && !stray {
		return h, false // the one started anew, or they are tagged together
	}
	var from history.Tag
	clashes, overtaken := 0, 0
	for _, tag := range earlier.Releases {
		order := tag.Version.Compare(first.Version)
		ahead := func(other history.Tag) bool {
			return other.Version.Stable() && other.Date.Before(tag.Date) && other.Version.Major() > tag.Version.Major()
		}
		if order > 0 && !tag.Version.IsPatch() && slices.ContainsFunc(later.Releases, ahead) {
			if overtaken++; overtaken > 1 {
				return h, false // they have parted, and both go on
			}
		}
		switch twin, both := later.Release(tag.Version); {
		case both && twin.Commit != tag.Commit:
			if clashes++; clashes*4 > min(len(earlier.Releases), len(later.Releases)) {
				return h, false
			}
		case order <= 0 && (both || !tag.Date.After(first.Date)):
			from = tag
		case both:
		case order < 0:
			if h.lingers = true; !tag.Version.IsPatch() && !s.Of(earlier).isOutlivedBy(later) {
				return h, false // they run side by side
			}
		case tag.Date.Before(first.Date) && !first.Version.IsPatch():
			return h, false
		default:
			h.returns = true
		}
	}
	h.step = from.Version.Same(first.Version) || first.Version.Follows(from.Version)
	h.fresh = !from.Version.SameNumbers(first.Version) && (first.Version.SameNumbers(version.Parse("1.0.0")) ||
		first.Version.Compare(version.Parse("0.1.0")) <= 0)
	// One commit is not two releases of one line.
	twice := from.Commit == first.Commit && !from.Version.SameNumbers(first.Version)
	return h, from.Name != "" && !twice && (h.step || !h.returns)
}

// whyOneLine says why the tags of two components are one line of releases, or returns "" if they are not.
func (s *Set) whyOneLine(earlier, later *history.Component) (string, error) {
	h, ok := s.handoverOf(earlier, later)
	if !ok || s.IsConfigured(earlier) && s.IsConfigured(later) {
		return "", nil
	}
	l := s.locator
	if !l.mayBeTop(earlier) && !l.mayBeTop(later) {
		return s.whySamePackage(earlier, later, h)
	}
	var homes [2]location
	for i, c := range []*history.Component{earlier, later} {
		var err error
		if homes[i], err = l.packageOf(c); err == nil && !homes[i].found() {
			homes[i], err = l.lastKnownFolder(c)
		}
		if _, saysChart := chartOf(c.Name); err != nil || saysChart || homes[i].isChart() {
			return "", err
		}
	}
	switch old, now := homes[0], homes[1]; {
	case old.folder != "" && now.folder != "":
		return s.whySamePackage(earlier, later, h)
	case old.folder != "":
		bare := later.Name == "" && (!h.fresh || l.isNamesake(earlier))
		// Maven starts to tag a module's parent so.
		extended := len(later.Releases) >= established && strings.HasPrefix(nameKey(later.Name), nameKey(earlier.Name)+"-")
		if (bare || extended) && old.commit == head && h.step && !h.returns && !l.keepsOwnVersion(earlier, old.folder) {
			if bare {
				return "the tags without a prefix count on from it", nil
			}
			return s.whyUnplacedAreOne(later, h, later)
		}
	case now.folder != "":
		if earlier.Name == "" && s.isHeir(earlier, later, h) {
			return "the tags of " + now.folder + " count on from those without a prefix", nil
		}
	case (old.found() || l.mayBeTop(earlier)) && (now.found() || l.mayBeTop(later)):
		if !old.found() || !now.found() || old.commit != head || old.declaredBy == now.declaredBy {
			return "both prefixes are for the whole repository, and their versions count on", nil
		}
	case earlier.Name == "" && s.isHeir(earlier, later, h):
		return countsOn, nil
	default:
		return s.whyUnplacedAreOne(later, h, earlier, later)
	}
	return "", nil
}

const countsOn = "their versions count on, and no folder tells the prefixes apart"

// mayBeTop reports whether a component's name suggests the repository's main product.
func (l *locator) mayBeTop(c *history.Component) bool { return c.Name == "" || l.isNamesake(c) }

// whySamePackage decides for two names, as when a package was renamed. Finding a name that HEAD
// no longer has reads an old commit's manifests, so that comes last.
func (s *Set) whySamePackage(earlier, later *history.Component, h handover) (string, error) {
	if !h.step {
		return "", nil
	}
	l := s.locator
	old, err := l.packageOf(earlier)
	if err != nil {
		return "", err
	}
	now, err := l.packageOf(later)
	const same = "both prefixes are for the same package, and their versions count on"
	switch {
	case err != nil:
		return "", err
	case old.found() && now.found() && old == now:
		return same, nil
	case old.found():
		return "", nil
	case !now.found():
		if s.areAlike(nameKey(earlier.Name), nameKey(later.Name)) {
			return s.whyUnplacedAreOne(later, h, earlier, later)
		}
		return "", nil
	}
	if now, err = l.follow(now, earlier.Latest().Commit); err != nil || !now.found() {
		return "", err
	}
	if old, err = l.lastKnownFolder(earlier); err != nil || !old.found() || old.folder != now.folder {
		return "", err
	}
	return same, nil
}

// isHeir reports whether a package has taken over from the tags without a prefix, as when a project becomes
// a monorepo. Unless it has the repository's name, it must be the only one that could have.
func (s *Set) isHeir(top, c *history.Component, h handover) bool {
	if h.lingers || h.returns {
		return false
	}
	if s.locator.isNamesake(c) {
		return h.step && !h.fresh || len(c.Releases) >= established
	}
	last := top.Latest()
	countsOn := func(c *history.Component) bool {
		return len(c.Releases) >= established && c.Releases[0].Version.Major() == last.Version.Major() &&
			c.Releases[0].Version.Compare(last.Version) > 0 && c.Releases[0].Date.After(last.Date)
	}
	return countsOn(c) && !slices.ContainsFunc(s.All, func(other *history.Component) bool {
		return other != c && (countsOn(other) || s.locator.isNamesake(other))
	})
}

// channels are prefixes for builds that run ahead of the releases.
var channels = strings.Fields("alpha beta canary dev nightly next pre preview prod production rc snapshot stage staging")

// whyUnplacedAreOne decides where a name leads to no folder, so that only the versions can tell.
func (s *Set) whyUnplacedAreOne(later *history.Component, h handover, unplaced ...*history.Component) (string, error) {
	if !h.step || h.fresh || h.lingers && len(later.Releases) < established {
		return "", nil
	}
	index, err := s.locator.index(head)
	if err != nil {
		return "", err
	}
	for _, c := range unplaced {
		at, err := s.locator.lastKnownFolder(c)
		if err != nil || at.folder != "" {
			return "", err
		}
		// A name that some folder has, such as cmd/server, is that of a part.
		words := strings.Split(nameKey(c.Name), "-")
		isOwn := func(word string) bool {
			return word != s.locator.repository &&
				(classify.IsSideFolder(word) || slices.Contains(channels, word) || index.byFolderName[word] != nil)
		}
		stable := slices.ContainsFunc(c.Releases, func(tag history.Tag) bool { return tag.Version.Stable() })
		if !at.found() && !s.locator.mayBeTop(c) && (!stable || isOwn(nameKey(c.Name)) || isOwn(words[len(words)-1])) {
			return "", nil
		}
	}
	return countsOn, nil
}
