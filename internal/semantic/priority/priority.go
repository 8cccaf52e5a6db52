// Package priority lets background work give way to everything else on the machine.
package priority

import "runtime"

// LowerThread gives the calling goroutine a thread of its own, with a low priority. The thread ends with the goroutine,
// so no other work inherits it. Where the system refuses, the goroutine runs as before.
func LowerThread() {
	runtime.LockOSThread()
	lower()
}
