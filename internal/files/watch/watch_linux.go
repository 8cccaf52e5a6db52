package watch

import (
	"encoding/binary"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"golang.org/x/sys/unix"
)

// IN_MODIFY sees writes through a descriptor that stays open; IN_CLOSE_WRITE, those through a memory map.
const events = unix.IN_MODIFY | unix.IN_CLOSE_WRITE | unix.IN_ATTRIB | unix.IN_CREATE | unix.IN_DELETE |
	unix.IN_MOVE | unix.IN_DELETE_SELF | unix.IN_MOVE_SELF | unix.IN_DONT_FOLLOW

type inotify struct {
	mu sync.Mutex
	fd int
	// The kernel has one watch for each inode, so the names under which it was added share an id.
	paths map[int32][]string
	buf   []byte
}

// New returns a watcher with no watches.
func New() (Watcher, error) {
	fd, err := unix.InotifyInit1(unix.IN_NONBLOCK | unix.IN_CLOEXEC)
	if err != nil {
		return nil, fmt.Errorf("cannot start inotify (see fs.inotify.max_user_instances): %w", err)
	}
	return &inotify{fd: fd, paths: map[int32][]string{}}, nil
}

func (w *inotify) Add(path string) (Watch, error) {
	var filesystem unix.Statfs_t
	if err := unix.Statfs(path, &filesystem); err != nil {
		return Watch{}, fmt.Errorf("cannot watch %s: %w", path, err)
	}
	if kind := uint32(filesystem.Type); !isLocal(kind) {
		return Watch{}, fmt.Errorf("%s is not on a local filesystem (type %#x)", path, kind)
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	added, err := unix.InotifyAddWatch(w.fd, path, events)
	if errors.Is(err, unix.ENOSPC) {
		return Watch{}, fmt.Errorf("out of inotify watches (raise fs.inotify.max_user_watches): %w", err)
	} else if err != nil {
		return Watch{}, fmt.Errorf("cannot watch %s: %w", path, err)
	}
	id := int32(added)
	w.paths[id] = append(w.paths[id], path)
	return Watch{id: id, path: path, First: len(w.paths[id]) == 1}, nil
}

// isLocal lists the filesystems that change only through this kernel. Network, FUSE and 9p mounts accept watches
// too, but stay silent about edits made at the other end.
func isLocal(kind uint32) bool {
	const zfs = 0x2fc12fc1
	switch kind {
	case unix.EXT4_SUPER_MAGIC, unix.XFS_SUPER_MAGIC, unix.BTRFS_SUPER_MAGIC, unix.F2FS_SUPER_MAGIC,
		unix.BCACHEFS_SUPER_MAGIC, unix.TMPFS_MAGIC, unix.RAMFS_MAGIC, unix.OVERLAYFS_SUPER_MAGIC, zfs:
		return true
	}
	return false
}

func (w *inotify) Remove(watch Watch) {
	w.mu.Lock()
	defer w.mu.Unlock()
	paths := w.paths[watch.id]
	switch i := slices.Index(paths, watch.path); {
	case i < 0:
	case len(paths) > 1:
		w.paths[watch.id] = slices.Delete(paths, i, i+1)
	default:
		delete(w.paths, watch.id)
		_, _ = unix.InotifyRmWatch(w.fd, uint32(watch.id)) // fails if the inode is gone, and the watch with it
	}
}

// Drain reads just what was queued when it began, so that a busy writer cannot keep it going.
func (w *inotify) Drain() ([]string, error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	queued, err := unix.IoctlGetUint32(w.fd, unix.TIOCINQ) // FIONREAD
	if err != nil || queued == 0 {
		return nil, err
	}
	w.buf = slices.Grow(w.buf[:0], int(queued))
	n, err := unix.Read(w.fd, w.buf[:queued])
	if err != nil {
		return nil, fmt.Errorf("reading inotify events: %w", err)
	}
	return w.decode(w.buf[:n])
}

// decode reads records of watch id, mask, cookie and name length (4 bytes each), then a name padded with zeros.
func (w *inotify) decode(records []byte) (changed []string, err error) {
	for len(records) > 0 {
		id, mask := int32(binary.NativeEndian.Uint32(records)), binary.NativeEndian.Uint32(records[4:])
		if mask&unix.IN_Q_OVERFLOW != 0 {
			return nil, ErrOverflow
		}
		end := unix.SizeofInotifyEvent + binary.NativeEndian.Uint32(records[12:])
		name := unix.ByteSliceToString(records[unix.SizeofInotifyEvent:end])
		for _, path := range w.paths[id] {
			if name != "" {
				path = strings.TrimSuffix(path, "/") + "/" + name
			}
			changed = append(changed, path)
		}
		records = records[end:]
	}
	return changed, nil
}

func (w *inotify) Close() error {
	w.mu.Lock()
	defer w.mu.Unlock()
	fd := w.fd
	w.fd = -1 // the number may be reused for another file
	return unix.Close(fd)
}
