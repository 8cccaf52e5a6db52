//go:build unix

package storage

import "syscall"

// links counts a file's names, or returns 0 if it cannot.
func links(path string) int {
	var status syscall.Stat_t
	_ = syscall.Stat(path, &status)
	return int(status.Nlink)
}
