package history

import (
	"cmp"
	"slices"
	"strings"

	"github.com/relnotes/relnotes/internal/base/sliceutil"
	"github.com/relnotes/relnotes/internal/config"
	"github.com/relnotes/relnotes/internal/git"
	"github.com/relnotes/relnotes/internal/text/spelling"
)

// Component is something that has its own line of tags. One whose tags have no
// prefix has no name, unless the config gives it one.
type Component struct {
	// Component is what the config says of it, with Title and Main filled in.
	config.Component
	// Releases has one tag for each version, lowest first.
	Releases []Tag
	// spellings also has the tags that repeat a version under another prefix.
	spellings []Tag
	// parts are the components that it was joined from, each with the tags of one name. It is nil for most.
	parts []*Component
	// model is the tag that the next is spelled like.
	model Tag
	// unread are the repository's tags that look like versions but are none, by commit.
	unread map[string][]string
	// separator is what stands between name and version in other components' tags.
	separator string
}

// Components sorts tags into the configured components and those that their
// prefixes imply. A repository with no tags and no config has one, unnamed.
func Components(tags []git.Tag, configured []config.Component) []*Component {
	var components []*Component
	for _, settings := range configured {
		components = append(components, &Component{Component: settings})
	}
	listed := slices.Clip(components)
	byPrefix, detected := map[string]*Component{}, map[string]*Component{}
	versions, unread := readTags(tags)
	for _, tag := range versions {
		prefix := tag.Prefix
		if byPrefix[prefix] == nil {
			name := prefixName(prefix)
			if byPrefix[prefix] = cmp.Or(owner(listed, prefix), detected[name]); byPrefix[prefix] == nil {
				detected[name] = &Component{Component: config.Component{Name: name}}
				byPrefix[prefix], components = detected[name], append(components, detected[name])
			}
		}
		if component := byPrefix[prefix]; len(component.Tags) == 0 || component.hasTagPrefix(prefix) {
			component.spellings = append(component.spellings, tag)
		}
	}
	if len(components) == 0 {
		components = append(components, &Component{})
	}
	for _, component := range components {
		component.Title = cmp.Or(component.Title, spelling.Spell(component.Name))
		component.Releases, component.unread = distinctVersions(component.spellings), unread
		component.model = usualSpelling(component.Releases)
	}
	separator := usualSeparator(components)
	for _, component := range components {
		component.separator = separator
	}
	markMain(components)
	return components
}

// Unreleased returns a component that has no tag yet, to stand beside others.
func Unreleased(name string, others []*Component) *Component {
	return &Component{
		Component: config.Component{Name: name, Title: spelling.Spell(name)},
		separator: usualSeparator(others),
	}
}

func usualSeparator(components []*Component) string {
	for _, c := range components {
		if len(c.Releases) > 0 && c.Name != "" {
			if separator, ok := strings.CutPrefix(c.model.Prefix, c.Name); ok {
				return separator
			}
		}
	}
	return "/v"
}

// owner finds the component whose tags may start with prefix.
func owner(components []*Component, prefix string) *Component {
	at := slices.IndexFunc(components, func(c *Component) bool { return c.hasTagPrefix(prefix) })
	if at < 0 {
		name := prefixName(prefix)
		at = slices.IndexFunc(components, func(c *Component) bool { return c.Name == name || c.part(name) != nil })
	}
	if at < 0 {
		return nil
	}
	return components[at]
}

func (c *Component) hasTagPrefix(prefix string) bool {
	return slices.ContainsFunc(c.Tags, func(listed string) bool {
		return strings.TrimSuffix(strings.TrimSuffix(listed, "*"), "v") == strings.TrimSuffix(prefix, "v")
	})
}

// prefixName gives "app-", "app/v" and "app@" the one name "app".
func prefixName(prefix string) string {
	name := strings.TrimRight(prefix, "vV.") // "v.1.2" is a common slip
	if name != "" && !strings.ContainsAny(name[len(name)-1:], "-/@_=") {
		name = prefix // the v is the name's own, as in "dev1.2"
	}
	name = strings.TrimRight(name, "-/@_=")
	if slices.Contains([]string{"release", "releases", "rel", "version", "ver", "r"}, strings.ToLower(name)) {
		return ""
	}
	return name
}

func markMain(components []*Component) {
	if Main(components) != nil {
		return
	}
	if unprefixed := owner(components, "v"); unprefixed != nil {
		unprefixed.Main = true
	} else if len(components) == 1 {
		components[0].Main = true
	}
}

// Join returns the component that has the tags of both as one line of releases. It takes its settings from named,
// and the spelling of its next tag from spelled; each is one of the two.
func Join(earlier, later, named, spelled *Component) *Component {
	joined := *named
	joined.parts = slices.Concat(later.names(), earlier.names())
	joined.spellings = slices.Concat(later.spellings, earlier.spellings)
	joined.Releases = distinctVersions(joined.spellings)
	joined.Main, joined.model = earlier.Main || later.Main, spelled.model
	return &joined
}

func (c *Component) names() []*Component {
	if c.parts == nil {
		return []*Component{c}
	}
	return c.parts
}

// part returns the one of a joined component's parts that has a name, or nil.
func (c *Component) part(name string) *Component {
	if at := slices.IndexFunc(c.parts, func(part *Component) bool { return part.Name == name }); at >= 0 {
		return c.parts[at]
	}
	return nil
}

// NamedIn returns the component as one of its tags names it: itself, unless the tag has another of its names.
// A release that has no tag yet goes by the next.
func (c *Component) NamedIn(tag Tag) *Component {
	if tag.Commit == "" {
		tag = c.model
	}
	if c.parts == nil || prefixName(tag.Prefix) == c.Name {
		return c
	}
	return cmp.Or(c.part(prefixName(tag.Prefix)), c)
}

// Usual returns the one of two components whose spelling their tags have together, as usualSpelling decides.
func Usual(a, b *Component) *Component {
	usual := usualSpelling(distinctVersions(slices.Concat(a.spellings, b.spellings)))
	if _, ok := a.tagNamed(usual.Name); ok {
		return a
	}
	return b
}

// usualSpelling returns the latest tag with the prefix that most of the last releases have. So one slip
// changes nothing, but a new spelling holds from its second tag in a row.
func usualSpelling(releases []Tag) (usual Tag) {
	const counted = 5
	recent, uses := releases[max(len(releases)-counted, 0):], map[string]int{}
	for _, tag := range recent {
		uses[tag.Prefix]++
	}
	if last := len(recent) - 1; last > 0 && recent[last].Prefix == recent[last-1].Prefix {
		return recent[last]
	}
	for _, tag := range recent {
		if usual.Name == "" || uses[tag.Prefix] >= uses[usual.Prefix] {
			usual = tag
		}
	}
	return usual
}

// Main returns the component that is meant when nothing else tells, or nil.
func Main(components []*Component) *Component {
	if at := slices.IndexFunc(components, func(c *Component) bool { return c.Main }); at >= 0 {
		return components[at]
	}
	return nil
}

// TagFor spells a version, given without a "v", as the component's next tag: as the config says, else
// as most of its last tags are spelled.
func (c *Component) TagFor(version string) string {
	if len(c.Releases) > 0 {
		version = c.model.Version.InTag(version)
	}
	switch {
	case len(c.Releases) > 0 && (len(c.Tags) == 0 || len(c.Tags) == 1 && c.hasTagPrefix(c.model.Prefix)):
		return c.model.Prefix + version
	case len(c.Tags) > 0:
		return strings.TrimSuffix(c.Tags[0], "*") + version
	case c.Name != "":
		return c.Name + c.separator + version
	default:
		return "v" + version
	}
}

// WasCalled reports whether a flag selected one of the components that c was joined from.
func (c *Component) WasCalled(flag string) bool {
	return slices.ContainsFunc(c.parts, func(part *Component) bool { return part.Flag() == flag })
}

// Flag is what selects the component after --component.
func (c *Component) Flag() string { return cmp.Or(c.Name, ".") }

// Prefixes returns what stands before the version in the component's tags, that of the next tag first.
func (c *Component) Prefixes() []string {
	prefixes := []string{c.TagFor("")}
	for _, tag := range c.spellings {
		prefixes = sliceutil.AppendNew(prefixes, tag.Prefix)
	}
	return prefixes
}
