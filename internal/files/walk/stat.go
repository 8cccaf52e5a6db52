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
	var fields [32]byte
	for i, field := range [...]uint64{uint64(s.size), uint64(s.modified), uint64(s.changed), s.inode} {
		binary.LittleEndian.PutUint64(fields[8*i:], field)
	}
	return max(1, xxhash.Sum64(fields[:]))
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
