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
	// used are the files of this run, and answers counts those that hold one.
	used    []string
	answers int
	// overlong are the prompts that were too much for the model, until a shorter one is answered.
	overlong []string
}

// overlongMark stands for the reply to such a prompt, so that the next run divides its batches in the same way.
const overlongMark = "too much for the model"

func openJournal(ctx context.Context, repo *git.Repo) (*journal, error) {
	dir, err := repo.Dir(ctx)
	return &journal{dir: filepath.Join(dir, "relnotes-polish")}, err
}

func (j *journal) file(model, prompt string) string {
	return filepath.Join(j.dir, fmt.Sprintf("%x", sha256.Sum256([]byte(model+"\n"+prompt))))
}

// reply returns what an earlier run got for the same prompt: an answer, errCutOff, or else errNotKept.
func (j *journal) reply(model, prompt string) (answer, error) {
	if j.dir == "" {
		return answer{}, errNotKept
	}
	file := j.file(model, prompt)
	text, _ := os.ReadFile(file) // what can't be read is asked for again
	if string(text) == overlongMark {
		j.used = append(j.used, file)
		return answer{}, errCutOff
	}
	a, err := parseAnswer(string(text))
	if err != nil {
		return a, errNotKept
	}
	j.used, j.answers = append(j.used, file), j.answers+1
	return a, nil
}

var errNotKept = errors.New("no reply is kept")

func (j *journal) keep(model, prompt, reply string) error {
	if j.dir == "" {
		return nil
	}
	err := os.MkdirAll(j.dir, 0o700)
	write := func(prompt, text string) {
		j.used = append(j.used, j.file(model, prompt))
		err = errors.Join(err, os.WriteFile(j.file(model, prompt), []byte(text), 0o600))
	}
	for _, longer := range j.overlong {
		write(longer, overlongMark)
	}
	write(prompt, reply)
	j.overlong, j.answers = nil, j.answers+1
	return err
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
