//go:build unix

package walk

import (
	"io"
	"path"

	"golang.org/x/sys/unix"
)

// openListed opens what was listed as a regular file: by its name alone if its folder is open, which is much quicker.
func openListed(folder *dirReader, location string) (_ io.ReadSeekCloser, err error) {
	var fd int
	if folder == nil {
		fd, err = openDescriptor(location, unix.O_NOFOLLOW)
	} else {
		err = retry(func() (err error) {
			fd, err = unix.Openat(folder.fd, path.Base(location), unix.O_RDONLY|unix.O_CLOEXEC|unix.O_NONBLOCK|unix.O_NOCTTY|unix.O_NOFOLLOW, 0)
			return err
		})
	}
	return descriptor(fd), err
}

// descriptor saves the system calls that an os.File makes.
type descriptor int

func (d descriptor) Read(p []byte) (int, error) {
	n, err := regularFile{fd: int(d)}.read(p)
	if n == 0 && len(p) > 0 {
		return 0, io.EOF
	}
	return max(n, 0), err
}

func (d descriptor) Seek(offset int64, whence int) (int64, error) {
	return unix.Seek(int(d), offset, whence)
}

func (d descriptor) Close() error { return unix.Close(int(d)) }
