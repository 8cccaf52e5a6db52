package segment

import (
	"iter"
	"path"
	"slices"
	"strings"
	"sync"

	"sindexer/bm25"
)

// pathTables find a segment's files by path. Each is made at its first use.
type pathTables struct {
	sortOnce, nameOnce sync.Once
	sorted             []int32
	named              map[string][]int32
}

// from returns the numbers of the files whose paths are not before a given one, in the order of paths.
func (s *Segment) from(start string) []int32 {
	t := &s.paths
	t.sortOnce.Do(func() {
		t.sorted = make([]int32, len(s.Files))
		for i := range t.sorted {
			t.sorted[i] = int32(i)
		}
		slices.SortFunc(t.sorted, func(a, b int32) int { return strings.Compare(s.Files[a].Path, s.Files[b].Path) })
	})
	at, _ := slices.BinarySearchFunc(t.sorted, start, func(file int32, start string) int { return strings.Compare(s.Files[file].Path, start) })
	return t.sorted[at:]
}

// Find returns the address of the file that has a path.
func (s *Set) Find(path string) (bm25.Address, bool) {
	for i, segment := range s.Segments {
		for _, file := range segment.from(path) {
			if segment.Files[file].Path != path {
				break
			} else if !s.Deleted[i].ContainsInt(int(file)) {
				return bm25.Address{Segment: i, Document: int(file)}, true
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
	for i, segment := range s.Segments {
		t := &segment.paths
		t.nameOnce.Do(func() {
			t.named = make(map[string][]int32, len(segment.Files))
			for number := range segment.Files {
				name := path.Base(segment.Files[number].Path)
				t.named[name] = append(t.named[name], int32(number))
			}
		})
		for _, file := range t.named[name] {
			if !s.Deleted[i].ContainsInt(int(file)) {
				paths = append(paths, segment.Files[file].Path)
			}
		}
	}
	slices.Sort(paths)
	return paths
}
