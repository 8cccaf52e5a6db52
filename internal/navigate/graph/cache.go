package graph

import (
	"strings"
	"sync"
)

// generationBytes bounds each half of a cache.
const generationBytes = 24 << 20

// Cache keeps the files that were parsed lately, by path and content. The zero value is ready, and safe for
// concurrent use. When the newer half is full the older is dropped, but for what has been asked for since.
type Cache struct {
	mu           sync.Mutex
	newer, older map[cacheKey]*File
	size         int
}

type cacheKey struct {
	path string
	hash uint64
}

func (c *Cache) get(key cacheKey) *File {
	c.mu.Lock()
	defer c.mu.Unlock()
	f := c.newer[key]
	if f == nil {
		if f = c.older[key]; f != nil {
			c.add(key, f)
		}
	}
	return f
}

func (c *Cache) put(key cacheKey, f *File) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.add(key, f)
}

func (c *Cache) add(key cacheKey, f *File) {
	const perFile, perDefinition, perReference = 512, 56, 24
	size := perFile + len(f.Text) + 4*len(f.lineStarts) + perDefinition*len(f.Definitions) + perReference*len(f.References)
	if c.size += size; c.newer == nil || c.size > generationBytes {
		c.newer, c.older, c.size = map[cacheKey]*File{}, c.newer, size
	}
	key.path = strings.Clone(key.path) // it is part of a segment's whole list of names
	c.newer[key] = f
}
