package walk

import (
	"encoding/binary"
	"errors"
	"io/fs"
	"syscall"
	"time"

	"github.com/cespare/xxhash/v2"
)

type kind uint8

const (
	kindUnknown kind = iota
	kindFile
	kindDir
	kindSymlink
	kindSpecial
)

// status is what the system says about a file.
type status struct {
	kind              kind
	hardLinked        bool
	size              int64
	modified, changed int64 // nanoseconds since 1970
	device, inode     uint64
}

// entry is a name in a folder. Unless complete, only the kind of its status is filled in, and perhaps not that.
type entry struct {
	path     string // the folder's prefix, then the name
	complete bool
	status
}

// How long after a change another one may still get the same timestamp.
const (
	fineTick   = 50 * time.Millisecond
	coarseTick = 2*time.Second + fineTick
	// clockLead allows for changes made since the clock was read, and for a file server whose clock is ahead.
	clockLead = 10 * time.Second
)

// stamp returns File.Stamp. The clock must have been read before the status was.
func (s *status) stamp(now time.Time) uint64 {
	if isRecent(s.modified, now) || isRecent(s.changed, now) {
		return 0
	}
	return Stamp(s.size, s.modified, s.changed, s.inode)
}

// Stamp returns the File.Stamp of a file with a certain status. Times are in nanoseconds since 1970.
func Stamp(size, modified, changed int64, inode uint64) uint64 {
	var fields [32]byte
	for i, field := range [...]uint64{uint64(size), uint64(modified), uint64(changed), inode} {
		binary.LittleEndian.PutUint64(fields[8*i:], field)
	}
	return max(1, xxhash.Sum64(fields[:]))
}

// Stat returns what git compares to see whether a file has changed. It fails with [fs.ErrNotExist] if the path is gone or
// is now a folder.
func Stat(root, rel string) (size, modified, changed int64, err error) {
	path, err := locate(root, rel)
	if err != nil {
		return 0, 0, 0, err
	}
	s, err := statPath(path, false)
	if isGone(err) || s.kind == kindDir {
		err = fs.ErrNotExist
	}
	return s.size, s.modified, s.changed, err
}

func isRecent(timestamp int64, now time.Time) bool {
	age := time.Duration(now.UnixNano() - timestamp)
	if timestamp%int64(time.Second) == 0 {
		return -clockLead < age && age < coarseTick
	}
	return -clockLead < age && age < fineTick
}

// isGone reports whether err means that a path no longer exists, as opposed to being unreadable.
func isGone(err error) bool {
	return errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR)
}
