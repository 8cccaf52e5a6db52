// Package factpack is the stored form of the facts of a batch of files, with a table that finds files by their keys.
// A pack knows its files only by their content, so it serves any checkout that has the same ones.
package factpack

import (
	"encoding/binary"
	"fmt"
	"iter"
	"math"
	"math/bits"

	"sindexer/internal/parse/facts"
	"sindexer/storage"
)

// Format changes whenever the same facts would give other bytes.
const Format = 2

// A pack is a storage file of these sections. Numbers are little-endian.
const (
	// Per file: the uint64 that identifies its content, and the uint32 end of its record.
	fileSection = iota
	// Per file: its record; see record.go.
	recordSection
	// A uint32 zero, and for each of a power of two of buckets, the uint32 count of the entries up to its end.
	// The top bits of a key's hash choose its bucket.
	bucketSection
	// Per key of each file, by bucket: three bytes with the rest of the top keyBits of its hash above the file's number.
	entrySection
	sectionCount

	fileBytes, entryBytes = 12, 3
	// Keys are told apart by so many bits in a pack of any size, so that how files are packed changes no answer.
	keyBits = 26
	// A file's number has so many bits fewer than a bucket's.
	spareBits = keyBits - 8*entryBytes
)

// MaxFiles is the most files that a pack holds.
const MaxFiles = 1 << 12

// ID identifies what a file's facts are made from.
type ID uint64

// Pack reads a stored pack. Its methods must be called inside [storage.Guard].
type Pack struct {
	Storage *storage.File
	// IDs lists the files by their numbers.
	IDs []ID

	// ends starts with zero, and goes on with the end of each record.
	ends                      []uint32
	records, buckets, entries *storage.Section
	bucketBits                int
}

// Open reads a pack's list of files. It takes over the caller's reference to stored, and drops it on failure.
func Open(stored *storage.File) (*Pack, error) {
	p := &Pack{Storage: stored, ends: []uint32{0}}
	err := storage.Guard(func() error {
		if sections := stored.Sections(); len(sections) != sectionCount || !p.readLayout(sections) {
			return fmt.Errorf("%w: %s is no pack of facts", storage.ErrDamaged, stored.Name())
		}
		return nil
	})
	if err != nil {
		stored.Release()
		return nil, err
	}
	return p, nil
}

func (p *Pack) readLayout(sections []storage.Section) (ok bool) {
	p.records, p.buckets, p.entries = &sections[recordSection], &sections[bucketSection], &sections[entrySection]
	for r := sections[fileSection].All(); len(r) >= fileBytes; r = r[fileBytes:] {
		end := binary.LittleEndian.Uint32(r[8:])
		if end < p.ends[len(p.IDs)] || int(end) > p.records.Len() {
			return false
		}
		p.IDs, p.ends = append(p.IDs, ID(binary.LittleEndian.Uint64(r))), append(p.ends, end)
	}
	p.bucketBits = bits.Len(uint(p.buckets.Len()/4-1)) - 1
	return len(p.IDs) <= MaxFiles && p.bucketBits >= spareBits && p.bucketBits <= keyBits
}

// hashOf mixes a key's kind with its name.
func hashOf(key facts.Key) uint32 { return uint32(uint64(key) * 0x9E3779B97F4A7C15 >> 32) }

func bucketOf(hash uint32, bucketBits int) int { return int(uint64(hash) >> (32 - bucketBits)) }

// entryOf returns the entry of a key's hash in the file numbered 0.
func entryOf(hash uint32, bucketBits int) uint32 {
	return hash << bucketBits >> (32 - keyBits + bucketBits) << (bucketBits - spareBits)
}

// Holders yields, in order and each once, the numbers of the files that have a key, or rarely another with a like hash.
func (p *Pack) Holders(key facts.Key) iter.Seq[int] {
	return func(yield func(int) bool) {
		hash := hashOf(key)
		bounds := p.buckets.Bytes(4*bucketOf(hash, p.bucketBits), 8)
		first, end := int(binary.LittleEndian.Uint32(bounds)), int(binary.LittleEndian.Uint32(bounds[4:]))
		if first > end || end*entryBytes > p.entries.Len() {
			p.Storage.Reject()
		}
		last, wanted := -1, entryOf(hash, p.bucketBits)
		files := min(len(p.IDs), 1<<(p.bucketBits-spareBits))
		for e := p.entries.Bytes(first*entryBytes, (end-first)*entryBytes); len(e) >= entryBytes; e = e[entryBytes:] {
			entry := uint32(e[0]) | uint32(e[1])<<8 | uint32(e[2])<<16
			if number := int(entry ^ wanted); number < files && number > last {
				if last = number; !yield(number) {
					return
				}
			}
		}
	}
}

// Order returns a number by which to sort many keys, so that [Pack.Holders] reads a pack from start to end.
func Order(key facts.Key) uint32 { return hashOf(key) }

// Size returns the length of a file's record.
func (p *Pack) Size(number int) int { return int(p.ends[number+1] - p.ends[number]) }

func (p *Pack) decoder(number int) decoder {
	return decoder{data: p.records.Bytes(int(p.ends[number]), p.Size(number)), file: p.Storage}
}

// Facts returns a file's facts without its Refs.
func (p *Pack) Facts(number int) *facts.File {
	d := p.decoder(number)
	d.readHead()
	return d.readFile()
}

// Imports returns a file's imports.
func (p *Pack) Imports(number int) []facts.Import {
	d := p.decoder(number)
	d.readHead()
	return d.readImports()
}

// ImportsThat appends those of a file's imports that fit. Fits must not keep an import's strings.
func (p *Pack) ImportsThat(dst []facts.Import, number int, fits func(facts.Import) bool) []facts.Import {
	d := p.decoder(number)
	d.readHead()
	return d.appendImports(dst, fits)
}

// Refs appends a file's references to a name, by line.
func (p *Pack) Refs(dst []facts.Ref, number int, name facts.Name) []facts.Ref {
	d := p.decoder(number)
	refs := d.readHead()
	return refs.appendRefsTo(dst, name)
}

// AllRefs returns a file's references by line, and within a line by name.
func (p *Pack) AllRefs(number int) []facts.Ref {
	return p.RefsIn(number, facts.TopLevel, math.MaxInt32)
}

// RefsIn is AllRefs for the definitions from first up to end.
func (p *Pack) RefsIn(number int, first, end int32) []facts.Ref {
	d := p.decoder(number)
	refs := d.readHead()
	all := refs.refsIn(first, end)
	sortByLine(all)
	return all
}

// RecordBytes returns the length of all the records.
func (p *Pack) RecordBytes() int { return p.records.Len() }
