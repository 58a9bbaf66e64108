// Package ahead starts work before its result is needed.
package ahead

import "sync"

// Start runs work on another goroutine, and returns what waits for its result. That may be called
// many times and from anywhere. A panic in work comes out of it.
func Start[T any](work func() (T, error)) (wait func() (T, error)) {
	wait = sync.OnceValues(work)
	go func() {
		defer func() { _ = recover() }()
		_, _ = wait()
	}()
	return wait
}
