package markdown

import (
	"slices"
	"strings"

	"github.com/relnotes/relnotes/internal/base/lazyre"
)

var (
	// rstInline matches ``code``, or `text <target>` with a :role: before it or underscores after it.
	rstInline    = lazyre.New("(?s)(?:\\\\ )?(?:``(.+?)``|(?::([\\w:+.-]+):)?`([^`]+?)(?:\\s+<([^`<>]+)>)?`(__?)?)(?:\\\\ )?|\\\\.")
	rstDirective = lazyre.New(`^(\s*)\.\. +(?:\|[^|]+\| +)?([\w:-]+):: *(.*)$`)
	rstTarget    = lazyre.New("(?m)^\\s*\\.\\. +_`?([^:`\n]+)`?: +(https?://\\S+) *$")
)

// FromRST turns the reStructuredText that notes use into Markdown: code, roles, links and
// admonitions. Lists and emphasis are the same in both.
func FromRST(text string) string {
	targets := map[string]string{}
	for _, target := range rstTarget().FindAllStringSubmatch(text, -1) {
		targets[strings.ToLower(target[1])] = target[2]
	}
	var out, prose strings.Builder
	flush := func() {
		convert := func(span string) string { return rstSpan(span, targets) }
		out.WriteString(rstInline().ReplaceAllStringFunc(prose.String(), convert))
		prose.Reset()
	}
	for lines := strings.Split(rstTarget().ReplaceAllString(text, ""), "\n"); len(lines) > 0; {
		line := strings.TrimRight(lines[0], " \t")
		lines = lines[1:]
		directive, language := rstDirective().FindStringSubmatch(line), ""
		if directive == nil && !strings.HasSuffix(line, "::") {
			prose.WriteString(line + "\n")
			continue
		}
		size, indent := indentedLines(lines, textIndentOf(line)), strings.Repeat(" ", textIndentOf(line))
		body := withoutOptions(lines[:size])
		lines = lines[size:]
		switch {
		case directive == nil: // "Example::" reads "Example:", and " ::" is not shown
			if lead := strings.TrimSuffix(line, "::"); lead == strings.TrimRight(lead, " ") && lead != "" {
				prose.WriteString(lead + ":\n\n")
			} else if lead = strings.TrimRight(lead, " "); lead != "" {
				prose.WriteString(lead + "\n\n")
			}
		case showsNothing(directive[2]):
			continue
		case opensLiteral(line):
			language = directive[3]
		default:
			name := strings.ToUpper(directive[2][:1]) + directive[2][1:]
			prose.WriteString(Bullet(indent, "**"+name+":** "+strings.TrimSpace(directive[3]+"\n"+body)) + "\n")
			continue
		}
		if flush(); body != "" {
			fence := "```"
			for strings.Contains(body, fence) {
				fence += "`"
			}
			out.WriteString(Bullet(indent, fence+language+"\n"+body+"\n"+fence) + "\n")
		}
	}
	flush()
	return out.String()
}

// showsNothing reports whether a directive only steers Sphinx, or shows what the file doesn't hold.
func showsNothing(directive string) bool {
	return strings.HasSuffix(directive, "module") || slices.Contains([]string{
		"contents", "default-role", "highlight", "include", "index", "meta", "replace", "role", "toctree",
		"towncrier-draft-entries",
	}, directive)
}

// opensLiteral reports whether the indented lines below a line are code.
func opensLiteral(line string) bool {
	if !strings.Contains(line, "::") {
		return false
	}
	if directive := rstDirective().FindStringSubmatch(line); directive != nil {
		return strings.Contains(directive[2], "code")
	}
	return strings.HasSuffix(line, "::")
}

func indentOf(line string) int { return len(line) - len(strings.TrimLeft(line, " \t")) }

// textIndentOf counts a bullet as indentation.
func textIndentOf(line string) int { return max(indentOf(line), len(rstBullet().FindString(line))) }

// indentedLines counts the lines at the start that are indented further than indent, and the blank ones between them.
func indentedLines(lines []string, indent int) (count int) {
	for at, line := range lines {
		if strings.TrimSpace(line) == "" {
			continue
		}
		if indentOf(line) <= indent {
			break
		}
		count = at + 1
	}
	return count
}

// withoutOptions returns the body of a directive.
func withoutOptions(lines []string) string {
	for len(lines) > 0 && strings.HasPrefix(strings.TrimSpace(lines[0]), ":") && !strings.Contains(lines[0], "`") {
		lines = lines[1:]
	}
	return strings.Trim(Dedent(strings.Join(lines, "\n")), "\n")
}

func rstSpan(span string, targets map[string]string) string {
	match := rstInline().FindStringSubmatch(span)
	code, role, text, target, isLink := match[1], match[2], match[3], match[4], match[5] != ""
	if isLink && target == "" {
		target = targets[strings.ToLower(text)]
	}
	role = role[strings.LastIndex(role, ":")+1:]
	switch {
	case span == `\ `:
		return ""
	case code+text == "": // any other escape is the same in Markdown
		return span
	case strings.Contains(code, "`"):
		return Code(code)
	case code != "":
		return "`" + code + "`"
	case isLink && strings.Contains(target, "://"):
		return "[" + text + "](" + target + ")"
	case isLink, role == "ref", role == "doc", role == "term", RoleOf(role) == PersonRole:
		return text
	case RoleOf(role) >= IssueRole && target == "" && strings.Trim(text, "#0123456789") == "":
		return "#" + strings.TrimPrefix(text, "#")
	case role == "pep", role == "rfc":
		return strings.ToUpper(role) + " " + text
	case strings.HasPrefix(text, "~"): // shows only the last part of a dotted name
		return "`" + text[max(strings.LastIndex(text, "."), 0)+1:] + "`"
	default:
		return "`" + strings.TrimPrefix(text, "!") + "`"
	}
}

// Role is what a Sphinx role links to, as in :pr:`12` or MyST's {pr}`12`.
type Role int

// The roles. Those from IssueRole on take a number.
const (
	OtherRole Role = iota
	PersonRole
	CommitRole
	IssueRole
	PullRequestRole
)

// RoleOf knows the names that sphinx-issues and the usual extlinks have.
func RoleOf(name string) Role {
	switch strings.TrimPrefix(strings.TrimPrefix(name, "github"), "gh") {
	case "user", "-user":
		return PersonRole
	case "commit", "-commit":
		return CommitRole
	case "issue", "-issue":
		return IssueRole
	case "pr", "-pr", "pull", "-pull", "pull-request", "mr":
		return PullRequestRole
	}
	if name == "gh" || name == "github" {
		return IssueRole
	}
	return OtherRole
}
