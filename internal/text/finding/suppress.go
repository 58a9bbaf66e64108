package finding

import (
	"slices"
	"sort"
	"strings"

	"github.com/relnotes/relnotes/internal/text/markdown"
	"github.com/relnotes/relnotes/internal/text/outline"
)

var ruleSuppression = Define("suppression", Warning,
	"A relnotes-disable comment names a rule or a command that doesn't exist.")

// everyRule stands for a comment that names no rule.
const everyRule = ""

// Suppressions are the comments that turn rules off, by rule.
type Suppressions struct {
	// Mistakes are the comments that mean nothing.
	Mistakes []Mistake
	lines    map[ruleLine]bool
	switches map[string][]ruleSwitch
}

// Mistake is a finding about the comment at an offset.
type Mistake struct {
	Offset int
	Finding
}

type ruleLine struct {
	rule string
	line int
}

type ruleSwitch struct {
	line int
	off  bool
}

// Unsuppressed returns the findings about a file that its comments don't turn off.
func Unsuppressed(name, source string, findings []Finding) ([]Finding, error) {
	file, err := outline.ParseFile(name, source)
	if err != nil {
		return nil, err
	}
	suppressed := ReadSuppressions(file)
	return slices.DeleteFunc(findings, func(f Finding) bool { return suppressed.Covers(f.Rule, f.Line) }), nil
}

// ReadSuppressions reads a file's comments.
func ReadSuppressions(file *outline.File) Suppressions {
	s := Suppressions{lines: map[ruleLine]bool{}, switches: map[string][]ruleSwitch{}}
	for _, comment := range file.Comments {
		text := strings.TrimSuffix(strings.TrimPrefix(strings.TrimPrefix(comment.In(file.Source), ".."), "<!--"), "-->")
		text, _, _ = strings.Cut(text, " -- ") // a reason may follow
		fields := strings.Fields(strings.ToLower(strings.ReplaceAll(text, ",", " ")))
		if len(fields) == 0 || !strings.HasPrefix(fields[0], "relnotes-") {
			continue
		}
		rules := fields[1:]
		for _, rule := range rules {
			if err := CheckRuleName(rule); err != nil {
				s.report(comment.Start, "%v", err)
			}
		}
		if len(rules) == 0 {
			rules = []string{everyRule}
		}
		s.suppress(file, comment, fields[0], rules)
	}
	return s
}

func (s *Suppressions) report(offset int, format string, args ...any) {
	s.Mistakes = append(s.Mistakes, Mistake{offset, ruleSuppression.Findingf(format, args...)})
}

func (s *Suppressions) suppress(file *outline.File, comment markdown.Span, command string, rules []string) {
	line := file.Line(comment.Start)
	for _, rule := range rules {
		switch command {
		case "relnotes-disable", "relnotes-enable":
			s.switches[rule] = append(s.switches[rule], ruleSwitch{line, command == "relnotes-disable"})
		case "relnotes-disable-line":
			s.lines[ruleLine{rule, line}] = true
		case "relnotes-disable-next-line":
			next := file.Trim(markdown.Span{Start: file.LineAt(comment.End).End, End: len(file.Source)})
			s.lines[ruleLine{rule, file.Line(next.Start)}] = true
		default:
			s.report(comment.Start,
				"%s means nothing; use relnotes-disable, -enable, -disable-line or -disable-next-line", command)
			return
		}
	}
}

// Covers reports whether a rule is turned off on a line.
func (s Suppressions) Covers(rule string, line int) bool {
	if s.lines[ruleLine{rule, line}] || s.lines[ruleLine{everyRule, line}] {
		return true
	}
	var latest ruleSwitch
	for _, switches := range [][]ruleSwitch{s.switches[everyRule], s.switches[rule]} {
		after := sort.Search(len(switches), func(i int) bool { return switches[i].line > line })
		if after > 0 && switches[after-1].line >= latest.line {
			latest = switches[after-1]
		}
	}
	return latest.off
}
