package realpath

import (
	"os"
	"strings"

	"golang.org/x/sys/windows"
)

// resolve asks the kernel, since filepath.EvalSymlinks leaves junctions as they are and can fail on a path through one.
func resolve(path string) (string, error) {
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	buffer := make([]uint16, windows.MAX_LONG_PATH)
	length, err := windows.GetFinalPathNameByHandle(windows.Handle(file.Fd()), &buffer[0], uint32(len(buffer)), 0)
	if err != nil || int(length) >= len(buffer) { // some RAM disks and virtual drives have no name to give
		return path, nil
	}
	final := windows.UTF16ToString(buffer[:length])
	if share, ok := strings.CutPrefix(final, `\\?\UNC\`); ok {
		return `\\` + share, nil
	}
	return strings.TrimPrefix(final, `\\?\`), nil
}
