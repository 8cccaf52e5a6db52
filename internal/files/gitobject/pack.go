package gitobject

import (
	"encoding/binary"
	"io"
	"math"
	"slices"
)

// An entry of a pack, from gitformat-pack(5), is a varint whose first byte also holds the type, then for a delta its
// base's name or distance, then the compressed content.
const (
	// maxChain is the longest chain of deltas that git writes.
	maxChain = 4095
	// maxChainBytes bounds the work of rebuilding one object.
	maxChainBytes = 1 << 30
	// cacheBytes is the size of each of the cache's two halves.
	cacheBytes = 16 << 20
)

type entryHeader struct {
	kind kind
	size uint64
	base int64 // of a delta
}

// readHeader leaves the inflater's input at the entry's content.
func (r *Repository) readHeader(p *pack, offset int64) (h entryHeader, err error) {
	input := r.inflater.buffer(io.NewSectionReader(p.data, offset, math.MaxInt64-offset))
	first, err := input.ReadByte()
	h.kind, h.size = kind(first>>4&7), uint64(first&15)
	if err == nil && first >= 0x80 {
		h.size, err = binary.ReadUvarint(input)
		h.size = min(h.size, MaxObjectSize)<<4 | uint64(first&15)
	}
	switch {
	case err != nil:
	case commitKind <= h.kind && h.kind <= tagKind:
		return h, nil
	case h.kind == offsetDelta:
		for distance := int64(0); distance < min(offset, 1<<48); distance++ { // each further byte also adds one
			c, err := input.ReadByte()
			if distance = distance<<7 | int64(c&0x7f); err != nil || distance >= offset {
				break
			} else if c < 0x80 {
				h.base = offset - distance
				return h, nil
			}
		}
	case h.kind == idDelta:
		base := ID{size: uint8(r.hashSize)}
		if _, err := io.ReadFull(input, base.bytes()); err == nil {
			var found bool
			if h.base, found = p.find(base); found { // a pack on disk holds all its bases
				return h, nil
			}
		}
	}
	return h, ErrCorrupt
}

func (r *Repository) readContent(h entryHeader) ([]byte, error) {
	if r.inflater.start() != nil {
		return nil, ErrCorrupt
	}
	return r.inflater.rest(h.size)
}

// unpack follows an object's deltas down to a whole or cached object, and applies them on the way back.
func (r *Repository) unpack(p *pack, offset int64) (object, error) {
	var chain []int64
	o, whole := r.cache.get(packEntry{p, offset})
	for !whole {
		h, err := r.readHeader(p, offset)
		if err != nil || len(chain) > maxChain {
			return object{}, ErrCorrupt
		}
		if h.base != 0 {
			chain, offset = append(chain, offset), h.base
			o, whole = r.cache.get(packEntry{p, offset})
			continue
		}
		if o.data, err = r.readContent(h); err != nil {
			return object{}, err
		}
		o.kind, whole = h.kind, true
		r.cache.put(packEntry{p, offset}, o)
	}
	work := 0
	for _, offset := range slices.Backward(chain) {
		h, err := r.readHeader(p, offset)
		if err != nil {
			return object{}, err
		}
		delta, err := r.readContent(h)
		if err != nil {
			return object{}, err
		}
		if o.data, err = applyDelta(o.data, delta); err != nil {
			return object{}, err
		}
		if work += len(delta) + len(o.data); work > maxChainBytes {
			return object{}, ErrTooLarge
		}
		r.cache.put(packEntry{p, offset}, o)
	}
	return o, nil
}

// applyDelta reads the sizes of the base and the result, and then instructions. One below 0x80 inserts that many
// bytes. Any other copies from the base, and its bits say which bytes of an offset (4) and a length (3) follow.
func applyDelta(base, delta []byte) ([]byte, error) {
	baseSize, n := binary.Uvarint(delta)
	size, m := binary.Uvarint(delta[max(n, 0):])
	if n <= 0 || m <= 0 || baseSize != uint64(len(base)) {
		return nil, ErrCorrupt
	}
	if size > MaxObjectSize {
		return nil, ErrTooLarge
	}
	result := make([]byte, 0, size)
	for delta = delta[n+m:]; len(delta) > 0; {
		instruction, piece := delta[0], []byte(nil)
		delta = delta[1:]
		if instruction >= 0x80 {
			var fields uint64
			for bit := range 7 {
				if instruction>>bit&1 == 0 {
					continue
				}
				if len(delta) == 0 {
					return nil, ErrCorrupt
				}
				fields, delta = fields|uint64(delta[0])<<(8*bit), delta[1:]
			}
			start, length := fields&math.MaxUint32, fields>>32
			if length == 0 {
				length = 1 << 16
			}
			if start+length <= baseSize {
				piece = base[start : start+length]
			}
		} else if int(instruction) <= len(delta) {
			piece, delta = delta[:instruction], delta[instruction:]
		}
		if len(piece) == 0 || len(piece) > cap(result)-len(result) {
			return nil, ErrCorrupt
		}
		result = append(result, piece...)
	}
	if uint64(len(result)) != size {
		return nil, ErrCorrupt
	}
	return result, nil
}

type packEntry struct {
	pack   *pack
	offset int64
}

// cache keeps the objects that were used last, since neighbouring commits share the bases of their deltas. When the
// newer half is full, the older one is dropped.
type cache struct {
	newer, older map[packEntry]object
	bytes        int
}

func (c *cache) get(at packEntry) (object, bool) {
	o, found := c.newer[at]
	if !found {
		if o, found = c.older[at]; found {
			c.put(at, o)
		}
	}
	return o, found
}

func (c *cache) put(at packEntry, o object) {
	const entryBytes = 64
	if len(o.data) > cacheBytes/4 {
		return
	}
	if c.newer == nil || c.bytes > cacheBytes {
		c.newer, c.older, c.bytes = map[packEntry]object{}, c.newer, 0
	}
	c.newer[at] = o
	c.bytes += len(o.data) + entryBytes
}
