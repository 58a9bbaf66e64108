package surface

import (
	"cmp"
	"path"

	"gopkg.in/yaml.v3"

	"github.com/relnotes/relnotes/changelog"
	"github.com/relnotes/relnotes/internal/text/manifest"
	"github.com/relnotes/relnotes/internal/text/textfile"
)

const (
	chartFile  = string(manifest.Chart)
	valuesFile = "values.yaml"
)

// chart is a Helm chart at one commit.
type chart struct {
	dir, appVersion string
	values          *field
}

type chartReader struct {
	manifests parser[*manifest.Manifest]
	values    parser[*field]
}

// helmSource matches charts by their names, so that one can move.
func helmSource(manifests parser[*manifest.Manifest]) source {
	r := chartReader{manifests, newParser(manifests.store, parseValues)}
	reads := func(file string) bool { return path.Base(file) == chartFile || path.Base(file) == valuesFile }
	return source{reads: reads, compare: r.compare, movable: true, nested: true}
}

func (r chartReader) compare(s span) (items []Item, unparsed []string) {
	was, is := map[string]*chart{}, map[string]*chart{}
	for _, dir := range foldersOf(s.files) {
		oldName, older, oldBad := r.read(s.from, dir)
		newName, newer, newBad := r.read(s.to, dir)
		if bad := cmp.Or(oldBad, newBad); bad != "" {
			unparsed = append(unparsed, bad)
			continue
		}
		if older != nil {
			was[cmp.Or(newName, oldName)] = older // a chart that stays in its folder may change its name
		}
		if newer != nil {
			is[newName] = newer
		}
	}
	for _, name := range keysOfBoth(was, is) {
		items = append(items, compareCharts(name, was[name], is[name])...)
	}
	return items, unparsed
}

// read returns no chart if the folder holds none, or the name of a file that does not parse.
func (r chartReader) read(commit, dir string) (name string, c *chart, unparsed string) {
	about := r.manifests.at(commit, path.Join(dir, chartFile))[0]
	if about.err != nil {
		return "", nil, path.Join(dir, chartFile)
	}
	if about.value == nil {
		return "", nil, ""
	}
	values := r.values.at(commit, path.Join(dir, valuesFile))[0]
	if values.err != nil {
		return "", nil, path.Join(dir, valuesFile)
	}
	return cmp.Or(about.value.Name, dir), &chart{dir, about.value.AppVersion.Text, cmp.Or(values.value, &field{})}, ""
}

func compareCharts(name string, was, is *chart) []Item {
	dir := cmp.Or(is, was).dir
	whole := Item{File: path.Join(dir, chartFile)}
	whole.Type, whole.Source, whole.Name = changelog.HelmValue, name, name
	switch {
	case was == nil:
		whole.Change = changelog.Added
		return []Item{whole}
	case is == nil:
		whole.Change, whole.Breaks = changelog.Removed, true
		return []Item{whole}
	}
	c := fieldComparer{template: whole}
	c.template.File = path.Join(dir, valuesFile)
	c.compareChildren("", was.values, is.values)
	if was.appVersion != is.appVersion {
		whole.Name, whole.Change = "appVersion", changelog.Changed
		whole.From, whole.To = was.appVersion, is.appVersion
		c.items = append(c.items, whole)
	}
	return c.items
}

func parseValues(_ string, data []byte) (*field, error) {
	text, err := textfile.Text(data)
	if err != nil {
		return nil, err
	}
	var values any
	err = yaml.Unmarshal([]byte(text), &values)
	return valueField(values), err
}

// valueField gives null no type, since a chart writes it for a value of any type that is not set.
func valueField(value any) *field {
	f := &field{properties: map[string]string{typeProperty: "map"}, children: map[string]*field{}}
	switch value := value.(type) {
	case map[string]any:
		for key, child := range value {
			f.children[key] = valueField(child)
		}
	case map[any]any: // some key is a number
		for key, child := range value {
			f.children[oneLine(key)] = valueField(child)
		}
	case []any:
		f.properties = map[string]string{typeProperty: "list", defaultProperty: oneLine(value)}
	case nil:
		f.properties = map[string]string{defaultProperty: "null"}
	default:
		f.properties = map[string]string{typeProperty: "scalar", defaultProperty: oneLine(value)}
	}
	return f
}
