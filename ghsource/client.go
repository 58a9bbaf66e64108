// Package ghsource reads pull requests from GitHub in batches, and writes the
// releases and comments that follow from them. It waits out rate limits and
// retries passing faults; what still fails is an error, never a shorter result.
package ghsource

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"sync/atomic"
	"time"
	"unicode"

	"github.com/cli/go-gh/v2/pkg/auth"
	"github.com/google/go-github/v53/github"
)

// requestTimeout is twice the time after which GitHub itself gives up on a request.
const requestTimeout = 20 * time.Second

// Options adjusts a [Client]. The zero value is ready to use.
type Options struct {
	// APIURL is the root of the REST API and GraphQLURL the GraphQL endpoint.
	// Each defaults to the other's sibling, or else follows from the repository's host.
	APIURL, GraphQLURL string
	// OnWait, if set, is called before each pause for a rate limit or a retry.
	OnWait func(reason string, d time.Duration)
}

// Client talks to one repository. It is safe for concurrent use, though GitHub
// asks for one request at a time.
type Client struct {
	repo       Repository
	api        *github.Client
	graphQLURL string
	onWait     func(reason string, d time.Duration)
	sleep      func(context.Context, time.Duration) error
	resolved   atomic.Pointer[Repository]
}

// New returns a client that uses the given token and reads no environment
// variable but those for proxies.
func New(repo Repository, token string, opts Options) (*Client, error) {
	token = strings.TrimSpace(token)
	if token == "" {
		return nil, ErrNoToken
	}
	if strings.ContainsFunc(token, unicode.IsControl) {
		return nil, errors.New("the GitHub token holds a line break or control character; copy it again")
	}
	restURL, graphQLURL := endpoints(repo.Host, opts)
	for _, endpoint := range []string{restURL, graphQLURL} {
		if address, err := url.Parse(endpoint); err != nil || address.Host == "" || (address.Scheme != "https" && address.Scheme != "http") {
			return nil, errors.New("the address of GitHub's API is not an http(s) URL; check GITHUB_API_URL and GITHUB_GRAPHQL_URL")
		}
	}
	c := &Client{repo: repo, graphQLURL: graphQLURL, onWait: opts.OnWait, sleep: sleep}
	c.api = github.NewClient(&http.Client{
		Transport:     transport{token: token},
		CheckRedirect: c.followRename,
		Timeout:       requestTimeout,
	})
	c.api.UserAgent = "relnotes"
	var err error
	if c.api.BaseURL, err = url.Parse(restURL + "/"); err != nil {
		return nil, fmt.Errorf("the address of GitHub's API: %w", err)
	}
	return c, nil
}

func endpoints(host string, opts Options) (rest, graphQL string) {
	rest, graphQL = strings.TrimSuffix(opts.APIURL, "/"), strings.TrimSuffix(opts.GraphQLURL, "/")
	switch {
	case rest != "":
	case strings.HasSuffix(graphQL, "/api/graphql"):
		rest = strings.TrimSuffix(graphQL, "/graphql") + "/v3"
	case graphQL != "":
		rest = strings.TrimSuffix(graphQL, "/graphql")
	case auth.IsEnterprise(host):
		rest = "https://" + host + "/api/v3"
	default:
		rest = "https://api." + host
	}
	if graphQL == "" {
		graphQL = strings.TrimSuffix(rest, "/v3") + "/graphql"
	}
	return rest, graphQL
}

// followRename allows the one redirect that gives a renamed repository's new name.
// Any other could take the token to another host, turn a POST into a GET that
// seems to succeed, or write to the repository that an issue has moved to.
func (c *Client) followRename(next *http.Request, via []*http.Request) error {
	first := via[0]
	asksForRepository := first.Method == http.MethodGet && strings.HasSuffix(first.URL.Path, "/repos/"+c.repo.String())
	if len(via) == 1 && asksForRepository && next.URL.Scheme == first.URL.Scheme && next.URL.Host == first.URL.Host {
		return nil
	}
	return http.ErrUseLastResponse
}
