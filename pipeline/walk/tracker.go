package walk

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/cespare/xxhash/v2"
)

// Tracker lists a tree.
type Tracker struct {
	root    string
	opts    Options
	skipped []Skip
}

// NewTracker returns a tracker for root, an absolute path with symlinks resolved.
func NewTracker(root string, opts Options) *Tracker { return &Tracker{root: root, opts: opts} }

// Changes lists the tree.
func (t *Tracker) Changes(ctx context.Context, _ []string) (Listing, error) {
	list := Listing{Full: true}
	t.skipped = nil
	err := filepath.WalkDir(t.root, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || path == t.root {
			return err
		}
		rel := filepath.ToSlash(path[len(t.root)+1:])
		info, err := entry.Info()
		switch {
		case err != nil:
			t.skipped = append(t.skipped, Skip{Path: rel, Reason: Unreadable})
		case entry.Name()[0] == '.' || path == t.opts.Exclude:
			t.skipped = append(t.skipped, Skip{Path: rel, Reason: Hidden, Dir: entry.IsDir()})
			if entry.IsDir() {
				return fs.SkipDir
			}
		case t.opts.MaxFileSize > 0 && info.Mode().IsRegular() && info.Size() > t.opts.MaxFileSize:
			t.skipped = append(t.skipped, Skip{Path: rel, Reason: TooLarge, Size: info.Size()})
		case info.Mode().IsRegular():
			file := File{Path: rel, Size: info.Size()}
			if time.Since(info.ModTime()) > 2*time.Second {
				file.Stamp = xxhash.Sum64String(fmt.Sprint(info.Size(), info.ModTime().UnixNano())) | 1
			}
			list.Files = append(list.Files, file)
		}
		if t.opts.MaxFiles > 0 && len(list.Files) > t.opts.MaxFiles {
			return ErrTooManyFiles
		}
		return ctx.Err()
	})
	return list, err
}

// Invalidate makes the next Changes a full scan.
func (t *Tracker) Invalidate() {}

// Skipped lists what the last Changes left out.
func (t *Tracker) Skipped() []Skip { return t.skipped }

// Freshness says how changes are found.
func (t *Tracker) Freshness() string { return "scanning" }

// Close releases the tracker.
func (t *Tracker) Close() error { return nil }

// Covers reports whether an index of root holds the files of folder sub. Both are absolute.
func Covers(root, sub string, _ Options) bool {
	rel, err := filepath.Rel(root, sub)
	return err == nil && (rel == "." || !strings.Contains("/"+filepath.ToSlash(rel), "/."))
}

// WorkTree returns the top of the git work tree that holds dir.
func WorkTree(dir string) (top string, ok bool) {
	for ; ; dir = filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, ".git")); err == nil {
			return dir, true
		}
		if dir == filepath.Dir(dir) {
			return "", false
		}
	}
}

// Open opens a listed file for reading.
func Open(root, rel string, _ bool) (*os.File, error) { return os.Open(filepath.Join(root, rel)) }

// ReadFile reads a listed file into buf's memory, growing it as needed.
func ReadFile(root, rel string, followSymlinks bool, buf []byte, _ int64) ([]byte, error) {
	file, err := Open(root, rel, followSymlinks)
	if err != nil {
		return buf[:0], err
	}
	defer file.Close()
	text := bytes.NewBuffer(buf[:0])
	_, err = io.Copy(text, file)
	return text.Bytes(), err
}
