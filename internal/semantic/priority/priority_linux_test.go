package priority

import (
	"testing"

	"golang.org/x/sys/unix"
)

func niceness() int {
	raw, _ := unix.Getpriority(unix.PRIO_PROCESS, unix.Gettid())
	return 20 - raw
}

func TestOnlyTheCallersThreadIsLowered(t *testing.T) {
	before, lowered := niceness(), make(chan int)
	for range 2 { // the first may get the main thread
		go func() {
			LowerThread()
			lowered <- niceness()
		}()
	}
	if got := max(<-lowered, <-lowered); got < 10 || niceness() != before {
		t.Errorf("the worker has %d, and its caller went from %d to %d", got, before, niceness())
	}
}
