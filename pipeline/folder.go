package pipeline

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"

	"golang.org/x/text/unicode/norm"
)

// folder is the folder that a call names.
type folder struct {
	// given is absolute, but otherwise as the caller spelled it, if that exists. Replies use it.
	given string
	// dir is its one true spelling.
	dir string
	// prefix is its path below the root of its index, with a closing slash, or "" if it is the root.
	prefix string
}

// nameFolder resolves a path that need not exist. Every path that a caller gives passes through here.
func (e *Engine) nameFolder(path string) (folder, error) {
	if strings.TrimSpace(path) == "" {
		return folder{}, errors.New("the path is empty; give the folder of a repository")
	}
	given, err := filepath.Abs(path)
	if err != nil {
		return folder{}, err
	}
	onDisk := respellMissing(given)
	f := folder{given: given, dir: resolveExisting(onDisk)}
	if err := e.admit(f); err != nil {
		return f, err
	}
	f.given = onDisk // the paths in a reply must be ones that can be opened
	return f, nil
}

// resolveFolder resolves a path, which must be a readable folder.
func (e *Engine) resolveFolder(path string) (folder, error) {
	f, err := e.nameFolder(path)
	if err != nil {
		return f, err
	}
	info, err := os.Stat(f.dir)
	if err == nil && !info.IsDir() {
		return f, fmt.Errorf("Path is not a directory: %s; give the folder that holds it", f.given) //nolint:staticcheck // clients match this text
	}
	if err == nil {
		var handle *os.File
		if handle, err = os.OpenFile(f.dir, os.O_RDONLY|syscall.O_NONBLOCK, 0); err == nil { // the flag spares system calls
			return f, handle.Close()
		}
	}
	if errors.Is(err, fs.ErrNotExist) {
		return f, fmt.Errorf("Path does not exist: %s; check its spelling", f.given) //nolint:staticcheck // clients match this text
	}
	return f, fmt.Errorf("cannot read the folder (%w); check the path and its permissions", err)
}

// resolveExisting returns the true spelling of an absolute path, as far as the path exists.
func resolveExisting(path string) string {
	resolved, err := truePath(path)
	if err == nil {
		return resolved
	}
	if parent := filepath.Dir(path); parent != path {
		return filepath.Join(resolveExisting(parent), filepath.Base(path))
	}
	return path
}

func (f *folder) placeIn(root string) {
	f.prefix = ""
	if below, ok := pathBelow(root, f.dir); ok && below != "." {
		f.prefix = below + "/"
	}
}

// pathBelow returns path relative to dir, with forward slashes, if it is dir or lies in it.
func pathBelow(dir, path string) (string, bool) {
	below, err := filepath.Rel(dir, path)
	return filepath.ToSlash(below), err == nil && below != ".." && !strings.HasPrefix(below, ".."+string(filepath.Separator))
}

// locate turns a path that a caller gave, absolute or relative to the folder, into one relative to the folder,
// with its accents spelled as they are on disk.
func (f *folder) locate(path string) (string, error) {
	absolute := filepath.FromSlash(path)
	if !filepath.IsAbs(absolute) {
		absolute = filepath.Join(f.given, absolute)
	}
	for _, dir := range []string{f.given, f.dir} {
		if below, ok := pathBelow(dir, absolute); ok {
			return respell(f.dir, below), nil
		}
		if below, ok := pathBelow(norm.NFC.String(dir), norm.NFC.String(absolute)); ok {
			return respell(f.dir, below), nil
		}
	}
	return "", fmt.Errorf("%q lies outside %s; give a path inside it", path, f.given)
}

// relative returns the path of an indexed file as seen from the folder, if it lies there.
func (f *folder) relative(file string) (string, bool) { return strings.CutPrefix(file, f.prefix) }
