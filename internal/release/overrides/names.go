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

// Stem is a file's name without its folder and its extension, which may also be .yml.
func Stem(file string) string { return strings.TrimSuffix(path.Base(file), path.Ext(file)) }

// Name is what the name of a release's file tells.
type Name struct {
	// Prefix is the tag's, with "/" for "~".
	Prefix  string
	Version version.Version
	// Unreleased is set for the changes since that version.
	Unreleased bool
}

// ParseName reads a path. It fails for a file that names no tag.
func ParseName(file string) (Name, bool) {
	tag, unreleased := strings.CutPrefix(strings.ReplaceAll(Stem(file), "~", "/"), unreleasedAfter)
	prefix, v, ok := version.SplitTag(tag)
	if !ok {
		prefix, v, ok = version.SplitLooseTag(tag)
	}
	return Name{prefix, v, unreleased}, ok
}

// InFolder reports whether a path from the top lies in Folder.
func InFolder(name string) bool { return strings.HasPrefix(name, Folder+"/") }
