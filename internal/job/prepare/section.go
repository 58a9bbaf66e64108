package prepare

import (
	"fmt"
	"slices"
	"strings"

	"github.com/relnotes/relnotes/changelog"
	"github.com/relnotes/relnotes/internal/text/spelling"
	"github.com/relnotes/relnotes/internal/text/version"
)

func versionOf(section changelog.Notes) version.Version {
	return version.Parse(section.Release.Version)
}

// newestSection returns a component's first finished section, or the zero value. A heading
// without a date above dated ones is a plan, such as "2.0.0 (unreleased)".
func newestSection(document *changelog.Document, component string) (newest changelog.Notes) {
	sections := slices.DeleteFunc(document.All(), func(section changelog.Notes) bool {
		own := section.Release.Component == "" || component == "" ||
			spelling.Key(section.Release.Component) == spelling.Key(component)
		return !own || !versionOf(section).Numbered()
	})
	unreleased, _ := document.Find(component, "")
	lines := strings.Split(strings.ToLower(string(document.Bytes())), "\n")
	for i, section := range sections {
		planned := section.Line <= len(lines) && strings.Contains(lines[section.Line-1], "unreleased") ||
			i+1 < len(sections) && sections[i+1].Release.Date != ""
		if section.Release.Date == "" && planned {
			continue
		}
		// A release is added below Unreleased, also where another tool has put older ones above that.
		below := section.Line > unreleased.Line
		if newest.Line == 0 || below && versionOf(section).Compare(versionOf(newest)) > 0 {
			newest = section
		}
		if below {
			break
		}
	}
	return newest
}

// sectionAt returns the component's newest section in a changelog at a commit, or the zero value.
func (r *repository) sectionAt(commit, name string, c *component) changelog.Notes {
	data, _ := r.Objects.File(commit + ":" + name) // a file that is missing or unreadable has no section
	document, err := changelog.Parse(data)
	if err != nil {
		return changelog.Notes{}
	}
	return newestSection(document, c.Name)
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
