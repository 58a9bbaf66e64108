package overrides

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/relnotes/relnotes/changelog"
	"github.com/relnotes/relnotes/internal/base/sliceutil"
	"github.com/relnotes/relnotes/internal/text/markdown"
)

// source is an entry or an omission of the release that overrides are applied to.
type source struct {
	changelog.Entry
	omitted bool
	reason  string
}

// changeRef is one pull request or commit of one source. An override claims these, since it may split an entry.
type changeRef struct {
	source int
	ref
}

// index finds the changes of a release by their selectors.
type index struct {
	sources    []source
	byRef      map[string][]changeRef // by number, or by the start of the commit's id
	byBackport map[string][]changeRef
	byText     map[string][]changeRef
	areas      map[string]string // by areaKey
	sections   map[string]string // the configured headings, by their lower case
}

func newIndex(release changelog.Release) *index {
	p := &index{
		byRef: map[string][]changeRef{}, byBackport: map[string][]changeRef{}, byText: map[string][]changeRef{},
		areas: map[string]string{areaKey(changelog.General): changelog.General}, sections: map[string]string{},
	}
	for _, title := range release.SectionOrder {
		p.sections[strings.ToLower(title)] = title
	}
	for _, entry := range release.Entries {
		p.add(source{Entry: entry})
	}
	for _, omission := range release.Omitted {
		entry := changelog.Entry{
			Refs: omission.Refs, Text: omission.Text, KindGuessed: true,
			Kind: cmp.Or(omission.Kind, changelog.Changed), Area: cmp.Or(omission.Area, changelog.General),
		}
		p.add(source{entry, true, omission.Reason})
	}
	return p
}

func (x *index) add(s source) {
	x.sources = append(x.sources, s)
	changes := x.refsOfSource(len(x.sources) - 1)
	for _, one := range changes {
		key := string(one.selector())
		key = key[:min(len(key), shortID)]
		x.byRef[key] = append(x.byRef[key], one)
	}
	for _, backport := range s.Backports {
		key := strconv.Itoa(backport)
		x.byBackport[key] = append(x.byBackport[key], changes...)
	}
	for _, text := range s.Wordings() {
		text = markdown.OneLine(text)
		x.byText[text] = append(x.byText[text], changes...)
	}
	if key := areaKey(s.Area); x.areas[key] == "" {
		x.areas[key] = s.Area
	}
}

func (x *index) refsOfSource(source int) (changes []changeRef) {
	for _, r := range refsOf(x.sources[source].Refs) {
		changes = append(changes, changeRef{source, r})
	}
	return changes
}

// find returns what a selector names: listed entries if there are any, else omissions.
func (x *index) find(selector Selector) []changeRef {
	whole := markdown.OneLine(string(selector))
	if whole == "" {
		return nil
	}
	name, text, _ := strings.Cut(whole, " ")
	name = strings.ToLower(strings.TrimPrefix(name, "#"))
	direct := sliceutil.Filter(x.byRef[name[:min(len(name), shortID)]], func(one changeRef) bool {
		return one.pr != 0 && name == strconv.Itoa(one.pr) ||
			len(name) >= shortID && strings.HasPrefix(one.commit, name)
	})
	worded := func(one changeRef) bool { return text == "" || slices.Contains(x.byText[text], one) }
	ways := [][]changeRef{sliceutil.Filter(direct, worded),
		sliceutil.Filter(x.byBackport[name], worded), x.byText[whole]}
	for _, omitted := range []bool{false, true} {
		for _, changes := range ways {
			changes = sliceutil.Filter(changes, func(one changeRef) bool {
				return x.sources[one.source].omitted == omitted
			})
			if len(changes) > 0 {
				return changes
			}
		}
	}
	return nil
}

// selector returns the shortest name for a change that leaves other sources alone.
func (x *index) selector(one changeRef) Selector {
	s, name := x.sources[one.source], one.selector()
	if name == "" && len(s.Backports) > 0 {
		name = ref{pr: s.Backports[0]}.selector()
	}
	if name != "" && len(x.find(name)) == 1 {
		return name
	}
	return Selector(markdown.OneLine(string(name) + " " + s.Text))
}

// entryOfRefs returns a source with only the references of the changes.
func (x *index) entryOfRefs(changes []changeRef) changelog.Entry {
	entry := x.sources[changes[0].source].Entry
	entry.PRs, entry.Commits = nil, nil
	for _, one := range changes {
		if one.pr != 0 {
			entry.PRs = append(entry.PRs, one.pr)
		} else if one.commit != "" {
			entry.Commits = append(entry.Commits, one.commit)
		}
	}
	return entry
}

// refsOf returns the references of the changes.
func (x *index) refsOf(changes []changeRef) (refs changelog.Refs) {
	for _, group := range bySource(changes) {
		refs = refs.Join(x.entryOfRefs(group).Refs)
	}
	return refs
}

// area returns a heading as the release already spells it, if it does.
func (x *index) area(name string) string {
	return cmp.Or(x.areas[areaKey(name)], markdown.OneLine(name))
}

// sectionOf returns the project's own heading for a kind, as far as the entries show it.
func (x *index) sectionOf(kind changelog.Kind) string {
	for _, s := range x.sources {
		if s.Kind == kind && s.Section != "" && !s.Breaking && !s.Dependency {
			return s.Section
		}
	}
	return ""
}

// headingOf returns the heading that a layout by kind gives an entry.
func (x *index) headingOf(entry changelog.Entry) string {
	return cmp.Or(x.sections[strings.ToLower(entry.Section)], entry.Kind.Heading())
}

func areaKey(name string) string {
	return strings.Map(func(r rune) rune {
		if strings.ContainsRune(" -_", r) {
			return -1
		}
		return r
	}, strings.ToLower(markdown.OneLine(name)))
}

// bySource splits changes into those of each source, in order of first appearance.
func bySource(changes []changeRef) [][]changeRef {
	var groups [][]changeRef
	for _, one := range changes {
		at := slices.IndexFunc(groups, func(group []changeRef) bool { return group[0].source == one.source })
		if at >= 0 {
			groups[at] = append(groups[at], one)
		} else {
			groups = append(groups, []changeRef{one})
		}
	}
	return groups
}
