package testrepo

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

// Bulk builds a large history in one git process. Commits are numbered from 1.
type Bulk struct {
	repo   *Repo
	script strings.Builder
	count  int
}

// Bulk starts a history that is written by Import.
func (r *Repo) Bulk() *Bulk { return &Bulk{repo: r} }

// Commit adds a commit that changes path and becomes the tip of branch. A parent
// of 0 is left out.
func (b *Bulk) Commit(branch, message, path string, parents ...int) int {
	b.count++
	b.repo.Tick()
	fmt.Fprintf(&b.script, "commit refs/heads/%s\nmark :%d\ncommitter %s <%[3]s@example.org> %d +0000\ndata %d\n%s\n",
		branch, b.count, b.repo.Author, b.repo.clock.Unix(), len(message), message)
	verb := "from"
	for _, parent := range parents {
		if parent != 0 {
			fmt.Fprintf(&b.script, "%s :%d\n", verb, parent)
			verb = "merge"
		}
	}
	fmt.Fprintf(&b.script, "M 644 inline %s\ndata <<END\n%d\nEND\n\n", path, b.count)
	return b.count
}

// Tag puts a lightweight tag on a commit.
func (b *Bulk) Tag(name string, commit int) {
	fmt.Fprintf(&b.script, "reset refs/tags/%s\nfrom :%d\n\n", name, commit)
}

// Import writes the history and returns the commits' ids by their numbers. It
// leaves the work tree empty.
func (b *Bulk) Import() map[int]string {
	marks := filepath.Join(b.repo.Dir, ".git", "marks")
	cmd := exec.Command("git", "fast-import", "--quiet", "--force", "--export-marks="+marks)
	cmd.Dir, cmd.Stdin = b.repo.Dir, strings.NewReader(b.script.String())
	if out, err := cmd.CombinedOutput(); err != nil {
		b.repo.t.Fatalf("git fast-import: %v\n%s", err, out)
	}
	data, err := os.ReadFile(marks)
	ids := map[int]string{}
	for line := range strings.Lines(string(data)) {
		number, id := 0, ""
		if _, err = fmt.Sscanf(line, ":%d %s", &number, &id); err != nil {
			break
		}
		ids[number] = id
	}
	if err != nil {
		b.repo.t.Fatalf("%s: %v", marks, err)
	}
	return ids
}
