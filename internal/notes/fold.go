package notes

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/relnotes/relnotes/changelog"
	"github.com/relnotes/relnotes/internal/history"
	"github.com/relnotes/relnotes/internal/lazyre"
	"github.com/relnotes/relnotes/internal/mdtext"
)

var (
	bumpVerb      = lazyre.New(`(?i)\b(?:bump|update|upgrade|pin|lock file)`)
	dottedVersion = lazyre.New(`^v?\d+\.\d`)
	bumpTitle     = lazyre.New(`(?i)\b(?:bump|update|upgrade) (?:module |dependency |rust crate )?(\S+)(?: requirement| action| docker tag| digest)?(?: from (\S+))? to (\S+?)\.?( in \S+)?(?: in the \S+ group.*)?$`)
)

// isBump recognises a bot's update of a dependency.
func isBump(change *history.Change) bool {
	byBot := change.Bot || strings.HasPrefix(change.HeadRef, "dependabot/") || strings.HasPrefix(change.HeadRef, "renovate/")
	if !byBot || !bumpVerb().MatchString(change.Title) {
		return false
	}
	who := strings.ToLower(change.Author + change.HeadRef)
	for _, person := range change.People() {
		who += strings.ToLower(person.Name)
	}
	return strings.Contains(who, "dependabot") || strings.Contains(who, "renovate") || bumpTitle().MatchString(change.Title)
}

type bump struct{ name, from, to, place string }

func readBump(title string) (bump, bool) {
	if !strings.Contains(title, " to ") {
		return bump{}, false
	}
	match := bumpTitle().FindStringSubmatch(title)
	if match == nil {
		return bump{}, false
	}
	return bump{match[1], match[2], match[3], match[4]}, true
}

func (b bump) text() string {
	if b.from == "" {
		return mdtext.Plain("Bump " + b.name + " to " + b.to + b.place + ".")
	}
	return mdtext.Plain("Bump " + b.name + " from " + b.from + " to " + b.to + b.place + ".")
}

// foldKey is what entries share that are one line of the notes.
type foldKey struct {
	what, area string
	kind       changelog.Kind
	breaking   bool
}

// fold joins entries that say the same: a change and its backports, changes with
// one wording, and a chain of bumps of one dependency. decisions are newest first.
func fold(decisions []*Decision) []changelog.Entry {
	type line struct {
		at     int
		newest *Decision
	}
	var entries []changelog.Entry
	lines := map[foldKey]line{}
	for _, d := range decisions {
		for _, entry := range d.Entries {
			if d.Omitted != "" {
				break
			}
			keys := foldKeys(d, entry)
			known := slices.IndexFunc(keys, func(key foldKey) bool { return lines[key].newest != nil })
			into := line{len(entries), d}
			if known < 0 {
				entries = append(entries, entry)
			} else {
				into = lines[keys[known]]
				join(&entries[into.at], entry, into.newest, d)
			}
			for _, key := range keys {
				lines[key] = into
			}
		}
	}
	return entries
}

func foldKeys(d *Decision, entry changelog.Entry) []foldKey {
	b, bumps := readBump(d.Change.Title)
	if entry.Dependency && bumps {
		return []foldKey{{what: "bump " + b.name + b.place}}
	}
	keys := []foldKey{{"text " + entry.Text + entry.Migration, entry.Area, entry.Kind, entry.Breaking}}
	if bumps && !d.Written && !entry.Breaking && b.from == "" && dottedVersion().MatchString(b.to) {
		// Of a person's "Update x to 1.1" and "Update x to 1.2", the later says it all.
		keys = append(keys, foldKey{what: "update " + strings.ToLower(strings.Split(d.Change.Title, b.to)[0]), area: entry.Area, kind: entry.Kind})
	}
	if !d.Written && d.Change.Number != 0 {
		keys = append(keys, foldKey{what: "pr " + strconv.Itoa(d.Change.Number), breaking: entry.Breaking})
	}
	return keys
}

func join(into *changelog.Entry, older changelog.Entry, newest, oldest *Decision) {
	into.Refs = older.Join(into.Refs)
	into.KindGuessed = into.KindGuessed && older.KindGuessed
	into.Migration = cmp.Or(into.Migration, older.Migration)
	for _, author := range older.Authors {
		if !slices.Contains(into.Authors, author) {
			into.Authors = append(slices.Clip(into.Authors), author)
		}
	}
	rule := "it is the same change, has the same wording, or updates the same thing"
	if chain, ok := readBump(newest.Change.Title); into.Dependency && ok {
		first, _ := readBump(oldest.Change.Title)
		chain.from = first.from
		into.Text, rule = chain.text(), "they bump the same dependency"
	}
	if newest != oldest {
		oldest.record("folded", "with "+newest.Change.Name(), rule)
		newest.record("folded", "with "+oldest.Change.Name(), rule)
	}
}
