package ghsource

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"github.com/google/go-github/v53/github"
)

// listedAtLeast is how many releases GitHub serves before it may refuse a further page.
const listedAtLeast = 1000

// Release is a GitHub Release.
type Release struct {
	// ID is 0 for a release that is not saved yet.
	ID                   int64
	Tag, Name, Body, URL string
	Draft, Prerelease    bool
}

func releaseOf(r *github.RepositoryRelease) Release {
	return Release{
		ID: r.GetID(), Tag: r.GetTagName(), Name: r.GetName(), Body: r.GetBody(), URL: r.GetHTMLURL(),
		Draft: r.GetDraft(), Prerelease: r.GetPrerelease(),
	}
}

// Releases lists the releases, newest first, as far back as GitHub serves them, which
// may be only a thousand. Drafts show only to a token that may write.
func (c *Client) Releases(ctx context.Context) ([]Release, error) {
	listed, err := listAll(ctx, c, func(owner, name string, page github.ListOptions) ([]*github.RepositoryRelease, *github.Response, error) {
		return c.api.Repositories.ListReleases(ctx, owner, name, &page)
	})
	pastLastPage := len(listed) >= listedAtLeast && statusOf(err) == http.StatusUnprocessableEntity
	if err != nil && !pastLastPage {
		return nil, fmt.Errorf("listing releases: %w", c.explain(err, "`contents: read`"))
	}
	releases := make([]Release, len(listed))
	for i, release := range listed {
		releases[i] = releaseOf(release)
	}
	return releases, nil
}

// TagCommit returns the id of the commit that a tag leads to on GitHub, or ""
// if the tag is not there.
func (c *Client) TagCommit(ctx context.Context, tag string) (string, error) {
	var target *github.GitObject
	err := c.call(ctx, func(owner, name string) error {
		ref, _, err := c.api.Git.GetRef(ctx, owner, name, "tags/"+tag)
		for target = ref.GetObject(); err == nil && target.GetType() == "tag"; {
			var annotated *github.Tag
			annotated, _, err = c.api.Git.GetTag(ctx, owner, name, target.GetSHA())
			target = annotated.GetObject()
		}
		return err
	})
	if err != nil && statusOf(err) != http.StatusNotFound {
		return "", fmt.Errorf("looking for the tag %s: %w", tag, c.explain(err, "`contents: read`"))
	}
	return target.GetSHA(), nil
}

// SaveRelease creates the release, or replaces the one with its ID, and returns
// what GitHub stored. latest says whether it gets the Latest badge.
//
// GitHub creates a missing tag on the default branch; ask [Client.TagCommit] first.
func (c *Client) SaveRelease(ctx context.Context, release Release, latest bool) (Release, error) {
	fields := &github.RepositoryRelease{
		TagName: &release.Tag, // an update without it detaches the tag
		Name:    &release.Name, Body: &release.Body, Draft: &release.Draft, Prerelease: &release.Prerelease,
		MakeLatest: github.String(strconv.FormatBool(latest)),
	}
	var saved Release
	keep := func(answer *github.RepositoryRelease, _ *github.Response, err error) error {
		saved = releaseOf(answer)
		return err
	}
	var err error
	if release.ID != 0 {
		err = c.call(ctx, func(owner, name string) error {
			return keep(c.api.Repositories.EditRelease(ctx, owner, name, release.ID, fields))
		})
	} else {
		err = c.create(ctx, func() (stored bool, err error) {
			saved, err = c.storedRelease(ctx, release)
			return saved.ID != 0, err
		}, func(owner, name string) error {
			return keep(c.api.Repositories.CreateRelease(ctx, owner, name, fields))
		})
	}
	if err != nil {
		const permission = "`contents: write` (and, if the tagged commit's workflows differ from the default branch's, perhaps the `workflow` scope)"
		return Release{}, fmt.Errorf("saving the release %s: %w", release.Tag, c.explain(err, permission))
	}
	return saved, nil
}

// storedRelease returns the zero Release if a failed request left nothing behind.
func (c *Client) storedRelease(ctx context.Context, sent Release) (Release, error) {
	releases, err := c.Releases(ctx)
	at := slices.IndexFunc(releases, func(r Release) bool { return r.Tag == sent.Tag })
	switch {
	case at < 0:
		return Release{}, err
	case !sameText(releases[at].Body, sent.Body):
		return Release{}, errors.New("something else has just created it; try again")
	}
	return releases[at], nil
}

// sameText allows for GitHub's changes to white space.
func sameText(a, b string) bool { return slices.Equal(strings.Fields(a), strings.Fields(b)) }
