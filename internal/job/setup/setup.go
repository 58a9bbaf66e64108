// Package setup writes a first config from what is detected and what other tools' settings say.
package setup

import (
	"context"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/relnotes/relnotes/internal/base/report"
	"github.com/relnotes/relnotes/internal/base/sliceutil"
	"github.com/relnotes/relnotes/internal/config"
	"github.com/relnotes/relnotes/internal/release/versionfiles"
	"github.com/relnotes/relnotes/internal/repo/changelogfile"
	"github.com/relnotes/relnotes/internal/repo/history"
	"github.com/relnotes/relnotes/internal/repo/images"
	"github.com/relnotes/relnotes/internal/repo/importer"
	"github.com/relnotes/relnotes/internal/repo/workspace"
	"github.com/relnotes/relnotes/internal/text/textfile"
)

// Run writes the config, and never replaces one. A dry run returns its text instead.
func Run(ctx context.Context, w *workspace.Workspace, dryRun bool) (text string, err error) {
	detected, err := detect(ctx, w)
	if err != nil {
		return "", err
	}
	if w.Git.Shallow {
		w.Log.Warn("this clone is shallow, so components may be missing; run `git fetch --unshallow --tags` first")
	}
	if len(detected.Imported) > 0 {
		w.Log.Notice("imported " + strings.Join(detected.Imported, " and "))
	}
	for _, sentence := range detected.NotImported {
		w.Log.Notice("not carried over from " + sentence)
	}
	if text, err = Starter(detected); err != nil || dryRun {
		return text, err
	}
	file, err := newConfigFile(w)
	if err != nil {
		return "", err
	}
	if err := textfile.Replace(ctx, textfile.Change{File: file, After: []byte(text)}); err != nil {
		return "", err
	}
	try := "relnotes generate"
	if _, err := w.Components.Target(""); err != nil {
		try += " --component " + w.Components.All[0].Flag()
	}
	w.Log.Noticef("wrote %s with %s; see the result with `%s`", file.Name,
		report.Count(len(detected.Components), "component", "components"), try)
	return "", nil
}

func newConfigFile(w *workspace.Workspace) (file textfile.File, err error) {
	for _, name := range slices.Backward(workspace.ConfigNames) {
		if file, err = workspace.Optional(w.Files.Read(name)); err != nil {
			return file, err
		}
		if _, err := os.Lstat(file.Path); file.Exists || err == nil {
			return file, fmt.Errorf("%s exists; edit it, or compare it with `relnotes init --dry-run`", file.Name)
		}
	}
	return file, file.Writable()
}

// detect returns the config with what is found at HEAD written into it.
// Where there is no config yet, it starts from other tools' settings.
func detect(ctx context.Context, w *workspace.Workspace) (detection Detection, err error) {
	if detection.Config = w.Config; !w.Configured {
		imported, err := importer.All(w.Files.Bytes)
		if err != nil {
			return detection, fmt.Errorf("%w; fix that file, or move it away to start without it", err)
		}
		detection.Config = imported.Config
		detection.Imported, detection.NotImported = imported.Files, imported.NotImported
	}
	var versions *versionfiles.Set
	if !w.Git.Bare && !w.Git.Shallow {
		if versions, err = versionfiles.Read(w); err != nil {
			return detection, err
		}
	}
	detection.Components = nil
	for _, component := range w.Components.All {
		// To list one would bring it back.
		if why, err := w.Components.Of(component).Retired(); err != nil {
			return detection, err
		} else if why != "" {
			w.Log.Noticef("left out the component %s: %s", component.Flag(), why)
			continue
		}
		settings, err := settingsOf(w, component)
		if err != nil {
			return detection, err
		}
		found, err := imagesOf(ctx, w, component)
		if err != nil {
			return detection, err
		}
		settings.Images = append(settings.Images, found...)
		if len(settings.VersionFiles) == 0 && versions != nil {
			if settings.VersionFiles, err = versionFilesOf(ctx, versions, component); err != nil {
				return detection, err
			}
		}
		areas, err := w.Components.Areas(settings, "HEAD")
		if err != nil {
			return detection, err
		}
		detection.Components = append(detection.Components, settings)
		detection.Providers = append(detection.Providers, areas)
	}
	return detection, nil
}

// versionFilesOf returns the files that only the earlier releases show to hold a component's version.
func versionFilesOf(ctx context.Context, versions *versionfiles.Set, component *history.Component) ([]config.Glob, error) {
	holder, err := versions.HolderOf(component)
	if err != nil {
		return nil, err
	}
	names, err := versions.Found(ctx, holder)
	return sliceutil.Map(names, func(name string) config.Glob { return config.Glob(name) }), err
}

// imagesOf returns the images that are detected in a component's latest release. They are given for that version
// and later ones, since earlier ones may be elsewhere.
func imagesOf(ctx context.Context, w *workspace.Workspace, component *history.Component) ([]config.Image, error) {
	latest := component.Latest()
	if latest.Name == "" || w.Git.Shallow {
		return nil, nil
	}
	r, err := w.NewHistory().Range(ctx, history.Target{Component: component, Tag: latest}, "", "")
	if err != nil {
		return nil, err
	}
	settings, err := w.Components.InRange(r)
	if err != nil {
		return nil, err
	}
	found, err := images.Detect(ctx, w, images.Query{Range: r, Settings: settings})
	if err != nil { // a clone without contents may be cut off from its remote
		w.Log.Warn("the config leaves out any images, as files could not be read: " + report.Message(err))
		return nil, ctx.Err()
	}
	templates := found.Templates()
	for i, image := range found.Images {
		templates[i].Versions = ">= " + latest.Version.Core()
		w.Log.Noticef("image %s: %s", image.Name, image.Why)
	}
	return templates, nil
}

// settingsOf returns what is known of a component, also from release-please's config, which may be deleted next.
func settingsOf(w *workspace.Workspace, component *history.Component) (settings config.Component, err error) {
	settings = component.Component
	if settings.Paths, err = w.Components.Paths(component, "HEAD"); err != nil {
		return settings, err
	}
	bundled, err := w.Components.Of(component).Bundled()
	if err != nil {
		return settings, err
	}
	settings.Paths = append(settings.Paths, bundled...)
	released, err := w.Components.ReleasedPackage(component)
	if err != nil {
		return settings, err
	}
	pattern, err := changelogfile.Locate(w, component)
	if err != nil {
		return settings, err
	}
	if pattern.Split() || released.Changelog != "" {
		settings.Changelog = string(pattern)
	}
	if settings.Exclude == nil {
		for _, name := range released.Exclude {
			settings.Exclude = append(settings.Exclude, config.Glob(name))
		}
	}
	if len(settings.Tags) == 0 {
		settings.Tags = component.Prefixes()
	}
	return settings, nil
}
