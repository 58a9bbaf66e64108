package main

import (
	"cmp"
	"fmt"
	"io"
	"os"

	"github.com/relnotes/relnotes/internal/terminal"
	"github.com/relnotes/relnotes/render"

	"github.com/relnotes/relnotes/changelog"
	"github.com/relnotes/relnotes/internal/base/lazyre"
	"github.com/relnotes/relnotes/internal/text/markdown"
)

// notice writes to standard error. Users' text in it can't steer a terminal or a workflow.
func (a *app) notice(message string) {
	if message = markdown.Inert(message); terminal.Of(a.stderr).Styled() {
		message = terminal.Notice(message)
	}
	a.progress.Around(func() { fmt.Fprintln(a.stderr, message) })
}

// print writes a result to standard output. A failed write is an error, since a
// full disk must not pass for short notes.
func (a *app) print(text string) (err error) {
	a.progress.Around(func() {
		if screen := terminal.Of(a.stdout); screen != nil {
			err = screen.Show(text)
		} else {
			_, err = io.WriteString(a.stdout, text)
		}
	})
	if err != nil {
		return fmt.Errorf("writing the result: %w", err)
	}
	return nil
}

// printText is print for text that may quote users, such as a diff.
func (a *app) printText(text string) error {
	if text = markdown.Inert(text); terminal.Of(a.stdout).Styled() {
		text = terminal.Diff(text)
	}
	return a.print(text)
}

// printResult takes what a job returns.
func (a *app) printResult(text string, err error) error { return cmp.Or(err, a.printText(text)) }

var workflowCommand = lazyre.New(`(?m)^\s*::[\w-].*::|##\[`)

// printNotes is printDocument for Markdown, which a terminal gets styled.
func (a *app) printNotes(notes string) error {
	if screen := terminal.Of(a.stdout); screen.Styled() {
		return a.print(terminal.Markdown(notes, screen.Width()))
	}
	return a.printDocument(notes)
}

// printAs prints rendered notes. What a template of the user's own gives need not be Markdown.
func (a *app) printAs(format string, look render.Options, text string) error {
	if format == formatMarkdown && look.Template == "" {
		return a.printNotes(text)
	}
	return a.printDocument(text)
}

// printDocument is print for text whose code can't be escaped. It is changed only
// where it may be going to a workflow's log, and would be obeyed there.
func (a *app) printDocument(notes string) error {
	if os.Getenv("GITHUB_ACTIONS") == "true" && !isRegularFile(a.stdout) && workflowCommand().MatchString(notes) {
		a.options.Log.Warn("the notes have text that the runner would take for a command, so a space was put into it; " +
			"redirect them to a file to get them unchanged")
		notes = markdown.Inert(notes)
	}
	return a.print(notes)
}

func isRegularFile(stream io.Writer) bool {
	file, ok := stream.(*os.File)
	if !ok {
		_, isOutput := stream.(*outputFile)
		return isOutput
	}
	info, err := file.Stat()
	return err == nil && info.Mode().IsRegular()
}

func (a *app) printJSON(document any) error {
	text, err := markdown.EncodeJSON(document)
	if err != nil {
		return err
	}
	return a.print(text)
}

func releasesJSON(releases []changelog.Release) (string, error) {
	data, err := changelog.JSON(releases)
	return markdown.InertJSON(string(data)), err
}
