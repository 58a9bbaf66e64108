package contract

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
	"sync"
	"testing"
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

// giteaServer is a throwaway Gitea on loopback, with the user acme.
type giteaServer struct {
	url, token, home string
	web              *exec.Cmd
}

var (
	server     giteaServer
	startGitea = sync.OnceValue(server.start)
)

func TestMain(m *testing.M) {
	code := m.Run()
	if server.web != nil && server.web.Process != nil {
		_ = server.web.Process.Kill()
		_ = server.web.Wait()
	}
	_ = os.RemoveAll(server.home)
	os.Exit(code)
}

func (s *giteaServer) start() error {
	program, err := exec.LookPath("gitea")
	if err != nil {
		return err
	}
	listener := must(net.Listen("tcp", "127.0.0.1:0"))
	port := listener.Addr().(*net.TCPAddr).Port
	s.url, s.home = fmt.Sprint("http://127.0.0.1:", port), must(os.MkdirTemp("", "gitea-"))
	settings := filepath.Join(s.home, "app.ini")
	if err := errors.Join(listener.Close(), os.WriteFile(settings, fmt.Appendf(nil, giteaSettings, port), 0o600)); err != nil {
		return err
	}
	name, start := must(user.Current()).Username, []string{program, "-w", s.home, "-c", settings}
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
	s.token, s.web = words[len(words)-1], gitea("web")
	if err := s.web.Start(); err != nil {
		return err
	}
	return eventually(func() error { return getOK(s.url + "/api/healthz") })
}

func getOK(address string) error {
	response, err := http.Get(address)
	if err != nil {
		return err
	}
	if response.StatusCode != http.StatusOK {
		err = fmt.Errorf("%s: %s", address, response.Status)
	}
	return errors.Join(err, response.Body.Close())
}

// eventually waits for what Gitea does in the background.
func eventually(try func() error) (err error) {
	for range 600 {
		if err = try(); err == nil {
			break
		}
		time.Sleep(100 * time.Millisecond)
	}
	return err
}
