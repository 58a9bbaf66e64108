// Package finding is what lint, audit and the gate report: rules, their findings, and the formats to print them in.
package finding

// Severity says how much a finding matters. Only Error fails a run.
type Severity string

// The severities. Off is for configuration; no finding has it.
const (
	Error   Severity = "error"
	Warning Severity = "warning"
	Note    Severity = "note"
	Off     Severity = "off"
)

// Finding is one thing that a rule objects to.
type Finding struct {
	// File is empty where the finding is about history and not about a file.
	File string `json:"file"`
	// Line and Column count from 1, and are 0 where there is no place to point at.
	// Column counts characters, not bytes.
	Line     int      `json:"line"`
	Column   int      `json:"column"`
	Rule     string   `json:"rule"`
	Severity Severity `json:"severity"`
	// Message says what is wrong and how to fix it. It may quote users' text
	// as it is: the reporters make it safe to print.
	Message string `json:"message"`
}

// At returns the finding placed in a file.
func (f Finding) At(file string, line, column int) Finding {
	f.File, f.Line, f.Column = file, line, column
	return f
}

// Count returns how many findings have the severity.
func Count(findings []Finding, severity Severity) int {
	count := 0
	for _, finding := range findings {
		if finding.Severity == severity {
			count++
		}
	}
	return count
}
