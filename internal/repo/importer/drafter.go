package importer

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"gopkg.in/yaml.v3"
)

// drafterSettings is .github/release-drafter.yml, in its older form (labels on
// the category, exclude-labels, version-resolver) and its newer (type and when).
type drafterSettings struct {
	Categories    []drafterCategory `yaml:"categories"`
	ExcludeLabels list[string]      `yaml:"exclude-labels"`
	Resolver      struct {
		Major   drafterCondition `yaml:"major"`
		Minor   drafterCondition `yaml:"minor"`
		Patch   drafterCondition `yaml:"patch"`
		Default string           `yaml:"default"`
		Other   otherKeys        `yaml:",inline"`
	} `yaml:"version-resolver"`
	Other otherKeys `yaml:",inline"`
}

type drafterCategory struct {
	Title     string                 `yaml:"title"`
	Type      string                 `yaml:"type"`
	Increment string                 `yaml:"semver-increment"`
	Label     list[string]           `yaml:"label"`
	Labels    list[string]           `yaml:"labels"`
	When      list[drafterCondition] `yaml:"when"`
	Other     otherKeys              `yaml:",inline"`
}

type drafterCondition struct {
	Label  list[string] `yaml:"label"`
	Labels list[string] `yaml:"labels"`
	Mode   string       `yaml:"labels-mode"`
	Other  otherKeys    `yaml:",inline"`
}

func (c drafterCondition) labels() []string { return slices.Concat(c.Label, c.Labels) }

func (im *Imported) addDrafter(file drafterSettings) {
	addNew(&im.Config.Skip.Labels, file.ExcludeLabels...)
	for _, category := range file.Categories {
		im.addDrafterCategory(category)
	}
	im.addBump("major", file.Resolver.Major.labels())
	im.addBump("minor", file.Resolver.Minor.labels())
	im.addBump("patch", file.Resolver.Patch.labels())
	if file.Resolver.Default != "" {
		im.reportDefaultBump("version-resolver.default", file.Resolver.Default)
	}
	im.unknownKeys(" in version-resolver", file.Resolver.Other)
	for _, key := range []string{"template", "header", "footer"} {
		im.Config.Contributors = im.Config.Contributors || strings.Contains(file.Other[key].Value, "CONTRIBUTORS")
	}
	im.reportKeys(drafterAdvice, slices.Collect(maps.Keys(file.Other)))
}

func (im *Imported) addDrafterCategory(category drafterCategory) {
	name := cmp.Or(category.Title, category.Type)
	labels := slices.Concat(category.Label, category.Labels)
	var types []string
	for _, condition := range category.When {
		conventional, typed := condition.Other["conventional"]
		switch {
		case len(condition.Other) == 0 &&
			(cmp.Or(condition.Mode, "any") == "any" || condition.Mode == "all" && len(condition.labels()) == 1):
			labels = append(labels, condition.labels()...)
		case typed && len(condition.Other) == 1 && condition.labels() == nil && typesIn(conventional) != nil:
			types = append(types, typesIn(conventional)...)
		default:
			im.notImported("%q has a condition that is more than a choice of labels or types; see areas and skip", name)
		}
	}
	switch category.Type {
	case "", "changelog":
		if labels != nil || types != nil {
			im.addDrafterSection(category.Title, labels, types)
		} else if len(category.When) == 0 {
			im.notImported("the category %q: changes that no section takes stand under their kinds", name)
		}
	case "pre-exclude":
		addNew(&im.Config.Skip.Labels, labels...)
		addNew(&im.Config.Skip.Types, types...)
	case "version-resolver":
	default:
		im.notImported("%s: %s", category.Type, allListed)
	}
	if im.addBump(category.Increment, labels); category.Increment != "" && labels == nil && len(category.When) == 0 {
		im.reportDefaultBump(fmt.Sprintf("semver-increment in %q", name), category.Increment)
	} else if category.Increment != "" && types != nil {
		im.notImported("semver-increment for types: a commit's type has a fixed bump")
	}
	delete(category.Other, "exclusive") // an entry is always listed once
	im.unknownKeys(fmt.Sprintf(" in %q", name), category.Other)
}

// typesIn returns the types of a condition on Conventional Commits that asks for nothing else.
func typesIn(conventional yaml.Node) []string {
	var condition struct {
		Type  list[string] `yaml:"type"`
		Types list[string] `yaml:"types"`
		Other otherKeys    `yaml:",inline"`
	}
	if conventional.Decode(&condition) != nil || len(condition.Other) > 0 {
		return nil
	}
	return slices.Concat(condition.Type, condition.Types)
}

func (im *Imported) addDrafterSection(title string, labels, types []string) {
	im.addCategory(title, labels)
	if strings.TrimSpace(title) == "" {
		return
	}
	addNew(&im.section(title).Labels, labels...)
	for _, typ := range types {
		im.listType(typ, title)
	}
}

func (im *Imported) addBump(bump string, labels []string) {
	own := &im.Config.Labels
	if to := map[string]*[]string{"major": &own.Major, "minor": &own.Minor,
		"patch": &own.Patch}[strings.ToLower(bump)]; to != nil {
		addNew(to, labels...)
	}
}

func (im *Imported) reportDefaultBump(setting, bump string) {
	im.notImported("%s: a change without a bump label counts by its kind, and not always as %s", setting, bump)
}

// drafterAdvice says what takes the place of each setting.
var drafterAdvice = advice{
	{"the file that it names was not read; copy its categories here and import again", "_extends"},
	{"tags and folders are detected; to set them, use components",
		"tag-prefix tag-template version-template include-paths"},
	{"skip.paths is close, but leaves a change out only if all its files match", "exclude-paths"},
	{allListed, "include-labels"},
	{"use relnotes next --pre", "prerelease prerelease-identifier"},
	{"see prereleases", "include-pre-releases"},
	{"bots are never listed as contributors; skip.authors also leaves out a person's changes",
		"exclude-contributors"},
	{"the history of the checked-out branch decides the range", "commitish filter-by-commitish filter-by-range"},
	{"relnotes publish marks the main component's highest stable version as Latest", "latest"},
	{"labels are read but never set; keep that job, or use typed titles", "autolabeler"},
	{"reword and reorder entries with relnotes edit", "replacers sort-by sort-direction"},
	{useTemplate, "template header footer name-template change-template category-template no-changes-template"},
}
