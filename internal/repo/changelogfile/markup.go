package changelogfile

import (
	"fmt"
	"path/filepath"
	"strings"

	"github.com/relnotes/relnotes/internal/text/textfile"
)

// MarkupError means that a changelog is in markup that relnotes doesn't read. It counts as ErrNone.
type MarkupError struct{ File, Markup string }

func (e *MarkupError) Error() string {
	return fmt.Sprintf("%s is %s, and relnotes keeps only Markdown and reStructuredText changelogs; convert what "+
		"`relnotes generate` prints, or name another file with components[].changelog", e.File, e.Markup)
}

// Is lets callers that can do without a changelog do without this one.
func (e *MarkupError) Is(target error) bool { return target == ErrNone }

// CheckMarkup returns a *MarkupError for a file that is neither Markdown nor reStructuredText by its extension.
func CheckMarkup(file textfile.File) error {
	switch strings.ToLower(filepath.Ext(file.Name)) {
	case ".adoc", ".asciidoc":
		return &MarkupError{file.Name, "AsciiDoc"}
	}
	return nil
}
