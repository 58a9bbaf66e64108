package surface

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/relnotes/relnotes/changelog"
	"github.com/relnotes/relnotes/internal/base/sliceutil"
)

// The properties of a field, in the order they are compared.
const (
	typeProperty       = "type"
	requiredProperty   = "required"
	enumProperty       = "enum"
	defaultProperty    = "default"
	servedProperty     = "served"
	storageProperty    = "storage"
	deprecatedProperty = "deprecated"
)

// The values of properties that are not the user's own.
const (
	required   = "required"
	optional   = "optional"
	anything   = "any"
	noDefault  = "\x00" // which an item has as ""
	enumJoiner = ", "
)

// field is a node of a CRD's schema or of a chart's values.
type field struct {
	// properties are compared only where both fields have them.
	properties map[string]string
	children   map[string]*field
	// part, if set, names the part of a schema that the children are shared with.
	part string
}

// hasChildrenOf reports whether it is known, without looking, that two fields have the same children.
func (f *field) hasChildrenOf(other *field) bool { return f.part != "" && f.part == other.part }

// fieldComparer lists the differences of two trees. A subtree that is new or gone is one item.
type fieldComparer struct {
	// template has what the items share: their Type, Source and File.
	template Item
	items    []Item
}

func (c *fieldComparer) compare(name string, was, is *field) {
	item := c.template
	item.Name = name
	switch {
	case was == nil:
		item.Change = changelog.Added
		if is.properties[requiredProperty] == required && is.properties[defaultProperty] == noDefault {
			item.Property, item.Breaks = requiredProperty, !isStatus(item)
		}
		c.items = append(c.items, item)
		return
	case is == nil:
		item.Change, item.Breaks = changelog.Removed, was.properties[servedProperty] != "false"
		c.items = append(c.items, item)
		return
	}
	for _, property := range []string{
		typeProperty, requiredProperty, enumProperty, defaultProperty,
		servedProperty, storageProperty, deprecatedProperty,
	} {
		from, to := was.properties[property], is.properties[property]
		if from == to || from == "" || to == "" {
			continue
		}
		item.Change, item.Property, item.From, item.To = changelog.Changed, property, from, to
		item.Breaks = narrows(item.InterfaceChange, is) && (property != requiredProperty || !isStatus(item))
		item.From, item.To = strings.TrimPrefix(from, noDefault), strings.TrimPrefix(to, noDefault)
		c.items = append(c.items, item)
		if property == typeProperty {
			return // the rest follows from it
		}
	}
	if !was.hasChildrenOf(is) {
		c.compareChildren(name+".", was, is)
	}
}

func (c *fieldComparer) compareChildren(prefix string, was, is *field) {
	defer func(outer bool) { c.template.embedded = outer }(c.template.embedded)
	c.template.embedded = c.template.embedded ||
		c.template.Type == changelog.CRD && isKubernetesType(was) && isKubernetesType(is)
	for _, name := range keysOfBoth(was.children, is.children) {
		// A dot within a key is escaped as for helm --set.
		c.compare(prefix+strings.ReplaceAll(name, ".", `\.`), was.children[name], is.children[name])
	}
}

// narrows reports whether the field refuses something that it took before the change.
func narrows(change changelog.InterfaceChange, is *field) bool {
	switch to := change.To; change.Property {
	case typeProperty:
		return to != anything
	case requiredProperty:
		return to == required && is.properties[defaultProperty] == noDefault
	case enumProperty:
		return change.From == anything || len(change.EnumValues(changelog.Removed)) > 0
	default:
		return change.Property == servedProperty && to == "false"
	}
}

// isStatus recognises the fields that a controller writes, and users only read.
func isStatus(item Item) bool { return strings.HasPrefix(item.ShortName(), "status.") }

func isYAML(file string) bool { return path.Ext(file) == ".yaml" || path.Ext(file) == ".yml" }

// oneLine returns a decoded YAML value as short text, which is never empty.
func oneLine(value any) string {
	if text, ok := value.(string); ok {
		return cmp.Or(text, `""`)
	}
	if day, ok := value.(time.Time); ok { // YAML reads an unquoted date as one
		return strings.TrimSuffix(day.Format(time.RFC3339), "T00:00:00Z")
	}
	var encoded strings.Builder
	encoder := json.NewEncoder(&encoded)
	encoder.SetEscapeHTML(false)
	if encoder.Encode(value) != nil { // JSON has only strings as keys
		return fmt.Sprint(value)
	}
	return strings.TrimSpace(encoded.String())
}

// keysOfBoth returns the keys that either map has, sorted.
func keysOfBoth[V any](a, b map[string]V) []string {
	return sliceutil.SortedSet(slices.AppendSeq(slices.Collect(maps.Keys(a)), maps.Keys(b)))
}
