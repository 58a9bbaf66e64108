package history

import (
	"strconv"
	"strings"

	"github.com/relnotes/relnotes/internal/base/lazyre"
	"github.com/relnotes/relnotes/internal/base/sliceutil"
	"github.com/relnotes/relnotes/internal/text/link"
)

var (
	reference = lazyre.New(`^([\w./-]*)([#!])(\d{1,9})$`)
	sigil     = lazyre.New(`[#!]\d`)
	anyNumber = lazyre.New(`\d{1,9}`)
)

// numberOf reads "#12", "!12", "owner/name#12" or a pull request's URL. It returns 0
// for anything else, for an issue, and for a pull request of another repository.
func numberOf(ref string, links link.Links) int {
	if ref == "" {
		return 0
	}
	known := links.URL != ""
	if strings.Contains(ref, "://") {
		if link, ok := link.Parse(ref); ok && link.PullRequest && (!known || links.Is(link.Repository)) {
			return link.Number
		}
		return 0
	}
	match := reference().FindStringSubmatch(ref)
	switch {
	case match == nil, known && match[1] != "" && !links.Is(match[1]):
		return 0
	case match[2] == "#" && links.Kind == link.GitLab:
		return 0
	case match[2] == "!" && known && links.Kind != link.GitLab && !links.Kind.IsGitea():
		return 0
	}
	return number(match[3])
}

// number reads digits that a pattern has already limited to nine.
func number(digits string) int {
	n, _ := strconv.Atoi(digits)
	return n
}

// swapSigils lets patterns that expect "#12" read GitLab's "!12", and not its issues. Doing it twice undoes it.
func swapSigils(text string, links link.Links) string {
	if links.Kind != link.GitLab {
		return text
	}
	return sigil().ReplaceAllStringFunc(text, func(match string) string {
		return map[byte]string{'#': "!", '!': "#"}[match[0]] + match[1:]
	})
}

func numbersIn(text string) []int {
	return sliceutil.Map(anyNumber().FindAllString(text, -1), number)
}
