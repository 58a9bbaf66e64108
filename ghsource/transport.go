package ghsource

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"
)

// transport adds the token, and turns answers that mean "try again later" into
// a *setback. go-github v53 recognises only some of GitHub's rate limits.
type transport struct{ token string }

func (t transport) RoundTrip(request *http.Request) (*http.Response, error) {
	request = request.Clone(request.Context())
	request.Header.Set("Authorization", "Bearer "+t.token)
	response, err := http.DefaultTransport.RoundTrip(request)
	if err != nil {
		return nil, err
	}
	body, err := io.ReadAll(response.Body)
	_ = response.Body.Close()
	if err != nil {
		return nil, err
	}
	if problem := setbackIn(response, body); problem != nil {
		return nil, problem
	}
	// With this header go-github would refuse later calls itself, instead of letting them wait.
	response.Header.Del("X-RateLimit-Reset")
	response.Body = io.NopCloser(bytes.NewReader(body))
	return response, nil
}

func setbackIn(response *http.Response, body []byte) *setback {
	var problem setback
	switch status := response.StatusCode; {
	case isRateLimited(response, body):
		problem = setback{reason: "GitHub's rate limit is reached", rateLimit: true}
	case status >= http.StatusInternalServerError:
		problem = setback{
			reason:  fmt.Sprintf("GitHub answered %d %s", status, http.StatusText(status)),
			timeout: status == http.StatusBadGateway || status == http.StatusGatewayTimeout,
		}
	default:
		return nil
	}
	problem.wait, problem.waitGiven = requestedWait(response.Header)
	return &problem
}

func isRateLimited(response *http.Response, body []byte) bool {
	if response.StatusCode == http.StatusOK && response.Request.Method == http.MethodGet {
		return false // a message here is a person's, such as an annotated tag's
	}
	var answer struct {
		Message string
		Errors  []queryError
	}
	_ = json.Unmarshal(body, &answer) // a body of another shape has neither field
	switch response.StatusCode {
	case http.StatusTooManyRequests:
		return true
	case http.StatusForbidden:
		if response.Header.Get("Retry-After") != "" || response.Header.Get("X-RateLimit-Remaining") == "0" {
			return true
		}
	}
	return speaksOfRateLimit(answer.Message) || slices.ContainsFunc(answer.Errors, func(e queryError) bool {
		return strings.HasPrefix(e.Type, "RATE_LIMIT") || speaksOfRateLimit(e.Message)
	})
}

// speaksOfRateLimit is needed because secondary limits have no code of their own.
func speaksOfRateLimit(message string) bool {
	message = strings.ToLower(message)
	return strings.Contains(message, "rate limit") || strings.Contains(message, "abuse detection") ||
		strings.Contains(message, "submitted too quickly")
}

// requestedWait measures from the server's own Date, so a wrong local clock does no harm.
func requestedWait(header http.Header) (wait time.Duration, given bool) {
	if seconds, err := strconv.ParseUint(header.Get("Retry-After"), 10, 31); err == nil {
		return time.Duration(seconds) * time.Second, true
	}
	now, err := http.ParseTime(header.Get("Date"))
	if err != nil {
		return 0, false
	}
	if until, err := http.ParseTime(header.Get("Retry-After")); err == nil {
		return max(until.Sub(now), 0), true
	}
	reset, err := strconv.ParseInt(header.Get("X-RateLimit-Reset"), 10, 64)
	if err != nil || header.Get("X-RateLimit-Remaining") != "0" {
		return 0, false
	}
	return max(time.Unix(reset, 0).Sub(now), 0) + time.Second, true
}
