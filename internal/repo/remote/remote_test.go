package remote

import (
	"errors"
	"net/http"
	"net/http/cgi"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/relnotes/relnotes/internal/base/report"
	"github.com/relnotes/relnotes/internal/config"
	"github.com/relnotes/relnotes/internal/git"
	"github.com/relnotes/relnotes/internal/testing/testrepo"
	"github.com/relnotes/relnotes/internal/text/link"
)

// isolate hides the user's tokens, logins and CI job.
func isolate(t *testing.T) {
	for _, variable := range os.Environ() {
		name, _, _ := strings.Cut(variable, "=")
		for _, prefix := range []string{"GH_", "GITHUB_", "GITLAB_", "GITEA_", "FORGEJO_", "CI_", "CODESPACES"} {
			if strings.HasPrefix(name, prefix) {
				t.Setenv(name, "")
			}
		}
	}
	t.Setenv("GH_CONFIG_DIR", t.TempDir())
	t.Setenv("GH_PATH", os.DevNull)
	t.Setenv("GIT_CONFIG_GLOBAL", os.DevNull)
	t.Setenv("GIT_TERMINAL_PROMPT", "0")
}

// locate takes words of the form NAME=VALUE: a variable in upper case, flag, forge, repository, or a remote.
// No request is sent.
func locate(t *testing.T, setting string) Remote {
	isolate(t)
	repo := testrepo.New(t, t.TempDir())
	var options Options
	var settings config.Config
	for _, word := range strings.Fields(setting) {
		switch name, value, _ := strings.Cut(word, "="); name {
		case strings.ToUpper(name):
			t.Setenv(name, value)
		case "flag":
			options.Forge = link.Kind(value)
		case "forge":
			settings.Forge = link.Kind(value)
		case "repository":
			settings.Repository = config.Slug(value)
		default:
			repo.Git("remote", "add", name, value)
		}
	}
	found, err := Locate(t.Context(), &git.Repo{Root: repo.Dir}, settings, options)
	if err != nil {
		t.Fatal(err)
	}
	return found
}

func TestWhichForgeAndRepository(t *testing.T) {
	const (
		unknown = "origin=https://git.example/a/b.git "
		actions = "GITHUB_ACTIONS=true GITHUB_REPOSITORY=job/repo "
		gitea   = actions + "GITEA_ACTIONS=true GITHUB_SERVER_URL=http://inner.example:3000 origin=http://inner.example:3000/a/b "
	)
	for _, test := range [][2]string{
		{"origin=git@github.com:a/b.git", "github https://github.com/a/b"},
		{"origin=https://user:secret@GitLab.com/a/b/c.git/", "gitlab https://gitlab.com/a/b/c"},
		{"origin=ssh://git@altssh.gitlab.com:443/a/b", "gitlab https://gitlab.com/a/b"},
		{"origin=https://codeberg.org/a/b", "forgejo https://codeberg.org/a/b"},
		{"origin=http://gitea.example:3000/git/a/b", "gitea http://gitea.example:3000/git/a/b"},
		{"origin=ssh://git@my-gitlab.example:2222/a/b/c", "gitlab https://my-gitlab.example/a/b/c"},
		{"origin=https://github.corp.example/a/b", "github https://github.corp.example/a/b"},
		{"origin=https://notgitlab.example/a/b", ""},
		{"origin=https://github.com/a/b/c", ""},
		{"origin=../a/b", ""},
		{unknown, ""},
		{unknown + "forge=gitlab", "gitlab https://git.example/a/b"},
		{unknown + "forge=gitlab flag=Gitea", "gitea https://git.example/a/b"},
		{unknown + "GH_HOST=git.example", "github https://git.example/a/b"},
		{"origin=git@git.example:a/b GITLAB_HOST=http://git.example:8080/lab", "gitlab http://git.example:8080/lab/a/b"},
		{"origin=https://git.example/lab/a/b GITLAB_HOST=git.example/lab", "gitlab https://git.example/lab/a/b"},

		{"origin=https://gitlab.com/me/b upstream=https://gitlab.com/a/b", "gitlab https://gitlab.com/a/b"},
		{unknown + "mirror=https://github.com/m/b", "github https://github.com/m/b"},
		{unknown + "upstream=https://github.com/m/b forge=gitea", "gitea https://git.example/a/b"},
		{"repository=x/y", "github https://github.com/x/y"},
		{"repository=x/y/z forge=gitlab", "gitlab https://gitlab.com/x/y/z"},
		{"repository=x/y origin=https://codeberg.org/a/b", "forgejo https://codeberg.org/x/y"},

		{"origin=https://github.com/a/b GITHUB_REPOSITORY=other/repo", "github https://github.com/a/b"},
		{"GITHUB_REPOSITORY=other/repo", "github https://github.com/other/repo"},
		{unknown + "GITHUB_REPOSITORY=other/repo", ""},
		{unknown + "GITHUB_REPOSITORY=a/b", "github https://github.com/a/b"},
		{"GITHUB_REPOSITORY=other/repo CODESPACES=true", ""},
		{actions + "origin=https://github.com/a/b", "github https://github.com/job/repo"},
		{actions + "origin=https://gitlab.com/a/b", "gitlab https://gitlab.com/a/b"},
		{actions + "origin=https://gitlab.example/a/b", "gitlab https://gitlab.example/a/b"},
		{actions + unknown + "GITHUB_SERVER_URL=https://git.example", "github https://git.example/job/repo"},
		{gitea, "gitea http://inner.example:3000/job/repo"},
		{gitea + "GITEA_HOST=git.example", "gitea https://git.example/job/repo"},
		{gitea + "FORGEJO_SERVER_URL=http://inner.example:3000", "forgejo http://inner.example:3000/job/repo"},
		{unknown + "CI_SERVER_URL=https://ci.example:8443 CI_PROJECT_PATH=x/y/z", "gitlab https://ci.example:8443/x/y/z"},
	} {
		t.Run(test[0], func(t *testing.T) {
			links := locate(t, test[0]).Links
			if got := strings.TrimSpace(string(links.Kind) + " " + links.URL); got != test[1] {
				t.Errorf("got %q, want %q", got, test[1])
			}
		})
	}
}

func TestATokenGoesOnlyToItsOwnHost(t *testing.T) {
	const tokens = "GH_TOKEN=hub GH_ENTERPRISE_TOKEN=enterprise GITLAB_TOKEN=lab GITEA_TOKEN=tea "
	for _, test := range [][2]string{
		{"origin=https://github.com/a/b", "https://github.com hub"},
		{"origin=http://gitlab.com/a/b", "https://gitlab.com lab"},
		{"origin=https://codeberg.org/a/b", "https://codeberg.org tea"},
		{"origin=https://codeberg.org/a/b FORGEJO_TOKEN=jo", "https://codeberg.org jo"},
		{"origin=https://git.example/a/b flag=gitlab", "https://git.example lab"},
		{"origin=http://git.example/a/b GITLAB_HOST=git.example", "https://git.example lab"},
		{"origin=http://127.0.0.1:3000/a/b forge=gitea", "http://127.0.0.1:3000 tea"},
		{"CI_SERVER_URL=https://git.example CI_PROJECT_PATH=a/b", "https://git.example lab"},

		{"origin=https://gitlab.example/a/b", ""},
		{"origin=https://github.example/a/b", ""},
		{"origin=https://git.example/a/b forge=gitlab", ""},
		{"origin=https://git.example/a/b flag=github", ""},
		{"origin=https://github.com/a/b flag=gitlab", ""},
		{"origin=https://gitlab.com/a/b forge=gitea", ""},
		{"origin=https://gitlab.com/a/b GITLAB_HOST=git.example", ""},
		{"origin=https://other.example/a/b GITEA_HOST=git.example flag=forgejo", ""},
		{"GITEA_ACTIONS=true GITHUB_SERVER_URL=https://git.example GITHUB_REPOSITORY=a/b forge=github", ""},
	} {
		t.Run(test[0], func(t *testing.T) {
			found := locate(t, tokens+test[0])
			token := found.GitToken()
			_, err := found.Client()
			got := strings.TrimSpace(token.Server + " " + token.Secret)
			if got != test[1] || errors.Is(err, ErrNoToken) != (got == "") {
				t.Errorf("got %q and the error %v, want %q", got, err, test[1])
			}
		})
	}
}

func TestTheAdviceForAMissingTokenIsEnough(t *testing.T) {
	for setting, advice := range map[string]string{
		"origin=https://gitlab.com/a/b":                              "GITLAB_TOKEN",
		"origin=git@gitlab.example:a/b/c":                            "GITLAB_TOKEN and GITLAB_HOST=https://gitlab.example",
		"origin=https://gitlab.example/a/b GITLAB_TOKEN=x":           "GITLAB_HOST=https://gitlab.example",
		"origin=http://gitea.example:3000/git/a/b GITEA_TOKEN=x":     "GITEA_HOST=http://gitea.example:3000/git",
		"origin=https://git.example/a/b forge=forgejo GITEA_TOKEN=x": "FORGEJO_HOST=https://git.example",
	} {
		t.Run(setting, func(t *testing.T) {
			before := locate(t, setting)
			if _, err := before.Client(); !errors.Is(err, ErrNoToken) || !strings.HasSuffix(err.Error(), " set "+advice) {
				t.Errorf("got %v, want the advice to set %s", err, advice)
			}
			after := locate(t, setting+" "+strings.NewReplacer("_TOKEN", "_TOKEN=x", " and ", " ").Replace(advice))
			if after.GitToken().Secret != "x" || after.Links != before.Links {
				t.Errorf("with it, the token is %q for %v", after.GitToken().Secret, after.Links)
			}
		})
	}
}

func TestAnSSHAliasIsNoWebHost(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("the stand-in for ssh is a shell script")
	}
	tools := t.TempDir()
	if err := os.WriteFile(filepath.Join(tools, "ssh"), []byte("#!/bin/sh\necho hostname code.example\n"), 0o755); err != nil {
		t.Fatal(err)
	}
	t.Setenv("PATH", tools+":"+os.Getenv("PATH"))
	for host, want := range map[string]string{"gitlab-work": "code.example", "gitlab.example": "gitlab.example"} {
		if got := locate(t, "origin=git@"+host+":a/b").Links; got != (link.Links{Kind: link.GitLab, URL: "https://" + want + "/a/b"}) {
			t.Errorf("%s gives %v", host, got)
		}
	}
}

func TestAPrivateRepositoryIsClonedWithTheToken(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("git's CGI server needs more of the environment on Windows")
	}
	isolate(t)
	root := t.TempDir()
	testrepo.New(t, filepath.Join(root, "a", "b.git")).Commit("Start")
	program, _ := exec.LookPath("git")
	backend := &cgi.Handler{Path: program, Args: []string{"http-backend"}, Env: []string{"GIT_PROJECT_ROOT=" + root, "GIT_HTTP_EXPORT_ALL=1"}}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if _, password, _ := r.BasicAuth(); password == "s3cret" {
			backend.ServeHTTP(w, r)
			return
		}
		w.Header().Set("WWW-Authenticate", "Basic")
		w.WriteHeader(http.StatusUnauthorized)
	}))
	defer server.Close()
	t.Setenv("GITHUB_SERVER_URL", server.URL)

	var shown string
	for token, works := range map[string]bool{"s3cret": true, "s3cret-expired": false} {
		t.Setenv("GH_TOKEN", token)
		dir := t.TempDir()
		_, err := Options{Repo: "a/b"}.Clone(t.Context(), dir, func(notice string) { shown += notice })
		if (err == nil) != works {
			t.Fatalf("with %s: %v", token, err)
		} else if err != nil {
			shown += err.Error()
		}
		stored, _ := os.ReadFile(filepath.Join(dir, "config"))
		shown += string(stored)
	}
	for _, test := range []struct {
		options Options
		advice  string
	}{
		{Options{Repo: "a/b"}, "if it is private: no GitHub token"},
		{Options{Repo: "a/b", Forge: link.Gitea}, "set GITEA_HOST"},
	} {
		t.Setenv("GH_TOKEN", "")
		_, err := test.options.Clone(t.Context(), t.TempDir(), func(string) {})
		if err == nil || !strings.Contains(report.Message(err), test.advice) {
			t.Errorf("%+v gives %v, without %q", test.options, err, test.advice)
		}
	}
	if strings.Contains(shown, "s3cret") || !strings.Contains(shown, server.URL+"/a/b.git") {
		t.Errorf("stored or shown: %s", shown)
	}
}
