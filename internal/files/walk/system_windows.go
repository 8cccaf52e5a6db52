package walk

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"unsafe"

	"golang.org/x/sys/windows"
)

// openHandle shares every right, so that editors can save, rename and delete while the file is open.
func openHandle(path string, access uint32, follow bool) (windows.Handle, error) {
	name, err := windows.UTF16PtrFromString(extendedPath(path))
	if err != nil {
		return 0, &fs.PathError{Op: "open", Path: path, Err: err}
	}
	flags := uint32(windows.FILE_FLAG_BACKUP_SEMANTICS)
	if !follow {
		flags |= windows.FILE_FLAG_OPEN_REPARSE_POINT
	}
	const share = windows.FILE_SHARE_READ | windows.FILE_SHARE_WRITE | windows.FILE_SHARE_DELETE
	handle, err := windows.CreateFile(name, access, share, nil, windows.OPEN_EXISTING, flags, 0)
	if err != nil {
		return 0, &fs.PathError{Op: "open", Path: path, Err: err}
	}
	return handle, nil
}

// extendedPath lifts the limit of 260 characters, and keeps a file named "con" or "nul" from meaning a device.
func extendedPath(path string) string {
	switch path = filepath.Clean(path); {
	case !filepath.IsAbs(path), strings.HasPrefix(path, `\\?\`), strings.HasPrefix(path, `\\.\`):
		return path
	case strings.HasPrefix(path, `\\`):
		return `\\?\UNC` + path[1:]
	}
	return `\\?\` + path
}

// fileTimes are in units of 100 ns since 1601, in the order in which the system's records have them.
type fileTimes struct{ created, accessed, modified, changed int64 }

func newStatus(times fileTimes, attributes, reparseTag uint32, size int64, id uint64) status {
	const unixEpoch, nameSurrogate, unixSocket = 116444736000000000, 0x20000000, 0x80000023
	s := status{kind: kindFile, size: size, inode: id}
	s.modified, s.changed = (times.modified-unixEpoch)*100, (times.changed-unixEpoch)*100
	// Other reparse points, such as those of cloud drives, stand for ordinary files and folders.
	switch reparse := attributes&windows.FILE_ATTRIBUTE_REPARSE_POINT != 0; {
	case reparse && reparseTag&nameSurrogate != 0:
		s.kind = kindSymlink
	case reparse && reparseTag == unixSocket:
		s.kind = kindSpecial
	case attributes&windows.FILE_ATTRIBUTE_DIRECTORY != 0:
		s.kind = kindDir
	}
	return s
}

func query[T any](handle windows.Handle, class uint32, into *T) error {
	return windows.GetFileInformationByHandleEx(handle, class, (*byte)(unsafe.Pointer(into)), uint32(unsafe.Sizeof(*into)))
}

func statPath(path string, follow bool) (status, error) {
	handle, err := openHandle(path, windows.FILE_READ_ATTRIBUTES, follow)
	if err != nil {
		return status{}, err
	}
	defer windows.CloseHandle(handle)
	return statHandle(handle)
}

func statHandle(handle windows.Handle) (status, error) {
	var info windows.ByHandleFileInformation
	var basic struct {
		times         fileTimes
		attributes, _ uint32
	}
	var reparse struct{ attributes, tag uint32 }
	err := errors.Join(windows.GetFileInformationByHandle(handle, &info), query(handle, windows.FileBasicInfo, &basic))
	if basic.attributes&windows.FILE_ATTRIBUTE_REPARSE_POINT != 0 {
		err = errors.Join(err, query(handle, windows.FileAttributeTagInfo, &reparse))
	}
	size := int64(info.FileSizeHigh)<<32 | int64(info.FileSizeLow)
	id := uint64(info.FileIndexHigh)<<32 | uint64(info.FileIndexLow)
	return newStatus(basic.times, basic.attributes, reparse.tag, size, id), err
}

type regularFile struct {
	file *os.File
	size int64
}

// openRegular looks before it opens: a handle on the reparse point itself would not read a cloud file's content.
func openRegular(path string, follow bool) (regularFile, error) {
	s, err := statPath(path, follow)
	if err != nil {
		return regularFile{}, err
	}
	if s.kind != kindFile {
		return regularFile{}, &fs.PathError{Op: "open", Path: path, Err: errNotRegular}
	}
	handle, err := openHandle(path, windows.GENERIC_READ, true)
	if err != nil {
		return regularFile{}, err
	}
	return regularFile{file: os.NewFile(uintptr(handle), path), size: s.size}, nil
}

func readAt(path string, follow bool, buf []byte, offset int64) error {
	f, err := openRegular(path, follow)
	if err != nil {
		return err
	}
	defer f.close()
	_, err = f.file.ReadAt(buf, offset)
	return err
}

// read returns 0 at the end of the file.
func (f regularFile) read(buf []byte) (int, error) {
	n, err := f.file.Read(buf)
	if errors.Is(err, io.EOF) {
		return 0, nil
	}
	return n, err
}

func (f regularFile) close() { _ = f.file.Close() }

func (f regularFile) asOSFile(string) *os.File { return f.file }
