// Package importer reads other release tools' settings as a relnotes config.
package importer

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"slices"
	"strings"

	"gopkg.in/yaml.v3"

	"github.com/relnotes/relnotes/changelog"
	"github.com/relnotes/relnotes/internal/base/sliceutil"
	"github.com/relnotes/relnotes/internal/config"
	"github.com/relnotes/relnotes/internal/text/classify"
	"github.com/relnotes/relnotes/internal/text/manifest"
	"github.com/relnotes/relnotes/internal/text/textfile"
	"github.com/relnotes/relnotes/internal/text/yamlfile"
)

// Imported is what another tool's settings mean to relnotes.
type Imported struct {
	Config config.Config
	// Files are those that were read.
	Files []string
	// NotImported has a sentence for each setting that could not be carried over.
	NotImported []string
}

// ReadFile returns a file by its path from the top of the repository, or fs.ErrNotExist.
type ReadFile func(name string) ([]byte, error)

// GitHub reads the settings of GitHub's generated notes, if there are any.
func GitHub(read ReadFile) (Imported, error) {
	var im Imported
	err := im.addFirst(read, fromYAML(im.addGitHub), ".github/release.yml", ".github/release.yaml")
	return im, err
}

// All reads the settings of release-drafter, release-please and git-cliff too. Where two map a label, the first wins.
func All(read ReadFile) (Imported, error) {
	im, err := GitHub(read)
	err = cmp.Or(err,
		im.addFirst(read, fromYAML(im.addDrafter), ".github/release-drafter.yml", ".github/release-drafter.yaml"),
		im.addFirst(read, im.addReleasePlease, manifest.ReleasePleaseConfigs...),
		im.addFirst(read, im.addCliff, "cliff.toml", ".cliff.toml", ".config/cliff.toml"))
	return im, err
}

// addFirst imports the first of the files that exists.
func (im *Imported) addFirst(read ReadFile, add func(name, text string) error, names ...string) error {
	for _, name := range names {
		data, err := read(name)
		if errors.Is(err, fs.ErrNotExist) {
			continue
		} else if err != nil {
			return err
		}
		text, err := textfile.Text(data)
		if err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
		im.Files = append(im.Files, name)
		return add(name, text)
	}
	return nil
}

func fromYAML[T any](add func(T)) func(name, text string) error {
	return func(name, text string) error {
		var file lenientYAML[T]
		err := yamlfile.Decode(name, []byte(text), &file)
		if err == nil {
			add(file.settings)
		}
		return err
	}
}

// lenientYAML decodes another tool's file, whose unknown keys are not ours to refuse.
type lenientYAML[T any] struct{ settings T }

func (f *lenientYAML[T]) UnmarshalYAML(node *yaml.Node) error { return node.Decode(&f.settings) }

// otherKeys collects the keys that a struct has no field for.
type otherKeys map[string]yaml.Node

// list takes a single value for a list of one.
type list[T any] []T

func (l *list[T]) UnmarshalYAML(node *yaml.Node) error {
	if node.Kind != yaml.SequenceNode {
		node = &yaml.Node{Kind: yaml.SequenceNode, Content: []*yaml.Node{node}}
	}
	return node.Decode((*[]T)(l))
}

func (im *Imported) notImported(format string, args ...any) {
	addNew(&im.NotImported, im.Files[len(im.Files)-1]+": "+fmt.Sprintf(format, args...))
}

func (im *Imported) unknownKeys(within string, keys otherKeys) {
	if len(keys) > 0 {
		im.notImported("relnotes has nothing like %s%s", strings.Join(slices.Sorted(maps.Keys(keys)), ", "), within)
	}
}

// advice is a table of what to do in place of another tool's settings. keys are separated by spaces.
type advice []struct{ sentence, keys string }

const (
	allListed   = "every change is listed unless it is skipped; see skip"
	useTemplate = "choose a layout, or write a Go template"
)

// reportKeys names the keys that are not carried over, each with its advice if it has any.
func (im *Imported) reportKeys(table advice, keys []string) {
	keys = sliceutil.SortedSet(keys)
	for _, row := range table {
		var found []string
		keys = slices.DeleteFunc(keys, func(key string) bool {
			covered := slices.Contains(strings.Fields(row.keys), key)
			if covered {
				found = append(found, key)
			}
			return covered
		})
		if found != nil && row.sentence != "" {
			im.notImported("%s: %s", strings.Join(found, ", "), row.sentence)
		}
	}
	if len(keys) > 0 {
		im.notImported("relnotes has nothing like %s", strings.Join(keys, ", "))
	}
}

// addCategory gives the labels the kind that their category's title names, and returns those left without one.
func (im *Imported) addCategory(title string, labels []string) (unplaced []string) {
	topics := classify.TopicsIn(title)
	for _, label := range labels {
		// In "Features and fixes" it is the label that tells which.
		own := classify.TopicsIn(label)
		switch at := slices.IndexFunc(own, func(t classify.Topic) bool { return slices.Contains(topics, t) }); {
		case len(topics) == 1:
			im.addLabel(topics[0], label)
		case at >= 0:
			im.addLabel(own[at], label)
		default:
			unplaced = append(unplaced, label)
		}
	}
	return unplaced
}

// addLabel gives a label a kind, unless it has one already.
func (im *Imported) addLabel(topic classify.Topic, label string) {
	labels := &im.Config.Labels
	hasIt := func(k changelog.Kind) bool { return sliceutil.ContainsFold(*labels.Of(k), label) }
	if topic == classify.Breaking {
		addNew(&labels.Breaking, label)
	} else if !slices.ContainsFunc(changelog.Kinds(), hasIt) {
		addNew(labels.Of(changelog.Kind(topic)), label)
	}
}

func addNew(to *[]string, values ...string) {
	for _, value := range values {
		if !sliceutil.ContainsFold(*to, value) {
			*to = append(*to, value)
		}
	}
}
