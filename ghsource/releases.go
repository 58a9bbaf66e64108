package ghsource

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"

	"github.com/google/go-github/v53/github"

	"github.com/relnotes/relnotes/internal/base/sliceutil"
	"github.com/relnotes/relnotes/internal/forge/api"
)

// listedAtLeast is how many releases GitHub serves before it may refuse a page that passes the thousandth.
const listedAtLeast = 901

// Release is a GitHub Release.
type Release struct {
	// ID is 0 for a release that is not saved yet.
	ID                   int64
	Tag, Name, Body, URL string
	Draft, Prerelease    bool
	// Target is the commit on which GitHub makes a missing tag when the release is published.
	// It is only sent, never read. If it is empty, that is the tip of the default branch.
	Target string
	// HasAssets is set if files are attached. It is never sent, and [Client.RecentReleases] may leave it out.
	HasAssets bool
}

type sdkRelease = github.RepositoryRelease

func releaseOf(r *sdkRelease) Release {
	return Release{
		ID: r.GetID(), Tag: r.GetTagName(), Name: r.GetName(), Body: r.GetBody(), URL: r.GetHTMLURL(),
		Draft: r.GetDraft(), Prerelease: r.GetPrerelease(), HasAssets: r != nil && len(r.Assets) > 0,
	}
}

// Releases lists the releases, newest first, as far back as GitHub serves them, which
// may be only a thousand. Drafts show only to a token that may write. The list lags behind writes.
func (c *Client) Releases(ctx context.Context) ([]Release, error) { return c.listReleases(ctx, nil) }

func (c *Client) listReleases(ctx context.Context, enough func([]*sdkRelease) bool) ([]Release, error) {
	send := func(owner, name string, page github.ListOptions) ([]*sdkRelease, *github.Response, error) {
		return c.sdk.Repositories.ListReleases(ctx, owner, name, &page)
	}
	listed, err := list(ctx, c, send, enough)
	pastLastPage := len(listed) >= listedAtLeast && api.Status(err) == http.StatusUnprocessableEntity
	if err != nil && !pastLastPage {
		return nil, c.session.Explain(err, "listing releases", readContents)
	}
	return sliceutil.Map(listed, releaseOf), nil
}

// PublishedRelease returns a tag's release, however old. It returns the zero Release if there is none, or only a draft.
func (c *Client) PublishedRelease(ctx context.Context, tag string) (Release, error) {
	found, err := call(ctx, c, func(owner, name string) (*sdkRelease, *github.Response, error) {
		return c.sdk.Repositories.GetReleaseByTag(ctx, owner, name, url.PathEscape(tag)) // go-github does not escape it
	})
	return releaseOf(found), c.session.Explain(api.IgnoreNotFound(err), "reading the release "+tag, readContents)
}

// RereadRelease returns a listed release as it is now, or unchanged if GitHub does not serve it by its ID.
func (c *Client) RereadRelease(ctx context.Context, listed Release) (Release, error) {
	found, err := call(ctx, c, func(owner, name string) (*sdkRelease, *github.Response, error) {
		return c.sdk.Repositories.GetRelease(ctx, owner, name, listed.ID)
	})
	if err != nil {
		return listed, c.session.Explain(api.IgnoreNotFound(err), "reading the release "+listed.Tag, readContents)
	}
	return releaseOf(found), nil
}

// RecentReleases lists the releases, newest first, up to the first page that has no draft. It adds those
// of the given tags, drafts too, that are older or that the list does not show yet.
func (c *Client) RecentReleases(ctx context.Context, tags []string) ([]Release, error) {
	named, err := c.queryReleases(ctx, tags)
	if errors.Is(err, errNoAnswer) {
		return c.Releases(ctx) // the only other way to find every draft
	} else if err != nil {
		return nil, c.session.Explain(err, "looking for drafts", readContents)
	}
	listed, err := c.listReleases(ctx, func(page []*sdkRelease) bool {
		return !slices.ContainsFunc(page, (*sdkRelease).GetDraft)
	})
	listed = slices.DeleteFunc(listed, func(stale Release) bool {
		return slices.ContainsFunc(named, func(fresh Release) bool { return fresh.ID == stale.ID })
	})
	return append(named, listed...), err
}

var errNoAnswer = errors.New("GraphQL does not answer for releases")

// queryReleases asks GraphQL, since REST finds a draft only in the list.
func (c *Client) queryReleases(ctx context.Context, tags []string) (releases []Release, err error) {
	type node struct {
		DatabaseID                      int64
		TagName, Name, Description, URL string
		IsDraft, IsPrerelease           bool
	}
	fields := sliceutil.Map(sliceutil.SortedSet(tags), func(tag string) string {
		return fmt.Sprintf("release(tagName: %q) { databaseId tagName name description url isDraft isPrerelease }", tag)
	})
	if len(fields) == 0 {
		return nil, nil
	}
	var nodes []*node
	err = c.session.Retry(ctx, func() (err error) {
		nodes, err = queryBatch[node](ctx, c, fields)
		if errors.Is(err, errIncomplete) || errors.Is(err, errRefused) || api.Status(err) == http.StatusNotFound {
			return errNoAnswer
		}
		return err
	})
	for _, n := range nodes {
		if n != nil {
			releases = append(releases, Release{
				ID: n.DatabaseID, Tag: n.TagName, Name: n.Name, Body: n.Description, URL: n.URL,
				Draft: n.IsDraft, Prerelease: n.IsPrerelease,
			})
		}
	}
	return releases, err
}
