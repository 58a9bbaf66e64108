package model

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os/exec"
	"strings"

	"github.com/relnotes/relnotes/internal/base/shell"
)

// Command is a shell command that reads a prompt on its standard input, and prints the answer.
type Command struct {
	Line string
	// Dir is where it runs, or empty for the working directory.
	Dir string
}

// Name implements Model. It leaves out the arguments, which may hold a key.
func (c Command) Name() string {
	for word := range strings.FieldsSeq(c.Line) {
		if !strings.Contains(word, "=") {
			return word
		}
	}
	return "the command"
}

// Ask implements Model.
func (c Command) Ask(ctx context.Context, prompt string, _ json.RawMessage) (Reply, error) {
	limited, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	cmd := shell.Command(limited, c.Line, c.Dir, []string{KeyVariable + "="})
	stdout, stderr := &capped{most: longestReply, full: cancel}, &capped{most: 1 << 20}
	cmd.Stdin, cmd.Stdout, cmd.Stderr = strings.NewReader(prompt), stdout, stderr
	switch err := cmd.Run(); {
	case ctx.Err() != nil:
		return Reply{}, ctx.Err()
	case stdout.text.Len() > longestReply:
		return Reply{}, fmt.Errorf("%s printed more than %d MiB, which is no answer", c.Name(), longestReply>>20)
	case limited.Err() != nil:
		return Reply{}, ErrTimeout
	case err != nil && !errors.Is(err, exec.ErrWaitDelay):
		const shown = 400
		said := strings.Join(strings.Fields(stderr.text.String()), " ")
		return Reply{}, fmt.Errorf("%s failed (%w): %s", c.Name(), err, cmp.Or(said[max(len(said)-shown, 0):], "no message"))
	}
	return Reply{Text: stdout.text.String()}, nil
}

// capped keeps about so many bytes of what is written to it.
type capped struct {
	text strings.Builder
	most int
	// full, if set, is called once there are more.
	full func()
}

func (c *capped) Write(data []byte) (int, error) {
	if c.text.Len() <= c.most {
		c.text.Write(data)
	}
	if c.text.Len() > c.most && c.full != nil {
		c.full()
	}
	return len(data), nil
}
