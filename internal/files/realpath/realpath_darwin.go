package realpath

import (
	"path/filepath"
	"runtime"
	"unsafe"

	"golang.org/x/sys/unix"
)

// resolve asks the kernel for a folder's path, since macOS also accepts it in other cases and other Unicode forms.
func resolve(path string) (string, error) {
	descriptor, err := unix.Open(path, unix.O_RDONLY|unix.O_DIRECTORY|unix.O_CLOEXEC, 0)
	if err != nil { // a file, which is not to be opened since it may be a device
		return filepath.EvalSymlinks(path)
	}
	defer unix.Close(descriptor)
	buffer := new([unix.PathMax]byte)
	var pinner runtime.Pinner // the call takes the address as a plain number
	pinner.Pin(buffer)
	defer pinner.Unpin()
	_, err = unix.FcntlInt(uintptr(descriptor), unix.F_GETPATH, int(uintptr(unsafe.Pointer(buffer))))
	return unix.ByteSliceToString(buffer[:]), err
}
