package storage

import (
	"os"
	"syscall"
)

// links counts a file's names, or returns 0 if it cannot.
func links(path string) int {
	file, err := os.Open(path)
	if err != nil {
		return 0
	}
	defer file.Close()
	var status syscall.ByHandleFileInformation
	_ = syscall.GetFileInformationByHandle(syscall.Handle(file.Fd()), &status)
	return int(status.NumberOfLinks)
}
