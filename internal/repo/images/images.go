// Package images finds the container images of a release in what the repository itself says.
package images

import (
	"context"
	"fmt"
	"net/url"
	"path"
	"slices"
	"strings"

	"github.com/relnotes/relnotes/changelog"
	"github.com/relnotes/relnotes/internal/base/lazyre"
	"github.com/relnotes/relnotes/internal/base/sliceutil"
	"github.com/relnotes/relnotes/internal/config"
	"github.com/relnotes/relnotes/internal/repo/changelogfile"
	"github.com/relnotes/relnotes/internal/repo/history"
	"github.com/relnotes/relnotes/internal/repo/workspace"
	"github.com/relnotes/relnotes/internal/text/version"
)

// Query is the release whose images are wanted.
type Query struct {
	// Range has a version, which need not be tagged yet.
	Range history.Range
	// Settings have the component's paths during that release.
	Settings config.Component
	// Published, if set, returns the notes that the forge has for a tag. It is asked only if the component
	// builds an image that nothing else names.
	Published func(tag string) string
}

// Found is an image of the release.
type Found struct {
	// Name is a template for config.Image, such as "registry.example/app:v{version}".
	Name string
	// Why says where it was found.
	Why string
}

// Result is what detection found.
type Result struct {
	Images []Found
	// InChangelog is set if the changelog lists the images of the release before.
	InChangelog bool
	// Unspelled is an image that seems to be the component's, though nothing shows how its tags are spelled.
	Unspelled string
}

// Templates returns the images as the config would have them.
func (r Result) Templates() []config.Image {
	return sliceutil.Map(r.Images, func(found Found) config.Image { return config.Image{Name: found.Name} })
}

// Configured returns the images that the config gives a component. It reports false if it leaves them to
// detection, which an empty list does not.
func Configured(settings config.Config, c *history.Component) (images []config.Image, configured bool) {
	images, configured = c.Images, c.Images != nil
	if c.Main || len(settings.Images) == 0 {
		images, configured = slices.Concat(images, settings.Images), configured || settings.Images != nil
	}
	return images, configured
}

// Detect finds a release's images, unless they are configured. It reads a bounded
// number of files; one that does not parse names no image.
func Detect(ctx context.Context, w *workspace.Workspace, query Query) (Result, error) {
	if _, configured := Configured(w.Config, query.Range.Component); configured || query.Range.Unreleased() {
		return Result{}, nil
	}
	d := &detector{Query: query, w: w, ctx: ctx, files: query.Settings.Files()}
	if page, err := url.Parse(w.Remote.Links.URL); err == nil {
		d.repository = strings.Trim(page.Path, "/")
	}
	if d.findFiles(); d.isChart { // a chart installs images, and is none
		return Result{}, d.err
	}
	d.addFromChangelog()
	d.addDeclared()
	mentions := d.mentionsIn(d.Range.To.Commit, d.manifests)
	d.addFollowing(mentions)
	if len(d.Images) == 0 {
		d.addNamesake(mentions)
		d.addSiblings(mentions)
	}
	if len(d.Images) == 0 && d.builds && d.Published != nil && d.Range.Previous.Name != "" {
		d.addListed("the release page", d.Published(d.Range.Previous.Name))
	}
	if len(d.Images) > 0 {
		d.Unspelled = ""
	}
	return d.Result, d.err
}

// detector keeps its first error, after which it reads nothing more.
type detector struct {
	Query
	Result
	layout
	w   *workspace.Workspace
	ctx context.Context
	// repository is OWNER/NAME, or empty.
	repository string
	files      config.PathSet
	// workflows is nil until releaseWorkflows.
	workflows []workflow
	err       error
}

// add lists an image, unless its name is no valid one or it is listed already.
func (d *detector) add(name, why string) {
	same := func(known Found) bool { return canonical(known.Name) == canonical(name) }
	if (config.Image{Name: name}).Validate() == nil && !slices.ContainsFunc(d.Images, same) {
		d.Images = append(d.Images, Found{name, why})
	}
}

// addRef lists a reference whose tag has a version, with a placeholder for that. It passes over others, such as latest.
func (d *detector) addRef(ref string, v version.Version, why string) {
	name, tag := split(ref)
	before, after, found := strings.Cut(tag, strings.ReplaceAll(v.Text, "+", "_"))
	// 1.2.3 is not the version in 11.2.3 or 1.2.30.
	const digits = "0123456789."
	whole := strings.TrimRight(before, digits) == before && strings.TrimLeft(after, digits) == after
	if found && whole && name == strings.ToLower(name) {
		d.add(name+":"+before+"{version}"+after, why)
	}
}

func (d *detector) addFromChangelog() {
	if d.Range.Previous.Name == "" {
		return
	}
	// A changelog that can't be read lists nothing; the commands that need it say why.
	file, _ := changelogfile.For(d.w, d.Range.Component, d.Range.Previous.Version.Text, "")
	d.addListed(file.Name, string(file.Data))
	d.InChangelog = len(d.Images) > 0
}

// pulled finds the image of a command such as "docker pull".
var pulled = lazyre.New(`\b(?:docker|podman|crictl|nerdctl) pull +([\w./:-]*\w)`)

// addListed lists the images that the notes of the release before have with that release's version: under
// a heading for images, or to be pulled. Others, which entries mention, are mostly dependencies.
func (d *detector) addListed(where, text string) {
	previous := d.Range.Previous
	if !strings.Contains(text, ":"+previous.Version.Text) && !strings.Contains(text, ":v"+previous.Version.Text) {
		return
	}
	written, err := changelogfile.ParseWritten(where, text, changelog.Release{
		Component: d.Range.Component.Name, Tag: previous.Name, Version: previous.Version.Text,
	})
	if err != nil {
		return
	}
	refs := sliceutil.Map(written.Release.Images, func(image changelog.Image) string { return image.Ref })
	for _, match := range pulled().FindAllStringSubmatch(written.Body, maxFiles) {
		refs = append(refs, match[1])
	}
	for _, ref := range refs {
		d.addRef(ref, previous.Version, fmt.Sprintf("%s lists it for %s", where, previous.Name))
	}
}

// split cuts a reference into its name and its tag, and drops any digest.
func split(ref string) (name, tag string) {
	ref, _, _ = strings.Cut(ref, "@")
	if at := strings.LastIndex(ref, ":"); at > strings.LastIndex(ref, "/") {
		return ref[:at], ref[at+1:]
	}
	return ref, ""
}

// canonical leaves out the registry and the namespace that Docker assumes.
func canonical(name string) string {
	return strings.TrimPrefix(strings.TrimPrefix(strings.TrimPrefix(name, "index."), "docker.io/"), "library/")
}

// ownNames returns what the component's image may be called: the component's name, or else the repository's.
func (d *detector) ownNames() (names []string) {
	c := d.Range.Component
	if c.Name != "" {
		names = append(names, path.Base(c.Name))
	}
	if (c.Name == "" || c.Main) && d.repository != "" {
		names = append(names, path.Base(d.repository))
	}
	return names
}
