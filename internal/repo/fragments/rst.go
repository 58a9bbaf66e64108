package fragments

import (
	"strings"

	"github.com/relnotes/relnotes/internal/base/lazyre"
	"github.com/relnotes/relnotes/internal/text/markdown"
)

var (
	// rstInline matches ``code``, or `text <target>` with a :role: before it or underscores after it.
	rstInline    = lazyre.New("(?s)``(.+?)``|(?::([\\w:+.-]+):)?`([^`]+?)(?:\\s+<([^`<>]+)>)?`(__?)?")
	rstDirective = lazyre.New(`^(\s*)\.\. +([\w-]+):: *(.*)$`)
	rstTarget    = lazyre.New("(?m)^\\s*\\.\\. +_`?([^:`\n]+)`?: +(https?://\\S+) *$")
)

// fromRST turns the reStructuredText that notes use into Markdown: code, roles, links and
// admonitions. Lists and emphasis are the same in both.
func fromRST(text string) string {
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
		var body string
		body, lines = indentedBlock(lines, indentOf(line))
		switch {
		case directive == nil: // "Example::" reads "Example:", and " ::" is not shown
			if lead := strings.TrimSuffix(line, "::"); lead == strings.TrimRight(lead, " ") && lead != "" {
				prose.WriteString(lead + ":\n\n")
			} else {
				prose.WriteString(strings.TrimRight(lead, " ") + "\n\n")
			}
		case strings.Contains(directive[2], "code"):
			language = directive[3]
		default:
			name := strings.ToUpper(directive[2][:1]) + directive[2][1:]
			prose.WriteString(directive[1] + "**" + name + ":** " + strings.TrimSpace(directive[3]+"\n"+body) + "\n")
			continue
		}
		if flush(); body != "" {
			out.WriteString(fenced(body, language, line[:indentOf(line)]))
		}
	}
	flush()
	return out.String()
}

func indentOf(line string) int { return len(line) - len(strings.TrimLeft(line, " \t")) }

// indentedBlock takes the lines that are indented further than their opener, without a directive's options.
func indentedBlock(lines []string, indent int) (body string, rest []string) {
	start, end := 0, 0
	for at, line := range lines {
		if strings.TrimSpace(line) == "" {
			continue
		}
		if indentOf(line) <= indent {
			break
		}
		isOption := strings.HasPrefix(strings.TrimSpace(line), ":") && !strings.Contains(line, "`")
		if end = at + 1; at == start && isOption {
			start++
		}
	}
	return strings.Trim(markdown.Dedent(strings.Join(lines[start:end], "\n")), "\n"), lines[end:]
}

func fenced(code, language, indent string) string {
	fence := "```"
	for strings.Contains(code, fence) {
		fence += "`"
	}
	return indent + strings.ReplaceAll(fence+language+"\n"+code+"\n"+fence, "\n", "\n"+indent) + "\n"
}

func rstSpan(span string, targets map[string]string) string {
	match := rstInline().FindStringSubmatch(span)
	code, role, text, target, isLink := match[1], match[2], match[3], match[4], match[5] != ""
	if isLink && target == "" {
		target = targets[strings.ToLower(text)]
	}
	switch role = role[strings.LastIndex(role, ":")+1:]; {
	case strings.Contains(code, "`"):
		return span
	case code != "":
		return "`" + code + "`"
	case isLink && strings.Contains(target, "://"):
		return "[" + text + "](" + target + ")"
	case isLink, role == "ref", role == "doc", role == "term", role == "user":
		return text
	case (role == "issue" || role == "pr" || role == "pull") && target == "" && strings.Trim(text, "0123456789") == "":
		return "#" + text
	case role == "pep", role == "rfc":
		return strings.ToUpper(role) + " " + text
	case strings.HasPrefix(text, "~"): // shows only the last part of a dotted name
		return "`" + text[max(strings.LastIndex(text, "."), 0)+1:] + "`"
	default:
		return "`" + strings.TrimPrefix(text, "!") + "`"
	}
}
