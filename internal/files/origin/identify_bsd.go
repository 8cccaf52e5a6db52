//go:build darwin || freebsd

package origin

import "golang.org/x/sys/unix"

func identify(path string) (id, error) {
	var status unix.Stat_t
	if err := unix.Lstat(path, &status); err != nil {
		return id{}, err
	}
	return id{Inode: status.Ino, Born: status.Btim.Nano()}, nil
}
