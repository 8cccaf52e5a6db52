package paths

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"
)

// respell returns a path below dir as it is spelled on disk. An accented letter can be one code point or several,
// which look alike, and macOS often stores the form that nobody types. A name that exists as given is kept.
func respell(dir, below string) string {
	names := strings.Split(filepath.ToSlash(below), "/")
	for i, name := range names {
		if composed := norm.NFC.String(name); composed != norm.NFD.String(name) {
			entries, _ := os.ReadDir(dir) // without a listing the name stays as it is
			exact := slices.ContainsFunc(entries, func(e os.DirEntry) bool { return e.Name() == name })
			alike := slices.IndexFunc(entries, func(e os.DirEntry) bool { return norm.NFC.String(e.Name()) == composed })
			if !exact && alike >= 0 {
				names[i] = entries[alike].Name()
			}
		}
		dir = filepath.Join(dir, names[i])
	}
	return strings.Join(names, "/")
}

// RespellMissing is respell for an absolute path, which it leaves alone if the filesystem accepts it.
func RespellMissing(path string) string {
	if norm.NFC.String(path) == norm.NFD.String(path) {
		return path
	}
	if _, err := os.Lstat(path); err == nil {
		return path
	}
	top := filepath.VolumeName(path) + string(filepath.Separator)
	return filepath.Join(top, respell(top, strings.TrimPrefix(path, top)))
}
