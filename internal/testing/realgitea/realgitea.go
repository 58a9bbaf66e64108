// Package realgitea runs a throwaway Gitea for tests.
package realgitea

import (
	"errors"
	"fmt"
	"net"
	"net/http"
	"os"
	"os/exec"
	"os/user"
	"path/filepath"
	"strings"
	"time"
)

const giteaSettings = `[server]
HTTP_ADDR = 127.0.0.1
HTTP_PORT = %d
ROOT_URL = http://127.0.0.1:%[1]d/
DISABLE_SSH = true
OFFLINE_MODE = true
[database]
DB_TYPE = sqlite3
[security]
INSTALL_LOCK = true
[cron.update_checker]
ENABLED = false
[picture]
DISABLE_GRAVATAR = true
[log]
MODE = file
`

// Server is a Gitea on loopback, with the user acme. The zero value is ready to Start.
type Server struct {
	URL, Token string

	home string
	web  *exec.Cmd
}

// Stop ends the server, if it was started, and removes its files.
func (s *Server) Stop() {
	if s.web != nil && s.web.Process != nil {
		_ = s.web.Process.Kill()
		_ = s.web.Wait()
	}
	_ = os.RemoveAll(s.home)
}

// Start waits until the server answers. Without gitea on PATH, the error is exec.ErrNotFound.
func (s *Server) Start() error {
	program, err := exec.LookPath("gitea")
	if err != nil {
		return err
	}
	listener, listenErr := net.Listen("tcp", "127.0.0.1:0")
	current, userErr := user.Current()
	s.home, err = os.MkdirTemp("", "gitea-")
	if err := errors.Join(listenErr, userErr, err); err != nil {
		return err
	}
	port := listener.Addr().(*net.TCPAddr).Port
	s.URL = fmt.Sprint("http://127.0.0.1:", port)
	settings := filepath.Join(s.home, "app.ini")
	if err := errors.Join(listener.Close(), os.WriteFile(settings, fmt.Appendf(nil, giteaSettings, port), 0o600)); err != nil {
		return err
	}
	name, start := current.Username, []string{program, "-w", s.home, "-c", settings}
	if os.Getuid() == 0 { // Gitea refuses to run as root
		name, start = "nobody", append([]string{"setpriv", "--reuid=nobody", "--regid=nogroup", "--clear-groups"}, start...)
		if err := exec.Command("chown", "-R", name, s.home).Run(); err != nil {
			return err
		}
	}
	gitea := func(args string) *exec.Cmd {
		cmd := exec.Command(start[0], append(start[1:len(start):len(start)], strings.Fields(args)...)...)
		cmd.Dir, cmd.Env = s.home, []string{"PATH=" + os.Getenv("PATH"), "HOME=" + s.home, "USER=" + name}
		return cmd
	}
	var out []byte
	for _, args := range []string{
		"migrate",
		"admin user create --username acme --random-password --email acme@example.org --must-change-password=false",
		"admin user generate-access-token --username acme --scopes all --raw",
	} {
		if out, err = gitea(args).CombinedOutput(); err != nil {
			return fmt.Errorf("gitea %s: %w: %s", args, err, out)
		}
	}
	words := strings.Fields(string(out))
	s.Token, s.web = words[len(words)-1], gitea("web")
	if err := s.web.Start(); err != nil {
		return err
	}
	return Eventually(func() error { return GetOK(s.URL + "/api/healthz") })
}

// GetOK fails unless a page is there.
func GetOK(address string) error {
	response, err := http.Get(address)
	if err != nil {
		return err
	}
	if response.StatusCode != http.StatusOK {
		err = fmt.Errorf("%s: %s", address, response.Status)
	}
	return errors.Join(err, response.Body.Close())
}

// Eventually waits for what Gitea does in the background.
func Eventually(try func() error) (err error) {
	for range 600 {
		if err = try(); err == nil {
			break
		}
		time.Sleep(100 * time.Millisecond)
	}
	return err
}
