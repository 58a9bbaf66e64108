package htmlpage

import (
	"bufio"
	"encoding/json"
	"fmt"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"testing"

	"github.com/tidwall/gjson"
)

// browser drives headless Chromium over the DevTools pipe, which opens no port.
type browser struct {
	t        testing.TB
	requests *os.File
	replies  *bufio.Reader
	session  string
	sent     int
	// events are the messages since the last open that were no reply.
	events []gjson.Result
}

func startBrowser(t testing.TB) *browser {
	program := ""
	for _, name := range []string{"chromium", "chromium-browser", "google-chrome"} {
		if path, err := exec.LookPath(name); err == nil {
			program = path
		}
	}
	if program == "" || runtime.GOOS == "windows" {
		t.Skip("needs chromium or google-chrome on PATH, and Unix pipes")
	}
	cmd := exec.Command(program, "--headless", "--disable-gpu", "--disable-quic", "--no-first-run",
		"--disable-background-networking", "--disable-component-update", "--disable-sync",
		"--host-resolver-rules=MAP * ~NOTFOUND", "--remote-debugging-pipe", "--user-data-dir="+t.TempDir())
	if os.Geteuid() == 0 {
		cmd.Args = append(cmd.Args, "--no-sandbox") // it refuses to start as root otherwise
	}
	b := &browser{t: t}
	input, requests, err := os.Pipe()
	b.check(err)
	replies, output, err := os.Pipe()
	b.check(err)
	cmd.ExtraFiles = []*os.File{input, output}
	b.check(cmd.Start())
	b.check(input.Close())
	b.check(output.Close())
	b.requests, b.replies = requests, bufio.NewReader(replies)
	t.Cleanup(func() {
		_ = requests.Close() // Chromium quits when its pipe closes
		_ = cmd.Wait()
		_ = replies.Close()
	})
	target := b.call("Target.createTarget", `{"url": "about:blank"}`).Get("targetId").Raw
	b.session = b.call("Target.attachToTarget", `{"flatten": true, "targetId": `+target+`}`).Get("sessionId").Raw
	for _, domain := range []string{"Page", "Runtime", "Log", "Network"} {
		b.call(domain+".enable", "{}")
	}
	return b
}

func (b *browser) check(err error) {
	b.t.Helper()
	if err != nil {
		b.t.Fatal(err)
	}
}

func (b *browser) read() gjson.Result {
	message, err := b.replies.ReadString(0)
	b.check(err)
	return gjson.Parse(message[:len(message)-1])
}

func (b *browser) call(method, params string) gjson.Result {
	b.t.Helper()
	b.sent++
	if b.session != "" {
		params += `, "sessionId": ` + b.session
	}
	_, err := fmt.Fprintf(b.requests, `{"id": %d, "method": %q, "params": %s}`+"\x00", b.sent, method, params)
	b.check(err)
	for {
		message := b.read()
		if int(message.Get("id").Int()) != b.sent {
			b.events = append(b.events, message)
			continue
		}
		if message.Get("error").Exists() || message.Get("result.exceptionDetails").Exists() {
			b.t.Fatalf("%s %s: %s", method, params, message.Raw)
		}
		return message.Get("result")
	}
}

func (b *browser) eventsOf(method string) (params []gjson.Result) {
	for _, event := range b.events {
		if event.Get("method").Str == method {
			params = append(params, event.Get("params"))
		}
	}
	return params
}

// open loads a page from a file, and waits until it has loaded.
func (b *browser) open(page, query string) {
	b.t.Helper()
	b.load("Page.navigate", fmt.Sprintf(`{"url": %q}`, save(b.t, page)+query))
}

// save returns the address of a new file with the page.
func save(t testing.TB, page string) string {
	path := filepath.Join(t.TempDir(), "index.html")
	if err := os.WriteFile(path, []byte(page), 0o644); err != nil {
		t.Fatal(err)
	}
	return (&url.URL{Scheme: "file", Path: path}).String()
}

func (b *browser) reload() { b.load("Page.reload", "{}") }

func (b *browser) load(method, params string) {
	b.events = nil
	b.call(method, params)
	for len(b.eventsOf("Page.loadEventFired")) == 0 {
		b.events = append(b.events, b.read())
	}
}

func (b *browser) eval(expression string) string {
	b.t.Helper()
	quoted, err := json.Marshal(expression)
	b.check(err)
	return b.call("Runtime.evaluate", `{"awaitPromise": true, "expression": `+string(quoted)+`}`).Get("result.value").String()
}

// press types keys: single characters, or Tab, Enter and ArrowDown.
func (b *browser) press(keys ...string) {
	for _, key := range keys {
		code, text := map[string]int{"Tab": 9, "Enter": 13, "ArrowDown": 40, " ": 32}[key], key
		if len(key) > 1 {
			text = map[string]string{"Enter": "\r"}[key]
		}
		for _, kind := range []string{"keyDown", "keyUp"} {
			b.call("Input.dispatchKeyEvent", fmt.Sprintf(`{"type": %q, "key": %q, "text": %q, "windowsVirtualKeyCode": %d}`, kind, key, text, code))
		}
	}
}

func (b *browser) resize(width, height int) {
	b.call("Emulation.setDeviceMetricsOverride", fmt.Sprintf(`{"width": %d, "height": %d, "deviceScaleFactor": 1, "mobile": %t}`, width, height, width < 600))
}

func (b *browser) prefer(scheme string) {
	b.call("Emulation.setEmulatedMedia", fmt.Sprintf(`{"features": [{"name": "prefers-color-scheme", "value": %q}]}`, scheme))
}
