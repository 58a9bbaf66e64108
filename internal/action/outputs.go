package action

import (
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"strconv"
	"strings"

	"github.com/relnotes/relnotes/internal/job/publish"
	"github.com/relnotes/relnotes/internal/text/markdown"
	"github.com/relnotes/relnotes/render"
)

// maxSummary is the size in bytes over which the runner drops a step's summary.
const maxSummary = 1 << 20

// writeResults writes the notes file, the outputs and the summary. Of several releases, the
// file and the summary have all, and the outputs that name one name the first.
func writeResults(shipments ...publish.Shipment) error {
	if len(shipments) == 0 {
		return nil
	}
	var texts []string
	breaking := false
	for _, s := range shipments {
		title := markdown.Plain(render.Title(s.Notes.Release))
		if s.URL != "" {
			title = "[" + title + "](" + s.URL + ")"
		}
		titled := func(notes string) string { return "# " + title + "\n\n" + notes + "\n" }
		text, err := s.Text.Whole()
		if err != nil {
			return err
		}
		if len(shipments) > 1 {
			text = titled(text)
		}
		texts, breaking = append(texts, strings.TrimRight(text, "\n")+"\n"), breaking || s.Breaking
		summary, _, err := s.Text.Fit(maxSummary/len(shipments), titled)
		if err == nil {
			err = summarize(summary)
		}
		if err != nil {
			return err
		}
	}
	path, err := tempFile("relnotes-*.md", strings.Join(texts, "\n"))
	if err != nil {
		return err
	}
	first := shipments[0].Notes.Release
	return setOutputs(
		output{"notes-file", path}, output{"breaking", strconv.FormatBool(breaking)},
		output{"release-url", shipments[0].URL},
		output{"version", first.Version}, output{"tag", first.Tag}, output{"previous-tag", first.PreviousTag})
}

// output is one of a step's results.
type output struct{ name, value string }

// setOutputs hands results to later steps. No value can end early and set another.
func setOutputs(outputs ...output) error {
	var text strings.Builder
	for _, o := range outputs {
		if strings.ContainsAny(o.value, "\r\n") {
			fmt.Fprintf(&text, "%s<<%s\n%s\n%[2]s\n", o.name, rand.Text(), o.value)
		} else {
			fmt.Fprintf(&text, "%s=%s\n", o.name, o.value)
		}
	}
	return appendTo("GITHUB_OUTPUT", text.String())
}

// summarize adds Markdown to the page of the run.
func summarize(text string) error { return appendTo("GITHUB_STEP_SUMMARY", text) }

func appendTo(variable, text string) error {
	file, err := os.OpenFile(os.Getenv(variable), os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o644)
	if err != nil {
		return fmt.Errorf("%s names no file to write to; run this in GitHub Actions: %w", variable, err)
	}
	return writeAndClose(file, text)
}

// tempFile stores text for later steps, and returns its path. Those that run in a
// container as another user can read it too.
func tempFile(pattern, text string) (string, error) {
	file, err := os.CreateTemp(os.Getenv("RUNNER_TEMP"), pattern)
	if err != nil {
		return "", err
	}
	return file.Name(), errors.Join(writeAndClose(file, text), os.Chmod(file.Name(), 0o644))
}

func writeAndClose(file *os.File, text string) error {
	_, err := file.WriteString(text)
	return errors.Join(err, file.Close())
}
