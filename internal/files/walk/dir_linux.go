package walk

import (
	"bytes"
	"encoding/binary"
	"errors"
	"strings"

	"golang.org/x/sys/unix"
)

// open extends O_NOFOLLOW to the whole path, so that a folder which has become a link since it was listed does not
// lead out of the root. Kernels before 5.6, and some sandboxes, do not offer that.
func open(path string, flags int) (int, error) {
	if flags&unix.O_NOFOLLOW != 0 {
		fd, err := unix.Openat2(unix.AT_FDCWD, path, &unix.OpenHow{Flags: uint64(flags | unix.O_LARGEFILE), Resolve: unix.RESOLVE_NO_SYMLINKS})
		if !errors.Is(err, unix.ENOSYS) && !errors.Is(err, unix.EPERM) {
			return fd, err
		}
	}
	return unix.Open(path, flags, 0)
}

// dirReader lists one folder after another, reusing its memory.
type dirReader struct {
	fd      int
	buf     [32 << 10]byte
	entries []entry
}

// list opens a folder and returns its entries, which are valid until the next call. After a success, call close.
func (d *dirReader) list(dir, prefix string) (_ []entry, err error) {
	if d.fd, err = openDescriptor(dir, unix.O_DIRECTORY|unix.O_NOFOLLOW); err != nil {
		return nil, err
	}
	d.entries = d.entries[:0]
	for {
		var n int
		err := retry(func() (err error) {
			n, err = unix.Getdents(d.fd, d.buf[:])
			return err
		})
		if err != nil {
			d.close()
			return nil, err
		}
		if n == 0 {
			return d.entries, nil
		}
		d.decode(d.buf[:n], prefix)
	}
}

// The offsets in a linux_dirent64.
const (
	direntLength = 16
	direntType   = 18
	direntName   = 19
)

// decode puts the paths of all records into one allocation.
func (d *dirReader) decode(records []byte, prefix string) {
	size := 0
	for rest := records; len(rest) > 0; {
		length := int(binary.NativeEndian.Uint16(rest[direntLength:]))
		size, rest = size+len(prefix)+length-direntName, rest[length:]
	}
	var paths strings.Builder
	paths.Grow(size)
	for ; len(records) > 0; records = records[binary.NativeEndian.Uint16(records[direntLength:]):] {
		name, _, _ := bytes.Cut(records[direntName:], []byte{0})
		if string(name) == "." || string(name) == ".." {
			continue
		}
		start := paths.Len()
		paths.WriteString(prefix)
		paths.Write(name)
		kind := kindOfMode(uint64(records[direntType]) << 12) // the type is the top of the mode
		d.entries = append(d.entries, entry{path: paths.String()[start:], status: status{kind: kind}})
	}
}

// stat examines an entry of the open folder.
func (d *dirReader) stat(name string) (status, error) {
	return statAt(d.fd, name, unix.AT_SYMLINK_NOFOLLOW)
}

func (d *dirReader) close() { _ = unix.Close(d.fd) }
