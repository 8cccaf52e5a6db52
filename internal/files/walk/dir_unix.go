//go:build unix && !linux

package walk

import (
	"os"

	"golang.org/x/sys/unix"
)

func open(path string, flags int) (int, error) { return unix.Open(path, flags, 0) }

// dirReader lists one folder after another, reusing its memory.
type dirReader struct {
	fd      int
	file    *os.File
	entries []entry
}

// list opens a folder and returns its entries, which are valid until the next call. After a success, call close.
func (d *dirReader) list(dir, prefix string) (_ []entry, err error) {
	if d.fd, err = openDescriptor(dir, unix.O_DIRECTORY|unix.O_NOFOLLOW); err != nil {
		return nil, err
	}
	d.file = os.NewFile(uintptr(d.fd), dir)
	names, err := d.file.Readdirnames(-1)
	if err != nil {
		d.close()
		return nil, err
	}
	d.entries = d.entries[:0]
	for _, name := range names {
		d.entries = append(d.entries, entry{path: prefix + name})
	}
	return d.entries, nil
}

// stat examines an entry of the open folder.
func (d *dirReader) stat(name string) (status, error) {
	return statAt(d.fd, name, unix.AT_SYMLINK_NOFOLLOW)
}

func (d *dirReader) close() { _ = d.file.Close() }
