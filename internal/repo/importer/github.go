package importer

import (
	"fmt"
	"slices"
	"strings"

	"github.com/relnotes/relnotes/internal/base/sliceutil"
)

// gitHubSettings is .github/release.yml.
type gitHubSettings struct {
	Changelog struct {
		Exclude    gitHubExclusion  `yaml:"exclude"`
		Categories []gitHubCategory `yaml:"categories"`
		Other      otherKeys        `yaml:",inline"`
	} `yaml:"changelog"`
	Other otherKeys `yaml:",inline"`
}

type gitHubExclusion struct {
	Labels  list[string] `yaml:"labels"`
	Authors list[string] `yaml:"authors"`
	Other   otherKeys    `yaml:",inline"`
}

type gitHubCategory struct {
	Title   string          `yaml:"title"`
	Labels  list[string]    `yaml:"labels"`
	Exclude gitHubExclusion `yaml:"exclude"`
	Other   otherKeys       `yaml:",inline"`
}

const anyLabel = "*"

func (im *Imported) addGitHub(file gitHubSettings) {
	settings := file.Changelog
	addNew(&im.Config.Skip.Labels, settings.Exclude.Labels...)
	addNew(&im.Config.Skip.Authors, settings.Exclude.Authors...)
	for _, category := range settings.Categories {
		// The catch-all needs no setting: relnotes lists what has no label.
		labels := slices.DeleteFunc(slices.Clone(category.Labels), func(l string) bool { return l == anyLabel })
		if unplaced := im.addCategory(category.Title, labels); unplaced != nil {
			im.notImported("the category %q is no one kind of change; put %s under sections, areas or skip",
				category.Title, strings.Join(unplaced, ", "))
		}
		im.addCategoryExclusion(category, settings.Categories)
		im.unknownKeys(fmt.Sprintf(" in %q", category.Title), category.Other)
	}
	im.unknownKeys(" in changelog.exclude", settings.Exclude.Other)
	im.unknownKeys(" in changelog", settings.Other)
	im.unknownKeys("", file.Other)
}

// addCategoryExclusion skips what a leading catch-all excludes and no other
// category takes. Elsewhere an exclusion hides only some of a label's pull requests.
func (im *Imported) addCategoryExclusion(category gitHubCategory, all []gitHubCategory) {
	takesAll := category.Title == all[0].Title && slices.Contains(category.Labels, anyLabel)
	var left []string
	for _, label := range category.Exclude.Labels {
		switch {
		case slices.ContainsFunc(all, func(c gitHubCategory) bool { return sliceutil.ContainsFold(c.Labels, label) }):
			// It only steers the label to its own category.
		case takesAll:
			addNew(&im.Config.Skip.Labels, label)
		default:
			left = append(left, label)
		}
	}
	if takesAll && len(all) == 1 {
		addNew(&im.Config.Skip.Authors, category.Exclude.Authors...)
	} else {
		left = append(left, category.Exclude.Authors...)
	}
	if left != nil {
		im.notImported("%s can't be excluded from %q alone; to leave them out everywhere, put them under skip",
			strings.Join(left, ", "), category.Title)
	}
	im.unknownKeys(fmt.Sprintf(" in what %q excludes", category.Title), category.Exclude.Other)
}
