package walk

import (
	"io"
	"path/filepath"
)

// openListed opens what was listed as a regular file.
func openListed(_ *dirReader, location string) (io.ReadSeekCloser, error) {
	file, err := openRegular(filepath.FromSlash(location), false)
	return file.file, err
}
