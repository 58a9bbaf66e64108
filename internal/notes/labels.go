package notes

import (
	"slices"
	"strings"

	"github.com/relnotes/relnotes/internal/config"
	"github.com/relnotes/relnotes/internal/lazyre"
)

var (
	labelFamily = lazyre.New(`(?i)^\W*(?:(?:kind|type|category|impact|pr|changelog|release-note)\s*[/:]+|(?:kind|type|t|c)-)\s*`)
	emojiName   = lazyre.New(`(?:^|\s):\w+:(?:\s|$)`)
)

// labelKey makes "kind/bug", "Type: Bug" and ":bug: bug" one word.
func labelKey(label string) string {
	bare := strings.Map(func(r rune) rune {
		if r > 0x7f {
			return -1
		}
		return r
	}, emojiName().ReplaceAllString(label, ""))
	return config.Key(labelFamily().ReplaceAllString(bare, ""))
}

// findLabel returns the first label that the config names, in any letter case,
// or whose key is built in.
func findLabel(sets [][]string, configured, builtIn []string) string {
	for _, labels := range sets {
		for _, label := range labels {
			if hasLabel(configured, label) || len(builtIn) > 0 && slices.Contains(builtIn, labelKey(label)) {
				return label
			}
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

// namesComponent reports whether a label is one of the component's own.
func namesComponent(component config.Component, label string) bool {
	families, name := labelTopic(label)
	return hasLabel(component.Labels, label) ||
		component.Name != "" && len(families) == 1 && slices.Contains([]string{"area", "component", "pkg", "package", "module"}, families[0]) &&
			config.Key(name) == config.Key(component.Name)
}
