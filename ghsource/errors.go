package ghsource

import (
	"errors"
	"fmt"
	"net/http"
	"strings"

	"github.com/google/go-github/v53/github"
)

// statusOf returns the HTTP status of a refusal, and 0 for anything else.
func statusOf(err error) int {
	if refusal, ok := errors.AsType[*github.ErrorResponse](err); ok {
		return refusal.Response.StatusCode
	}
	return 0
}

// explain words a refusal for the user. permission is what the request needs,
// as a workflow spells it.
func (c *Client) explain(err error, permission string) error {
	refusal, ok := errors.AsType[*github.ErrorResponse](err)
	if !ok {
		return err
	}
	said := strings.TrimSpace(fmt.Sprintf("%d %s", refusal.Response.StatusCode, refusal.Message))
	for _, detail := range refusal.Errors {
		said += ": " + strings.Join(strings.Fields(detail.Field+" "+detail.Code+" "+detail.Message), " ")
	}
	switch refusal.Response.StatusCode {
	case http.StatusUnauthorized:
		return fmt.Errorf("GitHub rejected the token (%s); renew it, or run `gh auth login`", said)
	case http.StatusForbidden, http.StatusNotFound: // GitHub hides what a token may not see
		return c.denied(said, permission)
	}
	return fmt.Errorf("GitHub answered %s", said)
}

func (c *Client) denied(said, permission string) error {
	return fmt.Errorf("GitHub refused (%s); the token needs %s on %s", said, permission, c.repo)
}

func (c *Client) noSuchRepository() error {
	return fmt.Errorf("GitHub shows no repository %s to this token; check the name, and that the token has `contents: read` on it", c.repo)
}
