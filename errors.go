package relnotes

import (
	"errors"
	"io/fs"
	"os/exec"

	"github.com/relnotes/relnotes/internal/git"
	"github.com/relnotes/relnotes/internal/repo/history"
	"github.com/relnotes/relnotes/internal/text/yamlfile"
)

// Cause is why notes could not be generated. Later releases may add more.
type Cause string

// The causes.
const (
	// NoGit means that git is not on PATH, or is too old.
	NoGit Cause = "no-git"
	// NoRepository means that the folder is not in a clone.
	NoRepository Cause = "no-repository"
	// ShallowClone means that the clone lacks history, so changes would be missing.
	ShallowClone Cause = "shallow-clone"
	// UnknownVersion means that Version is no version, or From or To no revision.
	UnknownVersion Cause = "unknown-version"
	// UnknownComponent means that there is no such component, or that several could be meant.
	UnknownComponent Cause = "unknown-component"
	// BadFile means that a file is missing, or that the config, overrides or a fragment has a mistake.
	BadFile Cause = "bad-file"
	// Other is any other failure, such as one of git or the forge, or a cancelled context.
	Other Cause = "other"
)

// Error is a failure of [Generate].
type Error struct {
	Cause Cause
	Err   error
}

func (e *Error) Error() string { return e.Err.Error() }

// Unwrap lets errors.Is find such causes as context.Canceled.
func (e *Error) Unwrap() error { return e.Err }

func typed(err error) error {
	cause := Other
	switch {
	case errors.Is(err, exec.ErrNotFound), errors.Is(err, git.ErrTooOld):
		cause = NoGit
	case errors.Is(err, git.ErrNoRepository):
		cause = NoRepository
	case errors.Is(err, history.ErrShallow):
		cause = ShallowClone
	case errors.Is(err, history.ErrNotAVersion), errors.Is(err, git.ErrUnknownRevision):
		cause = UnknownVersion
	case errors.Is(err, history.ErrComponent):
		cause = UnknownComponent
	case errors.Is(err, fs.ErrNotExist), errors.As(err, new(*yamlfile.Error)):
		cause = BadFile
	}
	return &Error{cause, err}
}
