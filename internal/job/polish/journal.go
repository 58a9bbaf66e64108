package polish

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/relnotes/relnotes/internal/git"
)

// journal keeps a run's replies in the git directory until it has stored them, so that a run which fails neither
// changes a file nor pays for them twice. The zero value keeps nothing.
type journal struct {
	dir string
	// used are the files of this run.
	used []string
}

func openJournal(ctx context.Context, repo *git.Repo) (*journal, error) {
	dir, err := repo.Dir(ctx)
	return &journal{dir: filepath.Join(dir, "relnotes-polish")}, err
}

func (j *journal) file(model, prompt string) string {
	return filepath.Join(j.dir, fmt.Sprintf("%x", sha256.Sum256([]byte(model+"\n"+prompt))))
}

// reply returns the answer that an earlier run got to the same prompt.
func (j *journal) reply(model, prompt string) (a answer, found bool) {
	if j.dir == "" {
		return a, false
	}
	text, err := os.ReadFile(j.file(model, prompt))
	if err == nil {
		a, err = parseAnswer(string(text))
	}
	if err == nil {
		j.used = append(j.used, j.file(model, prompt))
	}
	return a, err == nil
}

func (j *journal) keep(model, prompt, reply string) error {
	if j.dir == "" {
		return nil
	}
	j.used = append(j.used, j.file(model, prompt))
	return errors.Join(os.MkdirAll(j.dir, 0o700), os.WriteFile(j.file(model, prompt), []byte(reply), 0o600))
}

// clear leaves the replies that are another release's.
func (j *journal) clear() {
	for _, file := range j.used {
		_ = os.Remove(file) // one that stays is only read for the very same prompt
	}
	if j.dir != "" {
		_ = os.Remove(j.dir)
	}
}
