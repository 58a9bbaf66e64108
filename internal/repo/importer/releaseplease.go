package importer

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/relnotes/relnotes/internal/base/sliceutil"
	"github.com/relnotes/relnotes/internal/text/manifest"
)

type releasePleaseSection struct {
	Type, Section, Scope string
	Hidden               bool
}

type releasePleasePackage struct {
	Sections []releasePleaseSection `json:"changelog-sections"`
}

// releasePleaseAdvice says what takes the place of each setting. "" is for those that need
// nothing here: package manifest reads them, and init writes them into the components.
var releasePleaseAdvice = advice{
	{"",
		"$schema packages changelog-sections component package-name include-component-in-tag changelog-path " +
			"exclude-paths bootstrap-sha last-release-sha release-search-depth commit-search-depth sequential-calls"},
	{"relnotes prepare finds the manifests; name other files under version-files", "release-type"},
	{"relnotes prepare reads these here; keep the file, or name them under version-files",
		"extra-files version-file"},
	{"linked versions are read here, and workspaces need no setting", "plugins"},
	{"new tags are spelled like the last; to choose, use components[].tags", "include-v-in-tag tag-separator"},
	{"the next version follows these while the file is there",
		"bump-minor-pre-major bump-patch-for-minor-pre-major versioning release-as initial-version " +
			"prerelease prerelease-type"},
	{"use relnotes publish --draft", "draft"},
	{"run relnotes prepare --pull-request for one component, or with --all", "separate-pull-requests"},
}

// InForce reads the settings that count without `relnotes init`: those of GitHub's generated notes, and the types
// that release-please's config hides or shows.
func InForce(read ReadFile) (Imported, error) {
	im, err := GitHub(read)
	var please Imported
	// One that does not parse is reported where its packages are read.
	_ = please.addFirst(read, please.addReleasePlease, manifest.ReleasePleaseConfigs...)
	addNew(&im.Config.Skip.Types, please.Config.Skip.Types...)
	addNew(&im.Config.Skip.Keep, please.Config.Skip.Keep...)
	return im, err
}

func (im *Imported) addReleasePlease(name, text string) error {
	var settings struct {
		releasePleasePackage
		Packages map[string]releasePleasePackage
	}
	var top map[string]json.RawMessage
	var nested struct {
		Packages map[string]map[string]json.RawMessage
	}
	for _, target := range []any{&top, &nested, &settings} {
		if err := json.Unmarshal([]byte(text), target); err != nil {
			return fmt.Errorf("%s:%d: %w", name, strings.Count(text[:min(offsetOf(err), len(text))], "\n")+1, err)
		}
	}
	sections, keys := settings.Sections, slices.Collect(maps.Keys(top))
	for _, folder := range slices.Sorted(maps.Keys(settings.Packages)) {
		keys = slices.AppendSeq(keys, maps.Keys(nested.Packages[folder]))
		if own := settings.Packages[folder].Sections; sections == nil {
			sections = own
		} else if own != nil && !slices.Equal(own, sections) {
			im.notImported("the changelog-sections of %s: one list of sections serves all components", folder)
		}
	}
	im.addReleasePleaseSections(sections)
	im.reportKeys(releasePleaseAdvice, keys)
	return nil
}

func (im *Imported) addReleasePleaseSections(sections []releasePleaseSection) {
	if sections == nil {
		return
	}
	// A type that the list lacks is left out too.
	hidden := slices.Clone(usualTypes)
	var listed []string
	for _, s := range sections {
		switch {
		case s.Scope != "":
			im.notImported("the section for %s(%s): sections go by types, not scopes", s.Type, s.Scope)
		case s.Hidden || strings.TrimSpace(s.Section) == "":
			addNew(&hidden, s.Type)
			continue
		default:
			im.listType(s.Type, s.Section)
		}
		listed = append(listed, s.Type)
	}
	hidden = slices.DeleteFunc(hidden, func(typ string) bool { return sliceutil.ContainsFold(listed, typ) })
	addNew(&im.Config.Skip.Types, hidden...)
}

func offsetOf(err error) int {
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		return int(syntax.Offset)
	}
	if mistyped, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return int(mistyped.Offset)
	}
	return 0
}
