package workspace

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/relnotes/relnotes/internal/base/report"
	"github.com/relnotes/relnotes/internal/config"
	"github.com/relnotes/relnotes/internal/git"
	"github.com/relnotes/relnotes/internal/repo/importer"
	"github.com/relnotes/relnotes/internal/text/finding"
	"github.com/relnotes/relnotes/internal/text/textfile"
)

// ConfigNames are the names that the config may have at the top of a repository.
var ConfigNames = []string{config.FileName, strings.TrimSuffix(config.FileName, "yaml") + "yml"}

// ConfigAlone reads only the config, for commands that also work outside a
// repository or without git. There it looks in the working directory.
func ConfigAlone(ctx context.Context, options Options) (config.Config, error) {
	read := options.Dir.ReadWithin
	switch repo, err := git.Open(ctx, options.Dir.Join(".")); {
	case err == nil && mayBeSparse(repo):
		objects, err := repo.Objects(ctx)
		if err != nil {
			return config.Config{}, err
		}
		defer objects.Close()
		options.Dir.work = &Files{ctx: ctx, repo: repo, objects: objects}
		read = options.Dir.work.Read
	case err == nil:
		read = Dir{Path: repo.Root}.ReadWithin
	case ctx.Err() != nil:
		return config.Config{}, err
	}
	settings, _, err := readConfig(options, read)
	return settings, err
}

// mayBeSparse spares `lint FILE` a second git process in an ordinary clone.
func mayBeSparse(repo *git.Repo) bool {
	_, err := os.Stat(filepath.Join(repo.Root, ".git", "info", "sparse-checkout"))
	return !errors.Is(err, fs.ErrNotExist) // in a linked work tree, .git is no folder
}

func readConfig(options Options, read func(name string) (textfile.File, error)) (settings config.Config, found bool, err error) {
	if options.ConfigFile != "" {
		file, err := options.Dir.Read(options.ConfigFile)
		if err != nil {
			return settings, false, report.Hint(err, "check --config")
		}
		settings, err = config.Parse(file.Name, file.Data)
		return settings, true, err
	}
	for _, name := range ConfigNames {
		file, err := Optional(read(name))
		switch {
		case err != nil:
			return settings, false, err
		case !file.Exists:
			continue
		case found:
			return settings, false, fmt.Errorf("there are two configs, %s; remove one",
				strings.Join(ConfigNames, " and "))
		}
		if settings, err = config.Parse(name, file.Data); err != nil {
			return settings, false, err
		}
		found = true
	}
	return settings, found, nil
}

// importedConfig returns the settings of other tools that are in force without `relnotes init`.
func (w *Workspace) importedConfig() config.Config {
	imported, err := importer.InForce(w.Files.Bytes)
	if err != nil { // it is another tool's file, and relnotes works without it
		w.Log.Warnf("%v; its settings are not used", err)
	}
	return imported.Config
}

// Severities returns a config's changes to the severities of rules.
func Severities(settings config.Config) (finding.Severities, error) {
	severities, err := finding.ParseSeverities(settings.Lint.Rules)
	if err != nil {
		return nil, fmt.Errorf("lint.rules in the config: %w", err)
	}
	return severities, nil
}
