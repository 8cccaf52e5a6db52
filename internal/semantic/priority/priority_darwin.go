package priority

import "golang.org/x/sys/unix"

func lower() {
	const thisThread, background = 3, 0x1000 // PRIO_DARWIN_THREAD and PRIO_DARWIN_BG
	_ = unix.Setpriority(thisThread, 0, background)
}
