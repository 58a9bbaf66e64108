// Package releasecommit knows a commit that only sets the project's version by its diff, whatever its title.
package releasecommit

import (
	"context"
	"errors"
	"path"
	"slices"
	"strings"

	"github.com/relnotes/relnotes/internal/base/lazyre"
	"github.com/relnotes/relnotes/internal/base/sliceutil"
	"github.com/relnotes/relnotes/internal/git"
	"github.com/relnotes/relnotes/internal/repo/history"
	"github.com/relnotes/relnotes/internal/text/classify"
	"github.com/relnotes/relnotes/internal/text/spelling"
	"github.com/relnotes/relnotes/internal/text/version"
)

// Detector judges the changes of one range.
type Detector struct {
	Repo    *git.Repo
	Objects *git.Objects
	Range   history.Range
	// Changes are the range's, oldest first.
	Changes []*history.Change
	// Names are the repository's and the component's.
	Names []string
	// Thorough also reads the code that the range's last change touches, which is mostly in vain.
	Thorough bool
}

// OnlySetsVersion reports whether all that a change does to what users get is to put one of the component's
// versions in place of another. files are those inside the component.
func (d Detector) OnlySetsVersion(ctx context.Context, change *history.Change, files []classify.File) (bool, error) {
	if !d.isCandidate(change, files) {
		return false, nil
	}
	edit := edit{versions: d.versions(), title: change.Title, names: d.Names}
	// A release often tidies lock files and scripts too, and keeps copies of manifests under its version.
	// The list of dependencies shows what matters of that.
	announced := edit.titleHasVersion() && !classify.MentionsDependencies(change.Title) && (namedIn(change.Title) == nil ||
		slices.ContainsFunc(files, func(f classify.File) bool { return classify.IsReleaseNotes(f.Path) }))
	files = sliceutil.Filter(files, func(f classify.File) bool {
		tidied := f.Class == classify.DependencyFile || strings.HasPrefix(f.Path, "scripts/") ||
			strings.HasSuffix(f.Path, "-version") || !classify.IsCode(f.Path) && edit.isIn(f.Path)
		return classify.ChangesProduct([]classify.File{f}) && (!announced || !tidied)
	})
	// Checksums never differ in a version alone.
	if slices.ContainsFunc(files, classify.IsDownloaded) {
		return false, nil
	}
	// The first code that differs in more settles most candidates.
	if at := slices.IndexFunc(files, func(f classify.File) bool { return classify.IsCode(f.Path) }); at > 0 {
		files[0], files[at] = files[at], files[0]
	}
	ids := contentsOf(change, files)
	if slices.Contains(ids, "") { // a file is added or deleted
		return false, nil
	}
	for _, batch := range [][]string{ids[:min(2, len(ids))], ids[min(2, len(ids)):]} {
		if same, err := d.read(ctx, &edit, batch); !same {
			return false, err
		}
	}
	return edit.setsVersion, nil
}

// contentsOf returns the ids of each file before the change and after it.
func contentsOf(change *history.Change, files []classify.File) (ids []string) {
	byPath := make(map[string]git.File, len(change.Files))
	for _, file := range change.Files {
		byPath[file.Path] = file
	}
	for _, file := range files {
		ids = append(ids, byPath[file.Path].Before, byPath[file.Path].After)
	}
	return ids
}

// read reports whether each pair of contents differs only in the version. A partial clone gets them in one request.
func (d Detector) read(ctx context.Context, edit *edit, ids []string) (bool, error) {
	if err := d.Repo.Prefetch(ctx, ids); err != nil {
		return false, err
	}
	for pair := range slices.Chunk(ids, 2) {
		both, err := d.Objects.Files(pair)
		if errors.Is(err, git.ErrTooLarge) {
			return false, nil
		} else if err != nil || !edit.readFile(string(both[0]), string(both[1])) {
			return false, err
		}
	}
	return true, nil
}

// isCandidate spares nearly all changes the reading of their files. A release commit speaks of a version, or stands
// at an end of its range, or changes only files that are named for one.
func (d Detector) isCandidate(change *history.Change, files []classify.File) bool {
	const ends, few, mostPrograms, mostWords = 2, 10, 5, 4
	programs := 0
	for _, f := range files {
		if f.Class == classify.SourceFile && classify.IsCode(f.Path) && !classify.HoldsVersion(f.Path) {
			programs++
		}
	}
	if programs > mostPrograms || !classify.ChangesProduct(files) {
		return false
	}
	if title := strings.ToLower(change.Title); strings.Contains(title, "version") || strings.Contains(title, "releas") ||
		d.versions().isIn(title) {
		// A change to programs that says much else is about that.
		if programs == 0 || len(namedIn(title)) <= mostWords {
			return true
		}
	}
	if d.Thorough && len(files) <= few && len(d.Changes) > 0 && change == d.Changes[len(d.Changes)-1] {
		return true
	}
	atEnd := slices.Contains(d.Changes[:min(ends, len(d.Changes))], change) ||
		slices.Contains(d.Changes[max(0, len(d.Changes)-ends):], change)
	return sliceutil.All(files, func(f classify.File) bool {
		return f.Class != classify.SourceFile || classify.HoldsVersion(f.Path) || atEnd && !classify.IsCode(f.Path) ||
			path.Base(f.Path) == "kustomization.yaml"
	}) && slices.ContainsFunc(files, func(f classify.File) bool { return f.Class == classify.SourceFile })
}

// versions are those that a commit of the range may set.
type versions struct {
	releases []history.Tag
	// previous and target may be the zero value.
	previous, target version.Version
}

func (d Detector) versions() versions {
	return versions{d.Range.Component.Releases, d.Range.Previous.Version, d.Range.Tag.Version}
}

func (vs versions) isReleased(v version.Version) bool {
	return vs.target.Numbered() && v.SameNumbers(vs.target) ||
		slices.ContainsFunc(vs.releases, func(tag history.Tag) bool { return tag.Version.SameNumbers(v) })
}

// isCurrent is true for the release itself, those of the previous line that were merged back, and one that could be next.
func (vs versions) isCurrent(v version.Version) bool {
	inRange := (v.SameLine(vs.previous) || v.Compare(vs.previous) > 0) &&
		(!vs.target.Numbered() || v.SameNumbers(vs.target) || v.Compare(vs.target) < 0)
	return inRange && vs.isReleased(v) || follows(v, vs.previous) || follows(v, vs.target)
}

// isIn reports whether a text has a current version.
func (vs versions) isIn(text string) bool {
	return strings.Contains(text, ".") && slices.ContainsFunc(versionText().FindAllString(text, -1), func(found string) bool {
		return vs.isCurrent(version.Parse(found))
	})
}

func follows(v, earlier version.Version) bool {
	major, minor, patch := earlier.Major(), earlier.Minor(), earlier.Patch()
	next := [][3]uint64{{major, minor, patch + 1}, {major, minor + 1, 0}, {major + 1, 0, 0}}
	return earlier.Numbered() && slices.Contains(next, [3]uint64{v.Major(), v.Minor(), v.Patch()})
}

var (
	versionText = lazyre.New(`\d+(?:\.\d+)+` +
		`(?i:[-.+_]?(?:alpha|beta|rc|dev|pre(?:view)?|snapshot|next|unreleased)[-.]?\d*|[ab]\d+)*`)
	number = lazyre.New(`\d+`)
	// versionPart is what a line says if it holds one number of the version, or the day of the release.
	versionPart = lazyre.New(`(?i)version|major|minor|patch|date|year`)
)

// edit gathers what the changed lines of one change show.
type edit struct {
	versions
	title       string
	names       []string
	setsVersion bool
}

func (e *edit) titleHasVersion() bool { return e.isIn(e.title) }

// readFile reports whether a file differs only in the version.
func (e *edit) readFile(old, now string) bool {
	return strings.Count(old, "\n") == strings.Count(now, "\n") && // far quicker than splitting
		slices.EqualFunc(strings.Split(old, "\n"), strings.Split(now, "\n"),
			func(was, is string) bool { return was == is || e.readLine(was, is) })
}

func (e *edit) readLine(old, now string) bool {
	was, is := versionText().FindAllString(old, -1), versionText().FindAllString(now, -1)
	if slices.Equal(was, is) {
		isPart := versionPart().MatchString(now) && number().ReplaceAllString(old, "0") == number().ReplaceAllString(now, "0")
		e.setsVersion = e.setsVersion || isPart && e.titleHasVersion()
		return isPart
	}
	// A range is a dependency's, and two numbers are a language's or a format's, unless the title has them.
	doubtful := strings.ContainsAny(now, "^~") || strings.Contains(now, ">=") ||
		!slices.ContainsFunc(is, func(text string) bool { return version.Parse(text).Short() == e.previous.Short() })
	e.setsVersion = e.setsVersion || !doubtful || e.titleHasVersion()
	return versionText().ReplaceAllString(old, "0") == versionText().ReplaceAllString(now, "0") && !e.isAnothers(now) &&
		slices.EqualFunc(was, is, func(was, is string) bool {
			from, to := version.Parse(was), version.Parse(is)
			return was == is || e.isCurrent(to) && (e.isReleased(from) || !from.Stable() || e.isCurrent(from) && e.isReleased(to))
		})
}

// isAnothers is true for a line about something else that the title names. Projects around Kubernetes, for one,
// all have the same numbers.
func (e *edit) isAnothers(line string) bool {
	key := spelling.Key(line)
	has := func(word string) bool { return len(word) > 1 && strings.Contains(key, spelling.Key(word)) }
	return !slices.ContainsFunc(e.names, has) && slices.ContainsFunc(namedIn(e.title), func(word string) bool {
		return len(word) > 3 && has(word) || strings.Contains(" "+classify.NameOf(line)+" ", " "+word+" ")
	})
}

// namedIn returns a title's words beside those of any release.
func namedIn(title string) []string {
	return sliceutil.Filter(strings.Fields(classify.NameOf(classify.ParseTitle(title).Text)), func(word string) bool {
		return !strings.ContainsAny(word, "0123456789") && !classify.IsReleaseWord(word)
	})
}
