package fakegithub

import (
	"cmp"
	"net/http"
	"strconv"
	"time"
)

// FaultKind is one of the ways in which GitHub fails.
type FaultKind string

// The kinds of fault. Those named "InBody" come with status 200.
const (
	ServerError      FaultKind = "500"
	BadGateway       FaultKind = "502"
	GatewayTimeout   FaultKind = "504"
	TooManyRequests  FaultKind = "429"
	PrimaryLimit     FaultKind = "primary-limit"
	SecondaryLimit   FaultKind = "secondary-limit"
	LimitInBody      FaultKind = "limit-in-body"
	SecondaryInBody  FaultKind = "secondary-in-body"
	TimeoutInBody    FaultKind = "timeout-in-body"
	BrokenConnection FaultKind = "broken-connection"
	// EmptyAnswer and EmptyObject are what a proxy may send with status 200.
	EmptyAnswer FaultKind = "empty"
	EmptyObject FaultKind = "empty-object"
	// Fatal is a 400, which no client retries. It stands in for a killed job.
	Fatal FaultKind = "fatal"
)

// Fault fails one request, or all from that one on.
type Fault struct {
	// Request counts from 1 over the server's life.
	Request int       `yaml:"request"`
	Lasting bool      `yaml:"lasting,omitempty"`
	Kind    FaultKind `yaml:"kind"`
	// Stored lets the request take effect before it fails.
	Stored bool `yaml:"stored,omitempty"`
	// RetryAfter is that header's value, or "none". It defaults to "0", which keeps
	// tests quick. For PrimaryLimit it is the seconds until the reset.
	RetryAfter string `yaml:"retry_after,omitempty"`
}

func (f Fault) hits(request int) bool {
	return request == f.Request || (f.Lasting && request > f.Request)
}

func (f Fault) answer(w http.ResponseWriter) {
	const secondary = "You have exceeded a secondary rate limit. Please wait a few minutes before you try again."
	if f.RetryAfter != "none" && f.Kind != PrimaryLimit {
		w.Header().Set("Retry-After", cmp.Or(f.RetryAfter, "0"))
	}
	switch f.Kind {
	case ServerError:
		refuse(w, http.StatusInternalServerError, "Server Error")
	case BadGateway:
		http.Error(w, "<html>Bad gateway</html>", http.StatusBadGateway)
	case GatewayTimeout:
		refuse(w, http.StatusGatewayTimeout, "We couldn't respond to your request in time.")
	case EmptyAnswer:
		w.WriteHeader(http.StatusOK)
	case EmptyObject:
		reply(w, http.StatusOK, object{})
	case TooManyRequests:
		refuse(w, http.StatusTooManyRequests, "Too many requests")
	case PrimaryLimit:
		seconds, _ := strconv.ParseInt(f.RetryAfter, 10, 64)
		now := time.Now().UTC()
		w.Header().Set("Date", now.Format(http.TimeFormat))
		w.Header().Set("X-RateLimit-Remaining", "0")
		w.Header().Set("X-RateLimit-Reset", strconv.FormatInt(now.Unix()+seconds, 10))
		refuse(w, http.StatusForbidden, "API rate limit exceeded")
	case SecondaryLimit:
		refuse(w, http.StatusForbidden, secondary)
	case LimitInBody:
		replyErrors(w, queryError{Type: "RATE_LIMIT", Message: "Limit exceeded"})
	case SecondaryInBody:
		replyErrors(w, queryError{Message: secondary})
	case TimeoutInBody:
		replyErrors(w, queryError{
			Message: "Something went wrong while executing your query. This may be the result of a timeout.",
		})
	case BrokenConnection:
		w.Header().Set("Content-Length", "100") // and no body follows
		w.WriteHeader(http.StatusOK)
	case Fatal:
		refuse(w, http.StatusBadRequest, "Injected fault")
	default:
		refuse(w, http.StatusBadRequest, "fakegithub has no fault of kind "+string(f.Kind))
	}
}
