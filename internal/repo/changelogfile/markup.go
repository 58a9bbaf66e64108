package changelogfile

import (
	"fmt"
	"path"
	"path/filepath"
	"strings"

	"github.com/relnotes/relnotes/internal/text/classify"

	"github.com/relnotes/relnotes/internal/base/lazyre"
	"github.com/relnotes/relnotes/internal/repo/workspace"
)

// MarkupError means that a changelog is not in Markdown. It counts as ErrNone.
type MarkupError struct{ File, Markup string }

func (e *MarkupError) Error() string {
	return fmt.Sprintf("%s is %s, and relnotes keeps only Markdown changelogs; convert what `relnotes generate` "+
		"prints, or name a Markdown file with components[].changelog", e.File, e.Markup)
}

// Is lets callers that can do without a changelog do without this one.
func (e *MarkupError) Is(target error) bool { return target == ErrNone }

const restructuredText = "reStructuredText"

// nonMarkdownNames are the usual names of a changelog in other markup.
func nonMarkdownNames() []string { return classify.ChangelogNames(".rst", ".adoc") }

// unmarkedRestructuredText returns the name of a folder's changelog, such as CHANGES or NEWS.txt,
// that only its text shows to be reStructuredText, or "".
func unmarkedRestructuredText(w *workspace.Workspace, folder string, names []string) string {
	name := firstAmong(classify.ChangelogNames("", ".txt"), names)
	if name == "" {
		return ""
	}
	data, _ := w.Files.Bytes(path.Join(folder, name)) // it may be a folder of notes
	if !restructuredMarkup().Match(data) {
		return ""
	}
	return name
}

// restructuredMarkup is a directive, a link, or a role such as :issue:`12`.
var restructuredMarkup = lazyre.New("\n\\.\\. |>`_|[\\s(]:[a-z]+:`")

// CheckMarkdown returns a *MarkupError for a file in other markup, going by its extension or else its text.
func CheckMarkdown(file workspace.File) error {
	switch strings.ToLower(filepath.Ext(file.Name)) {
	case ".md", ".markdown", ".mdx":
	case ".rst", ".rest":
		return &MarkupError{file.Name, restructuredText}
	case ".adoc", ".asciidoc":
		return &MarkupError{file.Name, "AsciiDoc"}
	default:
		if restructuredMarkup().Match(file.Data) {
			return &MarkupError{file.Name, restructuredText}
		}
	}
	return nil
}
