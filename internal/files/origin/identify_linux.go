package origin

import (
	"encoding/hex"

	"golang.org/x/sys/unix"
)

func identify(path string) (id, error) {
	var extended unix.Statx_t
	err := unix.Statx(unix.AT_FDCWD, path, unix.AT_SYMLINK_NOFOLLOW, unix.STATX_INO|unix.STATX_BTIME, &extended)
	if err == nil && extended.Mask&unix.STATX_BTIME != 0 {
		return id{Inode: extended.Ino, Born: extended.Btime.Sec*1e9 + int64(extended.Btime.Nsec)}, nil
	}
	var plain unix.Stat_t
	if err := unix.Lstat(path, &plain); err != nil {
		return id{}, err
	}
	// NFS and older file systems keep no time of birth, but their handles count the uses of an inode.
	found := id{Inode: plain.Ino}
	if handle, _, err := unix.NameToHandleAt(unix.AT_FDCWD, path, 0); err == nil {
		found.Handle = hex.EncodeToString(handle.Bytes())
	}
	return found, nil
}
