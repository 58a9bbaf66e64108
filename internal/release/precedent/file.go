package precedent

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"gopkg.in/yaml.v3"

	"github.com/relnotes/relnotes/internal/text/yamlfile"
)

// Path is where the file is, from the top of the repository.
const Path = ".relnotes/precedent.yaml"

// formatVersion changes with the file's shape, and with the wording of a trait.
const formatVersion = 1

// ErrNewer means that a later relnotes wrote the file.
var ErrNewer = errors.New("upgrade relnotes")

const header = `# What this project's past notes list, and where. Written by "relnotes learn"; run that again to refresh it.
# A line has a weight, and how many past changes with a trait were listed or stood in that section.
# The weights of a change's traits add up, and a higher sum speaks for it.
`

// File is the stored models of a repository's components.
type File struct {
	Version int     `yaml:"version"`
	Models  []Model `yaml:"components"`
}

// Parse reads the file. name stands for it in errors.
func Parse(name string, data []byte) (File, error) {
	var file File
	if err := yamlfile.Decode(name, data, &file); err != nil || file.Version != formatVersion {
		// A later format need not fit File.
		var stamp struct {
			Version int `yaml:"version"`
		}
		if yamlfile.DecodeKnown(name, data, &stamp) == nil && stamp.Version > formatVersion {
			return File{}, fmt.Errorf("%s has format version %d, and this relnotes reads up to %d; %w",
				name, stamp.Version, formatVersion, ErrNewer)
		}
		err = cmp.Or(err, fmt.Errorf("%s has no version", name))
		return File{}, fmt.Errorf("%w; run `relnotes learn` to write it again, or delete it", err)
	}
	return file, nil
}

// Of returns a component's model, or nil.
func (f File) Of(component string) *Model {
	for i := range f.Models {
		if f.Models[i].Component == component {
			return &f.Models[i]
		}
	}
	return nil
}

// Set adds a component's model, or replaces it.
func (f *File) Set(model Model) {
	f.Models = slices.DeleteFunc(f.Models, func(m Model) bool { return m.Component == model.Component })
	f.Models = append(f.Models, model)
	slices.SortFunc(f.Models, func(a, b Model) int { return strings.Compare(a.Component, b.Component) })
}

// Bytes returns the file, the same for the same models.
func (f File) Bytes() ([]byte, error) {
	f.Version = formatVersion
	out := bytes.NewBufferString(header)
	encoder := yaml.NewEncoder(out)
	encoder.SetIndent(2)
	err := errors.Join(encoder.Encode(f), encoder.Close())
	return out.Bytes(), err
}

// MarshalYAML writes one block of text, highest weight first. A mapping is much slower to read.
func (w Weights) MarshalYAML() (any, error) {
	var text strings.Builder
	for _, trait := range slices.SortedFunc(maps.Keys(w), func(a, b string) int {
		return cmp.Or(cmp.Compare(w[b].Value, w[a].Value), strings.Compare(a, b))
	}) {
		fmt.Fprintf(&text, "%+.2f  %d of %d %s\n", w[trait].Value, w[trait].Yes, w[trait].Of, trait)
	}
	return text.String(), nil
}

// UnmarshalYAML reads what MarshalYAML wrote.
func (w *Weights) UnmarshalYAML(node *yaml.Node) error {
	*w = Weights{}
	for i, line := range strings.Split(node.Value, "\n") {
		words := strings.Fields(line)
		if len(words) == 0 && node.Kind == yaml.ScalarNode {
			continue
		}
		weight, ok := parseWeight(words)
		if !ok {
			return fmt.Errorf(`line %d: a weight looks like "+1.25  31 of 33 in src/"`, node.Line+1+i)
		}
		(*w)[strings.Join(words[4:], " ")] = weight
	}
	return nil
}

func parseWeight(words []string) (weight Weight, ok bool) {
	if len(words) < 5 || words[2] != "of" {
		return weight, false
	}
	var errs [3]error
	weight.Value, errs[0] = strconv.ParseFloat(words[0], 64)
	weight.Yes, errs[1] = strconv.Atoi(words[1])
	weight.Of, errs[2] = strconv.Atoi(words[3])
	return weight, errors.Join(errs[:]...) == nil && !math.IsNaN(weight.Value) && !math.IsInf(weight.Value, 0)
}
