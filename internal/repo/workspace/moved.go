package workspace

import "github.com/relnotes/relnotes/internal/config"

// Folders is config.Folders, until its callers have followed.
var Folders = config.Folders
