package workspace

import (
	"path"
	"slices"

	"github.com/relnotes/relnotes/internal/repo/history"
	"github.com/relnotes/relnotes/internal/text/manifest"
)

// chooseMainByRepositoryName makes the component with the repository's name the main one, where it has
// replaced the tags without a prefix.
func (c Components) chooseMainByRepositoryName() error {
	main := history.Main(c.All)
	at := slices.IndexFunc(c.All, func(own *history.Component) bool {
		return nameKey(own.Name) == c.locator.repository
	})
	if main == nil || main.Name != "" || at < 0 || c.IsConfigured(main) || !outlived(c.All[at], main) {
		return nil
	}
	// A chart often has its application's name, and may get releases while the application gets none.
	home, err := c.locator.folderAtHead(c.All[at])
	if err == nil && path.Base(home.declaredBy) != string(manifest.Chart) {
		main.Main, c.All[at].Main = false, true
	}
	return err
}

// outlived reports whether c has had five releases that are at least a year newer than the last one of old.
func outlived(c, old *history.Component) bool {
	const established = 5
	later, since := 0, lastTagged(old).AddDate(1, 0, 0)
	for _, tag := range c.Releases {
		if tag.Date.After(since) {
			later++
		}
	}
	return later >= established
}

// isDiscontinued reports whether a component that still has a folder is no longer released: its tags
// have no prefix and the main component has outlived them, it shares the main component's
// version now, or it has lost its manifest.
func (c Components) isDiscontinued(component *history.Component, home location) bool {
	main := history.Main(c.All)
	if component.Name == "" {
		return main != nil && outlived(main, component)
	}
	if main != nil && c.locator.usesParentVersion(component, main) {
		return true
	}
	last := component.Latest().Commit
	return last != "" && home.folder != "" && home.declaredBy == "" &&
		c.locator.locationOf(last, home.folder).declaredBy != ""
}
