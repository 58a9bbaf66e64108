// Package api is what the clients of all forges share: retries, rate limits, paging,
// writes that take effect once, and the wording of refusals.
package api

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"sync"
	"time"
)

const (
	maxRetries = 4
	// firstFaultWait doubles each time, so a lasting fault is reported after 7.5 s.
	firstFaultWait = 500 * time.Millisecond
	// firstLimitWait is what GitHub asks for where its answer names no time.
	firstLimitWait = time.Minute
	// maxWait bounds the sum of the pauses for one request.
	maxWait = 10 * time.Minute
)

// Session is the use of one repository's API.
type Session struct {
	// Forge and Repository name them in messages, such as "GitHub" and "owner/name".
	Forge, Repository string
	// OnWait, if set, is called before each pause for a rate limit or a retry.
	OnWait func(reason string, d time.Duration)
	// Sleep, if set, takes the pauses in place of the clock.
	Sleep func(context.Context, time.Duration) error

	// telling keeps parallel requests from calling OnWait at once.
	telling sync.Mutex
}

// TemporaryError is a failure that is worth a retry.
type TemporaryError struct {
	Reason    string
	RateLimit bool
	// Timeout is set where a smaller request may succeed.
	Timeout bool
	// retryAfter is nil unless the server named a time.
	retryAfter *time.Duration
	// firstWait, if set, replaces firstFaultWait.
	firstWait time.Duration
}

// Temporary returns a failure that is retried when the response's headers say, or else after firstWait, which doubles.
func Temporary(reason string, header http.Header, firstWait time.Duration) *TemporaryError {
	problem := &TemporaryError{Reason: reason, firstWait: firstWait}
	if wait, given := requestedWait(header); given {
		problem.retryAfter = &wait
	}
	return problem
}

func (e *TemporaryError) Error() string { return e.Reason }

func (e *TemporaryError) pause(retries int) time.Duration {
	switch {
	case e.retryAfter != nil:
		return *e.retryAfter
	case e.RateLimit:
		return firstLimitWait << retries
	}
	return cmp.Or(e.firstWait, firstFaultWait) << retries
}

// temporary returns nil for a success, and for a failure that would only repeat.
func (s *Session) temporary(err error) *TemporaryError {
	if problem, ok := errors.AsType[*TemporaryError](err); ok {
		return problem
	}
	if _, untrusted := errors.AsType[*tls.CertificateVerificationError](err); untrusted || Status(err) != 0 {
		return nil
	}
	if network, ok := errors.AsType[*url.Error](err); ok {
		reason := fmt.Sprintf("%s is out of reach (%v)", s.Forge, network.Err)
		return &TemporaryError{Reason: reason, Timeout: network.Timeout()}
	}
	return nil
}

// TimedOut reports whether a smaller request may succeed where this one failed.
func (s *Session) TimedOut(err error) bool {
	problem := s.temporary(err)
	return problem != nil && problem.Timeout
}

// Retry repeats a whole operation rather than its HTTP request, so that a query
// can shrink and a write can first look whether it was stored after all.
func (s *Session) Retry(ctx context.Context, attempt func() error) error {
	var waited time.Duration
	for retries := 0; ; retries++ {
		err := attempt()
		if err != nil && ctx.Err() != nil {
			return ctx.Err()
		}
		problem := s.temporary(err)
		if problem == nil {
			return err
		}
		if retries == maxRetries {
			return fmt.Errorf("%s, still after %d attempts; try again later", problem.Reason, retries+1)
		}
		pause := problem.pause(retries)
		if waited += pause; waited > maxWait {
			return fmt.Errorf("%s; try again in %s", problem.Reason, pause)
		}
		if err := s.wait(ctx, problem.Reason, pause); err != nil {
			return err
		}
	}
}

// wait pauses, and first tells OnWait why.
func (s *Session) wait(ctx context.Context, reason string, d time.Duration) error {
	if s.OnWait != nil {
		s.telling.Lock()
		s.OnWait(reason, d)
		s.telling.Unlock()
	}
	if s.Sleep != nil {
		return s.Sleep(ctx, d)
	}
	select {
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(d):
		return nil
	}
}

// Call makes a request that is safe to repeat. R is the response type of the forge's Go client.
func Call[T, R any](ctx context.Context, s *Session, request func() (T, R, error)) (result T, err error) {
	err = s.Retry(ctx, func() (err error) {
		result, _, err = request()
		return err
	})
	return result, err
}

// Find is Call for something that may not exist, in which case it returns nil.
func Find[T, R any](ctx context.Context, s *Session, request func() (*T, R, error)) (*T, error) {
	found, err := Call(ctx, s, request)
	if err != nil {
		return nil, IgnoreNotFound(err)
	}
	return found, nil
}
