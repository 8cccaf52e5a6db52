package segment

import (
	"iter"
	"math/bits"
	"path"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/cespare/xxhash/v2"

	"sindexer/bm25"
)

// pathTables find a segment's files by path. Each is made at its first use.
type pathTables struct {
	scans          atomic.Int32
	sortOnce       sync.Once
	sorted         []int32
	byPath, byName chains
}

// chains is a hash table of files. A link is one more than a file's number, or zero at the end of a chain.
type chains struct {
	once  sync.Once
	first []int32
	files []chained
}

type chained struct {
	hash uint32
	next int32
}

func hashOf(key string) uint32 { return uint32(xxhash.Sum64String(key)) }

// fill makes the table, unless it is made.
func (c *chains) fill(files []File, key func(path string) string) *chains {
	c.once.Do(func() {
		c.first, c.files = make([]int32, 1<<bits.Len(uint(2*len(files)))), make([]chained, len(files))
		for i := range files {
			hash := hashOf(key(files[i].Path))
			first := &c.first[int(hash)&(len(c.first)-1)]
			c.files[i], *first = chained{hash, *first}, int32(i+1)
		}
	})
	return c
}

// with yields the numbers of the files whose keys have a hash.
func (c *chains) with(hash uint32) iter.Seq[int] {
	return func(yield func(int) bool) {
		for link := c.first[int(hash)&(len(c.first)-1)]; link != 0; link = c.files[link-1].next {
			if c.files[link-1].hash == hash && !yield(int(link-1)) {
				return
			}
		}
	}
}

// from returns, in the order of paths, the numbers of the files whose paths have a prefix, and perhaps of later ones.
// The first few questions cost less than sorting all the paths would.
func (s *Segment) from(prefix string) []int32 {
	const mostScans = 8
	t := &s.paths
	if prefix != "" && t.scans.Load() < mostScans {
		t.scans.Add(1)
		return s.sortedWith(prefix)
	}
	t.sortOnce.Do(func() {
		t.sorted = s.sortedWith("")
		t.scans.Store(mostScans)
	})
	at, _ := slices.BinarySearchFunc(t.sorted, prefix, func(file int32, start string) int { return strings.Compare(s.Files[file].Path, start) })
	return t.sorted[at:]
}

func (s *Segment) sortedWith(prefix string) (files []int32) {
	for i := range s.Files {
		if strings.HasPrefix(s.Files[i].Path, prefix) {
			files = append(files, int32(i))
		}
	}
	slices.SortFunc(files, func(a, b int32) int { return strings.Compare(s.Files[a].Path, s.Files[b].Path) })
	return files
}

// Find returns the address of the file that has a path.
func (s *Set) Find(path string) (bm25.Address, bool) {
	hash := hashOf(path)
	for i, segment := range s.Segments {
		for file := range segment.paths.byPath.fill(segment.Files, func(path string) string { return path }).with(hash) {
			if segment.Files[file].Path == path && !s.Deleted[i].ContainsInt(file) {
				return bm25.Address{Segment: i, Document: file}, true
			}
		}
	}
	return bm25.Address{}, false
}

// Below yields the files at any depth in a folder, which is "." at the top, in no particular order.
func (s *Set) Below(folder string) iter.Seq2[bm25.Address, *File] {
	prefix := strings.TrimPrefix(folder+"/", "./")
	return func(yield func(bm25.Address, *File) bool) {
		for i, segment := range s.Segments {
			for _, file := range segment.from(prefix) {
				if !strings.HasPrefix(segment.Files[file].Path, prefix) {
					break
				} else if !s.Deleted[i].ContainsInt(int(file)) && !yield(bm25.Address{Segment: i, Document: int(file)}, &segment.Files[file]) {
					return
				}
			}
		}
	}
}

// Named returns the paths, in order, of the files that have a name.
func (s *Set) Named(name string) (paths []string) {
	hash := hashOf(name)
	for i, segment := range s.Segments {
		for file := range segment.paths.byName.fill(segment.Files, path.Base).with(hash) {
			if path.Base(segment.Files[file].Path) == name && !s.Deleted[i].ContainsInt(file) {
				paths = append(paths, segment.Files[file].Path)
			}
		}
	}
	slices.Sort(paths)
	return paths
}
