package history

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/relnotes/relnotes/internal/base/nearest"
	"github.com/relnotes/relnotes/internal/base/report"
	"github.com/relnotes/relnotes/internal/base/sliceutil"
	"github.com/relnotes/relnotes/internal/config"
	"github.com/relnotes/relnotes/internal/text/spelling"
	"github.com/relnotes/relnotes/internal/text/version"
)

// ErrNotAVersion means that what should name a release is no version and no tag of one.
var ErrNotAVersion = errors.New("not a version")

// ErrComponent matches an error about a component that is unknown, ambiguous or not the tag's.
var ErrComponent = errors.New("no single component")

type componentError string

func (e componentError) Error() string { return string(e) }
func (componentError) Unwrap() error   { return ErrComponent }

// Target is a release as the user named it.
type Target struct {
	Component *Component
	// Tag is the zero value for Unreleased, and has no Commit for a version not yet tagged.
	Tag Tag
}

// Query is what the user said about which release they mean.
type Query struct {
	// Version is "1.2.3", "v1.2.3", a whole tag, or empty for Unreleased.
	Version string
	// Component is the value of --component.
	Component string
	// Here is the component of the working directory, or nil.
	Here *Component
}

// Latest stands for a component's highest stable release or, before the first, its highest prerelease.
const Latest = "latest"

// Select finds the release that a query means, or lists the candidates.
func Select(components []*Component, query Query) (Target, error) {
	name := strings.TrimPrefix(strings.TrimSpace(query.Version), "refs/tags/")
	if strings.EqualFold(name, Latest) {
		query.Version = ""
		target, err := Select(components, query)
		if err == nil {
			target.Tag, err = target.Component.latestRelease()
		}
		return target, err
	}
	if strings.EqualFold(name, "unreleased") {
		name = ""
	}
	prefix, v, ok := splitTag(components, name)
	if name != "" && !ok {
		return Target{}, report.Hint(fmt.Errorf("%q is %w", query.Version, ErrNotAVersion),
			"give one such as v1.2.3 or a whole tag, or name any commit with --to")
	}
	component, err := selectComponent(components, query, name, prefix, v)
	if err != nil || name == "" {
		return Target{Component: component}, err
	}
	if tag, ok := component.tagNamed(name); ok {
		return Target{component, tag}, nil
	}
	if tag, ok := component.Release(v); ok {
		return Target{component, tag}, nil
	}
	tag := Tag{Version: v}
	if tag.Name = name; prefixName(prefix) == "" {
		tag.Name = component.TagFor(v.Text)
	}
	return Target{component, tag}, nil
}

func (c *Component) latestRelease() (Tag, error) {
	if len(c.Releases) == 0 {
		return Tag{}, report.Refusal("no tag names a version, so there is no latest release; leave it out for the changes so far")
	}
	for _, tag := range slices.Backward(c.Releases) {
		if tag.Version.Stable() {
			return tag, nil
		}
	}
	return c.Releases[len(c.Releases)-1], nil
}

func (c *Component) tagNamed(name string) (Tag, bool) {
	if at := slices.IndexFunc(c.spellings, func(tag Tag) bool { return tag.Name == name }); at >= 0 {
		return c.spellings[at], true
	}
	return Tag{}, false
}

func selectComponent(components []*Component, query Query, name, prefix string, v version.Version) (*Component, error) {
	tagged := owner(components, prefix)
	namesComponent := prefixName(prefix) != ""
	if query.Component != "" {
		component, err := Named(components, query.Component)
		if err == nil && namesComponent && tagged != component && (tagged != nil || len(component.Releases) > 0) {
			return nil, report.Hint(componentError(name+" is no tag of the component "+component.Flag()),
				"leave out --component, or give the version alone")
		}
		return component, err
	}
	if namesComponent {
		if tagged == nil {
			return nil, unknownComponent(components, prefixName(prefix))
		}
		return tagged, nil
	}
	if tagged != nil {
		if _, ok := tagged.tagNamed(name); ok {
			return tagged, nil
		}
	}
	if query.Here != nil {
		return query.Here, nil
	}
	return componentByVersion(components, v)
}

func componentByVersion(components []*Component, v version.Version) (*Component, error) {
	var candidates []*Component
	for _, component := range components {
		if v.Text == "" {
			break
		}
		if _, ok := component.Release(v); ok {
			candidates = append(candidates, component)
		}
	}
	problem := "this repository has several components"
	switch main := Main(components); {
	case main != nil && (len(candidates) == 0 || slices.Contains(candidates, main) || main.isPlausibleNext(v)):
		return main, nil
	case len(candidates) == 1:
		return candidates[0], nil
	case len(candidates) > 0:
		problem = "several components have version " + v.Text
	case v.Text != "":
		problem, candidates = "no component has version "+v.Text+" yet", components
	default:
		candidates = components
	}
	return nil, report.Hint(componentError(problem),
		"choose one with --component: "+strings.Join(sliceutil.Map(candidates, (*Component).Flag), ", "))
}

// isPlausibleNext reports whether v is one step from the highest release below it, on any release line.
func (c *Component) isPlausibleNext(v version.Version) bool {
	at, _ := c.search(v)
	if len(c.Releases) == 0 || at == len(c.Releases) && c.Scheme().Calendar() {
		return true
	}
	if at == 0 {
		return false
	}
	below := c.Releases[at-1].Version
	switch {
	case v.SameLine(below):
		return v.Patch()-below.Patch() <= 1
	case v.Major() == below.Major():
		return v.Minor() == below.Minor()+1 && v.Patch() == 0
	default:
		return v.Major() == below.Major()+1 && v.Minor() == 0 && v.Patch() == 0
	}
}

// Named finds a component by its name or title. "." is the one with no name.
func Named(components []*Component, name string) (*Component, error) {
	at := slices.IndexFunc(components, func(c *Component) bool { return c.Flag() == name || c.WasCalled(name) })
	if key := spelling.Key(name); at < 0 && key != "" {
		at = slices.IndexFunc(components,
			func(c *Component) bool { return spelling.Key(c.Name) == key || spelling.Key(c.Title) == key })
	}
	if at < 0 {
		return nil, unknownComponent(components, name)
	}
	return components[at], nil
}

// UnknownComponent is a name that no tag and no config has.
type UnknownComponent struct {
	Name  string
	known []string
}

func (e *UnknownComponent) Error() string {
	if slices.Equal(e.known, []string{"."}) {
		return fmt.Sprintf(
			"no tag or folder is named %q, and this repository's tags have no prefix; "+
				"give the version alone, or add the component to %s",
			e.Name, config.FileName)
	}
	likely := sliceutil.Filter(e.known,
		func(name string) bool { return strings.Contains(spelling.Key(name), spelling.Key(e.Name)) })
	if len(likely) == 0 {
		likely = e.known
	}
	meant, _ := nearest.Word(e.Name, likely)
	return fmt.Sprintf(
		"there is no component %q; did you mean %q? The components are %s. For one with no tag or folder yet, "+
			"add it under components in %s",
		e.Name, meant, strings.Join(e.known, ", "), config.FileName)
}

func (e *UnknownComponent) Unwrap() error { return ErrComponent }

func unknownComponent(components []*Component, name string) error {
	return &UnknownComponent{name, sliceutil.Map(components, (*Component).Flag)}
}
