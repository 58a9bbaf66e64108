package main

import (
	"cmp"
	"fmt"
	"path/filepath"
	"runtime/debug"
	"slices"

	"github.com/spf13/cobra"

	"github.com/relnotes/relnotes/internal/base/report"
	"github.com/relnotes/relnotes/internal/text/link"
)

// version is set by the linker in release builds.
var version string

// buildCommands are hidden commands that only special builds have.
var buildCommands []*cobra.Command

var forges = []link.Kind{link.GitHub, link.GitLab, link.Gitea, link.Forgejo}

// The groups of commands in help.
const (
	groupWrite     = "write"
	groupChangelog = "changelog"
	groupCheck     = "check"
	groupShip      = "ship"
)

func newRootCommand(a *app) *cobra.Command {
	var diff bool
	root := &cobra.Command{
		Use:   "relnotes",
		Short: "Write release notes from git and the forge, and check written notes against the history",
		Long: `relnotes writes release notes from git and the forge, and checks written ones against the history.

Git decides what is in a release. The forge (GitHub, GitLab, Gitea or Forgejo) adds
labels and descriptions, and your edits override both. It needs no config and no
token to start.

Exit status: 0 done; 1 findings, a refusal or nothing found; 2 could not do the job.`,
		Example: `  relnotes generate v1.27.1
  relnotes explain v1.27.1 5603
  relnotes lint`,
		Version:           buildVersion(),
		SilenceErrors:     true,
		SilenceUsage:      true,
		DisableAutoGenTag: true,
		PersistentPreRunE: func(cmd *cobra.Command, _ []string) (err error) {
			if cmd.Flags().Changed("diff") {
				a.options.Diff = &diff
			}
			if dir := &a.options.Dir.Path; *dir != "" {
				*dir, err = filepath.EvalSymlinks(*dir) // so that ".." means what it does to git
			}
			return report.Hint(err, "check -C")
		},
	}
	root.SetIn(a.stdin)
	root.SetOut(a.stdout)
	root.SetErr(a.stderr)
	root.SetFlagErrorFunc(usageError)

	flags := root.PersistentFlags()
	flags.StringVarP(&a.options.Dir.Path, "dir", "C", "", "run as if started in `DIR`")
	flags.StringVar(&a.options.Repo, "repo", "", "read `REPO`, an OWNER/NAME or a git URL, through a temporary clone")
	flags.StringVar(&a.options.ConfigFile, "config", "", "read the config from `FILE`, not .relnotes.yaml")
	flags.StringVar(&a.options.Component, "component", "", "the `NAME` of a monorepo's component")
	flags.StringVar(&a.options.PRFile, "prs", "", "read pull requests from `FILE`, as gh pr list --json prints them")
	flags.BoolVar(&a.options.Offline, "offline", false, "don't contact the forge")
	flags.BoolVar(&diff, "diff", false,
		"read file contents for flags, CRDs, chart values and dependencies (default: unless --all)")
	flags.Var(choice[link.Kind]{&a.options.Forge, forges}, "forge", "the `FORGE` that the remote's host runs: github, gitlab, gitea, forgejo")

	addGroup(root, groupWrite, "Write notes:",
		a.withOutputFlag(newGenerateCommand(a)),
		a.withOutputFlag(newUpgradeCommand(a)),
		newExplainCommand(a),
		newEditCommand(a),
		newPolishCommand(a),
		newInitCommand(a),
		newLearnCommand(a),
	)
	addGroup(root, groupChangelog, "Keep a CHANGELOG.md:",
		newUpdateCommand(a),
		a.withOutputFlag(newShowCommand(a)),
		newLintCommand(a),
	)
	addGroup(root, groupCheck, "Check a release:",
		newNextCommand(a),
		newCheckCommand(a),
		newAuditCommand(a),
	)
	addGroup(root, groupShip, "Ship:",
		a.withOutputFlag(newPrepareCommand(a)),
		newTagCommand(a),
		newPublishCommand(a),
		newAnnounceCommand(a),
		newFindCommand(a),
		newLockCommand(a),
	)
	root.AddCommand(newVersionCommand(a), newActionCommand(a))
	root.AddCommand(buildCommands...)
	a.addCompletions(root)
	return root
}

func addGroup(root *cobra.Command, id, title string, commands ...*cobra.Command) {
	root.AddGroup(&cobra.Group{ID: id, Title: title})
	for _, command := range commands {
		command.GroupID = id
		if check := command.Args; check != nil {
			command.Args = withUsage(check)
		}
		root.AddCommand(command)
	}
}

// withUsage says how the command is used, where cobra would only count arguments.
func withUsage(check cobra.PositionalArgs) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		if check(cmd, args) == nil {
			return nil
		}
		problem := "an argument is missing"
		if len(args) > 0 && check(cmd, append(slices.Clone(args), "one more")) != nil {
			problem = fmt.Sprintf("there is no place for the argument %q", args[len(args)-1])
		}
		return usageError(cmd, fmt.Errorf("%s: the form is `relnotes %s`", problem, cmd.Use))
	}
}

func usageError(cmd *cobra.Command, err error) error {
	return fmt.Errorf("%w; see `%s --help`", err, cmd.CommandPath())
}

func newVersionCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use:     "version",
		Short:   "Print the version of relnotes",
		Long:    "Print the version of relnotes itself. Your project's next one is what `relnotes next` prints.",
		Example: "  relnotes version",
		Args:    withUsage(cobra.NoArgs),
		RunE:    func(*cobra.Command, []string) error { return a.print("relnotes version " + buildVersion() + "\n") },
	}
}

func buildVersion() string {
	if info, ok := debug.ReadBuildInfo(); ok && version == "" && info.Main.Version != "(devel)" {
		return cmp.Or(info.Main.Version, "dev")
	}
	return cmp.Or(version, "dev")
}
