package history

import (
	"cmp"
	"strings"

	"github.com/relnotes/relnotes/internal/base/lazyre"
	"github.com/relnotes/relnotes/internal/forge"
	"github.com/relnotes/relnotes/internal/git"
	"github.com/relnotes/relnotes/internal/text/link"
)

var (
	// mergeSubject is GitHub's, or a merge bot's.
	mergeSubject = lazyre.New(`^(?:Merge pull request|Merged? PR|(?:Auto merge|Rollup merge|Merge) of|Merge) ` +
		`((?:[\w.-]+/[\w.-]+)?#\d{1,9})(?:$|:? (?:from |- )?([^#].*))`)
	giteaSubject  = lazyre.New(`^Merge pull request '(.*)' \(([#!]\d{1,9})\) from (?:\S+:)?(\S+) into \S+$`)
	gitLabSubject = lazyre.New(`^Merge branch '([^']+)' into \S+$`)
	squashSuffix  = lazyre.New(`^\(([#!]\d{1,9})\)\.?$`)
	mergeBotMarks = lazyre.New(`^\d+: | r=\S+ a=\S+$`)
	// advisorySubject is what GitHub calls the merge of a security advisory's private fork.
	advisorySubject = lazyre.New(`^Merge (?:commit from fork|pull request from GHSA(?:-\w{4}){3})$`)
	// notATitle is what a merge's body may start with if the title was left out.
	notATitle = lazyre.New(`^(?:[A-Z][a-z]+(?:-[A-Za-z]+)+: |\(cherry picked from |See merge request )`)
)

// pullRequestOf reads which pull request of this repository a commit says it lands. Number is 0 if it names none.
func pullRequestOf(commit *git.Commit, links link.Links) forge.PullRequest {
	pr, _ := readMessage(commit, links)
	return pr
}

// readMessage also reports whether the commit lands a pull request of any repository.
func readMessage(commit *git.Commit, links link.Links) (pr forge.PullRequest, lands bool) {
	pr, ref := readMergeMessage(commit.Subject, commit.Body)
	if ref == "" {
		if ref, pr.Title = cutSquashSuffix(commit.Subject); numberOf(ref, links) == 0 {
			ref, pr.Title = "", commit.Subject
		}
	}
	if strings.HasPrefix(pr.Title, "Merge ") && advisorySubject().MatchString(pr.Title) {
		pr.Title = cmp.Or(advisoryTitle(commit.Body), pr.Title)
	}
	pr.Number = numberOf(ref, links)
	trailer := lastTrailer(commit)
	switch {
	case trailer == "":
	case ref == "":
		pr.Number = numberOf(trailer, links)
		if match := gitLabSubject().FindStringSubmatch(commit.Subject); match != nil {
			pr.Title, pr.HeadRef = titleInBody(commit.Body), match[1]
		}
	case numberOf(trailer, link.Links{}) == pr.Number: // it tells whose number the subject has
		pr.Number = numberOf(trailer, links)
	}
	if !isMerge(commit) && pr.Number == 0 {
		pr.Title = cmp.Or(pr.Title, commit.Subject)
	}
	return pr, ref != "" || trailer != ""
}

// readMergeMessage returns a merge's title and branch, and its pull request as written. That is "" for another message.
func readMergeMessage(subject, body string) (pr forge.PullRequest, ref string) {
	// Most subjects are spared the patterns, here and below.
	if !strings.Contains(subject, "erge") {
		return pr, ""
	}
	if strings.HasPrefix(subject, "Merge pull request '") {
		if match := giteaSubject().FindStringSubmatch(subject); match != nil {
			return forge.PullRequest{Title: match[1], HeadRef: match[3]}, match[2]
		}
	}
	match := mergeSubject().FindStringSubmatch(subject)
	if match == nil {
		return pr, ""
	}
	if pr.Title = titleInBody(body); !strings.HasPrefix(subject, "Merge pull") {
		pr.Title = mergeBotMarks().ReplaceAllString(pr.Title, "")
	}
	source, _, _ := strings.Cut(match[2], ", r=")
	switch {
	case strings.Contains(source, " ") && strings.HasPrefix(subject, "Merge "+match[1]+": "):
		pr.Title = source
	case strings.Contains(source, " "): // not "owner/branch", so a title
		pr.Title = cmp.Or(pr.Title, source)
	default:
		pr.HeadRef = source[strings.IndexAny(source, "/:")+1:]
	}
	return pr, match[1]
}

func titleInBody(body string) string {
	if strings.HasPrefix(body, "Automatic merge from ") { // a merge queue's preamble
		_, body, _ = strings.Cut(body, "\n\n")
	}
	if title, _, _ := strings.Cut(body, "\n"); !notATitle().MatchString(title) {
		return strings.TrimSpace(title)
	}
	return ""
}

// advisoryTitle returns the first line of a body, or of its list of commits, that is no heading.
func advisoryTitle(body string) string {
	for line := range strings.Lines(body) {
		line = strings.TrimSpace(strings.TrimPrefix(line, "* "))
		if line != "" && !strings.HasSuffix(line, ":") && !strings.HasPrefix(line, "#") &&
			!notATitle().MatchString(line) {
			return line
		}
	}
	return ""
}

// lastTrailer returns the pull request that the body says the commit came by, as written, or "".
// Earlier trailers are those of commits that it copies.
func lastTrailer(commit *git.Commit) (ref string) {
	for line := range strings.Lines(commit.Body) {
		value, ok := strings.CutPrefix(line, "See merge request ")
		if !ok {
			var key string
			key, value, _ = strings.Cut(line, ": ")
			switch key {
			case "PR-URL", "Pull Request resolved", "Pull-request", "Reviewed-on", "Part-of", "Merge-request":
				ok = true
			}
		}
		if value = strings.Trim(value, " <>\n"); ok && numberOf(value, link.Links{}) != 0 {
			// "Part-of: #12" and the like name issues.
			if !strings.HasPrefix(line, "Part-of") || !strings.Contains(value, "#") {
				ref = value
			}
		}
	}
	return ref
}

func isMergeSubject(subject string) bool {
	_, ref := readMergeMessage(subject, "")
	return ref != ""
}

// cutSquashSuffix cuts "Title (#12)" into "#12" and the title. ref is "" if there is no such suffix.
func cutSquashSuffix(subject string) (ref, title string) {
	start := max(strings.LastIndexByte(subject, '('), 0)
	match := squashSuffix().FindStringSubmatch(subject[start:])
	if match == nil {
		return "", subject
	}
	return match[1], strings.TrimSpace(subject[:start])
}

func isMerge(commit *git.Commit) bool { return len(commit.Parents) > 1 }
