//go:build !linux

package socket

import "net"

// kinship is empty, so no server listens: without a watcher it would examine every file, as the command does.
func kinship() string { return "" }

func isSameUser(*net.UnixConn) bool { return false }
