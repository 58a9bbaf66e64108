package main

import (
	"context"
	"errors"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"github.com/relnotes/relnotes/internal/job/polish"
	"github.com/relnotes/relnotes/internal/model"
	"github.com/relnotes/relnotes/internal/release"
)

func newPolishCommand(a *app) *cobra.Command {
	var options polish.Options
	var with string
	var prompt bool
	cmd := &cobra.Command{
		Use:   "polish [VERSION]",
		Short: "Have a language model choose and word the entries",
		Long: `Have a language model choose and word the entries of a release. Each of its lines is
checked against the change's evidence, and what passes is stored in .relnotes/TAG.yaml.
A second run asks only about new changes. Your own edits always win.

The model is sent titles, messages and parts of the diffs. It is the program of --with, or
else an OpenAI-compatible server named by RELNOTES_MODEL_URL, RELNOTES_MODEL and
RELNOTES_MODEL_KEY. Or print the prompt with --prompt, and hand in its answer with --answer.

It exits with 1 if every line was refused, and with 2 if there was no usable answer.`,
		Example: `  RELNOTES_MODEL_URL=http://localhost:11434/v1 RELNOTES_MODEL=NAME relnotes polish
  relnotes polish v1.27.1 --with ./ask-model
  relnotes polish --prompt >prompt.txt
  relnotes polish --answer answer.json`,
		Args: cobra.MaximumNArgs(1),
		PreRunE: func(cmd *cobra.Command, _ []string) error {
			if cmd.Flags().Changed("output") && !prompt && !options.DryRun { // the file would be emptied
				return errors.New("polish takes -o only with --prompt or --dry-run; for the notes, give it to `relnotes generate`")
			}
			return nil
		},
		RunE: a.withGenerator(func(ctx context.Context, g *release.Generator, args []string) (err error) {
			if !prompt && options.Answer == "" {
				if options.Model, err = a.model(with); err != nil {
					return err
				}
			}
			n, err := g.Notes(ctx, release.Request{Version: optionalArg(args)})
			if err != nil {
				return err
			}
			if !prompt {
				return a.printResult(polish.Run(ctx, g.Workspace, n, g.StoreEdits, options))
			}
			text, err := polish.Prompt(ctx, g.Workspace, n, options.Again)
			if err != nil {
				return err
			}
			return a.printDocument(text)
		}),
	}
	flags := cmd.Flags()
	withFlag(cmd, &with)
	flags.BoolVar(&prompt, "prompt", false, "print the prompt, and ask no model")
	flags.StringVar(&options.Answer, "answer", "", "take the answer from `FILE`, or - for standard input")
	flags.BoolVar(&options.Again, "again", false, "forget what a model has said, and ask about every change")
	flags.BoolVar(&options.DryRun, "dry-run", false, "print the change to the overrides file, and write nothing")
	cmd.MarkFlagsMutuallyExclusive("with", "prompt", "answer")
	return a.withOutputFlag(cmd)
}

func withFlag(cmd *cobra.Command, with *string) {
	cmd.Flags().StringVar(with, "with", "", "ask this shell `COMMAND`, which reads the prompt and prints the answer")
}

// model returns the command of --with, else the server that the environment names.
func (a *app) model(with string) (model.Model, error) {
	if with != "" {
		return model.Command{Line: with, Dir: a.options.Dir.Path}, nil
	}
	server, err := model.NewServer(os.Getenv, a.options.Log.Waiting)
	if errors.Is(err, model.ErrNoServer) {
		err = fmt.Errorf("%w, give a program with --with, or use `relnotes polish --prompt` and --answer", err)
	}
	return server, err
}

// polisher returns the step of `prepare --polish`.
func (a *app) polisher(g *release.Generator, with string) (release.Polisher, error) {
	m, err := a.model(with)
	return polish.Step(g.Workspace, g.StoreEdits, m), err
}
