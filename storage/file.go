package storage

import (
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"io/fs"
	"os"
	"slices"
	"sync/atomic"

	"github.com/edsrzf/mmap-go"
)

// A file is a body, a CRC-32C for each page of the body, and a trailer. Numbers are little-endian:
//
//	body      the sections end to end, a uint64 for the length of each, and a uint64 count of them
//	checksums uint32 per 4,096 bytes of body
//	trailer   uint64 length of the body, then the 8 bytes of fileMagic
//
// A page is checked when it is first read, so opening a large file costs next to nothing.
const (
	pageBytes    = 4096
	trailerBytes = 16
	fileMagic    = "sindexr1"
)

// ErrDamaged says that a stored file is not as it was written.
var ErrDamaged = errors.New("damaged index file")

func checksum(data []byte) uint32 { return crc32.Checksum(data, crc32.MakeTable(crc32.Castagnoli)) }

func pagesOf(bytes int) int { return (bytes + pageBytes - 1) / pageBytes }

// Content is what a file is made from: its sections, each in pieces to be joined.
type Content [][][]byte

// File is an immutable list of sections, mapped from disk or held in memory. It starts with one reference.
type File struct {
	sections   []Section
	references atomic.Int32
	damaged    atomic.Bool

	// The rest is unset for a file in memory.
	path      string
	info      fs.FileInfo
	mapping   mmap.MMap
	body      []byte
	checksums []byte
	checked   []atomic.Bool
}

// InMemory returns a file that holds a copy of content.
func InMemory(content Content) *File {
	f := new(File)
	f.references.Store(1)
	for _, pieces := range content {
		f.sections = append(f.sections, Section{data: slices.Concat(pieces...)})
	}
	return f
}

// OpenFile maps a file that [Store.WriteFile] wrote.
func OpenFile(path string) (*File, error) {
	handle, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer handle.Close()
	f := &File{path: path}
	f.references.Store(1)
	if f.info, err = handle.Stat(); err != nil {
		return nil, err
	}
	if f.info.Size() < trailerBytes {
		return nil, f.damage()
	}
	if f.mapping, err = mmap.Map(handle, mmap.RDONLY, 0); err != nil {
		return nil, fmt.Errorf("map %s: %w", path, err)
	}
	if err := Guard(f.readLayout); err != nil {
		f.Release()
		return nil, err
	}
	return f, nil
}

func (f *File) readLayout() error {
	end := len(f.mapping) - trailerBytes
	size := binary.LittleEndian.Uint64(f.mapping[end:])
	if string(f.mapping[end+8:]) != fileMagic || size < 8 || size > uint64(end) || int(size)+4*pagesOf(int(size)) != end {
		return f.damage()
	}
	f.body, f.checksums = f.mapping[:size], f.mapping[size:end]
	f.checked = make([]atomic.Bool, pagesOf(len(f.body)))
	body := Section{data: f.body, file: f}
	count := binary.LittleEndian.Uint64(body.Bytes(len(f.body)-8, 8))
	if count >= size/8 {
		return f.damage()
	}
	table, offset := len(f.body)-8-8*int(count), 0
	for i := range int(count) {
		length := binary.LittleEndian.Uint64(body.Bytes(table+8*i, 8))
		if length > uint64(table-offset) {
			return f.damage()
		}
		f.sections = append(f.sections, Section{data: f.body[offset : offset+int(length)], file: f, offset: offset})
		offset += int(length)
	}
	return nil
}

func (f *File) damage() error {
	f.damaged.Store(true)
	return fmt.Errorf("%w: %s", ErrDamaged, f.path)
}

// Reject declares the file damaged, for a reader inside [Guard] that cannot make sense of it. It does not return.
func (f *File) Reject() { panic(damagePanic{f.damage()}) }

// Sections returns the file's sections, in the order they were written.
func (f *File) Sections() []Section { return f.sections }

// Content returns the whole file, checked.
func (f *File) Content() Content {
	content := make(Content, len(f.sections))
	for i := range f.sections {
		content[i] = [][]byte{f.sections[i].All()}
	}
	return content
}

// Name returns the file's name in its store, or "" if it is in memory.
func (f *File) Name() string {
	if f.info == nil {
		return ""
	}
	return f.info.Name()
}

// Size returns the bytes that the file takes on disk.
func (f *File) Size() int64 { return int64(len(f.mapping)) }

// Damaged reports whether a reader has met damage in the file.
func (f *File) Damaged() bool { return f.damaged.Load() }

// Intact reports whether no damage has been met and nothing has changed or removed the file since it was opened.
func (f *File) Intact() bool {
	if f.info == nil {
		return true
	}
	now, err := os.Stat(f.path)
	return err == nil && !f.damaged.Load() && now.Size() == f.info.Size() && now.ModTime().Equal(f.info.ModTime())
}

// Retain adds a reference.
func (f *File) Retain() { f.references.Add(1) }

// Release drops a reference. The last one unmaps the file.
func (f *File) Release() {
	if f.references.Add(-1) == 0 && f.mapping != nil {
		f.dropAudit()
		_ = f.mapping.Unmap() // nothing can be done about a failure
	}
}
