package versionfiles

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path"
	"slices"

	"github.com/relnotes/relnotes/internal/config"
	"github.com/relnotes/relnotes/internal/git"
	"github.com/relnotes/relnotes/internal/text/classify"
	"github.com/relnotes/relnotes/internal/text/manifest"
	"github.com/relnotes/relnotes/internal/text/version"
)

var plainFiles = []string{"VERSION", "VERSION.txt", "version.txt"}

// releasePleaseRecords returns where release-please may keep a component's version.
func releasePleaseRecords(c *Holder) (files []string, query string) {
	files = []string{manifest.ReleasePleaseManifest, path.Join(".github", manifest.ReleasePleaseManifest)}
	return files, fmt.Sprintf("$['%s']", path.Join(".", c.Folder))
}

// declaredVersion returns the highest version that the component's own files have. Editing them reports their faults.
func (r *Set) declaredVersion(c *Holder) (highest version.Version) {
	_, own := c.OwnVersion()
	found := []manifest.Value{own}
	for _, base := range plainFiles {
		file, _ := r.read(path.Join(c.Folder, base))
		value, _ := manifest.Assigned(file.Data)
		found = append(found, value)
	}
	records, query := releasePleaseRecords(c)
	for _, name := range records {
		file, _ := r.read(name)
		values, _ := manifest.Query(name, file.Data, query)
		found = append(found, values...)
	}
	for _, value := range found {
		if v := version.Parse(value.Text); v.Compare(highest) > 0 {
			highest = v
		}
	}
	return highest
}

// editPlainFiles sets the version in the files that hold little else, and in other tools' records of it.
func (e *editor) editPlainFiles(c *Holder) error {
	listed, err := e.Files.List(c.Folder) // by their exact names, since some disks ignore letter case
	if err != nil {
		return err
	}
	for _, base := range listed {
		plain := slices.Contains(plainFiles, base)
		if !plain && base != "setup.cfg" && base != "setup.py" {
			continue
		}
		name := path.Join(c.Folder, base)
		file, err := e.read(name)
		if err != nil {
			return err
		}
		if value, _ := manifest.Assigned(file.Data, c.knownVersions()...); c.owns(c.Folder, value.Text, !plain) {
			e.set(name, value, c.spell(value.Text))
		} else if plain {
			e.Log.Warnf("%s does not have the version of the last release, so it is left as it is", file.Name)
		}
	}
	records, query := releasePleaseRecords(c)
	for _, name := range records {
		if err := e.editQuery(c, name, query); err != nil {
			return err
		}
	}
	return e.editQuery(c, path.Join(c.Folder, lernaConfig), "$.version")
}

// editQuery sets the versions that a JSONPath finds in a file, which need not exist.
func (e *editor) editQuery(c *Holder, name, query string) error {
	file, err := e.read(name)
	if err != nil || !file.Exists {
		return err
	}
	values, err := manifest.Query(name, file.Data, query)
	if errors.Is(err, manifest.ErrQuery) {
		e.Log.Warnf("%s is left as it is: of %s, %v; mark the line with %s, or list the file under version-files",
			file.Name, query, err, manifest.Marker)
		return nil
	}
	for _, value := range values {
		if version.Parse(value.Text).Numbered() {
			e.set(name, value, c.spell(value.Text))
		}
	}
	return err
}

// editListedFiles sets the version in the files that the config and release-please's config name.
func (e *editor) editListedFiles(ctx context.Context, c *Holder) error {
	globs := c.VersionFiles
	if c.Main {
		globs = slices.Concat(globs, e.Config.VersionFiles)
	}
	for _, glob := range globs {
		names, err := e.tracked(ctx, glob)
		if err != nil {
			return err
		}
		found := false
		for _, name := range names {
			holds, err := e.editOccurrences(c, name)
			if err != nil {
				return err
			}
			e.listed[name], found = c, found || holds
		}
		if !found {
			return fmt.Errorf("version-files has %s, but no such file that git tracks holds %s or a line with %s; "+
				"correct the file or the config", glob, cmp.Or(c.current().Text, c.Next.Text), manifest.Marker)
		}
	}
	return e.editExtraFiles(ctx, c)
}

// editOccurrences replaces the last version wherever a file has it, unless markers say where.
func (e *editor) editOccurrences(c *Holder, name string) (found bool, err error) {
	file, err := e.read(name)
	if err != nil || len(manifest.Marks(file.Data)) > 0 {
		return true, err
	}
	short := c.Next.Short() // for 1.0.0, a "1.0" is some other version
	for _, value := range manifest.Versions(file.Data, c.knownVersions()...) {
		if c.wasVersion(value.Text) && version.Parse(value.Text).Short() == short {
			e.set(name, value, c.spell(value.Text))
			found = true
		}
	}
	return found, nil
}

// editExtraFiles sets the version in release-please's extra-files and version-file.
func (e *editor) editExtraFiles(ctx context.Context, c *Holder) error {
	released, err := e.Components.ReleasedPackage(c.Component)
	if err != nil {
		return err
	}
	for _, extra := range released.ExtraFiles {
		names, err := e.tracked(ctx, config.Glob(extra.Glob))
		if err == nil && len(names) == 0 && !extra.Implied {
			e.Log.Warnf("%s names %s, but git tracks no such file", manifest.ReleasePleaseConfig, extra.Glob)
		}
		for _, name := range names {
			ownSource := e.active.Holder(name) == c.Component && classify.ClassOf(name) == classify.SourceFile
			if extra.Implied && !ownSource {
				continue
			}
			if e.listed[name] = c; err == nil && extra.Query != "" {
				err = e.editQuery(c, name, extra.Query)
			} else if err == nil {
				err = e.editAssignment(c, name)
			}
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// editAssignment sets a constant such as Ruby's VERSION, in a file that has no markers.
func (e *editor) editAssignment(c *Holder, name string) error {
	file, err := e.read(name)
	if value, ok := manifest.Assigned(file.Data, c.knownVersions()...); ok && c.wasVersion(value.Text) {
		e.set(name, value, c.spell(value.Text))
	}
	return err
}

// tracked returns the files in git's index that a glob matches.
func (e *editor) tracked(ctx context.Context, glob config.Glob) ([]string, error) {
	out, err := e.Git.Output(ctx, "ls-files", "-z", "--", ":(literal)"+path.Join(".", glob.Folder()))
	return slices.DeleteFunc(git.SplitNames(out), func(name string) bool { return !glob.Matches(name) }), err
}
