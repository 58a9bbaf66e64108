package prepare

import (
	"fmt"
	"slices"
	"strings"

	"github.com/relnotes/relnotes/internal/release/next"

	"github.com/relnotes/relnotes/changelog"
	"github.com/relnotes/relnotes/internal/text/version"
)

func versionOf(section changelog.Notes) version.Version {
	return version.Parse(section.Release.Version)
}

// sectionAt returns the component's newest section in a changelog at a commit, or the zero value.
func (r *repository) sectionAt(commit, name string, c *next.Component) changelog.Notes {
	data, _ := r.Objects.File(commit + ":" + name) // a file that is missing or unreadable has no section
	document, err := changelog.Parse(data)
	if err != nil {
		return changelog.Notes{}
	}
	return next.NewestSection(document, c.Name)
}

// citations returns a section's pull requests, as "#12", and its commits.
func citations(section changelog.Notes) (cited []string) {
	for _, item := range section.Items {
		cited = append(cited, citationsOf(item.Refs)...)
	}
	return cited
}

func citationsOf(refs changelog.Refs) (cited []string) {
	for _, number := range slices.Concat(refs.PRs, refs.Backports) {
		cited = append(cited, fmt.Sprint("#", number))
	}
	for _, id := range refs.Commits {
		cited = append(cited, fmt.Sprintf("%.7s", strings.ToLower(id)))
	}
	return cited
}

// isCited is also true of a line that an override added, which has nothing to cite.
func isCited(refs changelog.Refs, cited []string) bool {
	own := citationsOf(refs)
	return own == nil || slices.ContainsFunc(own, func(one string) bool { return slices.Contains(cited, one) })
}
