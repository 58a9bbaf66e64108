package finding

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/relnotes/relnotes/internal/base/nearest"
)

// Rule is a named kind of finding.
type Rule struct {
	// Name is what users write in config and suppression comments. It never changes.
	Name string
	// Severity is the default.
	Severity Severity
	// Description is one sentence for the reference page.
	Description string
}

var catalogue = map[string]Rule{}

// Define adds a rule to the catalogue. Call it in a package-level var beside the rule's code.
func Define(name string, severity Severity, description string) Rule {
	if _, taken := catalogue[name]; taken {
		panic("two rules are named " + name)
	}
	catalogue[name] = Rule{name, severity, description}
	return catalogue[name]
}

// Rules returns every rule, by name.
func Rules() []Rule {
	return slices.SortedFunc(maps.Values(catalogue), func(a, b Rule) int { return cmp.Compare(a.Name, b.Name) })
}

// Findingf returns a finding of this rule that has no place yet.
func (r Rule) Findingf(format string, args ...any) Finding {
	return Finding{Rule: r.Name, Severity: r.Severity, Message: fmt.Sprintf(format, args...)}
}

// Severities replaces the default severity of the rules it names.
type Severities map[string]Severity

// ParseSeverities checks configured rule names and severities, in any letter case.
func ParseSeverities(configured map[string]string) (Severities, error) {
	severities := Severities{}
	for _, written := range slices.Sorted(maps.Keys(configured)) {
		name := strings.ToLower(written)
		if err := CheckRuleName(name); err != nil {
			return nil, err
		}
		severity := Severity(strings.ToLower(configured[written]))
		if !slices.Contains([]Severity{Error, Warning, Note, Off}, severity) {
			return nil, fmt.Errorf("rule %s has the severity %q; use error, warning, note or off",
				name, configured[written])
		}
		severities[name] = severity
	}
	return severities, nil
}

// CheckRuleName refuses a name that no rule has, and suggests the nearest.
func CheckRuleName(name string) error {
	if _, known := catalogue[name]; known {
		return nil
	}
	meant, _ := nearest.Word(name, slices.Sorted(maps.Keys(catalogue)))
	return fmt.Errorf("no rule is named %q; did you mean %s?", name, meant)
}

// Apply returns the findings with their configured severities, without those turned off.
func (s Severities) Apply(findings []Finding) []Finding {
	var kept []Finding
	for _, finding := range findings {
		finding.Severity = cmp.Or(s[finding.Rule], finding.Severity)
		if finding.Severity != Off {
			kept = append(kept, finding)
		}
	}
	return kept
}
