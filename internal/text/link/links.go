// Package link makes and reads the addresses of pages on each forge.
package link

import (
	"encoding/hex"
	"net/url"
	"strconv"
	"strings"
)

// Links makes the addresses of a repository's pages. With no URL, each is "".
type Links struct {
	Kind Kind
	// URL is the repository's own page, such as "https://github.com/owner/name".
	URL string
}

// page joins the repository's URL and the forge's own path for a page.
func (l Links) page(onGitHub, onGitLab, onGitea string) string {
	switch {
	case l.URL == "":
		return ""
	case l.Kind == GitLab:
		return l.URL + "/-/" + onGitLab
	case l.Kind.IsGitea():
		return l.URL + "/" + onGitea
	}
	return l.URL + "/" + onGitHub
}

func (l Links) commonPage(path string) string { return l.page(path, path, path) }

// Sigil is what stands before a pull request's number: "!" on GitLab, where "#" is an issue, and otherwise "#".
func (l Links) Sigil() string {
	if l.Kind == GitLab {
		return "!"
	}
	return "#"
}

// Cite returns how a pull request is named in text, such as "#12" or "!12".
func (l Links) Cite(number int) string { return l.Sigil() + strconv.Itoa(number) }

// PullRequest is a pull request's page.
func (l Links) PullRequest(number int) string {
	n := strconv.Itoa(number)
	return l.page("pull/"+n, "merge_requests/"+n, "pulls/"+n)
}

// Issue is an issue's page.
func (l Links) Issue(number int) string { return l.commonPage("issues/" + strconv.Itoa(number)) }

// Commit is a commit's page.
func (l Links) Commit(id string) string { return l.commonPage("commit/" + id) }

// Commits is the list of the commits up to a ref.
func (l Links) Commits(ref string) string { return l.commonPage("commits/" + escapePath(ref)) }

// Compare is the page of the changes between two refs.
func (l Links) Compare(from, to string) string {
	return l.commonPage("compare/" + escapePath(from) + "..." + escapePath(to))
}

// Release is the page of a tag's release.
func (l Links) Release(tag string) string {
	path := "releases/tag/" + escapePath(tag)
	return l.page(path, "releases/"+url.PathEscape(tag), path)
}

// File is the page of a file as a tag has it, or a commit that is given by its whole id.
func (l Links) File(ref, path string) string {
	kind := "tag/"
	if _, err := hex.DecodeString(ref); err == nil && len(ref) >= 40 {
		kind = "commit/"
	}
	path = escapePath(ref + "/" + path)
	return l.page("blob/"+path, "blob/"+path, "src/"+kind+path)
}

func escapePath(path string) string { return strings.ReplaceAll(url.PathEscape(path), "%2F", "/") }

// Is reports whether name, a repository's URL or a path such as "owner/name", is this repository's.
func (l Links) Is(name string) bool {
	bare := func(address string) string {
		if _, rest, isURL := strings.Cut(address, "://"); isURL {
			address = strings.TrimPrefix(rest, "www.")
		}
		return "/" + strings.ToLower(strings.TrimSuffix(address, "/"))
	}
	return l.URL != "" && name != "" && strings.HasSuffix(bare(l.URL), bare(name))
}
