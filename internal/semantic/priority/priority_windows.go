package priority

import "golang.org/x/sys/windows"

func lower() {
	belowNormal := -1
	_, _, _ = windows.NewLazySystemDLL("kernel32.dll").NewProc("SetThreadPriority").Call(uintptr(windows.CurrentThread()), uintptr(belowNormal))
}
