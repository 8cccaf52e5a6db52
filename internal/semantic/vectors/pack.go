// Package vectors keeps the vectors of one root's chunks under one model, and finds the nearest of them.
//
// A vector is stored under a key made from the text that was embedded, in packs that know nothing of keyword
// segments. So vectors outlive edits, merges, rebuilds and branch switches, and can be copied between checkouts.
// A [View] joins the packs to one snapshot of the keyword index.
package vectors

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"slices"
	"sort"
	"sync"
	"time"

	"github.com/RoaringBitmap/roaring/v2"
	"github.com/cespare/xxhash/v2"

	"sindexer/hnsw"
	"sindexer/internal/index/segment"
	"sindexer/storage"
)

// Key identifies the text of a vector. It has 63 bits, so that it is also a Milvus row id.
type Key = int64

// keyOf must give the same key in every release, or stored vectors would be computed again.
func keyOf(pathHash uint64, chunk *segment.Chunk) Key {
	var parts [24]byte
	binary.LittleEndian.PutUint64(parts[0:], pathHash)
	binary.LittleEndian.PutUint64(parts[8:], xxhash.Sum64(chunk.Symbol))
	binary.LittleEndian.PutUint64(parts[16:], chunk.Hash)
	return Key(xxhash.Sum64(parts[:]) >> 1)
}

// appendChunk appends the text that is embedded for a chunk: its path, its scope and its content.
func appendChunk(dst []byte, path string, symbol, content []byte) []byte {
	dst = append(dst, path...)
	if len(symbol) > 0 {
		dst = append(append(dst, ' '), symbol...)
	}
	return append(append(dst, '\n'), content...)
}

// A pack is a storage file of these sections. Numbers are little-endian.
const (
	// The vectors, and perhaps a graph over them; see [hnsw.Open].
	indexSection = iota
	// Per row: its uint64 key.
	keySection
	// Per row, in the order of the keys: its uint32 number.
	orderSection
	sectionCount
)

// pack is an immutable list of keyed vectors. Read it inside [storage.Guard].
type pack struct {
	packInfo
	file        *storage.File
	keys, order *storage.Section
	// index checks all the vectors' pages, so it waits until one of them is needed.
	index func() *hnsw.Index
	// mirrored holds the rows that the Milvus collection has. It is replaced, not changed, under the keeper's mutex.
	mirrored *roaring.Bitmap
}

// packInfo is what the manifest says of a pack.
type packInfo struct {
	Rows       int       `json:"rows"`
	Dimensions int       `json:"dimensions"`
	Linked     bool      `json:"linked,omitempty"`
	Written    time.Time `json:"written"`
}

// openPack takes over the caller's reference to file.
func openPack(file *storage.File, info packInfo) (*pack, error) {
	sections := file.Sections()
	if len(sections) != sectionCount {
		file.Release()
		return nil, fmt.Errorf("%w: %s is no pack", storage.ErrDamaged, file.Name())
	}
	p := &pack{packInfo: info, file: file, keys: &sections[keySection], order: &sections[orderSection], mirrored: roaring.New()}
	p.index = sync.OnceValue(func() *hnsw.Index {
		index, err := hnsw.Open(sections[indexSection].All())
		if err != nil {
			file.Reject()
		}
		return index
	})
	return p, nil
}

func (p *pack) key(row int) Key { return Key(binary.LittleEndian.Uint64(p.keys.Bytes(8*row, 8))) }

func (p *pack) find(key Key) (row int, found bool) {
	rowAt := func(place int) int { return int(binary.LittleEndian.Uint32(p.order.Bytes(4*place, 4))) }
	place, found := sort.Find(p.Rows, func(place int) int { return cmp.Compare(key, p.key(rowAt(place))) })
	if !found {
		return 0, false
	}
	return rowAt(place), true
}

// rowRef locates a vector. Its pack is nil if there is none.
type rowRef struct {
	pack *pack
	row  int
}

// find looks a key up in packs. Rows are stored in the order of their chunks, so it first tries the one after last.
func find(packs []*pack, key Key, last rowRef) rowRef {
	if p := last.pack; p != nil && last.row+1 < p.Rows && p.key(last.row+1) == key {
		return rowRef{p, last.row + 1}
	}
	for _, p := range packs {
		if row, ok := p.find(key); ok {
			return rowRef{p, row}
		}
	}
	return rowRef{}
}

// packBuilder collects the rows of a new pack.
type packBuilder struct {
	index    *hnsw.Index // nil until the first row tells the dimensions
	keys     []Key
	mirrored roaring.Bitmap
	linked   bool
}

func (b *packBuilder) start(dimensions int) *hnsw.Index {
	if b.index == nil {
		b.index = hnsw.New(dimensions)
	}
	return b.index
}

func (b *packBuilder) add(key Key, vector []float32) {
	b.start(len(vector)).Add(vector)
	b.keys = append(b.keys, key)
}

func (b *packBuilder) copyRow(from rowRef) {
	b.start(from.pack.Dimensions).AddFrom(from.pack.index(), uint32(from.row))
	b.keys = append(b.keys, from.pack.key(from.row))
}

func (b *packBuilder) encode() (storage.Content, packInfo) {
	rows := make([]uint32, len(b.keys))
	keys, order := make([]byte, 0, 8*len(rows)), make([]byte, 0, 4*len(rows))
	for row, key := range b.keys {
		rows[row], keys = uint32(row), binary.LittleEndian.AppendUint64(keys, uint64(key))
	}
	slices.SortFunc(rows, func(x, y uint32) int { return cmp.Compare(b.keys[x], b.keys[y]) })
	for _, row := range rows {
		order = binary.LittleEndian.AppendUint32(order, row)
	}
	return storage.Content{indexSection: b.index.Encode(), keySection: {keys}, orderSection: {order}},
		packInfo{Rows: len(rows), Dimensions: b.index.Dimensions(), Linked: b.linked, Written: time.Now().UTC()}
}
