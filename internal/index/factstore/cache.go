package factstore

import (
	"sync"
	"unsafe"

	"sindexer/internal/index/factpack"
	"sindexer/internal/parse/facts"
)

// generationBytes bounds each half of a cache.
const generationBytes = 24 << 20

// cache keeps the facts that were decoded lately. When the newer half is full the older is dropped, but for what has
// been asked for since.
type cache struct {
	mu           sync.Mutex
	newer, older map[factpack.ID]*facts.File
	size         int
}

func (c *cache) facts(at packSlot) *facts.File {
	id := at.pack.IDs[at.number]
	c.mu.Lock()
	f, old := c.newer[id], c.older[id]
	c.mu.Unlock()
	if f != nil {
		return f
	}
	if f = old; f == nil {
		f = at.pack.Facts(at.number)
	}
	const perFile, perName, perImport = 256, 16, 80
	size := perFile + (int(unsafe.Sizeof(facts.Definition{}))+perName)*(len(f.Definitions)+len(f.Bindings)) +
		int(unsafe.Sizeof(facts.Expr{}))*len(f.Exprs) + perImport*len(f.Imports)
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.size += size; c.newer == nil || c.size > generationBytes {
		c.newer, c.older, c.size = map[factpack.ID]*facts.File{}, c.newer, size
	}
	c.newer[id] = f
	return f
}
