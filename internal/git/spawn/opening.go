package spawn

// SinceMinVersion is an option of Describe that too old a git prints back.
const SinceMinVersion = "--path-format=absolute"

// The commands with which a repository is opened. Package git reads their answers.
var (
	// An annotated tag names its object itself. Having git follow it would take twice as long.
	ListRefs = []string{"for-each-ref",
		"--format=%(refname) %(objecttype) %(objectname) %(type) %(object) %(creatordate:raw)",
		"refs/tags", "refs/heads", "refs/remotes"}
	Describe = []string{"rev-parse", SinceMinVersion,
		"--is-shallow-repository", "--is-inside-work-tree", "--absolute-git-dir", "--show-prefix"}
	CatFile      = []string{"cat-file", "--batch", "--follow-symlinks"}
	ListSettings = []string{"config", "-z", "--get-regexp",
		`^(remote\..*\.(url|promisor)|url\..*\.insteadof|extensions\.partialclone|mailmap\..*)$`}
)

// Opening returns a pool that expects those commands in dir, the slowest first.
func Opening(dir string) *Pool {
	pool := NewPool()
	for _, args := range [][]string{ListRefs, Describe, CatFile, ListSettings} {
		pool.Expect(Command{Dir: dir, Args: args})
	}
	return pool
}
