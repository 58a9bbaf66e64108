package gitea

import (
	"cmp"
	"context"
	"fmt"

	sdk "code.gitea.io/sdk/gitea"

	"github.com/relnotes/relnotes/internal/base/sliceutil"
	"github.com/relnotes/relnotes/internal/forge"
	"github.com/relnotes/relnotes/internal/forge/api"
)

func releaseOf(release *sdk.Release) forge.Release {
	r := api.Value(release)
	return forge.Release{
		ID: r.ID, Tag: r.TagName, Name: r.Title, Body: r.Note, URL: r.HTMLURL, Draft: r.IsDraft, Prerelease: r.IsPrerelease,
		HasAssets: len(r.Attachments) > 0,
	}
}

func (c *client) Releases(ctx context.Context) ([]forge.Release, error) {
	return c.listReleases(ctx, nil)
}

// RecentReleases lists the drafts. Gitea's list does not lag, and Gitea itself chooses the latest release.
func (c *client) RecentReleases(ctx context.Context, _ []string) ([]forge.Release, error) {
	return c.listReleases(ctx, new(true))
}

func (c *client) listReleases(ctx context.Context, draft *bool) ([]forge.Release, error) {
	listed, err := list(ctx, c, func(r repo, page sdk.ListOptions) ([]*sdk.Release, *sdk.Response, error) {
		return r.ListReleases(r.owner, r.name, sdk.ListReleasesOptions{ListOptions: page, IsDraft: draft})
	}, nil)
	return sliceutil.Map(listed, releaseOf), c.session.Explain(err, "listing releases", readRepository)
}

// releaseByTag also finds a draft. A tag has at most one release.
func (c *client) releaseByTag(ctx context.Context, tag string) (forge.Release, error) {
	found, err := find(ctx, c, func(r repo) (*sdk.Release, *sdk.Response, error) {
		return r.GetReleaseByTag(r.owner, r.name, tag)
	})
	return releaseOf(found), c.session.Explain(err, "reading the release "+tag, readRepository)
}

func (c *client) PublishedRelease(ctx context.Context, tag string) (forge.Release, error) {
	release, err := c.releaseByTag(ctx, tag)
	if release.Draft {
		return forge.Release{}, nil
	}
	return release, err
}

func (c *client) RereadRelease(ctx context.Context, listed forge.Release) (forge.Release, error) {
	return c.releaseByTag(ctx, listed.Tag)
}

func (c *client) TagCommit(ctx context.Context, tag string) (string, error) {
	found, err := find(ctx, c, func(r repo) (*sdk.Tag, *sdk.Response, error) { return r.GetTag(r.owner, r.name, tag) })
	return api.Value(api.Value(found).Commit).SHA, c.session.Explain(err, "looking for the tag "+tag, readRepository)
}

func (c *client) SaveRelease(ctx context.Context, release forge.Release, _ bool) (forge.Release, error) {
	return c.saveOrReplace(ctx, release, &release.Draft)
}

func (c *client) UpdateRelease(ctx context.Context, release forge.Release) (forge.Release, error) {
	return c.saveOrReplace(ctx, release, nil)
}

// saveOrReplace moves a draft to a tag that exists by making a new release and deleting the draft.
// Gitea keeps a hidden release for every tag, and answers an edit with status 500.
func (c *client) saveOrReplace(ctx context.Context, release forge.Release, draft *bool) (forge.Release, error) {
	if release.ID == 0 {
		return c.saveRelease(ctx, release, draft)
	}
	old, err := call(ctx, c, func(r repo) (*sdk.Release, *sdk.Response, error) {
		return r.GetRelease(r.owner, r.name, release.ID)
	})
	if err != nil {
		return forge.Release{}, c.session.Explain(err, "reading the release "+release.Tag, readRepository)
	}
	if !api.Value(old).IsDraft || old.TagName == release.Tag {
		return c.saveRelease(ctx, release, draft)
	}
	switch commit, err := c.TagCommit(ctx, release.Tag); {
	case err != nil:
		return forge.Release{}, err
	case commit == "":
		return c.saveRelease(ctx, release, draft)
	case len(old.Attachments) > 0:
		return forge.Release{}, fmt.Errorf("%s can't move the draft %s to the tag %s with its attachments; "+
			"save them and remove them from the draft", c.session.Forge, old.TagName, release.Tag)
	}
	release.ID = 0
	saved, err := c.saveRelease(ctx, release, draft)
	if err != nil {
		return saved, err
	}
	return saved, c.DeleteDraft(ctx, releaseOf(old))
}

func (c *client) DeleteDraft(ctx context.Context, draft forge.Release) error {
	_, err := call(ctx, c, func(r repo) (struct{}, *sdk.Response, error) {
		response, err := r.DeleteRelease(r.owner, r.name, draft.ID)
		return struct{}{}, response, api.IgnoreNotFound(err)
	})
	return c.session.Explain(err, "deleting the draft "+draft.Tag, writeRepository)
}

func (c *client) saveRelease(ctx context.Context, release forge.Release, draft *bool) (forge.Release, error) {
	title := cmp.Or(release.Name, release.Tag)
	lookup := api.CreatedRelease(ctx, c.releaseByTag, release)
	saved, err := create(ctx, c, lookup, func(r repo) (_ *forge.Release, response *sdk.Response, err error) {
		var answer *sdk.Release
		if release.ID != 0 {
			answer, response, err = r.EditRelease(r.owner, r.name, release.ID, sdk.EditReleaseOption{
				TagName: release.Tag, Target: release.Target, Title: title, Note: release.Body,
				IsDraft: draft, IsPrerelease: &release.Prerelease,
			})
		} else {
			answer, response, err = r.CreateRelease(r.owner, r.name, sdk.CreateReleaseOption{
				TagName: release.Tag, Target: release.Target, Title: title, Note: release.Body,
				IsDraft: release.Draft, IsPrerelease: release.Prerelease,
			})
		}
		stored := releaseOf(answer)
		return &stored, response, api.Confirm(stored.ID != 0, err)
	})
	return api.Value(saved), c.session.Explain(err, "saving the release "+release.Tag, writeRepository)
}
