package ghsource

import (
	"context"
	"encoding/base64"
	"net/http"
	"unicode/utf8"

	"github.com/google/go-github/v53/github"

	"github.com/relnotes/relnotes/internal/forge/api"
)

// File is one that a commit changes. Mode is git's, such as "100644".
type File struct {
	Path, Mode string
	Data       []byte
	Deleted    bool
}

// NewCommit is a commit for GitHub to make. Tree is the id that ParentTree must come to with the files changed.
type NewCommit struct {
	Parent, ParentTree, Tree, Message string
	Files                             []File
}

// SignedCommit is a commit's id, its text without the signature, and that.
type SignedCommit struct{ ID, Payload, Signature string }

// SignCommit makes a commit that is on no branch. GitHub signs it for the token of
// a workflow or an app, as it names no author. For any other it returns the zero value.
func (c *Client) SignCommit(ctx context.Context, commit NewCommit) (SignedCommit, error) {
	made, err := c.createCommit(ctx, commit)
	switch api.Status(err) {
	case http.StatusForbidden, http.StatusNotFound, http.StatusRequestEntityTooLarge, http.StatusUnprocessableEntity:
		return SignedCommit{}, nil // a push may still be allowed, and says why if it is not
	}
	if proof := made.GetVerification(); err == nil && proof.GetVerified() {
		return SignedCommit{made.GetSHA(), proof.GetPayload(), proof.GetSignature()}, nil
	}
	return SignedCommit{}, c.session.Explain(err, "having GitHub sign the commit", "`contents: write`")
}

// createCommit returns nil if GitHub's tree is not the one wanted. Each request is safe to repeat, as it moves no ref.
func (c *Client) createCommit(ctx context.Context, commit NewCommit) (*github.Commit, error) {
	var entries []*github.TreeEntry
	for _, file := range commit.Files {
		entry := &github.TreeEntry{Path: &file.Path, Mode: &file.Mode, Type: github.String("blob")}
		switch {
		case file.Deleted: // with neither contents nor an id
		case utf8.Valid(file.Data):
			entry.Content = github.String(string(file.Data))
		default:
			blob, err := call(ctx, c, func(owner, name string) (*github.Blob, *github.Response, error) {
				return c.sdk.Git.CreateBlob(ctx, owner, name, &github.Blob{
					Content: github.String(base64.StdEncoding.EncodeToString(file.Data)), Encoding: github.String("base64"),
				})
			})
			if err != nil {
				return nil, err
			}
			entry.SHA = github.String(blob.GetSHA())
		}
		entries = append(entries, entry)
	}
	if entries != nil {
		tree, err := call(ctx, c, func(owner, name string) (*github.Tree, *github.Response, error) {
			return c.sdk.Git.CreateTree(ctx, owner, name, commit.ParentTree, entries)
		})
		if err != nil || tree.GetSHA() != commit.Tree {
			return nil, err
		}
	}
	return call(ctx, c, func(owner, name string) (*github.Commit, *github.Response, error) {
		return c.sdk.Git.CreateCommit(ctx, owner, name, &github.Commit{
			Message: &commit.Message, Tree: &github.Tree{SHA: &commit.Tree}, Parents: []*github.Commit{{SHA: &commit.Parent}},
		})
	})
}
