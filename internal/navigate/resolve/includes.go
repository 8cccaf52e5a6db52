package resolve

import (
	"math/bits"
	"slices"
	"sync"
)

// sharingIndex is an Index that shares what files include among all the calls on a snapshot.
type sharingIndex interface {
	// Includes also gives the large files that have facts for this call alone, by their identifiers in the snapshot.
	// The index may add to them.
	Includes() (shared *Includes, reached map[FileID]FileID)
}

// Includes remembers which files include which. What a large file includes is left out, since most calls have no facts
// of it. It is safe for concurrent use.
type Includes struct {
	mu sync.Mutex
	// Files are numbered as they are found to be included, which keeps the sets of them small.
	numbers map[FileID]int32
	files   []FileID
	direct  map[FileID][]int32
	// closures holds, by number, each file with all that it includes, or nil. Words is their size.
	closures []fileSet
	words    int
}

type fileSet []uint64

func (s fileSet) has(n int32) bool { return int(n/64) < len(s) && s[n/64]>>(n%64)&1 != 0 }

func (s *fileSet) grow(words int) { *s = append(*s, make(fileSet, max(words-len(*s), 0))...) }

func (s *fileSet) add(n int32) {
	s.grow(int(n/64) + 1)
	(*s)[n/64] |= 1 << (n % 64)
}

func (s *fileSet) addAll(other fileSet) {
	s.grow(len(other))
	for i, word := range other {
		(*s)[i] |= word
	}
}

// IsIncluded reports whether any call has found a file to be included.
func (g *Includes) IsIncluded(file FileID) bool {
	g.mu.Lock()
	defer g.mu.Unlock()
	_, known := g.numbers[file]
	return known
}

func (g *Includes) number(file FileID) int32 {
	n, known := g.numbers[file]
	if !known {
		n = int32(len(g.files))
		g.numbers[file], g.files, g.closures = n, append(g.files, file), append(g.closures, nil)
	}
	return n
}

// includeView is the graph as one call sees it. Its methods are called with the mutex held.
type includeView struct {
	*Includes
	includedBy func(FileID) []FileID
	reached    map[FileID]FileID
	// seen is all that the file from includes, while so many large files are reached. Questions come file by file.
	from  FileID
	seen  fileSet
	large int
}

// includes reports whether a file includes another, directly or not.
func (r *Resolver) includes(from, header FileID) bool {
	v := r.lockIncludes()
	defer v.mu.Unlock()
	v.lookFrom(from)
	n, known := v.numbers[v.stored(header)]
	return from == header || known && v.seen.has(n)
}

// withIncluded returns a file and all that it includes.
func (r *Resolver) withIncluded(from FileID) []FileID {
	v, files := r.lockIncludes(), []FileID{from}
	defer v.mu.Unlock()
	v.lookFrom(from)
	for i, word := range v.seen {
		for ; word != 0; word &= word - 1 {
			file := v.files[64*i+bits.TrailingZeros64(word)]
			if own, isLarge := v.reached[file]; isLarge {
				files = append(files, own)
			}
			files = append(files, file)
		}
	}
	return files
}

// lockIncludes returns the graph. The caller unlocks it.
func (r *Resolver) lockIncludes() *includeView {
	if r.includeGraph == nil {
		r.includeGraph = &includeView{Includes: new(Includes), includedBy: r.includedBy, large: -1}
		if sharing, ok := r.index.(sharingIndex); ok {
			r.includeGraph.Includes, r.includeGraph.reached = sharing.Includes()
		}
	}
	v := r.includeGraph
	v.mu.Lock()
	if v.numbers == nil {
		v.numbers, v.direct = map[FileID]int32{}, map[FileID][]int32{}
	}
	return v
}

// lookFrom makes seen all that a file includes.
func (v *includeView) lookFrom(from FileID) {
	if from != v.from || v.large != len(v.reached) {
		v.from, v.large, v.seen = from, len(v.reached), v.seen[:0]
		v.see(from, nil)
	}
}

// stored returns the identifier that a file has for all calls.
func (v *includeView) stored(file FileID) FileID {
	if len(v.reached) > 0 {
		for stored, own := range v.reached {
			if own == file {
				return stored
			}
		}
	}
	return file
}

// see adds all that a file includes, also through the large files but for those that have been passed.
func (v *includeView) see(file FileID, passed []FileID) []FileID {
	var direct []int32
	if _, isLarge := v.reached[v.stored(file)]; isLarge {
		direct = v.resolveDirect(file)
	} else {
		direct = v.sharedDirect(file)
	}
	for _, n := range direct {
		if !v.seen.has(n) {
			v.seen.addAll(v.closure(n))
		}
	}
	for stored, own := range v.reached {
		if n, known := v.numbers[stored]; known && v.seen.has(n) && !slices.Contains(passed, own) {
			passed = v.see(own, append(passed, own))
		}
	}
	return passed
}

func (v *includeView) closure(of int32) fileSet {
	if v.closures[of] != nil {
		return v.closures[of]
	}
	var all fileSet
	all.add(of)
	for queue := []int32{of}; len(queue) > 0; queue = queue[1:] {
		for _, n := range v.sharedDirect(v.files[queue[0]]) {
			switch {
			case all.has(n):
			case v.closures[n] != nil:
				all.addAll(v.closures[n])
			default:
				all.add(n)
				queue = append(queue, n)
			}
		}
	}
	const mostWords = 4 << 20
	if v.words += cap(all); v.words > mostWords {
		clear(v.closures)
		v.words = cap(all)
	}
	v.closures[of] = all
	return all
}

func (v *includeView) sharedDirect(file FileID) []int32 {
	direct, known := v.direct[file]
	if _, isLarge := v.reached[file]; !known && !isLarge {
		direct = v.resolveDirect(file)
		v.direct[file] = direct
	}
	return direct
}

// resolveDirect lets go of the mutex while it resolves imports.
func (v *includeView) resolveDirect(file FileID) []int32 {
	files := func() []FileID {
		v.mu.Unlock()
		defer v.mu.Lock()
		return v.includedBy(file)
	}()
	direct := make([]int32, len(files))
	for i, file := range files {
		direct[i] = v.number(v.stored(file))
	}
	return direct
}
