package notes

import (
	"path"
	"slices"
	"strings"

	"github.com/relnotes/relnotes/internal/config"
	"github.com/relnotes/relnotes/internal/git"
	"github.com/relnotes/relnotes/internal/text/classify"
)

// fileFilter picks out and classifies the files of a component.
type fileFilter struct {
	component, limit, skipped config.PathSet
	// roots are the component's folders and --path. A file is classified by its path
	// below them, so --path docs/api counts as source.
	roots []string
}

func newFileFilter(scope Scope) fileFilter {
	f := fileFilter{
		component: scope.Component.Files(),
		limit:     config.NewPathSet(scope.Limit),
		skipped:   config.NewPathSet(scope.Config.Skip.Paths),
	}
	for _, glob := range slices.Concat(scope.Limit, scope.Component.Paths) {
		f.roots = append(f.roots, glob.Folder()+"/")
	}
	return f
}

// inside returns the files that are in the component and --path.
func (f fileFilter) inside(files []git.File) []classify.File {
	var inside []classify.File
	var folder classify.Folder // neighbouring files mostly share one
	for at, file := range files {
		if !f.component.Has(file.Path) || !f.limit.Empty() && !f.limit.Has(file.Path) {
			continue
		}
		dir, name := path.Split(f.relative(file.Path))
		if dir != folder.Path {
			folder = classify.ReadFolder(dir)
		}
		class := folder.ClassOf(name)
		if f.skipped.Has(file.Path) {
			class = classify.SkippedFile
		}
		if inside == nil {
			inside = make([]classify.File, 0, len(files)-at)
		}
		inside = append(inside, classify.File{Path: file.Path, Class: class})
	}
	return inside
}

func (f fileFilter) relative(file string) string {
	for _, root := range f.roots {
		if rest, ok := strings.CutPrefix(file, root); ok {
			return rest
		}
	}
	return file
}

// changesCodeOutside reports whether a change also touches source code that is not the component's.
func (f fileFilter) changesCodeOutside(s *changeFacts) bool {
	return f.limit.Empty() && len(s.files) < len(s.Files) && slices.ContainsFunc(s.Files, func(file git.File) bool {
		return classify.IsCode(file.Path) && !f.component.Has(file.Path) &&
			classify.ClassOf(file.Path) == classify.SourceFile
	})
}
