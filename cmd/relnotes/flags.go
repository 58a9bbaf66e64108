package main

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/relnotes/relnotes/internal/base/sliceutil"
	"github.com/relnotes/relnotes/internal/release"
	"github.com/relnotes/relnotes/render"
)

// choice is a flag with a fixed set of values, in any letter case.
type choice[T ~string] struct {
	value   *T
	allowed []T
}

func (c choice[T]) String() string { return string(*c.value) }
func (c choice[T]) Type() string   { return "string" }

func (c choice[T]) Set(typed string) error {
	if value := T(strings.ToLower(typed)); slices.Contains(c.allowed, value) {
		*c.value = value
		return nil
	}
	return fmt.Errorf("use one of %s", strings.Join(c.names(), ", "))
}

func (c choice[T]) names() []string {
	return sliceutil.Map(c.allowed, func(value T) string { return string(value) })
}

// choiceFlag adds a flag whose default is what value holds now.
func choiceFlag[T ~string](cmd *cobra.Command, value *T, name, usage string, allowed ...T) {
	c := choice[T]{value, allowed}
	cmd.Flags().Var(c, name, usage+": "+strings.Join(c.names(), ", "))
	complete := cobra.FixedCompletions(c.names(), cobra.ShellCompDirectiveNoFileComp)
	_ = cmd.RegisterFlagCompletionFunc(name, complete) // fails only for a missing flag
}

// The values of --format for results that are not findings.
const (
	formatMarkdown = "markdown"
	formatText     = "text"
	formatJSON     = "json"
	formatHTML     = "html"
)

// rangeFlags adds --from, --to and --path.
func rangeFlags(cmd *cobra.Command, request *release.Request) {
	cmd.Flags().StringVar(&request.From, "from", "",
		"start after this `REV`, a version or any revision, not the previous release")
	cmd.Flags().StringVar(&request.To, "to", "", "end at this `REV`, not the version's tag or HEAD")
	cmd.Flags().StringArrayVar(&request.Paths, "path", nil, "count only changes to this `PATH` (may be repeated)")
}

// lookFlags adds --layout and --template.
func lookFlags(cmd *cobra.Command, l *release.Look) {
	choiceFlag(cmd, &l.Layout, "layout", "group entries by this `LAYOUT`", render.Layouts()...)
	cmd.Flags().StringVar(&l.Template, "template", "", "render with the Go template in `FILE`")
	cmd.MarkFlagsMutuallyExclusive("layout", "template")
}

// imageFlags adds --verify-images and --wait.
func imageFlags(cmd *cobra.Command, c *release.ImageCheck) {
	cmd.Flags().BoolVar(&c.Verify, "verify-images", false,
		"fail unless each image exists, and add its digest and platforms")
	cmd.Flags().DurationVar(&c.Wait, "wait", 0, "verify images, waiting up to `DURATION` for those still being built")
}

// optionalArg returns the first argument, or "".
func optionalArg(args []string) string {
	if len(args) == 0 {
		return ""
	}
	return args[0]
}
