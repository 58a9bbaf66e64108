package publish

import (
	"cmp"
	"context"
	"fmt"
	"net/url"
	"slices"

	"github.com/relnotes/relnotes/changelog"
	"github.com/relnotes/relnotes/internal/base/lazyre"
	"github.com/relnotes/relnotes/internal/config"
	"github.com/relnotes/relnotes/internal/forge"
	"github.com/relnotes/relnotes/internal/release"
	"github.com/relnotes/relnotes/internal/repo/workspace"
	"github.com/relnotes/relnotes/internal/text/link"
	"github.com/relnotes/relnotes/internal/text/markdown"
	"github.com/relnotes/relnotes/render"
)

const defaultSnippet config.Snippet = "{{with .Images}}```sh\n{{range .}}docker pull {{.}}\n{{end}}```{{end}}"

// announceMarker is stored in comments, so every later version must find it.
var announceMarker = lazyre.New(`<!-- relnotes:announce v\d+ (\S+) -->`)

// Announce tells the issues that a release closed.
func Announce(ctx context.Context, g *release.Generator, request release.Request, dryRun bool, out Output) error {
	if _, err := g.Remote.Client(); err != nil {
		return err
	}
	n, err := TaggedNotes(ctx, g, request, dryRun)
	if err != nil {
		return err
	}
	return AnnounceNotes(ctx, g.Workspace, n, dryRun, out)
}

// AnnounceNotes is Announce for notes that are already written.
func AnnounceNotes(ctx context.Context, w *workspace.Workspace, n *release.Notes, dryRun bool, out Output) error {
	client, err := w.Remote.Client()
	if err != nil {
		return err
	}
	tag := n.Range.Tag
	if !tag.Version.Stable() && !w.Config.Announce.Prereleases {
		w.Log.Noticef("%s is a prerelease, so nobody is told; to change that, set announce.prereleases in %s",
			tag.Name, config.FileName)
		return nil
	}
	a, err := newAnnouncement(w.Remote.Links, n.Release, w.Config.Announce)
	if err != nil {
		return err
	}
	if err := unlessDryRun(w.Log, dryRun, checkPublished(ctx, client, tag.Name)); err != nil {
		return err
	}
	audience, err := a.recipients(ctx, client, n.ShippedChanges())
	if err != nil {
		return err
	}
	if dryRun {
		if err := out(a.comment + "\n\n"); err != nil {
			return err
		}
	}
	writer := newIssueWriter(w, client, dryRun, out)
	return writer.each(audience, "told", func(i int) (skip, error) { return a.post(ctx, writer, audience[i]) })
}

// checkPublished refuses to announce a release that is missing or a draft, since the comment links to it. A token
// that may only read can't tell the two apart.
func checkPublished(ctx context.Context, releases forge.Releases, tag string) error {
	published, err := releases.PublishedRelease(ctx, tag)
	if err == nil && published.ID == 0 {
		return fmt.Errorf("the release %s is missing or still a draft; run `relnotes publish %[1]s` first", tag)
	}
	return err
}

// announcement is the comment that says that a release is out.
type announcement struct {
	// comment is the Markdown to post.
	comment string
	// keys name the release in markers: by its own version, then by its other tags'.
	keys    []string
	links   link.Links
	options config.Announce
}

// snippetData is all that a snippet sees. None of it is contributors' text.
type snippetData struct {
	Version, Tag, Component, URL string
	Images                       []string
}

// newAnnouncement words the comment for a tagged release.
func newAnnouncement(links link.Links, release changelog.Release, options config.Announce) (announcement, error) {
	a := announcement{links: links, options: options}
	for _, version := range append([]string{release.Version}, release.SameAs...) {
		a.keys = append(a.keys, url.QueryEscape(release.Component)+"/"+version)
	}
	data := snippetData{
		Version: release.Version, Tag: release.Tag, Component: release.Component,
		URL: links.Release(release.Tag),
	}
	for _, image := range release.Images {
		data.Images = append(data.Images, image.Ref)
	}
	template, err := cmp.Or(options.Snippet, defaultSnippet).Parse()
	if err != nil {
		return a, err
	}
	snippet, err := template.Execute(data)
	if err != nil {
		return a, fmt.Errorf("%w; a snippet can use .Version, .Tag, .Component, .URL and .Images", err)
	}
	a.comment, err = comment(links.Kind, "<!-- relnotes:announce v1 "+a.keys[0]+" -->",
		fmt.Sprintf("This has been released in [%s](%s).", markdown.Plain(render.Title(release)), data.URL),
		markdown.Note(snippet))
	return a, err
}

func (a announcement) isIn(comment string) bool {
	return slices.ContainsFunc(announceMarker().FindAllStringSubmatch(comment, -1), func(marker []string) bool {
		return slices.Contains(a.keys, marker[1])
	})
}

func (a announcement) post(ctx context.Context, w *issueWriter, issue forge.Issue) (skip, error) {
	switch {
	case issue.Repository != "":
		return elsewhere, nil
	case !issue.Closed:
		return stillOpen, nil
	case issue.Locked:
		return locked, nil
	}
	comments, err := w.issues.Comments(ctx, issue)
	if err != nil {
		return "", err
	}
	if slices.ContainsFunc(comments, a.isIn) {
		return alreadyAnnounced, nil
	}
	// The comment goes last, because its marker is what says that all is done.
	if label := a.options.Label; label != "" {
		if err := w.write(ctx, func() error { return w.issues.AddLabel(ctx, issue, label) }); err != nil {
			return "", err
		}
	}
	return "", w.write(ctx, func() error { return w.issues.Comment(ctx, issue, a.comment) })
}
