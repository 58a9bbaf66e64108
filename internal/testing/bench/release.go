package main

import (
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strconv"

	"github.com/relnotes/relnotes/changelog"
)

// release is what the peers must be told, and relnotes finds out by itself.
type release struct {
	changelog.Release
	folder string
}

func (r release) component() string { return cmp.Or(r.Component, ".") }

// summary counts what the diff showed, since a history without file contents makes reading them look free.
func (r release) summary() string {
	return fmt.Sprintf("One release, %s (%d changes of interface and dependencies)", r.Tag,
		len(r.Interface)+len(r.Dependencies))
}

func (b *bench) describe(dir string) (release, error) {
	text, err := output(dir, b.relnotes, "generate", b.tag, "--offline", "--format", "json")
	if err != nil {
		return release{}, err
	}
	var document struct{ Releases []changelog.Release }
	if err := json.Unmarshal([]byte(text), &document); err != nil {
		return release{}, err
	}
	r := release{Release: document.Releases[0]}
	if _, err := os.Stat(filepath.Join(dir, r.Component)); err == nil {
		r.folder = r.Component
	}
	for _, entry := range r.Entries {
		if len(entry.PRs) > 0 {
			b.pr = strconv.Itoa(entry.PRs[0])
		}
	}
	return r, nil
}
