package action

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

// tokenHelper serves a checkout that kept no credentials. It reads the token from
// the environment, so that it is in no file and on no command line.
const tokenHelper = `!f() { echo username=x-access-token; echo "password=$GH_TOKEN"; }; f`

// configureGit gives the git commands of this process what a job lacks: trust in
// the workspace, the token, and a name to commit under. It uses a temporary global
// config, since git before 2.38 takes safe.directory from nowhere more local.
// The job's own config files still apply and are not changed.
func configureGit(dir string) (cleanUp func(), err error) {
	var text strings.Builder
	set := func(section, key, value string) { fmt.Fprintf(&text, "[%s]\n\t%s = %s\n", section, key, quote(value)) }

	set("user", "name", "github-actions[bot]")
	set("user", "email", "41898282+github-actions[bot]@users.noreply.github.com")
	for _, file := range globalConfigFiles() {
		set("include", "path", filepath.ToSlash(file))
	}
	for _, folder := range workspaceFolders(dir) {
		set("safe", "directory", filepath.ToSlash(folder))
	}
	server := "credential " + quote(cmp.Or(os.Getenv("GITHUB_SERVER_URL"), "https://github.com"))
	set(server, "helper", "") // keeps other helpers from storing the token
	set(server, "helper", tokenHelper)

	path, err := tempFile("relnotes-*.gitconfig", text.String())
	if err != nil {
		return nil, err
	}
	return func() { _ = os.Remove(path) }, os.Setenv("GIT_CONFIG_GLOBAL", path)
}

func quote(value string) string {
	return `"` + strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`).Replace(value) + `"`
}

// globalConfigFiles lists what git would have read. It skips an include that does not exist.
func globalConfigFiles() []string {
	if file, set := os.LookupEnv("GIT_CONFIG_GLOBAL"); set {
		if file == "" {
			return nil
		}
		return []string{file}
	}
	home := cmp.Or(os.Getenv("HOME"), os.Getenv("USERPROFILE"))
	if home == "" {
		return nil
	}
	xdg := cmp.Or(os.Getenv("XDG_CONFIG_HOME"), filepath.Join(home, ".config"))
	return []string{filepath.Join(xdg, "git", "config"), filepath.Join(home, ".gitconfig")}
}

// workspaceFolders lists dir and its parents, as far as they are in the
// workspace. One of them is the checkout, which in a container job has another owner.
func workspaceFolders(dir string) (dirs []string) {
	workspace, err := realPath(os.Getenv("GITHUB_WORKSPACE"))
	if err != nil || os.Getenv("GITHUB_WORKSPACE") == "" {
		return nil
	}
	dir, err = realPath(dir)
	if relative, _ := filepath.Rel(workspace, dir); err != nil || !filepath.IsLocal(relative) {
		return nil
	}
	for ; len(dir) > len(workspace); dir = filepath.Dir(dir) {
		dirs = append(dirs, dir)
	}
	return append(dirs, workspace)
}

func realPath(path string) (string, error) {
	path, err := filepath.Abs(path)
	if err != nil {
		return "", err
	}
	return filepath.EvalSymlinks(path)
}
