package versionfiles

import (
	"strings"

	"github.com/relnotes/relnotes/internal/repo/history"
	"github.com/relnotes/relnotes/internal/text/manifest"
	"github.com/relnotes/relnotes/internal/text/version"
)

// versioned returns the packages that take the component's new version. A manifest that has
// another version is somebody else's, such as a website's, or is filled in by the build.
func (c *Holder) versioned() (packages []*pkg) {
	if !c.Released() {
		return nil
	}
	for _, p := range c.packages {
		takes, decided := c.byLerna[p]
		if _, value := p.version(); !decided {
			takes = !p.unrelated && c.owns(p.Folder(), value.Text, p.Private) ||
				value.Text == "" && p.Folder() == c.Folder
		}
		if takes {
			packages = append(packages, p)
		}
	}
	return packages
}

// owns reports whether the version in a file is the component's. In its own folder, so is
// an older release's, or one on the way to the new version, such as 1.1.0-dev.
func (c *Holder) owns(folder, text string, private bool) bool {
	if c.wasVersion(text) {
		return true
	}
	v := version.Parse(text)
	atHome := folder == c.Folder && !private
	if !v.Numbered() || v.Core() == "0.0.0" { // a placeholder, unless the first release is still to come
		return atHome && text == "0.0.0" && !c.previous().Numbered()
	}
	onTheWay := v.Compare(c.previous()) > 0 && (!v.Stable() || v.Compare(c.Next) < 0)
	_, lagging := c.Release(v)
	lagging = lagging || v.SameNumbers(c.previous()) // as 1.0.0+dev is after 1.0.0
	_, own := c.OwnVersion()
	return (onTheWay || lagging) && atHome || onTheWay && text == own.Text
}

// findUnrelated marks the packages that may have the component's version by chance, as a website that
// `npm init` left at 1.0.0 does. The release before the last tells; without one, being private does.
func (s *Set) findUnrelated(c *Holder) {
	var earlier history.Tag
	for _, tag := range c.Releases {
		if tag.Version.Stable() && tag.Version.Compare(c.previous()) < 0 {
			earlier = tag
		}
	}
	for _, p := range c.packages {
		if p.Folder() == c.Folder || p.workspace != nil && !p.Private || !c.wasVersion(p.Version.Text) {
			continue
		}
		if then := s.versionAt(earlier, p); then.Numbered() {
			p.unrelated = then.Same(version.Parse(p.Version.Text))
		} else {
			p.unrelated = p.Private && p.workspace == nil
		}
	}
}

// versionAt returns the version in a package's manifest at a tag, or the zero value.
func (s *Set) versionAt(tag history.Tag, p *pkg) version.Version {
	if tag.Commit == "" {
		return version.Version{}
	}
	file, _ := p.version()
	data, _ := s.objects.File(tag.Commit + ":" + file) // a new package has none
	if file == p.versionFile {
		value, _ := manifest.Assigned(data)
		return version.Parse(value.Text)
	}
	then, err := manifest.Parse(file, data)
	if err != nil {
		return version.Version{}
	}
	if p.InheritsVersion {
		return version.Parse(then.SharedVersion.Text)
	}
	return version.Parse(then.Version.Text)
}

// spellIn is spell for a manifest. All but Python's take only semver, where 1.0.0rc1 is 1.0.0-rc1.
func (c *Holder) spellIn(format manifest.Format, old string) string {
	text := c.spell(old)
	if v := version.Parse(text); format != manifest.PyProject && !v.Stable() && !strings.Contains(text, "-") {
		return v.Semver().String()
	}
	return text
}

// spell writes the new version as old was written: with its "v", and with three numbers where the tag has two.
func (c *Holder) spell(old string) string {
	text := c.Next.Text
	if v := version.Parse(text); v.Short() && v.Stable() && !version.Parse(old).Short() {
		text = v.Core()
	}
	if strings.HasPrefix(old, "v") {
		return "v" + text
	}
	return text
}
