package component

import (
	"path"
	"slices"

	"github.com/relnotes/relnotes/internal/base/paths"

	"github.com/relnotes/relnotes/internal/base/lazyre"
	"github.com/relnotes/relnotes/internal/repo/history"
	"github.com/relnotes/relnotes/internal/text/manifest"
	"github.com/relnotes/relnotes/internal/text/version"
)

const chartWords = `(?:helm[-_/]?charts?|charts?|helm)`

var chartTag = lazyre.New(`(?i)^(?:` + chartWords + `(?:[-_/](.+))?|(.+?)[-_/]` + chartWords + `)$`)

// chartOf returns the "app" of "app-chart" or "helm-chart-app", and "" for "helm-chart".
func chartOf(name string) (chart string, ok bool) {
	match := chartTag().FindStringSubmatch(name)
	if match == nil {
		return "", false
	}
	return match[1] + match[2], true
}

// chartByFolder finds a chart whose tags say that it is one, in the usual places.
func (l *locator) chartByFolder(commit, name string) (location, error) {
	chart, ok := chartOf(name)
	if !ok {
		return location{}, nil
	}
	return l.firstFolder(commit, chartFolders(name, chart), true)
}

func chartFolders(name, chart string) []string {
	folders := []string{name}
	for _, parent := range []string{"charts", "helm", "chart", "helm-charts"} {
		folders = append(folders, path.Join(parent, name), path.Join(parent, chart),
			path.Join(chart, parent, chart), path.Join(chart, parent))
	}
	return folders
}

func (l *locator) firstFolder(commit string, folders []string, needsChart bool) (location, error) {
	for _, folder := range folders {
		folder, err := l.trees.find(commit, folder)
		if err != nil {
			return location{}, err
		}
		if folder == "" {
			continue
		}
		if own, err := l.trees.list(commit + ":" + folder); err != nil || !needsChart || own.has(manifest.Chart) {
			return l.locationOf(commit, folder), err
		}
	}
	return location{}, nil
}

// chartByName finds a chart by its Chart.yaml, once no other folder has the name.
func (l *locator) chartByName(commit, name string, current version.Version) (location, error) {
	index, err := l.indexWithManifests(commit)
	if err != nil {
		return location{}, err
	}
	wanted, saysChart := chartOf(name)
	var charts, named []*manifest.Manifest
	for _, m := range index.manifests {
		if m.Format != manifest.Chart {
			continue
		}
		charts = append(charts, m)
		if slices.ContainsFunc([]string{m.Name, path.Base(m.Folder())}, func(own string) bool {
			return nameKey(own) == nameKey(name) || wanted != "" && nameKey(own) == nameKey(wanted)
		}) {
			named = append(named, m)
		}
	}
	switch {
	case len(named) > 0 && (saysChart || l.hasOnlyCharts(index, named[0], current)):
		return location{commit, named[0].Folder(), named[0].File}, nil
	case !saysChart:
		return location{}, nil
	case wanted == "" && len(charts) > 0 && !slices.ContainsFunc(charts[1:], isOutside(charts[0])):
		return location{commit, charts[0].Folder(), charts[0].File}, nil
	case len(charts) == 1 && !index.folders[0].isPackage || len(charts) == 1 && len(l.components) > 1:
		return location{commit: commit, folder: charts[0].Folder()}, nil
	}
	return l.firstFolder(commit, chartFolders(name, wanted), false)
}

// isOutside tests for a chart that is no subchart of parent.
func isOutside(parent *manifest.Manifest) func(*manifest.Manifest) bool {
	return func(m *manifest.Manifest) bool { return !paths.IsUnder(m.Folder(), parent.Folder()) }
}

// isChartVersion reports whether the tag's version is the chart's own and not its application's.
func isChartVersion(chart *manifest.Manifest, current version.Version) bool {
	return version.Parse(chart.Version.Text).Same(current) && !version.Parse(chart.AppVersion.Text).Same(current)
}

// hasOnlyCharts reports whether no application is left that tags with the chart's name could be for.
func (l *locator) hasOnlyCharts(index *packageIndex, chart *manifest.Manifest, current version.Version) bool {
	hasOwnTags := slices.ContainsFunc(l.components, func(c *history.Component) bool {
		name, ok := chartOf(c.Name)
		return ok && (name == "" || nameKey(name) == nameKey(chart.Name))
	})
	applicationHasTags := slices.ContainsFunc(l.components, func(c *history.Component) bool { return c.Name == "" })
	isAppVersion := version.Parse(chart.AppVersion.Text).Same(current)
	return !hasOwnTags &&
		(applicationHasTags || !index.folders[0].isPackage && (!isAppVersion || len(l.components) > 1))
}
