package git

import (
	"context"
	"slices"
	"strings"
)

// UserSetting returns a value of the user's or the system's git config, or "".
// It passes over the repository's own config, which may have come with its files.
func (r *Repo) UserSetting(ctx context.Context, key string) (value string, err error) {
	out, err := r.Output(ctx, "config", "-z", "--show-scope", "--get-all", key)
	if foundNothing(err) {
		return "", nil
	}
	for setting := range slices.Chunk(strings.Split(out, "\x00"), 2) {
		if len(setting) == 2 && setting[0] != "local" && setting[0] != "worktree" {
			value = setting[1]
		}
	}
	return value, err
}
