//go:build !linux

package watch

import (
	"errors"
	"runtime"
)

// New fails. On macOS, kqueue needs a descriptor for each file and FSEvents needs cgo; on Windows, a watch blocks
// the renaming of the folders above it.
func New() (Watcher, error) {
	return nil, errors.New("no dependable watcher on " + runtime.GOOS)
}
