package precedent_test

import (
	"reflect"
	"testing"

	"github.com/relnotes/relnotes/internal/release/precedent"
	"github.com/relnotes/relnotes/internal/text/classify"
)

func TestAGuessedSectionOverrulesNothingDeclared(t *testing.T) {
	likely := func(title string, value float64) precedent.Section {
		return precedent.Section{Title: title, Weights: precedent.Weights{precedent.AllChanges: {Value: value}}}
	}
	model := precedent.Model{Sections: []precedent.Section{
		likely("Breaking changes", 5), likely("Security", 4), likely("Dependencies", 3), likely("Features", 2), likely("Fixes", 1),
	}}
	for want, c := range map[string]precedent.Change{
		"Features":     {Kind: classify.Fixed, KindGuessed: true},
		"Fixes":        {Kind: classify.Fixed},
		"Security":     {Kind: classify.Security, KindGuessed: true},
		"Dependencies": {Kind: classify.Changed, KindGuessed: true, Dependency: true},
		"":             {Kind: classify.Added, Breaking: true},
	} {
		got := ""
		if section := model.SectionOf(c, c.Traits(nil)); section != nil {
			got = section.Title
		}
		if got != want {
			t.Errorf("%+v: got %q, want %q", c, got, want)
		}
	}
}

// Paths and labels become traits, and may hold anything.
func FuzzFileKeepsTraits(f *testing.F) {
	for _, trait := range []string{`with "a" in the title`, "🐛 type:  bug ", "to the file a #1\n\xff"} {
		f.Add(trait)
	}
	f.Fuzz(func(t *testing.T, label string) {
		var file precedent.File
		weights := precedent.Weights{}
		for _, trait := range (precedent.Change{Kind: classify.Fixed, Labels: []string{label}}).Traits(nil) {
			weights[trait] = precedent.Weight{Value: -1.25, Yes: 2, Of: 33}
		}
		file.Set(precedent.Model{Component: "kiln", Listing: weights})
		data, err := file.Bytes()
		if err != nil {
			t.Fatal(err)
		}
		read, err := precedent.Parse("file", data)
		if err != nil || !reflect.DeepEqual(read.Models, file.Models) {
			t.Errorf("%s\nwas read as %+v, %v", data, read, err)
		}
	})
}
