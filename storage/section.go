package storage

import (
	"encoding/binary"
	"fmt"
	"runtime"
	"runtime/debug"
)

// Section is a range of a file. Read it only inside [Guard].
type Section struct {
	data   []byte
	file   *File // nil in memory, where there is nothing to check
	offset int
}

// Len returns the section's length.
func (s *Section) Len() int { return len(s.data) }

// All returns the whole section.
func (s *Section) All() []byte { return s.Bytes(0, len(s.data)) }

// Bytes returns part of the section, after checking the pages that it lies on.
func (s *Section) Bytes(offset, length int) []byte {
	if f := s.file; f != nil {
		if uint(offset) > uint(len(s.data)) || uint(length) > uint(len(s.data)-offset) {
			f.Reject()
		}
		start := uint(s.offset + offset)
		for page := start / pageBytes; page*pageBytes < start+uint(length); page++ {
			if !f.checked[page].Load() {
				f.check(int(page))
			}
		}
	}
	return s.data[offset : offset+length : offset+length]
}

type damagePanic struct{ error }

func (f *File) check(page int) {
	data := f.body[page*pageBytes : min((page+1)*pageBytes, len(f.body))]
	if checksum(data) != binary.LittleEndian.Uint32(f.checksums[4*page:]) {
		f.Reject()
	}
	f.checked[page].Store(true)
}

// Guard runs read, and returns an error that wraps ErrDamaged if it meets a page that fails its checksum or that has
// been cut off its file, or trips over a file that fails its [File.SetAudit].
// That spares every access to a section an error path of its own.
func Guard(read func() error) (err error) {
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer func() {
		switch cause := recover().(type) {
		case nil:
		case damagePanic:
			err = cause.error
		case interface {
			runtime.Error
			Addr() uintptr
		}:
			err = fmt.Errorf("%w: %w", ErrDamaged, cause)
		case runtime.Error:
			if err = audit(); err == nil {
				panic(cause)
			}
		default:
			panic(cause)
		}
	}()
	return read()
}
