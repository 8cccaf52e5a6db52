package walk

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
)

var (
	errNotRegular  = errors.New("not a regular file")
	errOutsideRoot = errors.New("not a path inside the root")
)

// Open opens a listed file for reading. It refuses anything but a regular file, never waits on a pipe, and follows
// a symlink only if told to: on Linux anywhere in the path, elsewhere at its end.
func Open(root, rel string, followSymlinks bool) (*os.File, error) {
	path, err := locate(root, rel)
	if err != nil {
		return nil, err
	}
	file, err := openRegular(path, followSymlinks)
	if err != nil {
		return nil, err
	}
	return file.asOSFile(path), nil
}

// ReadFile reads what Open would open, in four system calls, into buf's memory, which it grows as needed. A file
// of more than limit bytes gives ErrTooLarge; 0 means no limit. After an error the result is empty but reusable.
func ReadFile(root, rel string, followSymlinks bool, buf []byte, limit int64) ([]byte, error) {
	path, err := locate(root, rel)
	if err != nil {
		return buf[:0], err
	}
	return readRegular(path, followSymlinks, buf, limit)
}

// ReadAt fills buf from an offset of a listed file, and fails if the file ends sooner or cannot seek, as a pipe cannot.
func ReadAt(root, rel string, followSymlinks bool, buf []byte, offset int64) error {
	path, err := locate(root, rel)
	if err != nil {
		return err
	}
	return readAt(path, followSymlinks, buf, offset)
}

func locate(root, rel string) (string, error) {
	if !filepath.IsLocal(rel) {
		return "", &fs.PathError{Op: "open", Path: rel, Err: errOutsideRoot}
	}
	return inside(root, filepath.FromSlash(rel)), nil
}

// inside joins two paths that are already clean.
func inside(dir, name string) string {
	if dir != "" && os.IsPathSeparator(dir[len(dir)-1]) {
		return dir + name
	}
	return dir + string(filepath.Separator) + name
}

func readRegular(path string, follow bool, buf []byte, limit int64) ([]byte, error) {
	buf = buf[:0]
	file, err := openRegular(path, follow)
	if err != nil {
		return buf, err
	}
	defer file.close()
	for size := file.size; limit <= 0 || size <= limit; size = max(size, int64(len(buf))) {
		// With room to spare, a read that stops at the known size has reached the end.
		buf = slices.Grow(buf, int(size)-len(buf)+1)
		n, err := file.read(buf[len(buf):cap(buf)])
		if err != nil {
			return buf[:0], &fs.PathError{Op: "read", Path: path, Err: err}
		}
		if buf = buf[:len(buf)+n]; n == 0 || int64(len(buf)) == file.size {
			return buf, nil
		}
	}
	return buf[:0], &fs.PathError{Op: "read", Path: path, Err: ErrTooLarge}
}
