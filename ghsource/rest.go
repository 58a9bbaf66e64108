package ghsource

import (
	"context"
	"net/http"

	"github.com/google/go-github/v53/github"
)

// current returns the repository under its present name, so that no later REST
// request needs a redirect.
func (c *Client) current(ctx context.Context) (Repository, error) {
	if known := c.resolved.Load(); known != nil {
		return *known, nil
	}
	repo := c.repo
	err := c.retry(ctx, func() error {
		found, _, err := c.api.Repositories.Get(ctx, c.repo.Owner, c.repo.Name)
		repo.Owner, repo.Name = found.GetOwner().GetLogin(), found.GetName()
		return err
	})
	if statusOf(err) == http.StatusNotFound || (err == nil && repo.Name == "") {
		return repo, c.noSuchRepository()
	}
	if err != nil {
		return repo, err
	}
	c.resolved.Store(&repo)
	return repo, nil
}

// call makes a REST request that is safe to repeat.
func (c *Client) call(ctx context.Context, request func(owner, name string) error) error {
	repo, err := c.current(ctx)
	if err != nil {
		return err
	}
	return c.retry(ctx, func() error { return request(repo.Owner, repo.Name) })
}

// create makes a REST request that must take effect once. GitHub may store what
// it answers with an error, so each further attempt first asks whether it did.
func (c *Client) create(ctx context.Context, stored func() (bool, error), request func(owner, name string) error) error {
	tried := false
	return c.call(ctx, func(owner, name string) error {
		if tried {
			if done, err := stored(); done || err != nil {
				return err
			}
		}
		tried = true
		return request(owner, name)
	})
}

// listAll returns, with an error, the pages that came before it.
func listAll[T any](ctx context.Context, c *Client, list func(owner, name string, page github.ListOptions) ([]T, *github.Response, error)) ([]T, error) {
	var all []T
	for page := 1; page != 0; {
		err := c.call(ctx, func(owner, name string) error {
			items, response, err := list(owner, name, github.ListOptions{Page: page, PerPage: 100})
			if err == nil {
				all, page = append(all, items...), response.NextPage
			}
			return err
		})
		if err != nil {
			return all, err
		}
	}
	return all, nil
}
