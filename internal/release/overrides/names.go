package overrides

import (
	"path"
	"strings"

	"github.com/relnotes/relnotes/internal/text/version"
)

// Folder holds the files, at the top of the repository.
const Folder = ".relnotes"

const unreleasedAfter = "unreleased-after-"

// Path returns the file of the release that has, or will have, the tag.
// No tag can hold the "~" that stands for a slash, so no two tags share a file.
func Path(tag string) string {
	return Folder + "/" + strings.ReplaceAll(tag, "/", "~") + ".yaml"
}

// UnreleasedPath returns the file of the changes since a tag, or of a component
// that has none yet. Naming the tag keeps these edits from outliving the next release.
func UnreleasedPath(component, previousTag string) string {
	if previousTag != "" {
		return Path(unreleasedAfter + previousTag)
	}
	return Path(strings.TrimSuffix("unreleased-"+component, "-"))
}

// Stem is a file's path without its extension, which may also be .yml.
func Stem(name string) string { return strings.TrimSuffix(name, path.Ext(name)) }

// Fold makes the spellings of a name equal: a disk may change its case, and
// earlier versions of relnotes wrote "-" for a slash.
func Fold(name string) string {
	return strings.ToLower(strings.ReplaceAll(strings.ReplaceAll(name, "~", "-"), "/", "-"))
}

// FoldPrefix is Fold for what stands before the version in a tag, with or without its "v".
func FoldPrefix(prefix string) string { return strings.TrimSuffix(Fold(prefix), "v") }

// Name is what the name of a release's file tells.
type Name struct {
	Path string
	// Prefix is the tag's, after FoldPrefix.
	Prefix  string
	Version version.Version
	// Unreleased is set for the changes since that version.
	Unreleased bool
}

// ParseName reads a path. It fails for a file that names no tag.
func ParseName(file string) (Name, bool) {
	tag, unreleased := strings.CutPrefix(strings.ReplaceAll(Stem(path.Base(file)), "~", "/"), unreleasedAfter)
	prefix, v, ok := version.SplitTag(tag)
	if !ok {
		prefix, v, ok = version.SplitLooseTag(tag)
	}
	return Name{file, FoldPrefix(prefix), v, unreleased}, ok
}
