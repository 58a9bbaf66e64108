package api

import (
	"context"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/relnotes/relnotes/internal/base/sliceutil"
)

const (
	pageSize = 100
	// parallelReads is for the forges that have no batches. It is far below what their limits allow.
	parallelReads = 4
)

// Page asks for the page of a list with the given number, from 1, and says whether to read the next.
type Page[T any] func(number, size int) (items []T, more bool, err error)

// List reads a list. With an error it returns the pages that came before. After a time-out it starts
// again with pages of half the size: a server may cap the size, so pages of two sizes can't be joined.
func List[T any](ctx context.Context, s *Session, page Page[T]) (all []T, err error) {
	number, size := 1, pageSize
	for more := true; more && err == nil; {
		err = s.Retry(ctx, func() error {
			items, hasNext, err := page(number, size)
			if err == nil {
				all, number, more = append(all, items...), number+1, hasNext
			} else if s.TimedOut(err) && size > 1 {
				all, number, size = nil, 1, size/2
			}
			return err
		})
	}
	return all, err
}

// Each asks about each key once, a few at a time. A key for which ask returns nil is left out.
func Each[K int | string, V any](
	ctx context.Context, keys []K, ask func(context.Context, K) (*V, error),
) (map[K]V, error) {
	var mu sync.Mutex
	found := map[K]V{}
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(parallelReads)
	for _, key := range sliceutil.SortedSet(keys) {
		group.Go(func() error {
			value, err := ask(ctx, key)
			if value != nil {
				mu.Lock()
				defer mu.Unlock()
				found[key] = *value
			}
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	return found, nil
}

// Last returns a list's last item, or the zero value.
func Last[T any](items []T, err error) (last T, _ error) {
	if len(items) > 0 {
		last = items[len(items)-1]
	}
	return last, err
}

// Value returns what an answer's optional field holds, or the zero value.
func Value[T any](optional *T) (value T) {
	if optional != nil {
		value = *optional
	}
	return value
}
