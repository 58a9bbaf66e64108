package notes

import (
	"slices"
	"strings"

	"github.com/relnotes/relnotes/internal/config"
	"github.com/relnotes/relnotes/internal/text/spelling"
)

// findLabel returns the first label that the config names, in any letter case, or that builtIn accepts.
func findLabel(labels, configured []string, builtIn func(label string) bool) string {
	for _, label := range labels {
		if hasLabel(configured, label) || builtIn != nil && builtIn(label) {
			return label
		}
	}
	return ""
}

func hasLabel(labels []string, label string) bool {
	return slices.ContainsFunc(labels, func(l string) bool { return strings.EqualFold(strings.TrimSpace(l), label) })
}

// labelTopic splits "area/provider/aws" or "provider: aws" into its families and its last word.
func labelTopic(label string) (families []string, name string) {
	parts := strings.FieldsFunc(strings.ToLower(label), func(r rune) bool { return r == '/' || r == ':' })
	for i := range parts {
		parts[i] = strings.TrimSpace(parts[i])
	}
	if len(parts) == 0 {
		return nil, ""
	}
	return parts[:len(parts)-1], parts[len(parts)-1]
}

// NamesComponent reports whether a label is one of the component's own.
func NamesComponent(component config.Component, label string) bool {
	families, name := labelTopic(label)
	ofPart := len(families) == 1 &&
		slices.Contains([]string{"area", "component", "pkg", "package", "module"}, families[0])
	return hasLabel(component.Labels, label) ||
		ofPart && component.Name != "" && spelling.Key(name) == spelling.Key(component.Name)
}
