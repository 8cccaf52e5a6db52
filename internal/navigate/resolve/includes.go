package resolve

import "sync"

// sharingIndex is an Index that shares what files include among all the calls on a snapshot.
type sharingIndex interface {
	// Includes also gives the large files that have facts for this call alone, by their identifiers in the snapshot.
	Includes() (shared *Includes, reached map[FileID]FileID)
}

// Includes remembers which files include which. It is safe for concurrent use.
type Includes struct {
	mu sync.Mutex
	// Files are numbered as they are met. A file's direct includes are nil until they are known.
	numbers map[FileID]int32
	files   []FileID
	direct  [][]int32
}

func (g *Includes) number(file FileID) int32 {
	n, known := g.numbers[file]
	if !known {
		if g.numbers == nil {
			g.numbers = map[FileID]int32{}
		}
		n = int32(len(g.files))
		g.numbers[file], g.files, g.direct = n, append(g.files, file), append(g.direct, nil)
	}
	return n
}

// includeView is the graph as one call sees it. A large file that was parsed for the call keeps the number that it has
// for other calls, but what it includes is not shared, since they have no facts of it.
type includeView struct {
	*Includes
	reached map[int32]FileID
	numbers map[FileID]int32
}

func (v *includeView) setReached(reached map[FileID]FileID) {
	v.mu.Lock()
	defer v.mu.Unlock()
	v.reached, v.numbers = map[int32]FileID{}, map[FileID]int32{}
	for stored, file := range reached {
		n := v.Includes.number(stored)
		v.reached[n], v.numbers[file] = file, n
	}
}

func (v *includeView) number(file FileID) int32 {
	if n, ok := v.numbers[file]; ok {
		return n
	}
	return v.Includes.number(file)
}

// closure is a search through what one file includes, which goes only as far as questions have needed.
type closure struct {
	seen  []uint64
	queue []int32
}

func (c *closure) has(n int32) bool { return int(n/64) < len(c.seen) && c.seen[n/64]>>(n%64)&1 != 0 }

func (c *closure) add(n int32) {
	for int(n/64) >= len(c.seen) {
		c.seen = append(c.seen, 0)
	}
	c.seen[n/64] |= 1 << (n % 64)
	c.queue = append(c.queue, n)
}

// includes reports whether a file includes another, directly or not.
func (r *Resolver) includes(from, header FileID) bool {
	if r.includeGraph == nil {
		var reached map[FileID]FileID
		r.includeGraph, r.closures = &includeView{Includes: new(Includes)}, map[FileID]*closure{}
		if sharing, ok := r.index.(sharingIndex); ok {
			r.includeGraph.Includes, reached = sharing.Includes()
		}
		r.includeGraph.setReached(reached)
	}
	g, c := r.includeGraph, r.closures[from]
	g.mu.Lock()
	defer g.mu.Unlock()
	if c == nil {
		c = new(closure)
		c.add(g.number(from))
		r.closures[from] = c
	}
	wanted := g.number(header)
	for !c.has(wanted) && len(c.queue) > 0 {
		next := c.queue[0]
		c.queue = c.queue[1:]
		for _, n := range r.directIncludes(g, next) {
			if !c.has(n) {
				c.add(n)
			}
		}
	}
	if len(c.queue) == 0 {
		c.queue = nil
	}
	return c.has(wanted)
}

// directIncludes is called with the mutex held, and lets go of it while it resolves imports.
func (r *Resolver) directIncludes(g *includeView, n int32) []int32 {
	file, isReached := g.reached[n]
	if !isReached {
		if g.direct[n] != nil {
			return g.direct[n]
		}
		file = g.files[n]
	}
	files := func() []FileID {
		g.mu.Unlock()
		defer g.mu.Lock()
		return r.includedBy(file)
	}()
	direct := make([]int32, len(files))
	for i, file := range files {
		direct[i] = g.number(file)
	}
	if !isReached {
		g.direct[n] = direct
	}
	return direct
}
