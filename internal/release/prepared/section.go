package prepared

import (
	"iter"
	"slices"
	"strconv"
	"strings"

	"github.com/relnotes/relnotes/changelog"
	"github.com/relnotes/relnotes/internal/base/lazyre"
	"github.com/relnotes/relnotes/internal/base/sliceutil"
	"github.com/relnotes/relnotes/internal/release/notes"
	"github.com/relnotes/relnotes/internal/repo/history"
	"github.com/relnotes/relnotes/internal/text/cite"
	"github.com/relnotes/relnotes/internal/text/markdown"
	"github.com/relnotes/relnotes/internal/text/spelling"
	"github.com/relnotes/relnotes/internal/text/version"
)

// Newest returns a component's newest section that looks finished, and the one before it. Either may be the zero
// value. A heading without a date above dated ones is a plan, such as "2.0.0 (unreleased)".
func Newest(document *changelog.Document, component string) (newest, below changelog.Notes) {
	next, stop := iter.Pull(document.NewestFirst(component))
	defer stop()
	unreleased, _ := document.Find(component, "")
	// isPast is set once Unreleased, if there is one, has been read.
	isPast := unreleased.Line == 0
	nextOwn := func() changelog.Notes {
		for {
			section, more := next()
			isPast = isPast || section.Line == unreleased.Line
			own := section.Release.Component == "" || component == "" ||
				spelling.Key(section.Release.Component) == spelling.Key(component)
			if !more || own && VersionOf(section).Numbered() {
				return section
			}
		}
	}
	lines := strings.Split(strings.ToLower(string(document.Bytes())), "\n")
	for following := nextOwn(); following.Line != 0; {
		section, isBelow := following, isPast
		following = nextOwn()
		planned := section.Line <= len(lines) && strings.Contains(lines[section.Line-1], "unreleased") ||
			following.Release.Date != "" && !IsWorkInProgress(VersionOf(section))
		if section.Release.Date == "" && planned {
			continue
		}
		// A release is added below Unreleased, also where another tool has put older ones above that.
		if newest.Line == 0 || isBelow && VersionOf(section).Compare(VersionOf(newest)) > 0 {
			newest, below = section, following
		}
		if isBelow {
			break
		}
	}
	return newest, below
}

// VersionOf returns a section's version, which is the zero value for none.
func VersionOf(section changelog.Notes) version.Version {
	return version.Parse(section.Release.Version)
}

// unfinished has no number after "dev" and the like, since 1.1.0-dev.2 is a prerelease that people publish.
var unfinished = lazyre.New(`(?i)wip|snapshot|unreleased|^(?:dev|devel|develop|development|next|pre|tbd|x)$`)

// IsWorkInProgress reports whether a version, such as 1.1.0-SNAPSHOT, stands for one that is still to come.
func IsWorkInProgress(v version.Version) bool {
	return v.Marker() || unfinished().MatchString(v.Prerelease())
}

// Undone tells which entries of a section list changes that were reverted within the release.
type Undone struct{ reverted, standing []*notes.Decision }

// UndoneAmong reads a release's decisions.
func UndoneAmong(decisions []*notes.Decision) (u Undone) {
	for _, d := range decisions {
		if d.Omitted == history.Reverted {
			u.reverted = append(u.reverted, d)
		} else {
			u.standing = append(u.standing, d)
		}
	}
	return u
}

// Behind returns the reverted changes that an entry is about, or nil if it is also about one that stands.
// A line that tells of the revert is true, and so is about none.
func (u Undone) Behind(item changelog.Item) []*notes.Decision {
	found := About(item, u.reverted)
	if found == nil || About(item, u.standing) != nil ||
		strings.Contains(strings.ToLower(item.Text), "revert") && !Repeats(item, found, nil) {
		return nil
	}
	return found
}

// About returns the changes that an entry cites or, if it cites none, repeats.
func About(item changelog.Item, decisions []*notes.Decision) []*notes.Decision {
	return sliceutil.Filter(decisions, func(d *notes.Decision) bool {
		if !cite.Refs(item.Refs).Empty() {
			return item.Overlaps(d.Change.Refs())
		}
		return Repeats(item, []*notes.Decision{d}, nil)
	})
}

// Repeats reports whether an entry is in the words generated for one of the changes.
func Repeats(
	item changelog.Item, decisions []*notes.Decision, format func(changelog.Entry, string) (string, error),
) bool {
	return slices.ContainsFunc(decisions, func(d *notes.Decision) bool {
		return slices.ContainsFunc(d.Entries, func(entry changelog.Entry) bool { return item.Repeats(entry, format) })
	})
}

// Quote names an entry in a message.
func Quote(entry changelog.Entry) string {
	return strconv.Quote(markdown.Unescape(markdown.OneLine(entry.Text)))
}

// Lists reports whether a section cites an entry's change, or has its words. It
// is also true of a line that an override added, which has nothing to cite.
func Lists(section changelog.Notes, entry changelog.Entry) bool {
	return cite.Refs(entry.Refs).Empty() || entry.Overlaps(section.Cited) ||
		slices.ContainsFunc(section.Items, func(item changelog.Item) bool {
			return cite.Refs(item.Refs).Empty() && item.Repeats(entry, nil)
		})
}
