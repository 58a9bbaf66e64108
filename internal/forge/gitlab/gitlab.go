// Package gitlab is a forge.Client on GitLab's REST API.
package gitlab

import (
	"context"
	"sync"
	"time"

	sdk "gitlab.com/gitlab-org/api/client-go"

	"github.com/relnotes/relnotes/internal/forge"
	"github.com/relnotes/relnotes/internal/forge/api"
	"github.com/relnotes/relnotes/internal/text/link"
)

// The scopes and roles that requests need.
const (
	toRead  = "the `read_api` scope and the Reporter role"
	toWrite = "the `api` scope and the Developer role"
)

type client struct {
	sdk     *sdk.Client
	session *api.Session
	links   link.Links

	mu sync.Mutex
	// These are the project's, once they are known.
	id            int64
	defaultBranch string
}

// New returns a client for the project at path, such as "group/subgroup/name", on the server with that URL.
func New(server, path, token string, onWait func(reason string, d time.Duration)) (forge.Client, error) {
	httpClient, err := api.NewHTTPClient(api.Transport{Forge: "GitLab", Header: "Private-Token", Credential: token})
	if err != nil {
		return nil, err
	}
	c := &client{
		session: &api.Session{Forge: "GitLab", Repository: path, OnWait: onWait},
		links:   link.Links{Kind: link.GitLab, URL: server + "/" + path},
	}
	// The library's own retries would repeat a write without looking, and its pauses are silent.
	c.sdk, err = sdk.NewClient(token, sdk.WithBaseURL(server), sdk.WithHTTPClient(httpClient),
		sdk.WithoutRetries(), sdk.WithCustomLimiter(noLimiter{}))
	return c, err
}

type noLimiter struct{}

func (noLimiter) Wait(context.Context) error { return nil }

// project returns the project's id. It outlasts a rename, and once it is known a 404 is about something else.
func (c *client) project(ctx context.Context) (int64, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.id != 0 {
		return c.id, nil
	}
	project, err := api.Find(ctx, c.session, func() (*sdk.Project, *sdk.Response, error) {
		return c.sdk.Projects.GetProject(c.session.Repository, nil, sdk.WithContext(api.FollowRename(ctx)))
	})
	if err != nil {
		return 0, err
	}
	if project == nil || project.ID == 0 {
		return 0, c.session.NoRepository(toRead)
	}
	c.id, c.defaultBranch = project.ID, project.DefaultBranch
	return c.id, nil
}

// option carries the context into a call of the library.
type option = sdk.RequestOptionFunc

type request[T any] func(project int64, o option) (T, *sdk.Response, error)

// call makes a request that is safe to repeat.
func call[T any](ctx context.Context, c *client, send request[T]) (result T, err error) {
	project, err := c.project(ctx)
	if err != nil {
		return result, err
	}
	return api.Call(ctx, c.session, func() (T, *sdk.Response, error) { return send(project, sdk.WithContext(ctx)) })
}

// create makes a request that must take effect once; see api.Create.
func create[T any](ctx context.Context, c *client, lookup func() (*T, error), send request[*T]) (*T, error) {
	project, err := c.project(ctx)
	if err != nil {
		return nil, err
	}
	return api.Create(ctx, c.session, lookup, func() (*T, *sdk.Response, error) {
		return send(project, sdk.WithContext(ctx))
	})
}

// list reads all pages of a list.
func list[T any](
	ctx context.Context, c *client,
	send func(project int64, page sdk.ListOptions, o option) ([]T, *sdk.Response, error),
) ([]T, error) {
	project, err := c.project(ctx)
	if err != nil {
		return nil, err
	}
	return api.List(ctx, c.session, func(number, size int) ([]T, bool, error) {
		page := sdk.ListOptions{Page: int64(number), PerPage: int64(size)}
		items, response, err := send(project, page, sdk.WithContext(ctx))
		return items, err == nil && response.NextPage != 0, err
	})
}
