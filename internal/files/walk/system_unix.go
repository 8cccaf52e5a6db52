//go:build unix

package walk

import (
	"cmp"
	"errors"
	"io"
	"io/fs"
	"os"

	"golang.org/x/sys/unix"
)

// retry repeats a call that a signal interrupted, which happens on network and FUSE filesystems.
func retry(call func() error) error {
	for {
		if err := call(); err == nil || !errors.Is(err, unix.EINTR) {
			return err
		}
	}
}

func openDescriptor(path string, flags int) (fd int, err error) {
	err = retry(func() (err error) {
		fd, err = open(path, unix.O_RDONLY|unix.O_CLOEXEC|unix.O_NONBLOCK|unix.O_NOCTTY|flags)
		return err
	})
	if err != nil {
		return -1, &fs.PathError{Op: "open", Path: path, Err: err}
	}
	return fd, nil
}

func statPath(path string, follow bool) (status, error) {
	if follow {
		return statAt(unix.AT_FDCWD, path, 0)
	}
	return statAt(unix.AT_FDCWD, path, unix.AT_SYMLINK_NOFOLLOW)
}

func statAt(dir int, name string, flags int) (status, error) {
	var raw unix.Stat_t
	if err := retry(func() error { return unix.Fstatat(dir, name, &raw, flags) }); err != nil {
		return status{}, err
	}
	return status{
		kind:       kindOfMode(uint64(raw.Mode)),
		hardLinked: raw.Nlink > 1,
		size:       raw.Size,
		modified:   raw.Mtim.Nano(),
		changed:    raw.Ctim.Nano(),
		device:     uint64(raw.Dev), //nolint:unconvert // narrower on macOS
		inode:      raw.Ino,
	}, nil
}

func kindOfMode(mode uint64) kind {
	switch mode & unix.S_IFMT {
	case 0:
		return kindUnknown
	case unix.S_IFREG:
		return kindFile
	case unix.S_IFDIR:
		return kindDir
	case unix.S_IFLNK:
		return kindSymlink
	}
	return kindSpecial
}

// regularFile is a bare descriptor: an os.File would cost more system calls than reading a small file does.
type regularFile struct {
	fd   int
	size int64
}

func openFollowing(path string, follow bool) (fd int, err error) {
	if follow {
		return openDescriptor(path, 0)
	}
	return openDescriptor(path, unix.O_NOFOLLOW)
}

// readAt takes three system calls, since a search makes a dozen such reads.
func readAt(path string, follow bool, buf []byte, offset int64) error {
	fd, err := openFollowing(path, follow)
	if err != nil {
		return err
	}
	defer unix.Close(fd)
	for done, n := 0, 0; done < len(buf); done += n {
		err := retry(func() (err error) {
			n, err = unix.Pread(fd, buf[done:], offset+int64(done))
			return err
		})
		if err != nil || n == 0 {
			return &fs.PathError{Op: "read", Path: path, Err: cmp.Or(err, io.EOF)}
		}
	}
	return nil
}

func openRegular(path string, follow bool) (regularFile, error) {
	fd, err := openFollowing(path, follow)
	if err != nil {
		return regularFile{}, err
	}
	var raw unix.Stat_t
	if err = retry(func() error { return unix.Fstat(fd, &raw) }); err == nil && raw.Mode&unix.S_IFMT != unix.S_IFREG {
		err = errNotRegular
	}
	if err != nil {
		_ = unix.Close(fd)
		return regularFile{}, &fs.PathError{Op: "open", Path: path, Err: err}
	}
	return regularFile{fd: fd, size: raw.Size}, nil
}

// read returns 0 at the end of the file.
func (f regularFile) read(buf []byte) (n int, err error) {
	err = retry(func() (err error) {
		n, err = unix.Read(f.fd, buf)
		return err
	})
	return n, err
}

func (f regularFile) close() { _ = unix.Close(f.fd) }

func (f regularFile) asOSFile(path string) *os.File { return os.NewFile(uintptr(f.fd), path) }
