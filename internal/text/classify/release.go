package classify

import (
	"path"
	"slices"
	"strings"

	"github.com/relnotes/relnotes/internal/base/lazyre"
	"github.com/relnotes/relnotes/internal/text/spelling"
)

var (
	// releaseWords are all that release tools and maintainers say beside the version when they set it.
	releaseWords = strings.Fields(`release released releasing publish version versions packages cut tag prepare prep
		preparing preparation bump bumped bumping update updated set setting start begin back post pre next new
		development dev iteration cycle snapshot candidate rc alpha beta stable major minor patch main master number
		constant chart updating increment increase change changed open finalize finalise rollback automatic package
		crate crates workspace monorepo changelog notes commit cargo-release post-release pre-release prerelease for
		from the up to of and a rel mark upgrade bumpversion package.json poms applying updates automated`)
	ownVersionWords = strings.Fields("version release tag changelog development")
	// updateVerbs also lead the update of a dependency.
	updateVerbs = strings.Fields("update updating bump change changed increase rollback package upgrade")
	// releaseScopes name the release, its branch or its tool, and no other thing with a version.
	releaseScopes = strings.Fields(`release releases rel main master bump bumpversion version publish releasing
		newversion bumprelease bumpversionto backtodevelopment mavenreleaseplugin jgitflowmavenplugin
		artifactoryrelease gradlereleaseplugin newversioncommit pretagcommit`)
	// versionless are the titles that need no number to be about a release.
	versionless = List(`release, publish, version packages, bump version+, bump the version, bumped version,
		version bump, bump chart version, bump patch version, bump minor version, bump major version,
		increment version, increment the version, automatic version bump, post release, releasing package+,
		post-release, prepare release, prepare for release, prepare for next, prepare for the next, prepare next,
		start next, back to development, back to snapshot, cargo-release, next development,
		update for next development, update versions for release, applying package updates`)
	// emojiCode is an emoji's shortcode, such as ":bookmark:".
	emojiCode = lazyre.New(`:[a-z_]+:`)
	// bumpTo has three numbers and no subject, unlike "Update to 1.27" and "Bump Go to 1.22.1".
	bumpTo      = lazyre.New(`^bump to v?\d+\.\d+\.\d+\S*$`)
	versionWord = lazyre.New(`^(?:\S+[@/_-])?v?\d+\.\d+[\w.+-]*$`)
)

// IsReleaseChore recognises a commit that only sets or releases a version. One that also updates
// dependencies does more than that, unless it names the version and writes its notes.
func IsReleaseChore(c Change) bool {
	bare := strings.ToLower(c.Title.Bare)
	// A release's title has a version or one of these words, so most titles are spared the rest.
	signs := []string{".", "version", "releas", "publish", "next", "development", "snapshot", "package"}
	has := func(part string) bool { return strings.Contains(bare, part) }
	if !slices.ContainsFunc(signs, has) && len(c.Title.Scopes) == 0 {
		return false
	}
	// A remark in brackets, such as "(part of #12)" or a date, changes nothing.
	before, remark, _ := strings.Cut(bare, " (")
	if strings.ContainsAny(remark, " -") && strings.HasSuffix(remark, ")") {
		bare = before
	}
	bare = emojiCode().ReplaceAllString(strings.ReplaceAll(bare, "(s)", "s"), "")
	words := strings.FieldsFunc(bare, func(r rune) bool { return strings.ContainsRune(" ,()'`:!→>", r) })
	words = slices.DeleteFunc(words, func(word string) bool { return !strings.ContainsFunc(word, isWordRune) })
	isVersion := func(word string) bool { return strings.Contains(word, ".") && versionWord().MatchString(word) }
	var said []string
	numbered := false
	for at, word := range words {
		switch word = strings.TrimSuffix(word, "."); {
		case slices.Contains(releaseWords, word):
			said = append(said, word)
		case c.OwnName(word):
		case isVersion(word):
			numbered = true
		// "Releasing 3 packages" and "release candidate 2"
		case at > 0 && slices.Contains([]string{"releasing", "candidate"}, words[at-1]) &&
			strings.Trim(word, "0123456789") == "":
		// "release kiln 1.2.0" and "release kiln version 1.2.0" name the package.
		case at == 0 || words[at-1] != "release" || !isVersion(words[len(words)-1]) ||
			at != len(words)-2 && (at != len(words)-3 || words[at+1] != "version"):
			return false
		}
	}
	for _, s := range c.Title.Scopes {
		switch key := spelling.Key(s.Name); {
		case key == "version":
			said = append(said, key)
		case key == "release" && c.Title.Type == "chore" && slices.Contains(said, "versions"):
			said = append([]string{key}, said...)
		}
	}
	// "Update to 1.27" and "Update next to 16.2" are as likely to be about what the project builds on.
	if len(said) > 0 && slices.Contains(updateVerbs, said[0]) && (len(said) > 1 || !numbered) &&
		!bumpTo().MatchString(bare) &&
		!slices.ContainsFunc(said, func(word string) bool { return slices.Contains(ownVersionWords, word) }) {
		return false
	}
	declared := c.Title.Type == "feat" || c.Title.Type == "fix"
	if !numbered && (declared || versionless.Prefix(WordsOf(strings.Join(said, " "))) == "") {
		return false
	}
	// With no number and no tool's wording, "Publish packages" may be a feature.
	doubtful := !numbered && c.Title.Type == "" && !slices.Contains(said, "version")
	updates := slices.ContainsFunc(c.Files, IsDownloaded) && (!numbered || !c.EditsNotes)
	// A version may stand in any source file, but a test or a declared fix beside it shows other work.
	programs := changesCode(c.Files, SourceFile) && (doubtful || c.CarriesMore || changesCode(c.Files, TestFile))
	ofOtherThing := func(s Scope) bool {
		releasesPackage := c.Title.Type == "chore" && len(said) > 0 && said[0] == "release"
		return !releasesPackage && !c.OwnName(s.Name) && !slices.Contains(releaseScopes, spelling.Key(s.Name))
	}
	return !updates && !programs && !slices.ContainsFunc(c.Title.Scopes, ofOtherThing)
}

// IsDownloaded reports whether a file is a copy of a dependency, or Go's list of their checksums.
func IsDownloaded(f File) bool {
	_, vendored := VendorFolder(f.Path)
	return vendored || path.Base(f.Path) == "go.sum"
}

// changesCode reports whether files have code of a class, beside the files that are named for holding the version.
func changesCode(files []File, class FileClass) bool {
	return slices.ContainsFunc(files, func(f File) bool {
		return f.Class == class && IsCode(strings.ToLower(f.Path)) && !HoldsVersion(f.Path)
	})
}

// IsReleaseWord reports whether a word in lower case names nothing that has a version of its own, in the title of
// a commit that sets one.
func IsReleaseWord(word string) bool {
	return slices.Contains(releaseWords, word) || isOneOf(bumpFillers, word) ||
		slices.Contains([]string{"app", "appversion", "helm", "charts"}, word)
}

// HoldsVersion reports whether a source file is named for holding the version.
func HoldsVersion(file string) bool {
	name := strings.ToLower(path.Base(file))
	return strings.Contains(name, "version") || strings.HasPrefix(name, "__") || name == "setup.py"
}
