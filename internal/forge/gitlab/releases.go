package gitlab

import (
	"cmp"
	"context"
	"errors"

	sdk "gitlab.com/gitlab-org/api/client-go"

	"github.com/relnotes/relnotes/internal/base/sliceutil"
	"github.com/relnotes/relnotes/internal/forge"
	"github.com/relnotes/relnotes/internal/forge/api"
)

// savedID marks a release as saved. GitLab has no ids for them, and goes by the tag.
const savedID = 1

var errNoDrafts = errors.New("GitLab has no draft releases")

func (c *client) releaseOf(r *sdk.Release) forge.Release {
	if r == nil || r.TagName == "" {
		return forge.Release{}
	}
	return forge.Release{
		ID: savedID, Tag: r.TagName, Name: r.Name, Body: r.Description,
		URL: cmp.Or(r.Links.Self, c.links.Release(r.TagName)),
	}
}

func (c *client) Releases(ctx context.Context) ([]forge.Release, error) {
	all, err := list(ctx, c, func(project int64, page sdk.ListOptions, o option) ([]*sdk.Release, *sdk.Response, error) {
		return c.sdk.Releases.ListReleases(project, &sdk.ListReleasesOptions{ListOptions: page}, o)
	})
	return sliceutil.Map(all, c.releaseOf), c.session.Explain(err, "listing releases", toRead)
}

func (c *client) PublishedRelease(ctx context.Context, tag string) (forge.Release, error) {
	found, err := call(ctx, c, func(project int64, o option) (*sdk.Release, *sdk.Response, error) {
		return c.sdk.Releases.GetRelease(project, tag, o)
	})
	return c.releaseOf(found), c.session.Explain(api.IgnoreNotFound(err), "reading the release "+tag, toRead)
}

// RecentReleases has none to give: GitLab has no drafts and no Latest mark.
func (*client) RecentReleases(context.Context, []string) ([]forge.Release, error) { return nil, nil }

func (*client) DeleteDraft(context.Context, forge.Release) error { return errNoDrafts }

func (c *client) RereadRelease(ctx context.Context, listed forge.Release) (forge.Release, error) {
	return c.PublishedRelease(ctx, listed.Tag)
}

func (c *client) TagCommit(ctx context.Context, tag string) (string, error) {
	found, err := call(ctx, c, func(project int64, o option) (*sdk.Tag, *sdk.Response, error) {
		return c.sdk.Tags.GetTag(project, tag, o)
	})
	commit := api.Value(api.Value(found).Commit)
	return commit.ID, c.session.Explain(api.IgnoreNotFound(err), "looking for the tag "+tag, toRead)
}

func (c *client) UpdateRelease(ctx context.Context, release forge.Release) (forge.Release, error) {
	return c.SaveRelease(ctx, release, false)
}

func (c *client) SaveRelease(ctx context.Context, release forge.Release, _ bool) (forge.Release, error) {
	if release.Draft {
		return forge.Release{}, errNoDrafts
	}
	lookup := api.CreatedRelease(ctx, c.PublishedRelease, release)
	saved, err := create(ctx, c, lookup, func(project int64, o option) (_ *forge.Release, _ *sdk.Response, err error) {
		var answer *sdk.Release
		if release.ID != 0 {
			answer, _, err = c.sdk.Releases.UpdateRelease(project, release.Tag,
				&sdk.UpdateReleaseOptions{Name: &release.Name, Description: &release.Body}, o)
		} else {
			answer, _, err = c.sdk.Releases.CreateRelease(project,
				&sdk.CreateReleaseOptions{TagName: &release.Tag, Name: &release.Name, Description: &release.Body}, o)
		}
		stored := c.releaseOf(answer)
		return &stored, nil, api.Confirm(stored.ID != 0, err)
	})
	return api.Value(saved), c.session.Explain(err, "saving the release "+release.Tag,
		toWrite+" (for a protected tag, a role that may create it)")
}
