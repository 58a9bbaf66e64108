package main

import (
	"context"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/relnotes/relnotes/internal/config"
	"github.com/relnotes/relnotes/internal/project"
	"github.com/relnotes/relnotes/internal/textfile"
)

func newInitCommand(a *app) *cobra.Command {
	var dryRun bool
	cmd := &cobra.Command{
		Use:   "init",
		Short: "Write what was detected as a .relnotes.yaml to edit",
		Long: `Write the detected components and providers as a short, commented .relnotes.yaml.
relnotes works without one; it is for images, labels and what detection gets wrong.
Categories and exclusions are imported from .github/release.yml and from
release-drafter's config. An existing config is never replaced.`,
		Example: `  relnotes init
  relnotes init --dry-run`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return a.initConfig(cmd.Context(), dryRun) },
	}
	cmd.Flags().BoolVar(&dryRun, "dry-run", false, "print the config and write nothing")
	return cmd
}

func (a *app) initConfig(ctx context.Context, dryRun bool) error {
	p, err := a.project(ctx)
	if err != nil {
		return err
	}
	detected, err := p.Detected()
	if err != nil {
		return err
	}
	if p.Git.Shallow {
		a.warn("this clone is shallow, so components may be missing; run `git fetch --unshallow --tags` first")
	}
	if len(detected.Imported) > 0 {
		a.notice("imported " + strings.Join(detected.Imported, " and "))
	}
	for _, sentence := range detected.Left {
		a.notice("not carried over from " + sentence)
	}
	text, err := config.Starter(detected)
	if err != nil {
		return err
	}
	if dryRun {
		return a.print(text)
	}
	path, err := newConfigPath(p)
	if err == nil {
		err = textfile.Write(path, []byte(text))
	}
	if err != nil {
		return err
	}
	try := "relnotes generate"
	if _, err := p.Target(""); err != nil {
		try += " --component " + p.Components[0].Flag()
	}
	a.noticef("wrote %s with %s; see the result with `%s`", path, count(len(p.Components), "component", "components"), try)
	return nil
}

func newConfigPath(p *project.Project) (string, error) {
	for _, name := range project.ConfigNames {
		path, err := p.Path(name)
		if err != nil {
			return "", err
		}
		if _, err := os.Lstat(path); err == nil {
			return "", fmt.Errorf("%s exists; edit it, or compare it with `relnotes init --dry-run`", path)
		}
	}
	return p.Path(config.FileName)
}
