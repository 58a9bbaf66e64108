package workspace

import "github.com/relnotes/relnotes/internal/repo/component"

// These have moved to package component, and stay until their callers have followed.
type (
	// Components is component.Set.
	Components = *component.Set
	// Active is component.Active.
	Active = component.Active
)

var (
	// Folders is component.Folders.
	Folders = component.Folders
	// InLockstep is component.InLockstep.
	InLockstep = component.InLockstep
)
