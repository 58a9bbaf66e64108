// Package learn works out from a project's past notes which changes it lists, and under which heading.
package learn

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/relnotes/relnotes/internal/base/report"
	"github.com/relnotes/relnotes/internal/release"
	"github.com/relnotes/relnotes/internal/release/precedent"
	"github.com/relnotes/relnotes/internal/repo/changelogfile"
	"github.com/relnotes/relnotes/internal/repo/history"
	"github.com/relnotes/relnotes/internal/repo/workspace"
	"github.com/relnotes/relnotes/internal/text/textfile"
)

// Options say where the past notes are.
type Options struct {
	// File replaces the changelog.
	File   string
	DryRun bool
}

// errTooLittle is the refusal where there are too few past notes that can be traced to their changes.
var errTooLittle = report.Refusal(fmt.Sprintf("there is too little to learn from, so nothing was written: it takes "+
	"about %d changes, in tagged releases whose notes cite pull requests or repeat titles", minToLearn+minToTest))

// Run learns about each chosen component, and stores what does better than the built-in rules on the newest
// past releases. It returns the results of those trials, also with a refusal.
func Run(ctx context.Context, where release.Options, options Options) (results string, err error) {
	log := where.Log
	where.Log.OnWarning = nil // they are about single past releases, which nobody is working on
	where.Learning, where.Diff = true, new(false)
	g, err := release.Open(ctx, where)
	if err != nil {
		return "", err
	}
	defer g.Close()
	stored, err := workspace.Optional(g.Files.Read(precedent.Path))
	if err != nil {
		return "", err
	}
	file, err := precedent.Parse(stored.Name, stored.Data)
	if errors.Is(err, precedent.ErrNewer) { // any other fault is what learning again repairs
		return "", err
	}
	components, err := componentsOf(g, options)
	if err != nil {
		return "", err
	}
	s := sources{g: g, file: options.File, changelogs: map[string]changelogfile.Changelog{}}
	past, err := s.past(ctx, components)
	if err != nil {
		return "", err
	}
	var reports []string
	learned := false
	for i, component := range components {
		model, result := evaluate(component.Name, past[i].examples)
		if model.OmitsRepeats = past[i].repeats.areOmitted(); model.OmitsRepeats {
			model.Component, model.From = component.Name, cmp.Or(model.From, "its past notes")
			result += past[i].repeats.String()
		}
		if result != "" {
			if reports = append(reports, result); model.Listing != nil || model.Sections != nil || model.OmitsRepeats {
				file.Set(model)
				learned = true
			}
		}
	}
	switch results = strings.Join(reports, "\n"); {
	case results == "":
		return "", errTooLittle
	case !learned:
		return results, report.Refusal("learning does no better than the built-in rules here, so nothing was written")
	case options.DryRun:
		log.Noticef("%s would be written (dry run)", stored.Name)
		return results, nil
	}
	data, err := file.Bytes()
	if err != nil {
		return results, err
	}
	if err := textfile.Replace(ctx, textfile.Change{File: stored, After: data}); err != nil {
		return results, err
	}
	log.Noticef("wrote %s; commit it, and generate will follow it", stored.Name)
	return results, nil
}

// IfPossible is Run for a first set-up, which succeeds without it. Only an interruption is an error.
func IfPossible(ctx context.Context, where release.Options) (string, error) {
	results, err := Run(ctx, where, Options{})
	switch {
	case err != nil && ctx.Err() != nil:
		return "", err
	case err == nil, errors.Is(err, errTooLittle), errors.Is(err, history.ErrShallow):
	case report.IsRefusal(err):
		where.Log.Notice(err.Error())
	default:
		where.Log.Warn("could not learn from past notes: " + report.Message(err))
	}
	return results, nil
}

func componentsOf(g *release.Generator, options Options) ([]*history.Component, error) {
	if g.Git.Shallow {
		return nil, history.ErrShallow
	}
	if options.File == "" {
		chosen, err := g.Components.Chosen()
		if main := history.Main(chosen); main != nil && len(chosen) > 1 {
			chosen = slices.DeleteFunc(slices.Clone(chosen), func(c *history.Component) bool {
				return c != main && sharesNotes(g, c, main)
			})
		}
		return chosen, err
	}
	target, err := g.Components.Target("")
	return []*history.Component{target.Component}, err
}

// sharesNotes reports whether a component has no changelog of its own and was last tagged together with
// the main one, as the modules of a Go project are. The notes that it would learn from are the main one's.
func sharesNotes(g *release.Generator, c, main *history.Component) bool {
	if len(c.Releases) == 0 || c.Changelog != "" {
		return false
	}
	last := c.Latest()
	if !slices.ContainsFunc(main.Releases, func(tag history.Tag) bool { return tag.Commit == last.Commit }) {
		return false
	}
	own, err := changelogfile.Existing(g.Workspace, []*history.Component{c})
	mains, mainErr := changelogfile.Existing(g.Workspace, []*history.Component{main})
	return err == nil && mainErr == nil && own[0].Name == mains[0].Name
}

// evaluate tries a model on the newest releases, and learns the parts that pass again from all of them.
// result is empty if there are too few examples.
func evaluate(component string, examples []example) (model precedent.Model, result string) {
	newest, older, ok := holdOutNewest(examples)
	if !ok {
		return model, ""
	}
	t := runTrial(train(older), newest)
	model = train(examples)
	model.Component, model.From = component, describe(examples)+", up to "+examples[0].tag
	result = fmt.Sprintf("Learned from %s, and tested on the next %s, up to %s:\n%s",
		describe(older), describe(newest), newest[0].tag, t)
	if !t.listsBetter() {
		model.Listing = nil
		result += fmt.Sprintf("The built-in rules still choose what is listed: one missed change counts as %d extra, "+
			"and at most one in four may be lost.\n", precedent.MissCost)
	}
	if !t.placesBetter() {
		model.Sections = nil
		result += "Kinds still choose the headings.\n"
	}
	return model, result
}
