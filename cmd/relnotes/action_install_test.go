package main

import (
	"crypto/sha256"
	"fmt"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/relnotes/relnotes/internal/testing/testrepo"
)

const actionRepository = "relnotes/relnotes"

// actionHost is github.com as the action's installer sees it, and the tools of a runner.
type actionHost struct {
	*testing.T
	// root has the repositories and, under "downloads", files by their base name.
	root, url string
	// tools comes first on PATH.
	tools string
	// repo is the action's repository, with v1.2.3 and v1 on released and a later commit.
	repo     *testrepo.Repo
	released string
}

func startActionHost(t *testing.T) actionHost {
	if runtime.GOOS == "windows" {
		t.Skip("the stand-ins for the runner's tools are shell scripts")
	}
	h := actionHost{T: t, root: t.TempDir(), tools: t.TempDir()}
	routes, downloads := http.NewServeMux(), http.FileServer(http.Dir(filepath.Join(h.root, "downloads")))
	release := "/" + actionRepository + "/releases/download/v1.2.3/"
	routes.Handle(release, http.StripPrefix(release, downloads))
	routes.Handle("/go/", http.StripPrefix("/go/", downloads))
	routes.Handle("/"+actionRepository+"/releases/", http.NotFoundHandler())
	routes.Handle("/"+actionRepository+"/", gitHandler(h.root))
	routes.Handle("/", private(gitHandler(h.root)))
	server := httptest.NewServer(routes)
	t.Cleanup(server.Close)
	h.url = server.URL

	h.repo = testrepo.New(t, filepath.Join(h.root, actionRepository))
	h.released = h.repo.Commit("Start")
	h.repo.Git("tag", "-a", "-m", "Release", "v1.2.3")
	h.repo.Tag("v1", "v1.2.3-rc.1")
	h.repo.Commit("Go on")
	return h
}

func (h actionHost) check(err error) {
	h.Helper()
	if err != nil {
		h.Fatal(err)
	}
}

func (h actionHost) write(path, text string) {
	h.check(os.MkdirAll(filepath.Dir(path), 0o755))
	h.check(os.WriteFile(path, []byte(text), 0o755))
}

func (h actionHost) tool(name, script string) {
	h.write(filepath.Join(h.tools, name), "#!/bin/sh\n"+script+"\n")
}

// env is the environment of a runner that has no relnotes.
func (h actionHost) env() []string {
	path := h.tools
	for _, dir := range filepath.SplitList(os.Getenv("PATH")) {
		if _, err := os.Stat(filepath.Join(dir, "relnotes")); err != nil {
			path += ":" + dir
		}
	}
	return []string{"PATH=" + path, "HOME=" + h.TempDir(), "GIT_CONFIG_NOSYSTEM=1", "GOPROXY=off",
		"GITHUB_SERVER_URL=" + h.url, "GO_DOWNLOAD_BASE_URL=" + h.url + "/go"}
}

// serveArchive offers an archive of one script, and returns its checksum.
func (h actionHost) serveArchive(name, path, script string) string {
	files := testrepo.New(h, h.TempDir())
	h.write(filepath.Join(files.Dir, path), "#!/bin/sh\n"+script+"\n")
	files.Git("add", ".")
	archive := filepath.Join(h.root, "downloads", name)
	h.check(os.MkdirAll(filepath.Dir(archive), 0o755))
	files.Git("archive", "-o", archive, files.Git("write-tree"))
	data, err := os.ReadFile(archive)
	h.check(err)
	return fmt.Sprintf("%x", sha256.Sum256(data))
}

// install runs the installer where the runner puts the action at ref. It returns what the
// installed program prints, if there is one, and the log.
func (h actionHost) install(ref string) (printed, log string) {
	temp := h.TempDir()
	source := filepath.Join(temp, "_actions", actionRepository, ref)
	h.check(os.CopyFS(filepath.Join(source, "scripts"), os.DirFS("../../scripts")))
	h.write(filepath.Join(source, "go.mod"), "module example.org/m\n\ngo 1.26.0\n")
	cmd := exec.Command("bash", filepath.Join(source, "scripts/action/install"))
	// The context is that of an outer composite action.
	cmd.Env = append(h.env(), "ACTION_REPOSITORY=example/outer", "ACTION_REF=v1.2.3",
		"GITHUB_ACTION_PATH="+source, "RUNNER_TEMP="+temp, "GITHUB_OUTPUT="+filepath.Join(temp, "output"))
	out, err := cmd.CombinedOutput()
	if err != nil {
		return "", string(out)
	}
	output, err := fs.ReadFile(os.DirFS(temp), "output")
	h.check(err)
	result, err := exec.Command(strings.TrimSpace(strings.TrimPrefix(string(output), "binary="))).Output()
	h.check(err)
	return strings.TrimSpace(string(result)), string(out)
}

// fakeGo reports a version, and builds a program that prints it.
func fakeGo(version string) string {
	return `case $1 in
version) echo go version ` + version + ` ;;
build) printf '#!/bin/sh\necho built by ` + version + `\n' >"$5"; chmod +x "$5" ;;
esac`
}

func TestInstallerDownloadsOnlyAReleasedCommit(t *testing.T) {
	h := startActionHost(t)
	h.tool("go", fakeGo("go1.21.0"))
	h.tool("uname", `[ "$1" = -s ] && echo Linux || echo x86_64`)
	const name = "relnotes_1.2.3_linux_amd64"
	checksum := h.serveArchive(name+".tar.gz", name+"/relnotes", "echo downloaded")
	h.write(filepath.Join(h.root, "downloads/checksums.txt"), checksum+"  "+name+".tar.gz\n")
	for ref, want := range map[string]string{
		"v1.2.3": "downloaded", "v1": "downloaded", h.released: "downloaded",
		h.repo.Git("rev-parse", "HEAD"): "built by go1.21.0", "main": "built by go1.21.0",
		"v1.2.3-rc.1": "built by go1.21.0", // a tag without archives
	} {
		if got, log := h.install(ref); got != want {
			t.Errorf("at %s: got %q, want %q\n%s", ref, got, want, log)
		}
	}
	for _, checksums := range []string{"", strings.Repeat("0", 64) + "  " + name + ".tar.gz\n"} {
		h.write(filepath.Join(h.root, "downloads/checksums.txt"), checksums)
		if got, log := h.install("v1.2.3"); got != "" || !strings.Contains(log, "::error") {
			t.Errorf("with the checksums %q: got %q\n%s", checksums, got, log)
		}
	}
}

func TestInstallerPicksTheRunnersArchive(t *testing.T) {
	for uname, file := range map[[2]string][2]string{
		{"Linux", "aarch64"}:                {"linux_arm64", ".tar.gz"},
		{"Darwin", "arm64"}:                 {"darwin_arm64", ".tar.gz"},
		{"MINGW64_NT-10.0-20348", "x86_64"}: {"windows_amd64", ".zip"},
	} {
		t.Run(file[0], func(t *testing.T) {
			h := startActionHost(t)
			name, binary := "relnotes_1.2.3_"+file[0], "relnotes"
			if file[1] == ".zip" {
				if _, err := exec.LookPath("unzip"); err != nil {
					t.Skip("unzip is not on PATH")
				}
				binary += ".exe"
			}
			h.tool("go", "exit 1")
			h.tool("uname", fmt.Sprintf(`[ "$1" = -s ] && echo %s || echo %s`, uname[0], uname[1]))
			checksum := h.serveArchive(name+file[1], name+"/"+binary, "echo "+name)
			h.write(filepath.Join(h.root, "downloads/checksums.txt"), checksum+" *"+name+file[1]+"\n")
			if got, log := h.install("v1.2.3"); got != name {
				t.Errorf("got %q\n%s", got, log)
			}
		})
	}
}

func TestInstallerFetchesGoWhereTheJobHasNoneThatWillDo(t *testing.T) {
	h := startActionHost(t)
	h.tool("uname", `[ "$1" = -s ] && echo Linux || echo x86_64`)
	const archive = "go1.26.0.linux-amd64.tar.gz"
	checksumFile := filepath.Join(h.root, "downloads", archive+".sha256")
	h.write(checksumFile, h.serveArchive(archive, "go/bin/go", fakeGo("go1.26.0")))
	for _, jobsGo := range []string{"exit 127", fakeGo("go1.20.14")} {
		h.tool("go", jobsGo)
		if got, log := h.install("main"); got != "built by go1.26.0" {
			t.Errorf("got %q\n%s", got, log)
		}
	}
	h.write(checksumFile, strings.Repeat("0", 64))
	if got, log := h.install("main"); got != "" || !strings.Contains(log, "checksum") {
		t.Errorf("with a wrong checksum: got %q\n%s", got, log)
	}
}
