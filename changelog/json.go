package changelog

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"
)

// jsonSchema rises only if a field changes its meaning; new fields leave it alone.
const jsonSchema = 1

// JSON encodes releases as `relnotes generate --format json` prints them.
// Lists are never null.
func JSON(releases []Release) ([]byte, error) {
	document := struct {
		Schema   int       `json:"schema"`
		Releases []Release `json:"releases"`
	}{jsonSchema, nonNilCopy(releases)}
	for i := range document.Releases {
		document.Releases[i].fillLists()
	}

	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	if err := encoder.Encode(document); err != nil {
		return nil, fmt.Errorf("encoding releases: %w", err)
	}
	return out.Bytes(), nil
}

func (r *Release) fillLists() {
	r.Entries, r.Omitted, r.Images = nonNilCopy(r.Entries), nonNilCopy(r.Omitted), nonNilCopy(r.Images)
	for i := range r.Entries {
		// The text is that of the default layout, where a provider's heading doesn't say what is a fix.
		if r.Entries[i] = r.Entries[i].WithRemark(); r.HasProviders {
			r.Entries[i] = r.Entries[i].AsFix()
		}
		r.Entries[i].fillLists()
	}
	for i := range r.Omitted {
		r.Omitted[i].fillLists()
	}
	r.Highlights = slices.Clone(r.Highlights)
	for i := range r.Highlights {
		r.Highlights[i].fillLists()
	}
	r.Interface, r.Dependencies = slices.Clone(r.Interface), slices.Clone(r.Dependencies)
	for i := range r.Interface {
		r.Interface[i].fillLists()
	}
	for i := range r.Dependencies {
		r.Dependencies[i].fillLists()
	}
}

func (r *Refs) fillLists() {
	r.PRs, r.Backports = nonNilCopy(r.PRs), nonNilCopy(r.Backports)
}

// nonNilCopy returns a copy that is never nil.
func nonNilCopy[T any](list []T) []T {
	return append([]T{}, list...)
}
