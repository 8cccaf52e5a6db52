package origin

import (
	"os"

	"golang.org/x/sys/windows"
)

func identify(path string) (id, error) {
	file, err := os.Open(path)
	if err != nil {
		return id{}, err
	}
	defer file.Close()
	var info windows.ByHandleFileInformation
	if err := windows.GetFileInformationByHandle(windows.Handle(file.Fd()), &info); err != nil {
		return id{}, err
	}
	return id{Inode: uint64(info.FileIndexHigh)<<32 | uint64(info.FileIndexLow), Born: info.CreationTime.Nanoseconds()}, nil
}
