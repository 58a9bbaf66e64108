package main

import (
	"cmp"
	"fmt"
	"io"
	"os"

	"github.com/relnotes/relnotes/changelog"
	"github.com/relnotes/relnotes/internal/base/lazyre"
	"github.com/relnotes/relnotes/internal/text/markdown"
)

// notice writes to standard error. Users' text in it can't steer a terminal or a workflow.
func (a *app) notice(message string) {
	fmt.Fprintln(a.stderr, markdown.Inert(message))
}

// print writes a result to standard output. A failed write is an error, since a
// full disk must not pass for short notes.
func (a *app) print(text string) error {
	if _, err := io.WriteString(a.stdout, text); err != nil {
		return fmt.Errorf("writing the result: %w", err)
	}
	return nil
}

// printText is print for text that may quote users, such as a diff.
func (a *app) printText(text string) error { return a.print(markdown.Inert(text)) }

// printResult takes what a job returns.
func (a *app) printResult(text string, err error) error { return cmp.Or(err, a.printText(text)) }

var workflowCommand = lazyre.New(`(?m)^\s*::[\w-].*::|##\[`)

// printNotes is print for Markdown, whose code can't be escaped. It is changed only
// where it may be going to a workflow's log, and would be obeyed there.
func (a *app) printNotes(notes string) error {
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
		return false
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

func (a *app) printReleasesJSON(releases []changelog.Release) error {
	data, err := changelog.JSON(releases)
	if err != nil {
		return err
	}
	return a.print(markdown.InertJSON(string(data)))
}
