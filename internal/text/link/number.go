package link

import (
	"strconv"
	"strings"
)

// ParseNumber reads "123", "#123", GitLab's "!123", or the URL of a pull request or an issue.
func ParseNumber(text string) (int, bool) {
	if link, ok := Parse(text); ok {
		return link.Number, link.Number > 0
	}
	number, err := strconv.Atoi(strings.TrimPrefix(strings.TrimPrefix(text, "#"), "!"))
	return number, err == nil && number > 0
}

// NamesOnlyIssue reports whether text, which ParseNumber reads, can't mean the pull request with that number.
// That is so only on GitLab, where "#7" and "!7" are two things.
func (l Links) NamesOnlyIssue(text string) bool {
	link, isLink := Parse(text)
	return l.Kind == GitLab && (strings.HasPrefix(text, "#") || (isLink && !link.PullRequest))
}

// NamesOnlyPullRequest reports whether text, which ParseNumber reads, is GitLab's spelling of a merge request.
func NamesOnlyPullRequest(text string) bool {
	return strings.HasPrefix(text, "!") || strings.Contains(text, "/merge_requests/")
}
