package main

import (
	"bytes"
	"cmp"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"github.com/relnotes/relnotes/internal/base/report"
	"github.com/relnotes/relnotes/internal/repo/workspace"
	"github.com/relnotes/relnotes/internal/text/textfile"
)

// outputFile collects what a command prints for -o.
type outputFile struct{ bytes.Buffer }

// withOutputFlag adds -o to a command that prints notes. Unlike a redirection, it leaves
// the file alone if the command fails.
func (a *app) withOutputFlag(cmd *cobra.Command) *cobra.Command {
	var name string
	cmd.Flags().StringVarP(&name, "output", "o", "", "write to `FILE`, not standard output")
	run := cmd.RunE
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if name == "" || name == "-" {
			return run(cmd, args)
		}
		if info, err := os.Stat(a.options.Dir.Join(name)); err == nil && !info.Mode().IsRegular() {
			return fmt.Errorf("%s is not a regular file; give -o one, or redirect standard output", name)
		}
		file, err := workspace.Optional(a.options.Dir.Read(name))
		if err != nil {
			return report.Hint(err, "check -o")
		}
		var output outputFile
		a.stdout = &output
		// A refusal may follow the notes, as with --strict.
		if err = run(cmd, args); err != nil && (!report.IsRefusal(err) || output.Len() == 0) {
			return err
		}
		return cmp.Or(textfile.Replace(cmd.Context(), textfile.Change{File: file, After: output.Bytes()}), err)
	}
	return cmd
}
