package htmlpage

import (
	"bufio"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/tidwall/gjson"
)

// firefox drives headless Firefox over Marionette, its protocol of counted JSON messages on loopback.
type firefox struct {
	t       testing.TB
	conn    net.Conn
	replies *bufio.Reader
}

// firefoxSettings let the system choose the port, and keep Firefox off the network.
const firefoxSettings = `user_pref("marionette.port", 0);
user_pref("network.dns.disabled", true);
user_pref("network.trr.mode", 5);
user_pref("network.proxy.type", 0);
user_pref("network.captive-portal-service.enabled", false);
user_pref("network.connectivity-service.enabled", false);
`

func startFirefox(t testing.TB) *firefox {
	program, err := exec.LookPath("firefox-esr")
	if err != nil {
		t.Skip("needs Debian's firefox-esr on PATH")
	}
	f, profile := &firefox{t: t}, t.TempDir()
	f.check(os.WriteFile(filepath.Join(profile, "user.js"), []byte(firefoxSettings), 0o644))
	cmd := exec.Command(program, "--headless", "--marionette", "--no-remote", "--profile", profile)
	cmd.Env = append(os.Environ(), "HOME="+profile)
	f.check(cmd.Start())
	ended := make(chan error, 1)
	go func() { ended <- cmd.Wait() }()
	var port []byte
	for len(port) == 0 {
		select {
		case err := <-ended:
			t.Fatalf("Firefox ended as it started: %v", err)
		case <-time.After(50 * time.Millisecond):
			port, _ = os.ReadFile(filepath.Join(profile, "MarionetteActivePort"))
		}
	}
	f.conn, err = net.Dial("tcp", "127.0.0.1:"+strings.TrimSpace(string(port)))
	f.check(err)
	f.replies = bufio.NewReader(f.conn)
	f.read() // its greeting
	f.call("WebDriver:NewSession", "{}")
	t.Cleanup(func() {
		f.call("Marionette:Quit", "{}")
		_ = f.conn.Close()
		<-ended
	})
	return f
}

func (f *firefox) check(err error) {
	f.t.Helper()
	if err != nil {
		f.t.Fatal(err)
	}
}

func (f *firefox) read() gjson.Result {
	prefix, err := f.replies.ReadString(':')
	f.check(err)
	size, err := strconv.Atoi(strings.TrimSuffix(prefix, ":"))
	f.check(err)
	message := make([]byte, size)
	_, err = io.ReadFull(f.replies, message)
	f.check(err)
	return gjson.ParseBytes(message)
}

func (f *firefox) call(command, params string) gjson.Result {
	f.t.Helper()
	request := fmt.Sprintf("[0,1,%q,%s]", command, params)
	_, err := fmt.Fprintf(f.conn, "%d:%s", len(request), request)
	f.check(err)
	reply := f.read()
	if failure := reply.Get("2"); failure.Type != gjson.Null {
		f.t.Fatalf("%s: %s", request, failure.Raw)
	}
	return reply.Get("3.value")
}

func (f *firefox) open(page, query string) {
	f.call("WebDriver:Navigate", fmt.Sprintf(`{"url": %q}`, save(f.t, page)+query))
}

func (f *firefox) reload() { f.call("WebDriver:Refresh", "{}") }

func (f *firefox) eval(expression string) string {
	return f.call("WebDriver:ExecuteScript", fmt.Sprintf(`{"script": %q, "args": []}`, "return ("+expression+")")).String()
}
