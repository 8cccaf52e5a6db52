// Package watch reports changes to folders, where the system can promise that a change which has finished is
// already in the queue. That is inotify on a local Linux filesystem; elsewhere New or Add fails, and the caller
// scans instead.
//
// Nothing runs in the background: the kernel holds the events until Drain asks for them.
package watch

import "errors"

// ErrOverflow means that events were lost. The watches still stand.
var ErrOverflow = errors.New("too many changes at once")

// Watch identifies one call of Add.
type Watch struct {
	id   int32
	path string
	// First says that no other watch was on the same file or folder, under any name.
	First bool
}

// Watcher collects changes. It is safe for concurrent use.
type Watcher interface {
	// Add watches a file, or a folder and the entries directly in it. It does not follow a symlink.
	Add(path string) (Watch, error)
	// Remove undoes one Add. The zero Watch is ignored.
	Remove(Watch)
	// Drain returns, without waiting, the paths that changed since the last call. A path may come more than once.
	Drain() ([]string, error)
	// Close ends all watches.
	Close() error
}
