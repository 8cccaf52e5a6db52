package gitobject

import (
	"bytes"
	"encoding/binary"
	"os"
	"path/filepath"
	"slices"
	"sort"
	"strings"
)

// The layout of a pack's index, version 2, from gitformat-pack(5). Numbers are big-endian.
//
//	header   "\xfftOc", version (4 bytes)
//	fan-out  for each value of a first byte, how many names start with it or less (4)
//	names    sorted
//	CRCs     4 bytes each
//	offsets  4 bytes each; with the top bit set, a position in the next table
//	offsets  8 bytes each
const (
	indexHeader = "\xfftOc\x00\x00\x00\x02"
	namesStart  = int64(len(indexHeader)) + 256*4

	// maxPacks is far more than git lets gather before it repacks.
	maxPacks = 2000
	// namesPerRead is how near a search gets before it reads all the names that are left.
	namesPerRead = 128
)

// pack is read with positioned reads. A mapping would fault if the file were cut short.
type pack struct {
	path        string
	index, data *os.File
	hashSize    int64
	fanOut      [257]int64
	names       []byte // a buffer
}

// findPacks opens the packs that are not open yet, and reports whether there were any.
func (r *Repository) findPacks() bool {
	before := len(r.packs)
	for _, store := range r.stores {
		for _, entry := range r.list(filepath.Join(store, "pack")) {
			path, isIndex := strings.CutSuffix(filepath.Join(store, "pack", entry.Name()), ".idx")
			if !isIndex || len(r.packs) == maxPacks || slices.ContainsFunc(r.packs, func(p *pack) bool { return p.path == path }) {
				continue
			}
			p := &pack{path: path, hashSize: int64(r.hashSize)}
			p.index, _ = r.open(path + ".idx")
			p.data, _ = r.open(path + ".pack")
			if p.index != nil && p.data != nil && p.readFanOut() {
				r.packs = append(r.packs, p)
			} else {
				p.close() // its objects count as missing
			}
		}
	}
	return len(r.packs) > before
}

func (p *pack) close() {
	_, _ = p.index.Close(), p.data.Close()
}

func (p *pack) readFanOut() bool {
	var start [namesStart]byte
	if _, err := p.index.ReadAt(start[:], 0); err != nil || string(start[:len(indexHeader)]) != indexHeader {
		return false
	}
	for i := range 256 {
		p.fanOut[i+1] = int64(binary.BigEndian.Uint32(start[len(indexHeader)+4*i:]))
	}
	return slices.IsSorted(p.fanOut[:])
}

// readNames returns up to count names from a position, valid until the next call.
func (p *pack) readNames(position, count int64) []byte {
	size := min(count, p.fanOut[256]-position) * p.hashSize
	p.names = slices.Grow(p.names[:0], int(size))[:size]
	if _, err := p.index.ReadAt(p.names, namesStart+position*p.hashSize); err != nil {
		return nil
	}
	return p.names
}

// seek returns the position of the first name that is not less than prefix, and that name if there is one.
func (p *pack) seek(prefix []byte) (position int64, name []byte) {
	low, high := p.fanOut[prefix[0]], p.fanOut[int(prefix[0])+1]
	for high-low > namesPerRead {
		if middle := (low + high) / 2; bytes.Compare(p.readNames(middle, 1), prefix) < 0 {
			low = middle + 1
		} else {
			high = middle
		}
	}
	names, size := p.readNames(low, high-low+1), int(p.hashSize)
	i := sort.Search(len(names)/size, func(i int) bool { return bytes.Compare(names[i*size:][:size], prefix) >= 0 })
	return low + int64(i), names[i*size : min(len(names), (i+1)*size)]
}

// find returns where an object starts in the pack.
func (p *pack) find(id ID) (offset int64, found bool) {
	position, name := p.seek(id.bytes())
	if !bytes.Equal(name, id.bytes()) {
		return 0, false
	}
	var number [8]byte
	count := p.fanOut[256]
	offsets := namesStart + count*(p.hashSize+4)
	_, err := p.index.ReadAt(number[:4], offsets+4*position)
	if offset = int64(binary.BigEndian.Uint32(number[:])); err == nil && offset >= 1<<31 {
		_, err = p.index.ReadAt(number[:], offsets+4*count+8*(offset-1<<31))
		offset = int64(binary.BigEndian.Uint64(number[:]))
	}
	return offset, err == nil && offset > 0
}
