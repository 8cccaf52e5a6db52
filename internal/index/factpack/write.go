package factpack

import (
	"encoding/binary"
	"math/bits"
	"slices"

	"sindexer/internal/parse/facts"
	"sindexer/storage"
)

// fullBytes is the size of the records at which a pack is written. Each pack costs every lookup a little, and what
// is not yet in one is lost if the process dies.
const fullBytes = 4 << 20

// Builder collects the facts of files into a pack. The zero value is ready.
type Builder struct {
	encoder
	files, records []byte
	// hashes holds those of each file's keys, and ends says where each file's stop.
	hashes []uint32
	ends   []int
}

// Reset empties the builder and keeps its memory.
func (b *Builder) Reset() {
	b.files, b.records, b.hashes, b.ends = b.files[:0], b.records[:0], b.hashes[:0], b.ends[:0]
}

// Files returns the number of files added.
func (b *Builder) Files() int { return len(b.ends) }

// Full reports whether the pack must be written before another file is added.
func (b *Builder) Full() bool { return b.Files() == MaxFiles || len(b.records) >= fullBytes }

// Add adds a file.
func (b *Builder) Add(id ID, f *facts.File) {
	b.records = b.appendRecord(b.records, f)
	b.files = binary.LittleEndian.AppendUint32(binary.LittleEndian.AppendUint64(b.files, uint64(id)), uint32(len(b.records)))
	start := len(b.hashes)
	var recent [1 << 8]uint32 // spares the sort most repetitions
	for key := range f.Keys() {
		if hash := hashOf(key); recent[hash>>24] != hash || hash == 0 {
			recent[hash>>24], b.hashes = hash, append(b.hashes, hash)
		}
	}
	slices.Sort(b.hashes[start:])
	b.hashes = b.hashes[:start+len(slices.Compact(b.hashes[start:]))]
	b.ends = append(b.ends, len(b.hashes))
}

// Copy adds a file of another pack, inside [storage.Guard].
func (b *Builder) Copy(from *Pack, number int) {
	f := from.Facts(number)
	f.Refs = from.AllRefs(number)
	b.Add(from.IDs[number], f)
}

// Encode returns the pack. It is valid until the builder's next use.
func (b *Builder) Encode() storage.Content {
	const entriesPerBucket = 32 // at most, on average
	bucketBits := min(max(bits.Len(uint(len(b.hashes)/entriesPerBucket)), bits.Len(uint(max(len(b.ends)-1, 0)))+spareBits), keyBits)
	next := make([]uint32, 1<<bucketBits+1)
	for _, hash := range b.hashes {
		next[bucketOf(hash, bucketBits)+1]++
	}
	buckets := make([]byte, 4, 4*len(next))
	for i := 1; i < len(next); i++ {
		next[i] += next[i-1]
		buckets = binary.LittleEndian.AppendUint32(buckets, next[i])
	}
	entries, start := make([]byte, entryBytes*len(b.hashes)), 0
	for number, end := range b.ends {
		for _, hash := range b.hashes[start:end] {
			at, entry := &next[bucketOf(hash, bucketBits)], entryOf(hash, bucketBits)|uint32(number)
			copy(entries[entryBytes*int(*at):], []byte{byte(entry), byte(entry >> 8), byte(entry >> 16)})
			*at++
		}
		start = end
	}
	return storage.Content{fileSection: {b.files}, recordSection: {b.records}, bucketSection: {buckets}, entrySection: {entries}}
}
