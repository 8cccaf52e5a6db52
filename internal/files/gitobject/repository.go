// Package gitobject reads a git repository's references, commits, trees and blobs, without running git.
//
// It reads loose and packed references, loose objects, packs, alternates, both hash functions, and shallow and partial
// clones. It does not read reftables, and ignores grafts and replacement references.
package gitobject

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"

	"sindexer/internal/files/gitconfig"
	"sindexer/internal/files/gitindex"
	"sindexer/internal/files/walk"
)

// The errors that callers tell apart.
var (
	ErrNoRepository = errors.New("not in a git repository")
	ErrNotServed    = errors.New("git's folder for it is not inside a folder that is served")
	ErrReftable     = errors.New("the repository keeps its references in a reftable, which cannot be read")
	ErrNoCommits    = errors.New("the branch has no commits yet")
	ErrMissing      = errors.New("git object is not in this clone")
	ErrTooLarge     = errors.New("git object is too large")
	ErrCorrupt      = errors.New("git data is corrupt")
)

// Repository is an open repository, for one goroutine. It is cheap to open and meant for one job, since it lists the
// packs and packed references only once.
type Repository struct {
	// Top is the top of the work tree, to which the paths in trees are relative. It is empty after [OpenBare].
	Top string

	gitDir, commonDir string
	allowed           func(path string) bool
	hashSize          int
	emptyTree         ID
	shallow           map[ID]bool // the commits whose parents were not fetched
	packedRefs        string
	stores            []string // the folders of objects: its own, and then the alternates
	packs             []*pack
	inflater          inflater
	cache             cache
}

// Open opens the repository whose work tree holds dir, an absolute path. If allowed is not nil, only the files that it
// accepts are read; it is given absolute paths with their symlinks resolved.
func Open(dir string, allowed func(path string) bool) (*Repository, error) {
	top, gitDir, commonDir := walk.GitFolders(dir)
	if gitDir == "" {
		return nil, ErrNoRepository
	}
	r := &Repository{Top: top, gitDir: gitDir, commonDir: commonDir, allowed: allowed}
	if err := r.load(); err != nil {
		return nil, err
	}
	return r, nil
}

// OpenBare opens a repository by its git folder.
func OpenBare(gitDir string) (*Repository, error) {
	r := &Repository{gitDir: gitDir, commonDir: gitDir}
	if err := r.load(); err != nil {
		return nil, err
	}
	return r, nil
}

func (r *Repository) load() error {
	for _, dir := range []string{r.gitDir, r.commonDir} {
		if _, err := r.realPath(dir); err != nil && r.allowed != nil {
			return ErrNotServed // in the same words whether or not it exists
		} else if err != nil {
			return ErrNoRepository
		}
	}
	if _, err := r.realPath(filepath.Join(r.commonDir, "reftable", "tables.list")); err == nil {
		return ErrReftable
	}
	r.hashSize = gitindex.SHA1
	if gitconfig.Load(r.gitDir, r.commonDir, r.readOptional).SHA256 {
		r.hashSize = gitindex.SHA256
	}
	r.emptyTree, r.shallow = r.hash(treeKind, nil), map[ID]bool{}
	for field := range strings.FieldsSeq(string(r.readOptional(filepath.Join(r.commonDir, "shallow")))) {
		if id, ok := r.parseID(field); ok {
			r.shallow[id] = true
		}
	}
	r.addStore(filepath.Join(r.commonDir, "objects"))
	r.findPacks()
	return nil
}

// Close releases the packs.
func (r *Repository) Close() {
	for _, p := range r.packs {
		p.close()
	}
	r.packs = nil
}

// Shallow reports whether the clone lacks the start of its history.
func (r *Repository) Shallow() bool { return len(r.shallow) > 0 }

// realPath resolves a path's symlinks. What is not allowed does not exist.
func (r *Repository) realPath(path string) (string, error) {
	resolved, err := filepath.EvalSymlinks(path)
	if r.allowed != nil && (err != nil || !r.allowed(resolved)) || errors.Is(err, syscall.ENOTDIR) {
		return "", fs.ErrNotExist
	}
	return resolved, err
}

// open is the only way to a file. It opens nothing but regular files, so it never waits on a pipe.
func (r *Repository) open(path string) (*os.File, error) {
	path, err := r.realPath(path)
	if err != nil {
		return nil, err
	}
	return walk.Open(filepath.Dir(path), filepath.Base(path), false)
}

func (r *Repository) list(dir string) []os.DirEntry {
	dir, err := r.realPath(dir)
	if err != nil {
		return nil
	}
	entries, _ := os.ReadDir(dir) // what cannot be listed shows as a missing object
	return entries
}

func (r *Repository) readFile(path string, limit int64) ([]byte, error) {
	file, err := r.open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return nil, err
	}
	if info.Size() > limit {
		return nil, fmt.Errorf("git's file %s is over %d MB", filepath.Base(path), limit>>20)
	}
	data := make([]byte, info.Size())
	_, err = io.ReadFull(file, data)
	return data, err
}

// readOptional returns a small file, or nothing.
func (r *Repository) readOptional(path string) []byte {
	data, _ := r.readFile(path, 16<<20)
	return data
}
