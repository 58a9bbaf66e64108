package link

import (
	"strconv"
	"strings"

	"github.com/relnotes/relnotes/internal/base/lazyre"
)

// Patterns for the part of an address that stands before a number or a commit's id, on any forge.
const (
	PullRequestPath = `(?:/-)?/(?:pulls?|merge_requests)/`
	IssuePath       = `(?:/-)?/(?:issues|work_items)/`
	CommitPath      = `(?:/-)?/commit/`
)

// numberedPages are those two paths as words: a changelog has thousands of links, and a pattern takes long.
var numberedPages = map[string]bool{"pull": true, "pulls": true, "merge_requests": true, "issues": false, "work_items": false}

// Link is the address of a pull request or an issue, taken apart.
type Link struct {
	// Repository is the URL of the repository's own page.
	Repository  string
	Number      int
	PullRequest bool
}

// Parse reads the address of a pull request or an issue on any forge.
func Parse(address string) (Link, bool) {
	_, rest, _ := strings.Cut(address, "://")
	start := len(address) - len(rest)
	if scheme := address[:start]; scheme != "http://" && scheme != "https://" {
		return Link{}, false
	}
	end := len(address)
	if at := strings.IndexAny(rest, " \t\n\f\r?#"); at >= 0 {
		end = start + at
	}
	for at := start + 1; at < end; at++ {
		if address[at] != '/' {
			continue
		}
		page, rest, _ := strings.Cut(strings.TrimPrefix(address[at+1:], "-/"), "/")
		isPullRequest, numbered := numberedPages[page]
		after := strings.TrimLeft(rest, "0123456789")
		digits := rest[:len(rest)-len(after)]
		ends := after == "" || strings.ContainsAny(after[:1], "/?#") || after == ".diff" || after == ".patch"
		if number, err := strconv.Atoi(digits); numbered && ends && len(digits) <= 9 && err == nil {
			return Link{Repository: address[:at], Number: number, PullRequest: isPullRequest}, true
		}
	}
	return Link{}, false
}

// ParseCommitLink splits the address of a commit into the repository's URL and the rest, which starts with the id.
func ParseCommitLink(address string) (repository, rest string, ok bool) {
	repository, rest, ok = strings.Cut(address, "/commit/")
	return strings.TrimSuffix(repository, "/-"), rest, ok
}

// TagInReleaseLink returns the tag in the address of a release's page, or "".
func TagInReleaseLink(address string) string {
	for _, path := range []string{"/releases/tag/", "/-/releases/", "/-/tags/"} {
		if _, tag, found := strings.Cut(address, path); found {
			return tag
		}
	}
	return ""
}

// Comparison is a link to the changes between two refs.
type Comparison struct {
	// Base ends in "/compare/", and Query is empty or starts with "?" or "#".
	Base, From, Dots, To, Query string
}

var comparisonPattern = lazyre.New(`^(.*/compare/)([^?#]+?)(\.\.\.?)([^?#]+)(.*)$`)

// ParseComparison reads a URL such as "https://github.com/owner/name/compare/v1.0.0...v1.1.0".
func ParseComparison(address string) (Comparison, bool) {
	if !strings.Contains(address, "/compare/") { // lint asks about every link of a file
		return Comparison{}, false
	}
	m := comparisonPattern().FindStringSubmatch(address)
	if m == nil {
		return Comparison{}, false
	}
	return Comparison{m[1], m[2], m[3], m[4], m[5]}, true
}

func (c Comparison) String() string { return c.Base + c.From + c.Dots + c.To + c.Query }

// Links returns those of the repository that is compared, as far as the address tells its forge.
func (c Comparison) Links() Links {
	if repository, onGitLab := strings.CutSuffix(c.Base, "/-/compare/"); onGitLab {
		return Links{Kind: GitLab, URL: repository}
	}
	return Links{URL: strings.TrimSuffix(c.Base, "/compare/")}
}
