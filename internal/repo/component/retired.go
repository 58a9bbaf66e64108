package component

import (
	"bytes"
	"fmt"
	"slices"
	"time"

	"github.com/relnotes/relnotes/internal/repo/history"
	"github.com/relnotes/relnotes/internal/text/manifest"
	"github.com/relnotes/relnotes/internal/text/version"
)

const (
	// habit is how many releases show that something is done on purpose.
	habit = 3
	// established is how many tell a successor from a newcomer beside a quiet component.
	established = 5
)

// Retired says why the component is no longer released, or returns "" if it still is. A retired one gets
// no release and no new changelog unless the user names it, and its folder is its parent's after its last tag.
// One that the config lists is never retired.
func (c *Component) Retired() (why string, err error) { return c.retired() }

func (c *Component) whyRetired() (string, error) {
	s := c.set
	if s.IsConfigured(c.Component) || c.Name != "" && len(c.Releases) == 0 {
		return "", nil
	}
	if err := s.place(); err != nil {
		return "", err
	}
	if c.Name == "" {
		return c.whyTopIsRetired()
	}
	last, err := s.locator.lastKnownFolder(c.Component)
	if err != nil {
		return "", err
	}
	home, err := s.locator.folderAt(c.Component, head)
	switch {
	case err != nil:
		return "", err
	case last.folder != "" && !home.found():
		return "its folder " + last.folder + " is gone", nil
	case home.folder != "" && home.declaredBy == "" &&
		s.locator.locationOf(c.Latest().Commit, home.folder).declaredBy != "":
		return home.folder + " is no longer a package", nil
	case home.folder != "":
		return c.whoHasTakenOver(home, last.commit == head)
	case c.Main || last.commit == head:
		return "", nil
	case !slices.ContainsFunc(c.Releases, func(tag history.Tag) bool { return tag.Version.Stable() }):
		return "it has only prereleases, and no folder", nil
	}
	if at := slices.IndexFunc(s.All, c.isOutlivedBy); at >= 0 {
		return c.outlivedBy(s.All[at]), nil
	}
	return "", nil
}

// whoHasTakenOver says which other tags a component's folder is released under now, if any.
// hasName is set if the folder still answers to the component's name.
func (c *Component) whoHasTakenOver(home location, hasName bool) (string, error) {
	s := c.set
	for _, other := range s.claims[home.folder] {
		theirs, err := s.locator.packageOf(other)
		if err != nil {
			return "", err
		}
		if other != c.Component && len(other.Releases) > 0 &&
			(!hasName || theirs.declaredBy == home.declaredBy && s.Of(other).lastTagged.After(c.lastTagged)) {
			return releasedAs(home.folder, other), nil
		}
	}
	parent := s.enclosing(home.folder)
	if parent == nil || home.declaredBy == "" {
		return "", nil
	}
	since := releasesAfter(parent, c.lastTagged)
	aYearOn := releasesAfter(parent, c.lastTagged.AddDate(1, 0, 0))
	if since < habit && aYearOn == 0 {
		return "", nil
	}
	if c.hasVersionOf(parent, home) {
		return releasedAs(home.folder, parent), nil
	}
	tookOver := since == len(parent.Releases)
	if tookOver && c.isOutlivedBy(parent) ||
		(tookOver || aYearOn >= habit) && !s.locator.keepsOwnVersion(c.Component, home.folder) {
		return releasedAs(home.folder, parent), nil
	}
	return "", nil
}

func releasedAs(folder string, other *history.Component) string {
	return fmt.Sprintf("%s is released under tags such as %s now", folder, other.Latest().Name)
}

// enclosing returns the last tagged of the components in the nearest folder above that has any, or nil.
func (s *Set) enclosing(folder string) *history.Component {
	for folder != "" {
		if folder = parentOf(folder); len(s.claims[folder]) > 0 {
			return slices.MaxFunc(s.claims[folder],
				func(a, b *history.Component) int { return s.Of(a).lastTagged.Compare(s.Of(b).lastTagged) })
		}
	}
	return nil
}

// hasVersionOf reports whether the component's manifest has moved on to a version that its parent has released
// well after the component's last tag. Sooner, it may have been raised to that number for its own next tag.
func (c *Component) hasVersionOf(parent *history.Component, home location) bool {
	index := c.set.locator.atHead
	if index == nil { // its folder was found without a manifest that has a version
		return false
	}
	return slices.ContainsFunc(index.byName[nameKey(c.Name)], func(m *manifest.Manifest) bool {
		own := version.Parse(m.Version.Text)
		if shared := index.versionSource(m); shared != nil {
			own = version.Parse(shared.SharedVersion.Text)
		}
		twin, ok := parent.Release(own)
		return m.File == home.declaredBy && ok && own.Numbered() && own.Compare(c.Latest().Version) > 0 &&
			releasesAfter(parent, c.lastTagged)-releasesAfter(parent, twin.Date) >= habit
	})
}

// keepsOwnVersion reports whether a folder at HEAD is a Go module, which only its own tags
// can release, or has a manifest, in any language, that mentions the component's last version.
func (l *locator) keepsOwnVersion(c *history.Component, folder string) bool {
	entries, _ := l.trees.objects.Folder(head, folder) // it was read to find the component
	for _, entry := range entries {
		if !entry.File || !isManifest(entry.Name) && !slices.Contains(versionFiles, entry.Name) {
			continue
		}
		if entry.Name == string(manifest.GoMod) || !l.download([]string{entry.ID}) {
			return true
		}
		if data, _ := l.trees.objects.File(entry.ID); bytes.Contains(data, []byte(c.Latest().Version.Text)) {
			return true
		}
	}
	majors, _ := l.majorFolders(head, folder)
	return len(majors) > 0
}

// versionFiles hold a package's version beside a manifest that has none.
var versionFiles = []string{"gradle.properties", "VERSION", "version.txt"}

// whyTopIsRetired decides for the tags without a prefix, which end when a project becomes a monorepo.
func (c *Component) whyTopIsRetired() (string, error) {
	s := c.set
	if main := history.Main(s.All); main != nil && s.IsConfigured(main) && c.isOutlivedBy(main) {
		return c.outlivedBy(main), nil
	}
	if heir, err := s.namesake(); err != nil {
		return "", err
	} else if heir != nil && c.isOutlivedBy(heir) {
		return c.outlivedBy(heir), nil
	}
	if packages := s.ReleasePlease().Packages; packages != nil {
		if slices.ContainsFunc(packages, func(p manifest.ReleasedPackage) bool { return p.Unprefixed || p.Folder == "" }) {
			return "", nil
		}
		return manifest.ReleasePleaseConfig + " has no package for tags without a prefix", nil
	}
	if len(s.All) == 1 && (len(c.Releases) > 0 || !s.usesChangesets()) ||
		len(s.All) > 1 && !slices.ContainsFunc(s.All, c.isOvertakenBy) {
		return "", nil
	}
	if top, err := s.locator.trees.list(head + ":"); err != nil || !top.has(manifest.NPM) && !top.has(manifest.Cargo) {
		return "", err
	}
	manifests, err := s.Manifests()
	at := slices.IndexFunc(manifests, func(m *manifest.Manifest) bool {
		return m.Folder() == "" && m.Members != nil && (m.Private || m.Name == "" && m.SharedVersion.Text == "")
	})
	if at < 0 || len(s.All) > 1 && (c.isVersionOf(manifests[at]) ||
		!s.usesChangesets() && slices.ContainsFunc(manifests, c.isVersionOf)) {
		return "", err
	}
	return manifests[at].File + " only lists packages, which have tags of their own", nil
}

// isVersionOf reports whether a manifest has the last version of the tags without a prefix, or perhaps their next.
func (c *Component) isVersionOf(m *manifest.Manifest) bool {
	last := c.Latest().Version
	if version.Parse(m.Version.Text).Compare(last) <= 0 || slices.ContainsFunc(c.set.All, c.isOutlivedBy) {
		return m.Version.Text == last.Text
	}
	claims := c.set.claims[m.Folder()]
	return len(claims) == 0 || slices.Contains(claims, c.Component)
}

// isOvertakenBy reports whether another was tagged later, or as late and higher.
func (c *Component) isOvertakenBy(other *history.Component) bool {
	order := c.set.Of(other).lastTagged.Compare(c.lastTagged)
	return order > 0 || order == 0 && other.Latest().Version.Compare(c.Latest().Version) > 0
}

// isOutlivedBy reports whether another has had several releases that are at least a year newer than c's last.
func (c *Component) isOutlivedBy(other *history.Component) bool {
	return releasesAfter(other, c.lastTagged.AddDate(1, 0, 0)) >= established
}

func (c *Component) outlivedBy(other *history.Component) string {
	return fmt.Sprintf("it was last tagged in %d, and tags such as %s have gone on since",
		c.lastTagged.Year(), other.Latest().Name)
}

func releasesAfter(c *history.Component, date time.Time) (count int) {
	for _, tag := range c.Releases {
		if tag.Date.After(date) {
			count++
		}
	}
	return count
}

// namesake returns the component that has the repository's name, or nil. A chart
// does not count: it often has its application's name, and gets releases while the application gets none.
func (s *Set) namesake() (*history.Component, error) {
	at := slices.IndexFunc(s.All, s.locator.isNamesake)
	if at < 0 {
		return nil, nil
	}
	if home, err := s.locator.folderAtHead(s.All[at]); err != nil || home.isChart() {
		return nil, err
	}
	return s.All[at], nil
}

// passOnMain makes the repository's namesake the main component, where the tags without a prefix are retired.
func (s *Set) passOnMain() error {
	main := history.Main(s.All)
	if main == nil || main.Name != "" || !slices.ContainsFunc(s.All, func(c *history.Component) bool {
		return s.locator.isNamesake(c) && s.Of(main).isOvertakenBy(c)
	}) {
		return nil
	}
	heir, err := s.namesake()
	if heir == nil {
		return err
	}
	retired, err := s.Of(main).Retired()
	if retired != "" {
		main.Main, heir.Main = false, true
	}
	return err
}
