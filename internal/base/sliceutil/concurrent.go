package sliceutil

import (
	"runtime"
	"sync"
	"sync/atomic"
)

// EachConcurrently calls visit with every item and its index, on all cores and in no certain order.
func EachConcurrently[E any](items []E, visit func(int, E)) {
	var taken atomic.Int64
	work := func() {
		for i := int(taken.Add(1)) - 1; i < len(items); i = int(taken.Add(1)) - 1 {
			visit(i, items[i])
		}
	}
	var others sync.WaitGroup
	for range min(len(items), runtime.GOMAXPROCS(0)) - 1 {
		others.Go(work)
	}
	work()
	others.Wait()
}
