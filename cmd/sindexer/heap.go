package main

import (
	"runtime"
	"runtime/debug"
)

// delayFirstCollection lets the heap reach 32 MB before it is first collected; the collector's usual pace holds from
// then on. That saves a fifth of the CPU time of indexing a small repository (Click), and unlike a higher GOGC it does
// not multiply the peak memory of a large build.
func delayFirstCollection() {
	const start, usualStart = 32 << 20, 4 << 20 // the latter at 100 percent
	usual := debug.SetGCPercent(100 * start / usualStart)
	runtime.AddCleanup(new(*byte), func(percent int) { debug.SetGCPercent(percent) }, usual)
}
