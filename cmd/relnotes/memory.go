package main

import (
	"runtime"
	"runtime/debug"
)

// delayFirstCollection lets the heap reach 16 MB, not 4, before the garbage collector
// first runs. Most runs end before that, and larger ones go on at the usual pace.
func delayFirstCollection() {
	usual := debug.SetGCPercent(400)
	runtime.AddCleanup(new([16]byte), func(percent int) { debug.SetGCPercent(percent) }, usual)
}
