package changelogfile

import (
	"cmp"
	"fmt"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/relnotes/relnotes/internal/base/lazyre"
	"github.com/relnotes/relnotes/internal/repo/history"
	"github.com/relnotes/relnotes/internal/repo/workspace"
	"github.com/relnotes/relnotes/internal/text/spelling"
	"github.com/relnotes/relnotes/internal/text/version"
)

// Pattern is the path of a changelog from the top. With {version}, {major} or {minor}
// in it, there is a file for each release or line of releases.
type Pattern string

// Split reports whether the changelog is several files.
func (p Pattern) Split() bool { return p.For("1.2.3") != string(p) }

// PerRelease reports whether each release has a file of its own.
func (p Pattern) PerRelease() bool { return strings.Contains(string(p), "{version}") }

// For returns the path for a version.
func (p Pattern) For(release string) string {
	v := version.Parse(release)
	major, rest, _ := strings.Cut(v.Text, ".")
	minor := rest[:len(rest)-len(strings.TrimLeft(rest, "0123456789"))] // as spelled: 2024.01 keeps its zero
	return strings.NewReplacer("{version}", v.Text, "{major}", major, "{minor}", cmp.Or(minor, "0")).Replace(string(p))
}

// Existing returns the paths of a split changelog's files, newest first. Any other has its one path.
func (p Pattern) Existing(w *workspace.Workspace, component *history.Component) ([]string, error) {
	if !p.Split() {
		return []string{string(p)}, nil
	}
	versions, err := p.listed(w)
	if err != nil {
		return nil, err
	}
	if Pattern(path.Dir(string(p))).Split() { // there is no one folder to list
		for _, tag := range component.Releases {
			if _, err := w.Files.Read(p.For(tag.Version.Text)); err == nil {
				versions = append(versions, tag.Version)
			}
		}
	}
	slices.SortStableFunc(versions, func(a, b version.Version) int { return b.Compare(a) })
	var names []string
	for _, v := range versions {
		names = append(names, p.For(v.Text))
	}
	return slices.Compact(names), nil
}

// listed returns the versions that the files in the pattern's folder are for.
func (p Pattern) listed(w *workspace.Workspace) (versions []version.Version, err error) {
	folder, base := path.Split(string(p))
	groups := strings.NewReplacer(`\{version\}`, `(\d[\w.+-]*)`, `\{major\}`, `(\d+)`, `\{minor\}`, `(\d+)`)
	matcher, err := regexp.Compile("^" + groups.Replace(regexp.QuoteMeta(base)) + "$")
	if err != nil {
		return nil, fmt.Errorf("the changelog %q: %w", p, err)
	}
	names, err := w.Files.List(strings.TrimSuffix(folder, "/"))
	for _, name := range names {
		if match := matcher.FindStringSubmatch(name); match != nil {
			parts := match[1:]
			if Pattern(base).PerRelease() {
				parts = []string{slices.MaxFunc(parts, func(a, b string) int { return len(a) - len(b) })}
			}
			if v := version.Parse(strings.Join(parts, ".")); Pattern(base).For(v.Text) == name {
				versions = append(versions, v)
			}
		}
	}
	return versions, err
}

var versionInName = lazyre.New(`^(\D*)(\d+\.\d+(\.\d+[\w.+-]*?)?)((?:\.x)?\.(?:md|markdown|rst))$`)

// VersionIn returns the version in the name of a file such as "v1.2.0.md" or "CHANGELOG-1.2.md", or "".
func VersionIn(name string) string {
	if match := versionInName().FindStringSubmatch(filepath.Base(name)); match != nil {
		return match[2]
	}
	return ""
}

// commonestPattern returns the pattern that most of a folder's files follow, one that names the component if any does,
// and the versions that those files are for.
func commonestPattern(names []string, component string) (best string, versions []version.Version) {
	found := map[string][]version.Version{}
	ours := func(pattern string) bool {
		return component != "" && strings.Contains(spelling.Key(pattern), spelling.Key(component))
	}
	for _, name := range names {
		match := versionInName().FindStringSubmatch(name)
		if match == nil {
			continue
		}
		pattern := match[1] + "{version}" + match[4]
		if match[3] == "" {
			pattern = match[1] + "{major}.{minor}" + match[4]
		}
		found[pattern] = append(found[pattern], version.Parse(match[2]))
		if ours(pattern) && !ours(best) || ours(pattern) == ours(best) && len(found[pattern]) > len(found[best]) {
			best = pattern
		}
	}
	return best, found[best]
}
