package git

import (
	"context"
	"slices"
	"strings"

	"github.com/relnotes/relnotes/internal/git/spawn"
)

// config is what most commands need of git's settings. Asking once saves three processes.
type config struct {
	remotes []Remote
	// partial is set if the clone downloads file contents only when they are read.
	partial bool
	// mapsNames is set if a mailmap is configured.
	mapsNames bool
}

// Remote is a place to fetch from.
type Remote struct{ Name, URL string }

// Remotes lists the remotes by name, with the user's URL rewrites applied.
func (r *Repo) Remotes(ctx context.Context) ([]Remote, error) {
	c, err := r.settings(ctx)
	return c.remotes, err
}

// IsPartial reports whether the clone downloads file contents only when they are read.
func (r *Repo) IsPartial(ctx context.Context) (bool, error) {
	c, err := r.settings(ctx)
	return c.partial, err
}

// settings asks git only once for an opened Repo.
func (r *Repo) settings(ctx context.Context) (config, error) {
	if r.config != nil {
		return r.config()
	}
	return r.readConfig(ctx)
}

func (r *Repo) readConfig(ctx context.Context) (c config, err error) {
	out, err := r.Output(ctx, spawn.ListSettings...)
	if foundNothing(err) {
		return c, nil
	}
	var rewrites [][2]string
	for setting := range strings.SplitSeq(out, "\x00") {
		key, value, _ := strings.Cut(setting, "\n")
		section, rest, _ := strings.Cut(key, ".")
		switch name, isURL := strings.CutSuffix(rest, ".url"); {
		case section == "mailmap":
			c.mapsNames = true
		case section == "url":
			rewrites = append(rewrites, [2]string{value, strings.TrimSuffix(rest, ".insteadof")})
		case !isURL:
			c.partial = c.partial || key != ""
		case !slices.ContainsFunc(c.remotes, func(known Remote) bool { return known.Name == name }):
			c.remotes = append(c.remotes, Remote{name, value}) // further ones are only pushed to
		}
	}
	for i, remote := range c.remotes {
		longest := -1
		for _, rewrite := range rewrites {
			if rest, ok := strings.CutPrefix(remote.URL, rewrite[0]); ok && len(rewrite[0]) > longest {
				c.remotes[i].URL, longest = rewrite[1]+rest, len(rewrite[0])
			}
		}
	}
	slices.SortFunc(c.remotes, func(a, b Remote) int { return strings.Compare(a.Name, b.Name) })
	return c, err
}

// IsEnabled reads one of git's settings.
func (r *Repo) IsEnabled(ctx context.Context, key string) bool {
	value, _ := r.Output(ctx, "config", "--type=bool", key) // unset is an error
	return value == "true"
}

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
