package ghsource

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"net/url"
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

// setback is a failure that may pass.
type setback struct {
	reason    string
	rateLimit bool
	// timeout is set where a smaller query may succeed.
	timeout   bool
	wait      time.Duration
	waitGiven bool
}

func (s *setback) Error() string { return s.reason }

func (s *setback) pause(retries int) time.Duration {
	switch {
	case s.waitGiven:
		return s.wait
	case s.rateLimit:
		return firstLimitWait << retries
	}
	return firstFaultWait << retries
}

// asSetback returns nil for a success, and for a failure that would only repeat.
func asSetback(err error) *setback {
	if problem, ok := errors.AsType[*setback](err); ok {
		return problem
	}
	if _, untrusted := errors.AsType[*tls.CertificateVerificationError](err); untrusted {
		return nil
	}
	if network, ok := errors.AsType[*url.Error](err); ok {
		return &setback{reason: fmt.Sprintf("GitHub is out of reach (%v)", network.Err), timeout: network.Timeout()}
	}
	return nil
}

// retry repeats a whole operation rather than its HTTP request, so that a query
// can shrink and a write can first look whether it was stored after all.
func (c *Client) retry(ctx context.Context, attempt func() error) error {
	var waited time.Duration
	for retries := 0; ; retries++ {
		err := attempt()
		if err != nil && ctx.Err() != nil {
			return ctx.Err()
		}
		problem := asSetback(err)
		if problem == nil {
			return err
		}
		if retries == maxRetries {
			return fmt.Errorf("%s, still after %d attempts; try again later", problem.reason, retries+1)
		}
		pause := problem.pause(retries)
		if waited += pause; waited > maxWait {
			return fmt.Errorf("%s; try again in %s", problem.reason, pause)
		}
		if c.onWait != nil {
			c.onWait(problem.reason, pause)
		}
		if err := c.sleep(ctx, pause); err != nil {
			return err
		}
	}
}

func sleep(ctx context.Context, d time.Duration) error {
	select {
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(d):
		return nil
	}
}
