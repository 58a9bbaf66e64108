package main

import (
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"strings"
	"testing"

	"github.com/aymanbagabas/go-udiff"
	"github.com/spf13/cobra"

	"github.com/relnotes/relnotes/internal/config"
	"github.com/relnotes/relnotes/internal/text/finding"
	"github.com/relnotes/relnotes/internal/text/markdown"
)

const generatedMark = "<!-- Generated from the code by `make docs`. -->\n\n"

// TestReference fails when a generated page no longer matches the code. With -update it writes them.
func TestReference(t *testing.T) {
	schema, err := configSchema()
	if err != nil {
		t.Fatal(err)
	}
	pages := map[string]string{
		"reference/commands.md": generatedMark + commandsPage(newRootCommand(&app{})),
		"config-keys.md":        generatedMark + configPage(t),
		"rules.md":              generatedMark + rulesPage(),
		"relnotes.schema.json":  string(schema),
	}
	for name, want := range pages {
		path := filepath.Join("..", "..", "docs", name)
		if *rewrite {
			if err := os.WriteFile(path, []byte(want), 0o644); err != nil {
				t.Fatal(err)
			}
		}
		if have, _ := os.ReadFile(path); string(have) != want {
			t.Errorf("docs/%s is out of date; run `make docs`\n%s", name, udiff.Unified("docs", "code", string(have), want))
		}
	}
}

// rangeFlagHelp matches the help of the flags that choose a range, which the page spells out once.
var rangeFlagHelp = regexp.MustCompile(`(?m)^ +--(from|to|path) .*\n`)

func commandsPage(root *cobra.Command) string {
	var page strings.Builder
	fmt.Fprintf(&page, "# Commands\n\n```text\n%s\n```\n\n| Command | What it does |\n| --- | --- |\n", root.Long)
	var commands []*cobra.Command
	for _, group := range root.Groups() {
		for _, command := range root.Commands() {
			if command.GroupID == group.ID && !command.Hidden {
				commands = append(commands, command)
				fmt.Fprintf(&page, "| [`%s`](#%s) | %s |\n", command.Use, command.Name(), command.Short)
			}
		}
	}
	fmt.Fprintf(&page, "\nEvery command takes these flags:\n\n```text\n%s```\n", root.PersistentFlags().FlagUsages())
	for _, command := range commands {
		fmt.Fprintf(&page, "\n## %s\n\n```text\nrelnotes %s\n\n%s\n", command.Name(), command.Use, command.Long)
		flags := command.LocalFlags().FlagUsages()
		if short := rangeFlagHelp.ReplaceAllString(flags, ""); short != flags && command.Name() != "generate" {
			flags = short + "      --from, --to, --path: as for generate\n"
		}
		if flags != "" {
			fmt.Fprintf(&page, "\nFlags:\n%s", flags)
		}
		fmt.Fprintf(&page, "\nExamples:\n%s\n```\n", command.Example)
	}
	return page.String()
}

func configPage(t *testing.T) string {
	var page strings.Builder
	page.WriteString("# Config keys\n\nEvery key of `.relnotes.yaml`. All are optional; [Config](reference/config.md) shows them in use.\n\n| Key | Type | Meaning |\n| --- | --- | --- |\n")
	for _, key := range configKeys(reflect.TypeFor[config.Config](), "") {
		if key.Doc == "" {
			t.Errorf("%s has no doc tag", key.Key)
		}
		meaning := tableCell(key.Doc)
		if len(key.Enum) > 0 {
			meaning += " Values: `" + strings.Join(key.Enum, "`, `") + "`."
		}
		fmt.Fprintf(&page, "| `%s` | %s | %s |\n", key.Key, typeName(key.Type), meaning)
	}
	return page.String()
}

func rulesPage() string {
	var page strings.Builder
	page.WriteString("# Rules\n\nThe findings of `lint`, `check` and `audit`. Errors give exit status 1. To change a severity or turn a rule off, see\n[the changelog](changelog.md#find-mistakes).\n\n| Rule | Default | What it finds |\n| --- | --- | --- |\n")
	for _, rule := range finding.Rules() {
		fmt.Fprintf(&page, "| `%s` | %s | %s |\n", rule.Name, rule.Severity, tableCell(rule.Description))
	}
	return page.String()
}

func tableCell(text string) string {
	return strings.ReplaceAll(markdown.Plain(text), "|", `\|`)
}

func TestEveryCommandHasHelpWithExamples(t *testing.T) {
	for _, command := range newRootCommand(&app{}).Commands() {
		if !command.Hidden && (command.Long == "" || !strings.Contains(command.Example, "relnotes "+command.Name())) {
			t.Errorf("%s needs a description and an example of itself", command.Name())
		}
	}
}
