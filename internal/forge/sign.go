package forge

import "context"

// File is one that a commit changes.
type File struct {
	Path, Mode string
	Data       []byte
	Deleted    bool
}

// NewCommit is a commit for the forge to make. Tree is the id that its files must come to.
type NewCommit struct {
	Parent, ParentTree, Tree, Message string
	Files                             []File
}

// SignedCommit is a commit's id, its text without the signature, and that.
type SignedCommit struct{ ID, Payload, Signature string }

// Signer is a Client whose forge can sign the commits that it makes.
type Signer interface {
	// SignCommit makes a commit that is on no branch. It returns the zero value if the forge signs none for this token.
	SignCommit(ctx context.Context, commit NewCommit) (SignedCommit, error)
}
