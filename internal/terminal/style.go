package terminal

import (
	"strings"

	"github.com/muesli/termenv"

	"github.com/relnotes/relnotes/internal/text/finding"
)

// Only the terminal's own sixteen colours are used, so that they suit its background.
var (
	plain  = termenv.String()
	bold   = plain.Bold()
	faint  = plain.Faint()
	red    = plain.Foreground(termenv.ANSIRed)
	green  = plain.Foreground(termenv.ANSIGreen)
	yellow = plain.Foreground(termenv.ANSIYellow)
	cyan   = plain.Foreground(termenv.ANSICyan)
)

// styleLines gives each line the style that choose picks for it.
func styleLines(text string, choose func(line string) termenv.Style) string {
	lines := strings.Split(text, "\n")
	for i, line := range lines {
		if line != "" {
			lines[i] = choose(line).Styled(line)
		}
	}
	return strings.Join(lines, "\n")
}

// Diff colours a unified diff. Any other text stays as it is.
func Diff(text string) string {
	if !strings.HasPrefix(text, "--- ") && !strings.HasPrefix(text, "diff --git ") {
		return text
	}
	return styleLines(text, func(line string) termenv.Style {
		switch {
		case strings.HasPrefix(line, "--- "), strings.HasPrefix(line, "+++ "), strings.HasPrefix(line, "diff "):
			return bold
		case line[0] == '@':
			return cyan
		case line[0] == '+':
			return green
		case line[0] == '-':
			return red
		}
		return plain
	})
}

// Findings returns their lines with the place, the severity and the rule set off.
func Findings(findings []finding.Finding) string {
	styles := map[finding.Severity]termenv.Style{finding.Error: red, finding.Warning: yellow, finding.Note: cyan}
	var text strings.Builder
	for _, f := range findings {
		severity, rule := string(f.Severity)+":", "["+f.Rule+"]"
		place, message, _ := strings.Cut(strings.TrimSuffix(f.String(), rule), severity)
		text.WriteString(bold.Styled(place) + styles[f.Severity].Bold().Styled(severity) + message + faint.Styled(rule) + "\n")
	}
	return text.String()
}

// Notice colours the first word of a warning or an error.
func Notice(message string) string {
	for word, style := range map[string]termenv.Style{"warning:": yellow, "relnotes:": red} {
		if rest, found := strings.CutPrefix(message, word); found {
			return style.Bold().Styled(word) + rest
		}
	}
	return message
}
