// Package paths resolves the folders, paths and globs that a caller names, however they are spelled.
package paths

import (
	"fmt"
	"path/filepath"
	"strings"

	"golang.org/x/text/unicode/norm"

	"sindexer/internal/files/realpath"
)

// Folder is the folder that a call names.
type Folder struct {
	// Given is absolute, but otherwise as the caller spelled it, if that exists. Replies use it.
	Given string
	// Dir is its one true spelling.
	Dir string
	// Prefix is its path below the root of its index, with a closing slash, or "" if it is the root.
	Prefix string
}

// Resolve returns the true spelling of an absolute path, as far as the path exists.
func Resolve(path string) string {
	resolved, err := realpath.Of(path)
	if err == nil {
		return resolved
	}
	if parent := filepath.Dir(path); parent != path {
		return filepath.Join(Resolve(parent), filepath.Base(path))
	}
	return path
}

// PlaceIn sets Prefix for the index of a root.
func (f *Folder) PlaceIn(root string) {
	f.Prefix = ""
	if below, ok := Below(root, f.Dir); ok && below != "." {
		f.Prefix = below + "/"
	}
}

// Below returns path relative to dir, with forward slashes, if it is dir or lies in it.
func Below(dir, path string) (string, bool) {
	below, err := filepath.Rel(dir, path)
	return filepath.ToSlash(below), err == nil && below != ".." && !strings.HasPrefix(below, ".."+string(filepath.Separator))
}

// Locate turns a path that a caller gave, absolute or relative to the folder, into one relative to the folder,
// with its accents spelled as they are on disk.
func (f *Folder) Locate(path string) (string, error) {
	absolute := filepath.FromSlash(path)
	if !filepath.IsAbs(absolute) {
		absolute = filepath.Join(f.Given, absolute)
	}
	for _, dir := range []string{f.Given, f.Dir} {
		if below, ok := Below(dir, absolute); ok {
			return respell(f.Dir, below), nil
		}
		if below, ok := Below(norm.NFC.String(dir), norm.NFC.String(absolute)); ok {
			return respell(f.Dir, below), nil
		}
	}
	return "", fmt.Errorf("%q lies outside %s; give a path inside it", path, f.Given)
}

// Relative returns the path of an indexed file as seen from the folder, if it lies there.
func (f *Folder) Relative(file string) (string, bool) { return strings.CutPrefix(file, f.Prefix) }

// IsOrHolds reports whether a relative path with forward slashes is a folder or lies in it.
func IsOrHolds(folder, file string) bool {
	rest, ok := strings.CutPrefix(file, folder)
	return folder == "." || ok && (rest == "" || rest[0] == '/')
}
