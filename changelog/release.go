// Package changelog models releases and their entries, checks them against
// semantic versioning, and reads and edits CHANGELOG.md files. It does no I/O.
package changelog

import (
	"slices"
	"strings"
)

// General is the area of an entry that belongs to no provider.
const General = "General"

// Release is the notes of one version of one component.
type Release struct {
	Component string `json:"component"`
	// Title is the component as people write it, such as "Cluster Autoscaler".
	// It is empty in a repository that releases one thing.
	Title string `json:"title,omitempty"`
	// Version has no "v". It is empty for unreleased changes.
	Version string `json:"version"`
	// Date is YYYY-MM-DD on the tagger's clock, or empty if there is none.
	Date        string `json:"date"`
	Tag         string `json:"tag"`
	PreviousTag string `json:"previous_tag"`
	// SameAs lists the other versions tagged on the same commit.
	SameAs []string `json:"same_as,omitempty"`
	Yanked bool     `json:"yanked,omitempty"`
	// HasProviders is set if the component has providers, whether or not this release changes one.
	HasProviders bool `json:"has_providers,omitempty"`
	// RepositoryURL is the base of links, such as "https://github.com/owner/name".
	// Without it, references are written as a bare "#123".
	RepositoryURL string `json:"repository_url,omitempty"`
	// Forge decides the shape of those links: "gitlab", "gitea" or "forgejo". It is empty for GitHub.
	Forge string `json:"forge,omitempty"`
	// CompareURL is the page of all changes since PreviousTag, where there is one.
	CompareURL string `json:"compare_url,omitempty"`
	// SectionOrder lists the headings that the project has configured for its entries.
	SectionOrder []string `json:"section_order,omitempty"`

	// Intro is Markdown that stands between the title and the first section.
	Intro        string        `json:"intro,omitempty"`
	Highlights   []Highlight   `json:"highlights,omitempty"`
	UpgradeNotes []UpgradeNote `json:"upgrade_notes,omitempty"`
	Sections     []Section     `json:"sections,omitempty"`
	Entries      []Entry       `json:"entries"`
	Omitted      []Omission    `json:"omitted"`
	Images       []Image       `json:"images"`
	Contributors []Contributor `json:"contributors,omitempty"`
	// Interface and Dependencies are the net changes between the two ends of the release.
	// They are nil where file contents were not read.
	Interface    []InterfaceChange `json:"interface,omitzero"`
	Dependencies []Dependency      `json:"dependencies,omitzero"`
}

// Entry is one line of the notes. Kind and Area are independent of each other.
type Entry struct {
	// Text is Markdown without a bullet or references. It may span lines.
	Text     string `json:"text"`
	Kind     Kind   `json:"kind"`
	Area     string `json:"area"`
	Breaking bool   `json:"breaking"`
	Refs
	// Section is the project's own heading or tag for the entry, where one is configured, learned or declared.
	Section string `json:"section,omitempty"`
	// Type is the author's own word for the change, such as "enhancement".
	Type string `json:"-"`
	// FixText is Text with "Fix:" in it, where Text is a fix's title that may only name the fault. See AsFix.
	FixText string `json:"-"`
	// Remark has the names that the change's diff adds to Text, such as "adds `--fan`". See WithRemark.
	Remark string `json:"-"`
	// RST is the fragment that Text was converted from, where that is reStructuredText.
	RST string `json:"-"`
	// Sources are the places of the entry's changes among those of its release. One written by hand has none.
	Sources []int `json:"-"`
	// FromChangelog is set where Text is the line that the change itself added to the changelog.
	FromChangelog bool `json:"-"`
	// Migration is Markdown that tells users what to do about a breaking change.
	Migration string `json:"migration,omitempty"`
	// KindGuessed is set where only the wording suggested the kind.
	KindGuessed bool `json:"kind_guessed,omitempty"`
	// Bump is the step that a label or a fragment declares, or zero.
	Bump Bump `json:"bump,omitempty"`
	// Advisories are the CVE and GHSA ids that the change names. Text links them.
	Advisories []string `json:"advisories,omitempty"`
	// Dependency marks a plain version bump, which is listed apart.
	Dependency bool `json:"dependency,omitempty"`
	// InManifest marks a bump that the manifests account for. Rendered notes show Release.Dependencies in its place.
	InManifest bool `json:"in_manifest,omitempty"`
	// Authors are GitHub logins, or names where git alone was read.
	Authors []string `json:"authors,omitempty"`
}

// Refs says where an entry or an omission comes from.
type Refs struct {
	// PRs are the original pull requests.
	PRs []int `json:"prs"`
	// Backports are the pull requests that carried PRs into this release.
	Backports []int `json:"backports"`
	// Commits are full ids of commits that have no pull request.
	Commits []string `json:"commits,omitempty"`
}

// Cites reports whether pr is among the pull requests or their backports.
func (r Refs) Cites(pr int) bool {
	return slices.Contains(r.PRs, pr) || slices.Contains(r.Backports, pr)
}

// Overlaps reports whether both cite some change. A backport counts as what it
// carried, and a commit's id may be cut short on either side.
func (r Refs) Overlaps(other Refs) bool {
	return slices.ContainsFunc(r.PRs, other.Cites) || slices.ContainsFunc(r.Backports, other.Cites) ||
		slices.ContainsFunc(r.Commits, other.citesCommit)
}

func (r Refs) citesCommit(id string) bool {
	return slices.ContainsFunc(r.Commits, func(own string) bool {
		length := min(len(own), len(id))
		return length > 0 && strings.EqualFold(own[:length], id[:length])
	})
}

// Join returns the references of both, each once, those of r first.
func (r Refs) Join(other Refs) Refs {
	return Refs{
		PRs:       union(r.PRs, other.PRs),
		Backports: union(r.Backports, other.Backports),
		Commits:   union(r.Commits, other.Commits),
	}
}

func union[T comparable](first, second []T) []T {
	var all []T
	seen := map[T]bool{}
	for _, item := range slices.Concat(first, second) {
		if !seen[item] {
			all, seen[item] = append(all, item), true
		}
	}
	return all
}

// Omission is a change that is in the release's range but not in its notes.
type Omission struct {
	Refs
	// Reason is a short, stable name such as "docs-only".
	Reason string `json:"reason"`
	// Text, Kind and Area are what the entry would have been.
	Text string `json:"text,omitempty"`
	Kind Kind   `json:"kind,omitempty"`
	Area string `json:"area,omitempty"`
}

// Highlight is a line at the top of the notes about changes that also have their entries.
type Highlight struct {
	// Text is Markdown without a bullet or references.
	Text string `json:"text"`
	Refs
}

// UpgradeNote is a section that the release added to the project's migration or upgrade guide.
type UpgradeNote struct {
	// Title is the section's heading, as plain text.
	Title string `json:"title"`
	// Text is the section's Markdown. Rendered notes quote it if it is short.
	Text string `json:"text"`
	// Path is the guide's, from the top of the repository.
	Path string `json:"path"`
	// URL is the guide's page as the release has it, where there is one.
	URL string `json:"url,omitempty"`
}

// Section is hand-written Markdown under its own heading, such as "Notable features".
type Section struct {
	Title string `json:"title"`
	Body  string `json:"body"`
}

// Image is a container image that ships with a release.
type Image struct {
	Ref string `json:"ref"`
	// Architectures are those the image must have.
	Architectures []string `json:"architectures,omitempty"`
	// Digest and Platforms are set once a registry has confirmed the image.
	Digest    string   `json:"digest,omitempty"`
	Platforms []string `json:"platforms,omitempty"`
	// IdenticalTo lists the release's other references with the same digest.
	IdenticalTo []string `json:"identical_to,omitempty"`
}

// Contributor is a person with a change in a release.
type Contributor struct {
	Name string `json:"name"`
	// Login is the GitHub login, where it is known.
	Login     string `json:"login,omitempty"`
	FirstTime bool   `json:"first_time"`
}
