package model

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"strings"
	"time"
	"unicode"

	openai "github.com/sashabaranov/go-openai"

	"github.com/relnotes/relnotes/internal/base/lazyre"
	"github.com/relnotes/relnotes/internal/forge/api"
)

// ErrNoServer means that the environment names no server.
var ErrNoServer = errors.New("no model is named; set " + URLVariable + " and " + NameVariable)

// Server is a hosted or local server with OpenAI's chat API.
type Server struct {
	client           *openai.Client
	doer             *doer
	session          *api.Session
	model, host, key string
	// plain is set once the server has refused a schema.
	plain bool
}

// NewServer reads the three variables with getenv, and sends nothing. onWait is told of each pause before a retry.
func NewServer(getenv func(string) string, onWait func(reason string, d time.Duration)) (*Server, error) {
	read := func(name string) string { return strings.TrimSpace(getenv(name)) }
	base, name, key := strings.TrimRight(read(URLVariable), "/"), read(NameVariable), read(KeyVariable)
	address, err := url.Parse(base)
	switch {
	case base == "" && name == "":
		return nil, ErrNoServer
	case err != nil || address.Host == "" || address.Scheme != "http" && address.Scheme != "https":
		return nil, fmt.Errorf("set %s to the server's address, such as http://localhost:11434/v1", URLVariable)
	case name == "":
		return nil, fmt.Errorf("set %s to the name of a model on %s", NameVariable, address.Host)
	case strings.ContainsFunc(key, unicode.IsControl):
		return nil, fmt.Errorf("%s holds a line break or control character; copy it again", KeyVariable)
	}
	s := &Server{model: name, host: address.Host, key: key, session: &api.Session{Forge: address.Host, OnWait: onWait}}
	s.doer = &doer{client: http.Client{
		Timeout: timeout,
		// A redirect would take the key, and the project's source, to an address that nobody named.
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}}
	config := openai.DefaultConfig(key)
	config.BaseURL, config.HTTPClient = base, s.doer
	s.client = openai.NewClientWithConfig(config)
	return s, nil
}

// doer keeps the status and the headers of the last response, which the client's errors lack.
type doer struct {
	client http.Client
	status int
	header http.Header
}

func (d *doer) Do(request *http.Request) (*http.Response, error) {
	d.status = 0
	response, err := d.client.Do(request)
	if err == nil {
		d.status, d.header = response.StatusCode, response.Header
		response.Body = http.MaxBytesReader(nil, response.Body, longestReply)
	}
	return response, err
}

// Name implements Model.
func (s *Server) Name() string { return s.model + " at " + s.host }

// Ask implements Model. It sets no temperature and no limit on tokens: servers disagree on which they accept.
func (s *Server) Ask(ctx context.Context, prompt string, schema json.RawMessage) (Reply, error) {
	request := openai.ChatCompletionRequest{
		Model: s.model, Messages: []openai.ChatCompletionMessage{{Role: openai.ChatMessageRoleUser, Content: prompt}},
	}
	var response openai.ChatCompletionResponse
	err := s.session.Retry(ctx, func() (err error) {
		if !s.plain {
			request.ResponseFormat = &openai.ChatCompletionResponseFormat{
				Type:       openai.ChatCompletionResponseFormatTypeJSONSchema,
				JSONSchema: &openai.ChatCompletionResponseFormatJSONSchema{Name: "notes", Schema: schema, Strict: true},
			}
			if response, err = s.client.CreateChatCompletion(ctx, request); !s.mayRefuseSchema(err) {
				return s.explain(err)
			}
			s.plain, request.ResponseFormat = true, nil
		}
		response, err = s.client.CreateChatCompletion(ctx, request)
		return s.explain(err)
	})
	reply := Reply{Tokens: Tokens{response.Usage.PromptTokens, response.Usage.CompletionTokens}}
	// Ollama cuts a prompt to fit its context, of 2,048 tokens at least, and says nothing.
	const smallestContext, mostBytesInToken = 2000, 6
	switch {
	case err != nil:
		return reply, err
	case len(response.Choices) == 0:
		return reply, fmt.Errorf("%s sent no answer; check that %s ends in /v1", s.host, URLVariable)
	case response.Choices[0].FinishReason == openai.FinishReasonLength,
		reply.Tokens.In >= smallestContext && reply.Tokens.In < len(prompt)/mostBytesInToken:
		return reply, ErrTooLong
	case response.Choices[0].Message.Refusal != "":
		return reply, fmt.Errorf("the model declined: %s", s.quote(response.Choices[0].Message.Refusal))
	}
	message := response.Choices[0].Message
	for _, part := range message.MultiContent { // some servers send a list of parts
		message.Content += part.Text
	}
	reply.Text = s.withoutKey(message.Content)
	return reply, nil
}

var (
	aboutLength = lazyre.New(`(?i)context[ _](?:length|size|window)|too (?:long|large)|maximum context`)
	aboutSchema = lazyre.New(`(?i)response_format|json_schema|grammar`)
)

func (s *Server) mayRefuseSchema(err error) bool {
	if err == nil || errors.Is(s.explain(err), ErrTooLong) {
		return false
	}
	return s.doer.status == http.StatusBadRequest || s.doer.status == http.StatusUnprocessableEntity ||
		s.doer.status >= http.StatusInternalServerError && aboutSchema().MatchString(err.Error())
}

// explain words a failure, and marks one that is worth a retry. The result never has the key.
func (s *Server) explain(err error) error {
	if err == nil {
		return nil
	}
	network, broke := errors.AsType[net.Error](err)
	if broke && network.Timeout() && !isDial(err) {
		return ErrTimeout
	}
	status, said, code := s.doer.status, "", ""
	if refusal, ok := errors.AsType[*openai.APIError](err); ok {
		said, code = refusal.Message, fmt.Sprint(refusal.Code, " ", refusal.Type)
	} else if other, ok := errors.AsType[*openai.RequestError](err); ok {
		said = string(other.Body)
	}
	answered := fmt.Sprintf("%s answered %d (%s)", s.host, status, cmp.Or(s.quote(said), http.StatusText(status)))
	switch {
	case status == 0:
		return err // the session tells a server that is out of reach from a certificate that is not trusted
	case status < http.StatusMultipleChoices && (errors.Is(err, io.ErrUnexpectedEOF) || broke):
		return api.Temporary(s.host+" broke off its answer", nil, time.Second)
	case status < http.StatusMultipleChoices:
		return fmt.Errorf("%s did not answer as a chat API does; check that %s ends in /v1", s.host, URLVariable)
	case status < http.StatusBadRequest:
		return fmt.Errorf("%s answered with a redirect, which is not followed; set %s to the final address",
			s.host, URLVariable)
	case status == http.StatusUnauthorized, status == http.StatusForbidden:
		return fmt.Errorf("%s answered %d %s; check %s", s.host, status, http.StatusText(status), KeyVariable)
	case status == http.StatusNotFound:
		return fmt.Errorf("%s; check %s, and that %s ends in /v1", answered, NameVariable, URLVariable)
	case status == http.StatusRequestEntityTooLarge, aboutLength().MatchString(said + code):
		return ErrTooLong
	case status == http.StatusGatewayTimeout, status == http.StatusRequestTimeout:
		return ErrTimeout
	case strings.Contains(code, "insufficient_quota"): // a 429 that waiting does not mend
	case status == http.StatusTooManyRequests:
		// Limits are by the minute, which four pauses that double from 5 s outlast.
		return api.Temporary(answered, s.doer.header, 5*time.Second)
	case status >= http.StatusInternalServerError:
		return api.Temporary(answered, s.doer.header, time.Second)
	}
	return errors.New(answered)
}

func isDial(err error) bool {
	failed, ok := errors.AsType[*net.OpError](err)
	return ok && failed.Op == "dial"
}

func (s *Server) quote(said string) string {
	const longest = 300
	said = strings.Join(strings.Fields(s.withoutKey(said)), " ")
	return strings.ToValidUTF8(said[:min(len(said), longest)], "")
}

// withoutKey leaves a short key alone: it is a stand-in such as "ollama", and may be a word of the notes.
func (s *Server) withoutKey(text string) string {
	const shortest = 8
	if len(s.key) < shortest {
		return text
	}
	return strings.ReplaceAll(text, s.key, "***")
}
