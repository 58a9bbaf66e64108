package main

import (
	"slices"
	"strings"

	"github.com/relnotes/relnotes/internal/base/sliceutil"
	"github.com/relnotes/relnotes/internal/text/link"

	"github.com/spf13/cobra"

	"github.com/relnotes/relnotes/internal/base/report"
	"github.com/relnotes/relnotes/internal/repo/history"
	"github.com/relnotes/relnotes/internal/repo/workspace"
)

// addCompletions offers versions, components and the flags' values in every command that takes them.
func (a *app) addCompletions(root *cobra.Command) {
	register := func(cmd *cobra.Command, flag string, complete cobra.CompletionFunc) {
		if cmd.Flags().Lookup(flag) != nil || cmd.PersistentFlags().Lookup(flag) != nil {
			_ = cmd.RegisterFlagCompletionFunc(flag, complete) // fails only for a flag that has one
		}
	}
	words := func(words ...string) cobra.CompletionFunc {
		return cobra.FixedCompletions(words, cobra.ShellCompDirectiveNoFileComp)
	}
	register(root, "component", a.completing(componentNames))
	register(root, "forge", words(choice[link.Kind]{allowed: forges}.names()...))
	versions := a.completing(versionNames)
	for _, cmd := range root.Commands() {
		for _, flag := range []string{"from", "to", "since"} {
			register(cmd, flag, versions)
		}
		register(cmd, "pre", words("alpha", "beta", "rc"))
		if strings.Contains(cmd.Use, "FILE") {
			continue
		}
		cmd.ValidArgsFunction = func(cmd *cobra.Command, args []string, typed string) ([]string, cobra.ShellCompDirective) {
			places := strings.Fields(cmd.Use)[1:]
			if len(args) < len(places) && slices.Contains([]string{"VERSION", "FROM", "TO"}, strings.Trim(places[len(args)], "[]")) {
				return versions(cmd, args, typed)
			}
			return nil, cobra.ShellCompDirectiveNoFileComp
		}
	}
}

// completing offers the names that start with what is typed. It clones nothing, and says nothing if it fails.
func (a *app) completing(names func(w *workspace.Workspace) []string) cobra.CompletionFunc {
	return func(cmd *cobra.Command, _ []string, typed string) (found []string, _ cobra.ShellCompDirective) {
		const directive = cobra.ShellCompDirectiveNoFileComp | cobra.ShellCompDirectiveKeepOrder
		options := a.options.Options
		if options.Log, options.Offline = (report.Log{}), true; options.Repo != "" {
			return nil, directive
		}
		w, err := workspace.Open(cmd.Context(), options)
		if err != nil {
			return nil, directive
		}
		defer w.Close()
		return slices.DeleteFunc(names(w), func(name string) bool { return !strings.HasPrefix(name, typed) }), directive
	}
}

func componentNames(w *workspace.Workspace) []string {
	return sliceutil.Map(w.Components.All, (*history.Component).Flag)
}

// versionNames has the tags, highest first. A version of the component that is meant anyway needs no prefix.
func versionNames(w *workspace.Workspace) []string {
	names := []string{history.Latest}
	meant, _ := w.Components.Target("") // there may be no such one
	components, _ := w.Components.Chosen()
	for _, component := range components {
		for _, tag := range slices.Backward(component.Releases) {
			if short := "v" + tag.Version.Text; component == meant.Component && tag.Name != short && tag.Name != tag.Version.Text {
				names = append(names, short)
			}
			names = append(names, tag.Name)
		}
	}
	return names
}
