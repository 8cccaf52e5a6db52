// Package realpath finds the one true spelling of a path.
package realpath

import "path/filepath"

// Of returns the absolute path of an existing file or folder, with every link resolved: symlinks, and on Windows also
// junctions, mounted volumes and short names. Where names ignore case, it has the case that is stored.
func Of(path string) (string, error) {
	if !filepath.IsAbs(path) {
		var err error
		if path, err = filepath.Abs(path); err != nil {
			return "", err
		}
	}
	return resolve(path)
}
