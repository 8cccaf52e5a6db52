// Package gitindex reads which paths git tracks, from an index of version 2, 3 or 4: split or whole, sparse or
// full, with SHA-1 or SHA-256 hashes.
//
// The decoder of go-git (v5.19.5) reads neither split nor, in its default build, SHA-256 indexes, and took about 25
// times the CPU time on 78,000 entries.
package gitindex

import (
	"iter"
	"slices"
	"strings"
)

// The sizes of the hashes that a repository can use. The index does not say which; the configuration does.
const (
	SHA1   = 20
	SHA256 = 32
)

type entry struct {
	path      string // ends in a slash for a folder that a sparse index leaves closed
	submodule bool
	record    *Record // set only for [ReadRecords]
}

// Index is a set of tracked paths, relative to the top of the work tree. The zero value is empty.
type Index struct {
	entries []entry // sorted by path, each path once
}

// ReadFile returns the content of the named file in the repository's git folder.
type ReadFile func(name string) ([]byte, error)

// Read loads the file "index", and the shared index if it is split.
func Read(readFile ReadFile, hashSize int) (Index, error) {
	entries, err := readEntries(readFile, decoder{hashSize: hashSize})
	return newIndex(entries), err
}

func readEntries(readFile ReadFile, d decoder) ([]entry, error) {
	data, err := readFile("index")
	if err != nil {
		return nil, err
	}
	entries, link, err := d.decode(data)
	if err == nil && link != nil {
		entries, err = join(entries, link, d, readFile)
	}
	if err != nil {
		return nil, err
	}
	return entries, nil
}

func newIndex(entries []entry) Index {
	slices.SortFunc(entries, func(a, b entry) int { return strings.Compare(a.path, b.path) })
	// A path in conflict has an entry for each side.
	return Index{slices.CompactFunc(entries, func(a, b entry) bool { return a.path == b.path })}
}

// Respell returns the index with spell applied to each path.
func (x Index) Respell(spell func(string) string) Index {
	entries := slices.Clone(x.entries)
	for i := range entries {
		entries[i].path = spell(entries[i].path)
	}
	return newIndex(entries)
}

func (x Index) search(path string) (position int, found bool) {
	return slices.BinarySearchFunc(x.entries, path, func(e entry, path string) int {
		return strings.Compare(e.path, path)
	})
}

// Has reports whether path is tracked.
func (x Index) Has(path string) bool {
	_, found := x.search(path)
	return found
}

// IsSubmodule reports whether path is tracked as a submodule.
func (x Index) IsSubmodule(path string) bool {
	i, found := x.search(path)
	return found && x.entries[i].submodule
}

// HasInside reports whether anything inside folder dir is tracked.
func (x Index) HasInside(dir string) bool {
	prefix := dir + "/"
	i, _ := x.search(prefix)
	return i < len(x.entries) && strings.HasPrefix(x.entries[i].path, prefix)
}

// Diff yields, in order and perhaps more than once, the outermost paths about which the two indexes answer
// differently.
func Diff(a, b Index) iter.Seq[string] {
	return func(yield func(string) bool) {
		left, right := a.entries, b.entries
		for len(left) > 0 || len(right) > 0 {
			var path string
			switch {
			case len(right) == 0 || len(left) > 0 && left[0].path < right[0].path:
				path, left = b.outermostMissing(left[0].path), left[1:]
			case len(left) == 0 || left[0] != right[0]:
				path, right = a.outermostMissing(right[0].path), right[1:]
			default:
				left, right = left[1:], right[1:]
				continue
			}
			if !yield(path) {
				return
			}
		}
	}
}

// outermostMissing returns the first folder on the way to path that holds nothing tracked, or else path.
func (x Index) outermostMissing(path string) string {
	for i := range len(path) {
		if path[i] == '/' && !x.HasInside(path[:i]) {
			return path[:i]
		}
	}
	return strings.TrimSuffix(path, "/")
}
