package main

import (
	"runtime"
	"runtime/debug"
)

// heapFloor is how much a server allocates between two garbage collections, at least. The index is mapped, so the
// heap is tiny, and the collector would run every dozen searches. A block of this size is never touched, yet spaces
// the runs out; a higher GOGC would also multiply the peak of a large build.
const heapFloor = 16 << 20

// delayFirstCollection lets the heap reach twice heapFloor before it is first collected, which a short command and
// a server's start never do. The collector's usual pace holds from then on.
func delayFirstCollection() {
	const usualStart = 4 << 20 // at 100 percent
	usual := debug.SetGCPercent(100 * 2 * heapFloor / usualStart)
	runtime.AddCleanup(new(*byte), func(percent int) { debug.SetGCPercent(percent) }, usual)
}
