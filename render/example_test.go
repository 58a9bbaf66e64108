package render_test

import (
	"fmt"

	"github.com/relnotes/relnotes/changelog"
	"github.com/relnotes/relnotes/render"
)

var release = changelog.Release{
	Title:   "Node Scaler",
	Version: "1.4.0",
	Entries: []changelog.Entry{
		{Text: "Add `--scan-interval`.", Kind: changelog.Added, Refs: changelog.Refs{PRs: []int{41}}},
		{Text: "Fix paging.", Kind: changelog.Fixed, Area: "AWS", Refs: changelog.Refs{PRs: []int{44}}},
	},
}

func ExampleMarkdown() {
	text, err := render.Markdown(release, render.Options{})
	if err != nil {
		panic(err)
	}
	fmt.Print(text)
	// Output:
	// # Node Scaler 1.4.0
	//
	// ## General
	//
	// - Add `--scan-interval`. #41
	//
	// ## AWS
	//
	// - Fix paging. #44
}

func ExampleMarkdown_template() {
	text, err := render.Markdown(release, render.Options{Template: "{{range .Entries}}[{{.Kind}}] {{.Text}} ({{refs .}})\n{{end}}"})
	if err != nil {
		panic(err)
	}
	fmt.Print(text)
	// Output:
	// [added] Add `--scan-interval`. (#41)
	// [fixed] Fix paging. (#44)
}
