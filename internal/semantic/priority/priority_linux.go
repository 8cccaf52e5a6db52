package priority

import "golang.org/x/sys/unix"

// lower stops short of the lowest priority, since the collector sometimes has to wait for this thread. The main thread
// is spared: it outlives its goroutine, and tools report its priority as the process's.
func lower() {
	const niceness = 10
	if thread := unix.Gettid(); thread != unix.Getpid() {
		_ = unix.Setpriority(unix.PRIO_PROCESS, thread, niceness)
	}
}
