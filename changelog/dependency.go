package changelog

import (
	"strings"

	"github.com/Masterminds/semver/v3"

	"github.com/relnotes/relnotes/internal/text/markdown"
)

// Dependency is a dependency that differs between the manifests at the two ends of a release.
type Dependency struct {
	Name string `json:"name"`
	// From is empty for a new dependency, and To for a dropped one. One that takes any version has "*".
	From string `json:"from"`
	To   string `json:"to"`
	// Manifest is the file's path from the top of the repository.
	Manifest string `json:"manifest"`
	// URL is the page that compares the two versions, where the host is known.
	URL string `json:"url,omitempty"`
	Refs
}

// Describe returns the change as one line of Markdown, without references.
func (d Dependency) Describe() string {
	name := markdown.Code(d.Name)
	d.From, d.To = withoutPin(d.From), withoutPin(d.To)
	if only := d.From + d.To; only != "*" && (d.From == "" || d.To == "") {
		name += " " + markdown.Plain(only)
	}
	switch {
	case d.From == "":
		return "Add " + name + "."
	case d.To == "":
		return "Drop " + name + "."
	}
	versions := markdown.Plain("from " + d.From + " to " + d.To)
	if d.URL != "" {
		versions = "[" + versions + "](" + d.URL + ")"
	}
	// A range may get a lower bound and still allow the same version, and a commit has no order.
	from, fromErr := semver.StrictNewVersion(strings.TrimPrefix(d.From, "v"))
	to, toErr := semver.StrictNewVersion(strings.TrimPrefix(d.To, "v"))
	if fromErr == nil && toErr == nil && to.LessThan(from) && to.Prerelease() == "" {
		return "Downgrade " + name + " " + versions + "."
	}
	return "Update " + name + " " + versions + "."
}

// withoutPin returns Python's "==1.2" as "1.2".
func withoutPin(version string) string {
	if strings.Contains(version, ",") {
		return version
	}
	return strings.TrimLeft(strings.TrimPrefix(version, "=="), " ")
}
