package socket

import (
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"sync"

	"golang.org/x/sys/unix"
)

// kinship is equal in processes that run the same build and see the same files, or empty if that cannot be told.
// A sandbox or a container has mounts of its own, so a server outside does not show a command what they hide.
var kinship = sync.OnceValue(func() string {
	mounts, linkErr := os.Readlink("/proc/self/ns/mnt")
	program, openErr := os.Open("/proc/self/exe")
	if linkErr != nil || openErr != nil {
		return ""
	}
	defer program.Close()
	start := make([]byte, 4096) // the headers, and the build's ID
	_, readErr := io.ReadFull(program, start)
	size, seekErr := program.Seek(0, io.SeekEnd)
	if errors.Join(readErr, seekErr) != nil {
		return ""
	}
	return fmt.Sprint(mounts, size, string(start))
})

func isSameUser(conn *net.UnixConn) (same bool) {
	raw, err := conn.SyscallConn()
	return err == nil && raw.Control(func(fd uintptr) {
		peer, err := unix.GetsockoptUcred(int(fd), unix.SOL_SOCKET, unix.SO_PEERCRED)
		same = err == nil && int(peer.Uid) == os.Geteuid()
	}) == nil && same
}
