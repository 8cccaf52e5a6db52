package resolve

import "sync"

// Includes remembers which files include which. It is safe for concurrent use, so an Index that has a method
// Includes can share one among all the calls on a snapshot.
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
		r.includeGraph, r.closures = new(Includes), map[FileID]*closure{}
		if sharing, ok := r.index.(interface{ Includes() *Includes }); ok {
			r.includeGraph = sharing.Includes()
		}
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
func (r *Resolver) directIncludes(g *Includes, n int32) []int32 {
	if g.direct[n] == nil {
		files := func(file FileID) []FileID {
			g.mu.Unlock()
			defer g.mu.Lock()
			return r.includedBy(file)
		}(g.files[n])
		direct := make([]int32, len(files))
		for i, file := range files {
			direct[i] = g.number(file)
		}
		g.direct[n] = direct
	}
	return g.direct[n]
}
