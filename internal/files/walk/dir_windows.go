package walk

import (
	"errors"
	"os"
	"path/filepath"
	"unsafe"

	"golang.org/x/sys/windows"
)

// dirReader lists one folder after another, reusing its memory.
type dirReader struct {
	buf     [8 << 10]uint64 // records are aligned to 8 bytes
	dir     string
	entries []entry
}

// dirRecord is FILE_ID_BOTH_DIR_INFO, which unlike os.ReadDir gives the change time without opening each file.
type dirRecord struct {
	next, _                uint32
	times                  fileTimes
	size, _                int64
	attributes, nameLength uint32
	reparseTag             uint32
	_                      [13]uint16 // the short name and its length
	id                     uint64
	name                   [1]uint16
}

// list returns a folder's entries, which are valid until the next call. After a success, call close.
func (d *dirReader) list(dir, prefix string) ([]entry, error) {
	handle, err := openHandle(dir, windows.FILE_LIST_DIRECTORY, true)
	if err != nil {
		return nil, err
	}
	defer windows.CloseHandle(handle)
	d.dir, d.entries = dir, d.entries[:0]
	for {
		switch err := query(handle, windows.FileIdBothDirectoryInfo, &d.buf); {
		case err == nil:
			d.decode(prefix)
		case errors.Is(err, windows.ERROR_NO_MORE_FILES):
			return d.entries, nil
		default:
			return d.listNames(prefix)
		}
	}
}

func (d *dirReader) decode(prefix string) {
	for record := (*dirRecord)(unsafe.Pointer(&d.buf)); ; {
		if name := windows.UTF16ToString(unsafe.Slice(&record.name[0], record.nameLength/2)); name != "." && name != ".." {
			s := newStatus(record.times, record.attributes, record.reparseTag, record.size, record.id)
			d.entries = append(d.entries, entry{path: prefix + name, complete: true, status: s})
		}
		if record.next == 0 {
			return
		}
		record = (*dirRecord)(unsafe.Add(unsafe.Pointer(record), record.next))
	}
}

// listNames serves the filesystems that have no file ids.
func (d *dirReader) listNames(prefix string) ([]entry, error) {
	found, err := os.ReadDir(d.dir)
	d.entries = d.entries[:0]
	for _, e := range found {
		d.entries = append(d.entries, entry{path: prefix + e.Name()})
	}
	return d.entries, err
}

// stat examines an entry of the folder last listed.
func (d *dirReader) stat(name string) (status, error) {
	return statPath(filepath.Join(d.dir, name), false)
}

// close has nothing to do: a handle is not kept, since it would block the renaming of the folders above.
func (d *dirReader) close() {}
