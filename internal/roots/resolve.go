package roots

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"sindexer/internal/files/paths"
)

// FoldersOf resolves a search's folder and its further ones, each once.
func (r *Registry) FoldersOf(path string, also []string) (folders []paths.Folder, err error) {
	for _, name := range append([]string{path}, also...) {
		f, err := r.ResolveFolder(name)
		if err != nil {
			return nil, err
		}
		if !slices.ContainsFunc(folders, func(other paths.Folder) bool { return other.Dir == f.Dir }) {
			folders = append(folders, f)
		}
	}
	return folders, nil
}

// NameFolder resolves a path that need not exist. Every path that a caller gives passes through here.
func (r *Registry) NameFolder(path string) (paths.Folder, error) {
	if strings.TrimSpace(path) == "" {
		return paths.Folder{}, errors.New("the path is empty; give the folder of a repository")
	}
	given, err := filepath.Abs(path)
	if err != nil {
		return paths.Folder{}, err
	}
	onDisk := paths.RespellMissing(given)
	f := paths.Folder{Given: given, Dir: paths.Resolve(onDisk)}
	if err := r.admit(f); err != nil {
		return f, err
	}
	f.Given = onDisk // the paths in a reply must be ones that can be opened
	return f, nil
}

// ResolveFolder resolves a path, which must be a readable folder.
func (r *Registry) ResolveFolder(path string) (paths.Folder, error) {
	f, err := r.NameFolder(path)
	if err != nil {
		return f, err
	}
	info, err := os.Stat(f.Dir)
	if err == nil && !info.IsDir() {
		return f, fmt.Errorf("Path is not a directory: %s; give the folder that holds it", f.Given) //nolint:staticcheck // clients match this text
	}
	if err == nil {
		var handle *os.File
		if handle, err = os.OpenFile(f.Dir, os.O_RDONLY|syscall.O_NONBLOCK, 0); err == nil { // the flag spares system calls
			return f, handle.Close()
		}
	}
	if errors.Is(err, fs.ErrNotExist) {
		return f, fmt.Errorf("Path does not exist: %s; check its spelling", f.Given) //nolint:staticcheck // clients match this text
	}
	return f, fmt.Errorf("cannot read the folder (%w); check the path and its permissions", err)
}
