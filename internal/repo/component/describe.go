package component

import (
	"fmt"
	"slices"

	"github.com/relnotes/relnotes/internal/base/report"
	"github.com/relnotes/relnotes/internal/base/sliceutil"
	"github.com/relnotes/relnotes/internal/config"
	"github.com/relnotes/relnotes/internal/git"
	"github.com/relnotes/relnotes/internal/repo/history"
	"github.com/relnotes/relnotes/internal/text/classify"
)

// Describe says which files detection chose for a release, or "" if there was nothing to choose.
// settings come from InRange.
func (s *Set) Describe(r history.Range, settings config.Component) string {
	component := r.Component
	detected := slices.DeleteFunc(
		slices.Clone(settings.Exclude[len(component.Exclude):]),
		func(folder config.Glob) bool {
			return !s.locator.trees.objects.Exists(r.To.Commit + ":" + folder.Folder())
		},
	)
	asConfigured := len(component.Paths) > 0 && len(settings.Paths) <= len(component.Paths)
	if len(detected) == 0 && (asConfigured || component.Name == "" && settings.Paths == nil) {
		return ""
	}
	files := "the whole repository"
	if settings.Paths != nil {
		files = listFolders(settings.Paths)
	}
	// InRange has met any error.
	if home, _ := s.locator.lastKnownFolder(component.NamedIn(r.Tag)); len(component.Paths) == 0 && home.why() != "" {
		why := home.why()
		if bundled, _ := s.Of(component).Bundled(); len(bundled) > 0 && settings.Paths != nil {
			why += ", with the private packages that it depends on"
		}
		files += " (" + why + ")"
	}
	if len(detected) > 0 {
		files += ", without " + listFolders(detected)
	}
	if component.Name == "" {
		return "files: " + files
	}
	return "files of " + component.Name + ": " + files
}

func listFolders(globs []config.Glob) string {
	const shown = 6
	return report.List(sliceutil.Map(globs, func(glob config.Glob) string { return string(glob) }), shown)
}

// GuessedFolderWarning returns a warning if a folder that only has the component's name leaves out most of
// a release's changes, and otherwise "". Those of other components, and docs, tests and CI, don't count.
func (s *Set) GuessedFolderWarning(
	r history.Range, settings config.Component, changes []*history.Change,
) (string, error) {
	home, err := s.locator.lastKnownFolder(r.Component.NamedIn(r.Tag))
	if err != nil || len(r.Component.Paths) > 0 || settings.Paths == nil || home.folder == "" || home.declaredBy != "" {
		return "", err
	}
	var elsewhere []config.Glob
	if parent := parentOf(home.folder); parent != "" { // its neighbours are components too, tagged or not
		elsewhere = append(elsewhere, config.Glob(parent))
	}
	for _, other := range s.All {
		at, err := s.locator.packageOf(other)
		// The rest is the main component's, unless its tags ended where these began.
		ended := len(r.Component.Releases) > 0 && s.Of(other).lastTagged.Before(r.Component.Releases[0].Date)
		if err != nil || other.Main && other != r.Component && at.folder == "" && (!ended || s.IsConfigured(other)) {
			return "", err
		}
		if at.folder != "" {
			elsewhere = append(append(elsewhere, config.Glob(at.folder)), other.Paths...)
		}
	}
	own, others := settings.Files(), config.NewPathSet(elsewhere)
	kept, lost := 0, 0
	for _, change := range changes {
		if slices.ContainsFunc(change.Files, func(f git.File) bool { return own.Has(f.Path) }) {
			kept++
		} else if slices.ContainsFunc(change.Files, func(f git.File) bool {
			return !others.Has(f.Path) && classify.ClassOf(f.Path) == classify.SourceFile
		}) {
			lost++
		}
	}
	if lost <= kept {
		return "", nil
	}
	return fmt.Sprintf("%s is only guessed to be the folder of %s, and it leaves out %d of %d changes; "+
		"set components[].paths in %s, to [.] for the whole repository",
		home.folder, r.Component.Name, lost, lost+kept, config.FileName), nil
}
