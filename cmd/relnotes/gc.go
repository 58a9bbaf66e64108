package main

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

// paceCollector replaces Go's rule for how much garbage may pile up: as much as is live. That collects
// several times in a run of a few milliseconds, and doubles a large heap.
func paceCollector() {
	if os.Getenv("GOGC") == "" {
		allowGarbage(0)
	}
}

// allowGarbage sets the amount until the next collection, and runs again after that.
func allowGarbage(live uint64) {
	const least, plenty, smallestHeap = 32 << 20, 90 << 20, 4 << 20
	live = max(live, smallestHeap)
	debug.SetGCPercent(int(100 * max(least, min(live, plenty), live/2) / live))
	runtime.AddCleanup(new([64]byte), func(sample []metrics.Sample) {
		metrics.Read(sample)
		allowGarbage(sample[0].Value.Uint64())
	}, []metrics.Sample{{Name: "/gc/heap/live:bytes"}})
}
