// Package model reaches a language model: through a server with OpenAI's chat API, or through a program.
package model

import (
	"context"
	"encoding/json"
	"errors"
	"time"
)

// The variables that name a server. Nothing in a repository can.
const (
	URLVariable  = "RELNOTES_MODEL_URL"
	NameVariable = "RELNOTES_MODEL"
	KeyVariable  = "RELNOTES_MODEL_KEY"
)

const (
	// timeout is for one answer. A local model without a GPU takes minutes.
	timeout = 10 * time.Minute
	// longestReply is in bytes.
	longestReply = 8 << 20
)

// Failures that a shorter prompt may not meet.
var (
	ErrTooLong = errors.New("the prompt or its answer is too long for the model")
	ErrTimeout = errors.New("the model did not answer in time")
)

// Model answers prompts. It is not safe for concurrent use.
type Model interface {
	// Ask sends a prompt. schema is the JSON Schema of the answer, for a model that can be held to one.
	// The reply counts the tokens that were used even if there is an error.
	Ask(ctx context.Context, prompt string, schema json.RawMessage) (Reply, error)
	// Name tells the model from others. It holds no secret.
	Name() string
}

// Reply is a model's answer.
type Reply struct {
	Text string
	// Tokens are zero where the model doesn't count them.
	Tokens Tokens
}

// Tokens is what was sent to a model, and what it wrote.
type Tokens struct{ In, Out int }
