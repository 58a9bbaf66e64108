package changelog

import (
	"fmt"
	"slices"
	"strings"

	"github.com/relnotes/relnotes/internal/text/markdown"
)

// InterfaceType is a kind of thing that users set.
type InterfaceType string

// The types of an InterfaceChange.
const (
	Flag      InterfaceType = "flag"
	CRD       InterfaceType = "crd"
	HelmValue InterfaceType = "helm-value"
)

// InterfaceChange is a command-line flag, a part of a CustomResourceDefinition or a
// value of a Helm chart that differs between the two ends of a release.
type InterfaceChange struct {
	Type InterfaceType `json:"type"`
	// Name is a flag with its dashes, or a dotted path such as "Kiln.v1.spec.fan" or "fan.speed".
	Name string `json:"name"`
	// Change is Added, Removed or Changed.
	Change Kind `json:"change"`
	// Property is what changed from From to To: "default", "enum", "type", "required", "served",
	// "storage" or "deprecated". It is "required" too for a new field that must be set.
	Property string `json:"property,omitempty"`
	// From or To is empty where there was or is no default.
	From string `json:"from,omitempty"`
	To   string `json:"to,omitempty"`
	// Source is the folder of a flag's package, the group of a CRD or the name of a chart.
	Source string `json:"source,omitempty"`
	// Ambiguous is set where a CRD of another group has the same kind.
	Ambiguous bool `json:"-"`
	Refs
}

// Noun says what Name is, such as "flag" or "CRD field".
func (c InterfaceChange) Noun() string {
	switch {
	case c.Type == CRD:
		return []string{"CRD", "CRD version", "CRD field"}[min(strings.Count(c.Name, "."), 2)]
	case c.Type == HelmValue && c.Name == c.Source && c.Property == "" && c.Change != Changed:
		return "chart"
	case c.Type == HelmValue && c.Property == "" && c.Change == Changed:
		return "chart's"
	case c.Type == HelmValue:
		return "chart value"
	default:
		return string(c.Type)
	}
}

// EnumValues returns the values that a CRD field's enum gained, for Added, or lost, for Removed.
// It returns none where the enum itself is new or gone.
func (c InterfaceChange) EnumValues(change Kind) []string {
	if c.Property != "enum" || c.From == "any" || c.To == "any" {
		return nil
	}
	having, lacking := strings.Split(c.To, ", "), strings.Split(c.From, ", ")
	if change == Removed {
		having, lacking = lacking, having
	}
	return slices.DeleteFunc(having, func(value string) bool { return slices.Contains(lacking, value) })
}

// Describe returns the change as one line of Markdown, without references.
func (c InterfaceChange) Describe() string {
	what := "the " + c.Noun() + " " + markdown.Code(c.Name)
	if c.Ambiguous {
		what += " of " + markdown.Code(c.Source)
	}
	gained, lost := codeList(c.EnumValues(Added)), codeList(c.EnumValues(Removed))
	switch {
	case gained != "" && lost != "":
		return "Remove " + lost + " from the values of " + what + ", and add " + gained + "."
	case gained != "":
		return "Add " + gained + " to the values of " + what + "."
	case lost != "":
		return "Remove " + lost + " from the values of " + what + "."
	case c.Change == Added && c.Property != "":
		return "Add " + what + ", which is " + c.Property + "."
	case c.Change == Added:
		return "Add " + what + "."
	case c.Change == Removed:
		return "Remove " + what + "."
	case c.Property == "required":
		return "Make " + what + " " + c.To + "."
	case c.Property == "enum" && c.From == "any":
		return "Limit " + what + " to " + codeList(strings.Split(c.To, ", ")) + "."
	case c.Property == "enum" && c.To == "any":
		return "Allow any value in " + what + "."
	}
	if sentence, ok := map[string]string{
		"served true":      "Serve %s.",
		"served false":     "Stop serving %s.",
		"storage true":     "Store objects as %s.",
		"storage false":    "Stop storing objects as %s.",
		"deprecated true":  "Deprecate %s.",
		"deprecated false": "No longer deprecate %s.",
	}[c.Property+" "+c.To]; ok {
		return fmt.Sprintf(sentence, what)
	}
	if c.Property != "" {
		what = "the " + c.Property + " of " + what
	}
	const longestValue = 120 // a default can be a whole script
	switch {
	case c.To == "":
		return "Remove " + what + "."
	case max(len(c.From), len(c.To)) > longestValue:
		return "Change " + what + "."
	case c.From == "":
		return "Set " + what + " to " + markdown.Code(c.To) + "."
	default:
		return "Change " + what + " from " + markdown.Code(c.From) + " to " + markdown.Code(c.To) + "."
	}
}

func codeList(values []string) string {
	for i, value := range values {
		values[i] = markdown.Code(value)
	}
	return strings.Join(values, ", ")
}
