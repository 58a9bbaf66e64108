package prepared

import (
	"bytes"
	"context"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/relnotes/relnotes/internal/base/lazyre"
	"github.com/relnotes/relnotes/internal/git"
	"github.com/relnotes/relnotes/internal/text/classify"
	"github.com/relnotes/relnotes/internal/text/manifest"
)

// squashedTitle is the one that relnotes gives a pull request, with the number that a squash adds.
var squashedTitle = lazyre.New(`^` + TitlePrefix + `.*\([#!]\d+\)$`)

// hasOwnMessage reports whether a commit's message shows that it lands a release pull request.
func hasOwnMessage(commit *git.Commit, tag string) bool {
	return RecordsIn(commit) != nil || MarkedBase(commit.Body) != "" ||
		squashedTitle().MatchString(commit.Subject) && namesTag(commit.Subject, tag) ||
		len(commit.Parents) > 1 && strings.Contains(commit.Subject, BranchPrefix)
}

// SpeaksOfRelease reports whether a commit's message is that of a release.
func SpeaksOfRelease(commit *git.Commit) bool {
	return RecordsIn(commit) != nil || saysRelease(titleOf(commit))
}

// titleOf is the subject, or the pull request's title where a merge has that below it.
func titleOf(commit *git.Commit) string {
	if first, _, _ := strings.Cut(commit.Body, "\n"); first != "" && strings.HasPrefix(commit.Subject, "Merge ") &&
		!strings.HasPrefix(commit.Subject, "Merge pull request '") {
		return first
	}
	return commit.Subject
}

func namesTag(text, tag string) bool {
	return regexp.MustCompile(`(?:^|[^\w@/.-])v?` + regexp.QuoteMeta(tag) + `(?:$|[^\w.+-]|\.(?:\s|$))`).MatchString(text)
}

var (
	releasing = lazyre.New(`(?i)\b(?:releas(?:e|ed|ing)|publish|prepar(?:e|ing)|version packages|bump(?:ed)? (?:\S+ )?` +
		`version|version bump)\b|^(?:chore\S* )?(?:version )?(?:\S+[@/-])?v?\d+\.\d+\S*(?: \(.\d+\))?$`)
	aboutNotes = lazyre.New(`(?i)release[ -]notes?`)
	opening    = lazyre.New(`(?i)\b(?:start|begin|next (?:release|version|dev\w*|cycle|iteration)|development|` +
		`post.release|upcoming|wip|draft|revert)\b`)
)

func saysRelease(title string) bool {
	return releasing().MatchString(aboutNotes().ReplaceAllString(title, "")) && !opensWork(title)
}

var bareRelease = lazyre.New(`(?i)^(?:(?:(?:pre-?)?releas(?:e|es|ed|ing)|publish|prepar(?:e|ing)|bump(?:ed)?|versions?|` +
	`packages?|cut|make|new|a|the|for|and|major|minor|patch|\(.*\)|\[.*\])\W*)*$`)

// meansThisRelease tells "Release 1.1.0" and "Prepare the release" from "Explain how to release a lock".
func meansThisRelease(title string, s Subject) bool {
	rest := strings.Replace(classify.ParseTitle(title).Bare, s.Component.Name, "", 1)
	return strings.Contains(title, s.Version.Text) || strings.Contains(title, s.Version.Line()) ||
		bareRelease().MatchString(strings.TrimSpace(rest))
}

// declaresChange is true of a feature or a fix, which is one whatever files it changes.
func declaresChange(title string) bool {
	kind := classify.ParseTitle(title).Type
	return kind == "feat" || kind == "fix"
}

func opensWork(title string) bool { return opening().MatchString(title) }

// diff is what a commit changes beside the notes.
type diff struct {
	// source is a file in which it changes more than versions, or empty.
	source string
	// versions are those that it sets.
	versions []string
}

func (f *Finder) diffOf(ctx context.Context, commit *git.Commit, s Subject) (d diff, err error) {
	if len(commit.Parents) == 0 {
		return diff{source: "all other files"}, nil
	}
	if known, ok := f.diffs[commit.ID]; ok && known.source != s.Changelog {
		return known, nil
	}
	changed, err := f.Git.DiffTrees(ctx, commit.Parents[0], commit.ID)
	explained := sync.OnceValues(func() ([]string, error) { return f.Files.Explains(ctx, s, commit.ID) })
	for _, file := range changed {
		if isBesideSource(file) || file.Name == s.Changelog {
			continue
		}
		before, _ := f.Objects.File(commit.Parents[0] + ":" + file.Name) // one that is missing or too large is source
		after, _ := f.Objects.File(commit.ID + ":" + file.Name)
		set, only := versionsSet(file.Name, before, after)
		if !only && before != nil && bytes.Count(before, []byte("\n")) == bytes.Count(after, []byte("\n")) {
			names, _ := explained() // files that prepare could not edit are none that it did
			only = slices.Contains(names, file.Name)
		}
		if !only {
			d.source = file.Name
			break
		}
		d.versions = append(d.versions, set...)
	}
	if f.diffs == nil {
		f.diffs = map[string]diff{}
	}
	f.diffs[commit.ID] = d
	return d, err
}

// isBesideSource is true of notes, docs and lock files, and of what a release may clear away, such as its fragments.
func isBesideSource(file git.Difference) bool {
	_, vendored := classify.VendorFolder(file.Name)
	class := classify.ClassOf(file.Name)
	return classify.IsReleaseNotes(file.Name) || classify.IsProse(file.Name) || class == classify.OwnersFile ||
		class == classify.DependencyFile && !vendored && manifest.FormatOf(file.Name) == "" ||
		(class == classify.DocsFile || file.After.ID == "") && !classify.IsCode(file.Name)
}

var (
	versionOrDate = lazyre.New(`\d+\.\d+\.\d+(?:[-+.]?[0-9A-Za-z]+)*|\d{4}-\d\d-\d\d`)
	// anyNumber is for where a version may be short, or spread over several lines.
	anyNumber   = lazyre.New(`\d+(?:[-+.]?[0-9A-Za-z]+)*`)
	versionLine = lazyre.New(`(?i)version|release|major|minor|patch`)
)

// versionsSet returns the new versions in a file, and reports whether nothing else has changed in it.
func versionsSet(name string, before, after []byte) (set []string, only bool) {
	old, now := bytes.Split(before, []byte("\n")), bytes.Split(after, []byte("\n"))
	if before == nil || after == nil || len(old) != len(now) {
		return nil, false
	}
	holdsVersions := manifest.FormatOf(name) != "" || versionLine().MatchString(path.Base(name)) ||
		len(manifest.Marks(after)) > 0
	for i, line := range now {
		if bytes.Equal(line, old[i]) {
			continue
		}
		number := versionOrDate()
		if holdsVersions || versionLine().Match(line) {
			number = anyNumber()
		}
		if !bytes.Equal(number.ReplaceAll(line, nil), number.ReplaceAll(old[i], nil)) {
			return nil, false
		}
		for _, found := range number.FindAll(line, -1) {
			set = append(set, string(found))
		}
	}
	return set, true
}
