package forge

import (
	"strconv"
	"strings"

	"github.com/relnotes/relnotes/internal/text/link"

	"github.com/relnotes/relnotes/internal/base/lazyre"
	"github.com/relnotes/relnotes/internal/base/sliceutil"
)

const (
	// issueReference matches "#1", "owner/name#1" and an issue's URL.
	issueReference = `(?:([\w./-]*)#|(https?://\S+?)` + link.IssuePath + `)(\d{1,9})\b`
	// gitLabKeywords include those of the other forges.
	gitLabKeywords = `clos(?:e[sd]?|ing)|fix(?:e[sd]|ing)?|resolv(?:e[sd]?|ing)|implement(?:s|ed|ing)?`
)

var (
	reference     = lazyre.New(issueReference)
	closingPhrase = lazyre.New(`(?i)\b(?:close[sd]?|fix(?:e[sd])?|resolve[sd]?):? +` + issueReference)
	// On GitLab a keyword may be followed by a list.
	gitLabClosingPhrase = lazyre.New(
		`(?i)\b(?:` + gitLabKeywords + `):? +(?:(?:issues? +)?` + issueReference + ` *,? *(?:and +)?)+`)
	// Gitea also has keywords that reopen.
	anyKeyword = lazyre.New(
		`(?i)\b(` + gitLabKeywords + `|reopen(?:s|ed)?)(:? +(?:issues? +)?\[?` + issueReference + `)`)
)

// WithoutClosingKeywords is for text that a pull request's description only quotes. An invisible
// word joiner after each keyword keeps the forge from linking the issue, and from closing it on merge.
func WithoutClosingKeywords(text string) string {
	return anyKeyword().ReplaceAllString(text, "$1\u2060$2")
}

// IssuesClosedBy returns the issues that a commit message or a description names after one of the forge's
// default closing keywords, as in "Fixes #12". Only their Number and Repository are set.
func IssuesClosedBy(l link.Links, text string) []Issue {
	phrases := closingPhrase
	if l.Kind == link.GitLab {
		phrases = gitLabClosingPhrase
	}
	var issues []Issue
	for _, phrase := range phrases().FindAllString(text, -1) {
		for _, match := range reference().FindAllStringSubmatch(phrase, -1) {
			var issue Issue
			issue.Number, _ = strconv.Atoi(match[3])
			if repository := match[1] + match[2]; !l.Is(repository) {
				issue.Repository = strings.TrimPrefix(repository, serverOf(l))
			}
			issues = sliceutil.AppendNew(issues, issue)
		}
	}
	return issues
}

// serverOf is the start of the URL, such as "https://github.com/".
func serverOf(l link.Links) string {
	parts := strings.SplitAfterN(l.URL, "/", 4)
	return strings.Join(parts[:len(parts)-1], "")
}

// CiteIssue returns how an issue is named in text, such as "#12" or "owner/name#12".
func CiteIssue(l link.Links, issue Issue) string {
	if issue.PullRequest {
		return l.Cite(issue.Number)
	}
	return issue.Repository + "#" + strconv.Itoa(issue.Number)
}
