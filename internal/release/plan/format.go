package plan

import (
	"strings"
	"text/template"

	"github.com/relnotes/relnotes/changelog"
	"github.com/relnotes/relnotes/internal/text/markdown"
	"github.com/relnotes/relnotes/internal/text/safetemplate"
)

// entryData is what the changelog-entry template sees.
type entryData struct {
	changelog.Entry
	// Citations are the entry's pull requests and commits, as the file writes them.
	Citations string
}

// entryFormat returns nil for a project that has no form of its own.
func entryFormat(source string) (func(changelog.Entry, string) (string, error), error) {
	if source == "" {
		return nil, nil
	}
	functions := template.FuncMap{"text": markdown.Plain, "join": strings.Join}
	parsed, err := safetemplate.Parse(functions, safetemplate.Source{Name: "changelog-entry", Text: source})
	if err != nil {
		return nil, err
	}
	return func(entry changelog.Entry, citations string) (string, error) {
		return parsed.Execute(entryData{entry, citations})
	}, nil
}
