package workspace

import (
	"context"
	"errors"
	"slices"

	"github.com/relnotes/relnotes/internal/config"
	"github.com/relnotes/relnotes/internal/git"
	"github.com/relnotes/relnotes/internal/repo/history"
)

// Components are the parts of a repository that are released, and where their files are.
type Components struct {
	All []*history.Component
	// named is the user's choice, and prefix the working directory from the top.
	named, prefix string
	config        config.Config
	locator       *locator
}

func (w *Workspace) findComponents(ctx context.Context, tags []git.Tag) Components {
	all := history.Components(tags, w.Config.Components)
	return Components{
		All:     all,
		named:   w.Component,
		prefix:  w.Git.Prefix,
		config:  w.Config,
		locator: newLocator(ctx, w, all),
	}
}

// Preload finds every component's folder at HEAD ahead of time. InRange needs them, and returns any error.
func (c Components) Preload() { _, _ = c.locator.nestedIn("") }

// Target finds the release that a VERSION argument means; "" is Unreleased.
func (c Components) Target(version string) (history.Target, error) {
	here, err := c.ofWorkingDir()
	if err != nil {
		return history.Target{}, err
	}
	query := history.Query{Version: version, Component: c.named, Here: here}
	target, err := history.Select(c.All, query)
	if unknown, ok := errors.AsType[*history.UnknownComponent](err); ok {
		// A folder that was never released is a component as soon as somebody names it.
		added := history.Unreleased(unknown.Name, c.All)
		if at, err := c.locator.folderAtHead(added); err != nil {
			return target, err
		} else if at.folder != "" {
			return history.Select(append(slices.Clip(c.All), added), query)
		}
	}
	return target, err
}

// Chosen returns the component that the user or the working directory names, else all.
func (c Components) Chosen() ([]*history.Component, error) {
	if c.named != "" {
		target, err := c.Target("")
		return []*history.Component{target.Component}, err
	}
	if here, err := c.ofWorkingDir(); here != nil || err != nil {
		return []*history.Component{here}, err
	}
	return c.All, nil
}

// ofWorkingDir returns the innermost component that holds the working directory, or nil.
func (c Components) ofWorkingDir() (here *history.Component, err error) {
	if c.prefix == "" {
		return nil, nil
	}
	longest := 0
	for _, component := range c.All {
		paths, err := c.Paths(component, head)
		if err != nil {
			return nil, err
		}
		for _, glob := range paths {
			// Of components that share a folder, the one with most releases is taken for the active one.
			if glob.Matches(c.prefix) &&
				(len(glob) > longest || len(glob) == longest && len(component.Releases) > len(here.Releases)) {
				here, longest = component, len(glob)
			}
		}
	}
	return here, nil
}

// Areas returns a component's providers: the configured ones, then those that its paths hold at any of the commits.
func (c Components) Areas(component config.Component, commits ...string) ([]config.Area, error) {
	var detected []config.Area
	for _, folder := range Folders(component.Paths) {
		for _, commit := range commits {
			if commit == "" || !c.config.DetectsAreas() {
				continue
			}
			providers, err := c.locator.trees.providersIn(commit, folder)
			if err != nil {
				return nil, err
			}
			detected = append(detected, providers...)
		}
	}
	return MergeAreas(c.config.AreasOf(component), detected), nil
}
