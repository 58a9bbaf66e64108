package model

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"
	"time"
)

const (
	testKey    = "secret-key-words"
	testSchema = `{"type":"object"}`
)

// response is what the test's server says to one request.
type response struct {
	status       int
	header, body string
}

func completion(text, finish string, promptTokens int) response {
	return response{status: 200, body: fmt.Sprintf(`{"choices": [{"finish_reason": %q, "message": {"content": %q}}],
		"usage": {"prompt_tokens": %d, "completion_tokens": 7}}`, finish, text, promptTokens)}
}

func failure(status int, code, message string) response {
	return response{status: status, body: fmt.Sprintf(`{"error": {"code": %q, "message": %q}}`, code, message)}
}

// exchange is what a client sent, and how long it was told to pause.
type exchange struct {
	bodies []string
	pauses []time.Duration
}

// serve repeats the last response.
func serve(t *testing.T, responses ...response) (*Server, *exchange) {
	t.Helper()
	seen := &exchange{}
	remote := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path != "/v1/chat/completions" || r.Header.Get("Authorization") != "Bearer "+testKey {
			t.Errorf("%s was asked for with %q", r.URL, r.Header.Get("Authorization"))
		}
		body, _ := io.ReadAll(r.Body)
		next := responses[min(len(seen.bodies), len(responses)-1)]
		seen.bodies = append(seen.bodies, string(body))
		if name, value, has := strings.Cut(next.header, ": "); has {
			w.Header().Set(name, value)
		}
		w.WriteHeader(next.status)
		_, _ = io.WriteString(w, next.body)
	}))
	t.Cleanup(remote.Close)
	env := map[string]string{URLVariable: remote.URL + "/v1/", NameVariable: "potter", KeyVariable: testKey + "\n"}
	server, err := NewServer(func(name string) string { return env[name] }, nil)
	if err != nil {
		t.Fatal(err)
	}
	server.session.Sleep = func(_ context.Context, d time.Duration) error {
		seen.pauses = append(seen.pauses, d)
		return nil
	}
	return server, seen
}

func ask(t *testing.T, s *Server, prompt string) (Reply, error) {
	t.Helper()
	return s.Ask(t.Context(), prompt, json.RawMessage(testSchema))
}

func TestRequestAndReply(t *testing.T) {
	server, seen := serve(t, completion("{} "+testKey, "stop", 12))
	reply, err := ask(t, server, "Hello")
	if want := (Reply{"{} ***", Tokens{12, 7}}); err != nil || reply != want {
		t.Errorf("got %v, %v; want %v", reply, err, want)
	}
	want := `{"model":"potter","messages":[{"role":"user","content":"Hello"}],"stream":false,"response_format":{"type":"json_schema",` +
		`"json_schema":{"name":"notes","schema":` + testSchema + `,"strict":true}}}`
	if got := strings.TrimSpace(seen.bodies[0]); got != want {
		t.Errorf("sent %s\nwant %s", got, want)
	}
}

func TestAReplyInParts(t *testing.T) {
	server, _ := serve(t, response{status: 200, body: `{"choices": [{"message": {"content":
		[{"type": "thinking", "thinking": []}, {"type": "text", "text": "{"}, {"type": "text", "text": "}"}]}}]}`})
	if reply, err := ask(t, server, "Hello"); err != nil || reply.Text != "{}" {
		t.Errorf("got %q, %v", reply.Text, err)
	}
}

func TestRetries(t *testing.T) {
	server, seen := serve(t, response{429, "Retry-After: 3", "{}"}, response{status: 429}, response{status: 503},
		completion("{}", "stop", 1))
	want := []time.Duration{3 * time.Second, 10 * time.Second, 4 * time.Second}
	if _, err := ask(t, server, "Hello"); err != nil || !slices.Equal(seen.pauses, want) {
		t.Errorf("paused for %v, then %v; want %v", seen.pauses, err, want)
	}
}

func TestAServerThatTakesNoSchemaIsAskedWithoutOne(t *testing.T) {
	for _, refusal := range []response{failure(400, "", "unknown field"), failure(500, "", "bad response_format")} {
		server, seen := serve(t, refusal, completion("{}", "stop", 1))
		for range 2 {
			if _, err := ask(t, server, "Hello"); err != nil {
				t.Fatal(err)
			}
		}
		if all := strings.Join(seen.bodies, ""); len(seen.bodies) != 3 || strings.Count(all, "response_format") != 1 {
			t.Errorf("sent %q", seen.bodies)
		}
	}
}

func TestFailures(t *testing.T) {
	for name, c := range map[string]struct {
		response
		want     string
		requests int
	}{
		"cut off":       {completion("{", "length", 1), ErrTooLong.Error(), 1},
		"cut prompt":    {completion("{}", "stop", 2048), ErrTooLong.Error(), 1},
		"over context":  {failure(400, "context_length_exceeded", "no"), ErrTooLong.Error(), 1},
		"gateway":       {response{status: 504}, ErrTimeout.Error(), 1},
		"wrong key":     {failure(401, "", "Incorrect key: "+testKey), "401 Unauthorized; check " + KeyVariable, 1},
		"no such model": {failure(404, "", "no model for "+testKey), "(no model for ***); check " + NameVariable, 1},
		"no credit":     {failure(429, "insufficient_quota", "pay first"), "429 (pay first)", 1},
		"down":          {response{status: 502, body: "<h1>" + testKey}, "502 (<h1>***), still after 5 attempts", 5},
		"redirect":      {response{status: 307, header: "Location: /elsewhere"}, "redirect, which is not followed", 1},
		"a web page":    {response{status: 200, body: "<html>"}, "did not answer as a chat API does", 1},
		"broken off":    {response{200, "Content-Length: 99", `{"choices": [`}, "broke off its answer, still after", 5},
		"no choice":     {response{status: 200, body: "{}"}, "sent no answer", 1},
		"declined":      {response{status: 200, body: `{"choices": [{"message": {"refusal": "No."}}]}`}, "declined: No.", 1},
	} {
		server, seen := serve(t, c.response)
		_, err := ask(t, server, strings.Repeat("word ", 8000))
		if err == nil || !strings.Contains(err.Error(), c.want) || len(seen.bodies) != c.requests {
			t.Errorf("%s: %v after %d requests; want %q after %d", name, err, len(seen.bodies), c.want, c.requests)
		}
	}
}

func TestAServerThatNeverAnswers(t *testing.T) {
	remote := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		_, _ = io.Copy(io.Discard, r.Body)
		<-r.Context().Done()
	}))
	defer remote.Close()
	server, err := NewServer(func(name string) string { return map[string]string{URLVariable: remote.URL, NameVariable: "m"}[name] }, nil)
	if err != nil {
		t.Fatal(err)
	}
	server.doer.client.Timeout = 50 * time.Millisecond
	if _, err := ask(t, server, "Hello"); !errors.Is(err, ErrTimeout) {
		t.Errorf("got %v", err)
	}
}

func TestSettingsThatNameNoServer(t *testing.T) {
	for want, values := range map[string][3]string{
		ErrNoServer.Error():           {"", "", "key"},
		"set " + URLVariable:          {"localhost:11434/v1", "m", ""},
		"set " + NameVariable + " ":   {"http://localhost/v1", "", ""},
		KeyVariable + " holds a line": {"http://localhost/v1", "m", "a\nb"},
	} {
		env := map[string]string{URLVariable: values[0], NameVariable: values[1], KeyVariable: values[2]}
		if _, err := NewServer(func(name string) string { return env[name] }, nil); err == nil ||
			!strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", values, err, want)
		}
	}
}

func TestCommand(t *testing.T) {
	t.Setenv(KeyVariable, testKey)
	reply, err := Command{Line: `cat; echo "[$` + KeyVariable + `]"`}.Ask(t.Context(), "Hello", nil)
	if err != nil || reply.Text != "Hello[]\n" {
		t.Errorf("got %q, %v", reply.Text, err)
	}
	for line, want := range map[string]string{
		"KEY=secret sh -c 'echo no credit >&2; exit 3'": "sh failed (exit status 3): no credit",
		"yes": "yes printed more than 8 MiB, which is no answer",
	} {
		if _, err := (Command{Line: line}).Ask(t.Context(), "Hello", nil); err == nil || err.Error() != want {
			t.Errorf("%s: got %v, want %s", line, err, want)
		}
	}
}
