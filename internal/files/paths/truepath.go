//go:build !darwin

package paths

import "path/filepath"

// truePath resolves symlinks and, on Windows, short names and the case of letters.
func truePath(path string) (string, error) { return filepath.EvalSymlinks(path) }
