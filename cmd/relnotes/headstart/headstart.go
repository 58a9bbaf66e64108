// Package headstart has git open the working directory's repository while the program's libraries are still
// initialising. Go initialises a package soon after its imports, so this one must keep to few.
package headstart

import (
	"os"
	"slices"
	"strings"

	"github.com/relnotes/relnotes/internal/git/spawn"
)

// Git has the processes, or is nil. The program closes it.
var Git = start(os.Args[1:])

func start(args []string) *spawn.Pool {
	if !helps(args) {
		return nil
	}
	return spawn.Opening(".")
}

// helps guesses, before any flag is parsed, whether a command line opens the working directory's repository as it is.
// The Action may first fetch what the checkout lacks.
func helps(args []string) bool {
	leadsElsewhere := func(arg string) bool {
		return strings.HasPrefix(arg, "-C") || strings.HasPrefix(arg, "--dir") || strings.HasPrefix(arg, "--repo")
	}
	return len(args) > 0 && !strings.HasPrefix(args[0], "-") && !slices.ContainsFunc(args, leadsElsewhere) &&
		!slices.Contains([]string{"action", "completion", "help", "version"}, args[0])
}
