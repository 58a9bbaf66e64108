package finding

import (
	"bufio"
	"fmt"
	"io"
	"strconv"
	"strings"
	"unicode"

	"github.com/relnotes/relnotes/internal/text/markdown"
)

// Format is a way to print findings.
type Format string

// The formats.
const (
	Text   Format = "text"
	JSON   Format = "json"
	GitHub Format = "github"
	SARIF  Format = "sarif"
)

// ParseFormat reads a --format value. With none, the format is GitHub's
// annotations inside GitHub Actions and text elsewhere.
func ParseFormat(name string, inActions bool) (Format, error) {
	switch format := Format(strings.ToLower(name)); {
	case format == Text, format == JSON, format == GitHub, format == SARIF:
		return format, nil
	case format != "":
		return "", fmt.Errorf("findings have no format %q; use text, json, github or sarif", name)
	case inActions:
		return GitHub, nil
	default:
		return Text, nil
	}
}

// Report prints findings in the order given. Their files are named from the folder base.
func Report(w io.Writer, format Format, base string, findings []Finding) error {
	switch format {
	case JSON:
		return writeJSON(w, struct {
			Schema   int       `json:"schema"`
			Findings []Finding `json:"findings"`
		}{1, append([]Finding{}, findings...)})
	case SARIF:
		return writeJSON(w, sarifOf(fromRepositoryTop(base, findings), fallbackFile(base)))
	case GitHub:
		return writeLines(w, fromRepositoryTop(base, findings), annotation)
	default:
		return writeLines(w, findings, Finding.String)
	}
}

// Summary counts findings for people, as in "1 error, 2 warnings".
func Summary(findings []Finding) string {
	var parts []string
	for _, severity := range []Severity{Error, Warning, Note} {
		switch count := Count(findings, severity); {
		case count == 1:
			parts = append(parts, "1 "+string(severity))
		case count > 1:
			parts = append(parts, fmt.Sprintf("%d %ss", count, severity))
		}
	}
	if parts == nil {
		return "no findings"
	}
	return strings.Join(parts, ", ")
}

// String is the finding on one line that is safe for terminals and CI logs.
func (f Finding) String() string {
	line := printable(fmt.Sprintf("%s%s: %s [%s]", f.place(), f.Severity, f.Message, f.Rule))
	if strings.HasPrefix(strings.TrimSpace(line), "::") {
		return "./" + line // a file name must not start a workflow command
	}
	return line
}

func (f Finding) place() string {
	switch {
	case f.File == "":
		return ""
	case f.Line == 0:
		return f.File + ": "
	default:
		return fmt.Sprintf("%s:%d:%d: ", f.File, f.Line, max(f.Column, 1))
	}
}

// annotation is the finding as a workflow command. The log shows only its
// message, and GitHub keeps just ten of a severity, so the message repeats the place.
func annotation(f Finding) string {
	data := strings.NewReplacer("%", "%25")
	property := strings.NewReplacer("%", "%25", ":", "%3A", ",", "%2C")

	command, properties := string(f.Severity), ""
	if f.Severity == Note {
		command = "notice"
	}
	if f.File != "" {
		properties = "file=" + property.Replace(printable(f.File)) + ","
		if f.Line > 0 {
			properties += fmt.Sprintf("line=%d,col=%d,", f.Line, max(f.Column, 1))
		}
	}
	return fmt.Sprintf("::%s %stitle=%s::%s",
		command, properties, property.Replace(f.Rule), data.Replace(printable(f.place()+f.Message)))
}

// printable puts text on one line, spells out control characters, and breaks
// up "##[", which starts a workflow command anywhere in a line.
func printable(text string) string {
	var out strings.Builder
	for _, r := range strings.ReplaceAll(text, "##[", "## [") {
		switch {
		case r == '\n' || r == '\r' || r == '\t':
			out.WriteByte(' ')
		case unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r):
			out.WriteString(strings.Trim(strconv.QuoteRuneToASCII(r), "'"))
		default:
			out.WriteRune(r)
		}
	}
	return out.String()
}

func writeLines(w io.Writer, findings []Finding, line func(Finding) string) error {
	out := bufio.NewWriter(w)
	for _, finding := range findings {
		_, _ = out.WriteString(line(finding) + "\n") // Flush returns the first error
	}
	return out.Flush()
}

func writeJSON[T any](w io.Writer, document T) error {
	text, err := markdown.EncodeJSON(document)
	if err == nil {
		_, err = io.WriteString(w, text)
	}
	return err
}
