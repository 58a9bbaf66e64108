// Package gitea is a forge.Client on the API of Gitea, which Forgejo shares.
package gitea

import (
	"context"
	"net/http"
	"strings"
	"sync"
	"time"

	sdk "code.gitea.io/sdk/gitea"

	"github.com/relnotes/relnotes/internal/forge"
	"github.com/relnotes/relnotes/internal/forge/api"
	"github.com/relnotes/relnotes/internal/text/link"
)

// The scopes that requests need.
const (
	readRepository  = "the `read:repository` scope"
	writeRepository = "the `write:repository` scope"
	readIssues      = "the `read:issue` scope"
	writeIssues     = "the `write:issue` scope"
)

type client struct {
	server  string
	http    *http.Client
	session *api.Session
	links   link.Links

	mu sync.Mutex
	// owner and name are the repository's present ones, once they are known.
	owner, name string
	// pulls holds the pull requests that were found by their commits, which saves asking for them again.
	pulls sync.Map
}

// New returns a client for the repository "owner/name" on the server with that URL.
func New(
	kind link.Kind, server, path, token string, onWait func(reason string, d time.Duration),
) (forge.Client, error) {
	httpClient, err := api.NewHTTPClient(api.Transport{
		Forge: kind.Name(), Header: "Authorization", Credential: "token " + token,
	})
	if err != nil {
		return nil, err
	}
	return &client{
		server: server, http: httpClient,
		session: &api.Session{Forge: kind.Name(), Repository: path, OnWait: onWait},
		links:   link.Links{Kind: kind, URL: server + "/" + path},
	}, nil
}

// repo is the library's client for one context, and the repository to pass to it.
type repo struct {
	*sdk.Client
	owner, name string
}

func (c *client) sdk(ctx context.Context) (*sdk.Client, error) {
	// The empty version skips the library's check of the server's, which Forgejo numbers differently.
	return sdk.NewClient(c.server, sdk.SetHTTPClient(c.http), sdk.SetContext(ctx), sdk.SetGiteaVersion(""))
}

// open finds the repository's present name. After that no request needs a redirect, and a 404 is about something else.
func (c *client) open(ctx context.Context) (repo, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.name == "" {
		following, err := c.sdk(api.FollowRename(ctx))
		if err != nil {
			return repo{}, err
		}
		owner, name, _ := strings.Cut(c.session.Repository, "/")
		found, err := api.Find(ctx, c.session, func() (*sdk.Repository, *sdk.Response, error) {
			return following.GetRepo(owner, name)
		})
		if err != nil {
			return repo{}, err
		}
		if c.owner, c.name, _ = strings.Cut(api.Value(found).FullName, "/"); c.name == "" {
			return repo{}, c.session.NoRepository(readRepository)
		}
	}
	library, err := c.sdk(ctx)
	return repo{library, c.owner, c.name}, err
}

type request[T any] func(r repo) (T, *sdk.Response, error)

// call makes a request that is safe to repeat.
func call[T any](ctx context.Context, c *client, send request[T]) (result T, err error) {
	r, err := c.open(ctx)
	if err != nil {
		return result, err
	}
	return api.Call(ctx, c.session, func() (T, *sdk.Response, error) { return send(r) })
}

// find is call for something that may not exist, in which case it returns nil.
func find[T any](ctx context.Context, c *client, send request[*T]) (*T, error) {
	found, err := call(ctx, c, send)
	if err != nil {
		return nil, api.IgnoreNotFound(err)
	}
	return found, nil
}

// create makes a request that must take effect once; see api.Create.
func create[T any](ctx context.Context, c *client, lookup func() (*T, error), send request[*T]) (*T, error) {
	r, err := c.open(ctx)
	if err != nil {
		return nil, err
	}
	return api.Create(ctx, c.session, lookup, func() (*T, *sdk.Response, error) { return send(r) })
}

// list reads a list to its end or, if enough is not nil, until it accepts a page.
func list[T any](
	ctx context.Context, c *client, send func(r repo, page sdk.ListOptions) ([]T, *sdk.Response, error),
	enough func(page []T) bool,
) ([]T, error) {
	r, err := c.open(ctx)
	if err != nil {
		return nil, err
	}
	return api.List(ctx, c.session, func(number, size int) ([]T, bool, error) {
		items, response, err := send(r, sdk.ListOptions{Page: number, PageSize: size})
		return items, err == nil && response.NextPage != 0 && (enough == nil || !enough(items)), err
	})
}
