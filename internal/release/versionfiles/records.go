package versionfiles

import (
	"context"
	"errors"
	"fmt"
	"path"
	"slices"

	"github.com/relnotes/relnotes/internal/text/manifest"
	"github.com/relnotes/relnotes/internal/text/version"
)

// records are the files that hold little but a component's version, and other release tools' records of it.
// Their names tell, so they need no earlier release.
type records struct{ set *Set }

var plainFiles = []string{"VERSION", "VERSION.txt", "version.txt"}

func (k records) edits(_ context.Context, released []*Holder) ([]edit, error) {
	return eachOf(released, func(c *Holder) ([]edit, error) {
		edits, err := k.plainEdits(c)
		if err != nil {
			return nil, err
		}
		for _, record := range append(releasePleaseRecords(c), query{path.Join(c.Folder, lernaConfig), "$.version"}) {
			found, err := k.set.queryEdits(c, record)
			if err != nil {
				return nil, err
			}
			edits = append(edits, found...)
		}
		return edits, nil
	})
}

func (k records) plainEdits(c *Holder) (edits []edit, err error) {
	listed, err := k.set.files.List(c.Folder) // by their exact names, since some disks ignore letter case
	for _, base := range listed {
		plain := slices.Contains(plainFiles, base)
		if !plain && base != "setup.cfg" && base != "setup.py" {
			continue
		}
		name := path.Join(c.Folder, base)
		file, err := k.set.read(name)
		if err != nil {
			return nil, err
		}
		if value, _ := manifest.Assigned(file.Data, c.knownVersions()...); c.owns(c.Folder, value.Text, !plain) {
			edits = append(edits, setting(name, value, c.spell(value.Text)))
		} else if plain && value.Text != "" {
			k.set.log.Warnf("%s does not have the version of the last release, so it is left as it is", file.Name)
		}
	}
	return edits, err
}

// query is a JSONPath or an XPath in a file, which need not exist.
type query struct{ file, path string }

// releasePleaseRecords returns where release-please may keep a component's version.
func releasePleaseRecords(c *Holder) []query {
	own := fmt.Sprintf("$['%s']", path.Join(".", c.Folder))
	return []query{{manifest.ReleasePleaseManifest, own}, {path.Join(".github", manifest.ReleasePleaseManifest), own}}
}

// queryEdits sets the versions within the values that a query finds.
func (s *Set) queryEdits(c *Holder, q query) (edits []edit, err error) {
	file, err := s.read(q.file)
	if err != nil || !file.Exists {
		return nil, err
	}
	values, err := manifest.Query(q.file, file.Data, q.path)
	if errors.Is(err, manifest.ErrQuery) {
		s.log.Warnf("%s is set only where earlier releases or markers show the version: of %s, %v", file.Name, q.path, err)
		return nil, nil
	}
	for _, value := range values {
		value = manifest.VersionIn(value, c.knownVersions()...)
		edits = append(edits, setting(q.file, value, c.spell(value.Text)))
	}
	return edits, err
}

// declaredVersion returns the highest version that the component's own files have. Editing them reports their faults.
func (s *Set) declaredVersion(c *Holder) (highest version.Version) {
	_, own := c.OwnVersion()
	found := []manifest.Value{own}
	for _, base := range plainFiles {
		file, _ := s.read(path.Join(c.Folder, base))
		value, _ := manifest.Assigned(file.Data)
		found = append(found, value)
	}
	for _, record := range releasePleaseRecords(c) {
		file, _ := s.read(record.file)
		values, _ := manifest.Query(record.file, file.Data, record.path)
		found = append(found, values...)
	}
	for _, value := range found {
		if v := version.Parse(value.Text); v.Compare(highest) > 0 {
			highest = v
		}
	}
	return highest
}
