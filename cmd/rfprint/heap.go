package main

import (
	"runtime"
	"runtime/debug"
)

// delayCollection lets the heap grow to four times the runtime's 4 MB before it is first
// collected. Workers' buffers alone would set off three collections in a short run.
func delayCollection() {
	usual := debug.SetGCPercent(-1)
	debug.SetGCPercent(4 * usual)
	runtime.AddCleanup(new([64]byte), func(percent int) { debug.SetGCPercent(percent) }, usual)
}
