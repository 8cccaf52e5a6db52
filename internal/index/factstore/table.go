package factstore

import (
	"iter"
	"path"
	"slices"

	"github.com/RoaringBitmap/roaring/v2"
	"github.com/cespare/xxhash/v2"

	"sindexer/bm25"
	"sindexer/internal/files/source"
	"sindexer/internal/index/factpack"
	"sindexer/internal/index/live"
	"sindexer/internal/index/segment"
	"sindexer/internal/parse"
	"sindexer/internal/parse/facts"
)

// Table gives the facts of the files in one snapshot. Read it inside [storage.Guard], and release it afterwards.
type Table struct {
	// Stale lists the files that turned out to have changed since the snapshot was taken.
	Stale []string

	segments []*joinedSegment
	deleted  []*roaring.Bitmap
	packs    []joinedPack
	missing  []*segment.File
	reader   source.Reader
	cache    *cache
}

// joinedSegment says where the facts of a segment's files lie. It does not change once a table has it.
type joinedSegment struct {
	files  []segment.File
	places []packSlot
}

// joinedPack leads back from a pack's numbers to files.
type joinedPack struct {
	*pack
	// first holds one more than the segment's index, and then the file's number in 16 bits, or is zero.
	first []uint32
	// twins lists further files with the same content, and the large files.
	twins map[int][]uint32
}

// hasFacts reports whether a file is indexed code.
func hasFacts(file *segment.File) bool { return file.Category == parse.Code && file.Chunks > 0 }

// idOf covers all that decides a file's facts: its bytes, its name, which tells its language, and its whole path if
// that had a say in decoding or masking them.
func idOf(file *segment.File) factpack.ID {
	name := file.Path
	if file.Verbatim {
		name = "/" + path.Base(name)
	}
	return factpack.ID(file.Hash ^ xxhash.Sum64String(name)*0x9E3779B97F4A7C15)
}

// join looks up only the files that the last table did not have, so that an edit costs little in a large root.
func (s *Store) join(snapshot *live.Snapshot) *Table {
	t := &Table{deleted: snapshot.Deleted, reader: snapshot.Reader, cache: &s.cache, packs: make([]joinedPack, len(s.packs))}
	t.reader.MaxFileSize = source.LargestCode
	byPack := make(map[*pack]*joinedPack, len(s.packs))
	for i, p := range s.packs {
		p.Storage.Retain()
		t.packs[i], byPack[p] = joinedPack{pack: p, first: make([]uint32, len(p.IDs))}, &t.packs[i]
	}
	joined := make(map[*segment.Segment]*joinedSegment, len(snapshot.Segments))
	for i, held := range snapshot.Segments {
		j := s.joinSegment(held, snapshot.Deleted[i])
		joined[held], t.segments = j, append(t.segments, j)
		deleted, into := snapshot.Deleted[i].Iterator(), &joinedPack{}
		for number, at := range j.places {
			switch {
			case deleted.HasNext() && deleted.PeekNext() == uint32(number):
				deleted.Next()
			case at.pack != nil:
				if at.pack != into.pack {
					into = byPack[at.pack]
				}
				into.add(at.number, uint32(i+1)<<16|uint32(number), j.files[number].Summarized)
			case hasFacts(&j.files[number]):
				t.missing = append(t.missing, &j.files[number])
			}
		}
	}
	s.joined = joined
	return t
}

func (s *Store) joinSegment(held *segment.Segment, deleted *roaring.Bitmap) *joinedSegment {
	j, shared := s.joined[held], true
	if j == nil {
		j, shared = &joinedSegment{held.Files, make([]packSlot, len(held.Files))}, false
	}
	for number, at := range j.places {
		if at.pack != nil && !at.pack.retired || !hasFacts(&j.files[number]) && !j.files[number].Summarized || at.pack == nil && deleted.ContainsInt(number) {
			continue
		}
		if now := s.places[idOf(&j.files[number])]; now != at {
			if shared {
				j, shared = &joinedSegment{j.files, slices.Clone(j.places)}, false
			}
			j.places[number] = now
		}
	}
	return j
}

func (p *joinedPack) add(number int, file uint32, isLarge bool) {
	if p.first[number] == 0 && !isLarge {
		p.first[number] = file
		return
	}
	if p.twins == nil {
		p.twins = map[int][]uint32{}
	}
	p.twins[number] = append(p.twins[number], file)
}

// used yields where the facts of the table's files lie now, those of files that are parsed only on demand included.
func (t *Table) used(places map[factpack.ID]packSlot) iter.Seq[packSlot] {
	return func(yield func(packSlot) bool) {
		for i, j := range t.segments {
			none := t.deleted[i].IsEmpty()
			for number, at := range j.places {
				if file := &j.files[number]; (at.pack == nil || at.pack.retired) && (hasFacts(file) || file.Summarized) {
					at = places[idOf(file)]
				}
				if at.pack != nil && (none || !t.deleted[i].ContainsInt(number)) && !yield(at) {
					return
				}
			}
		}
	}
}

// Release gives the table up.
func (t *Table) Release() {
	for _, p := range t.packs {
		p.Storage.Release()
	}
}

// Missing counts the files whose facts the table lacks.
func (t *Table) Missing() int { return len(t.missing) }

// Size returns the bytes that the store's packs take on disk, and how many of them other checkouts share.
func (t *Table) Size() (size, shared int64) {
	for _, p := range t.packs {
		size, shared = size+p.Storage.Size(), shared+p.Storage.SharedSize()
	}
	return size, shared
}

// Has reports whether the table has a file's facts. Those of a large file are there once some call has parsed it.
func (t *Table) Has(file bm25.Address) bool {
	return t.segments[file.Segment].places[file.Document].pack != nil
}

// Holders yields, each once and in no order, the files that have a key, and rarely others.
func (t *Table) Holders(key facts.Key) iter.Seq[bm25.Address] {
	return func(yield func(bm25.Address) bool) {
		give := func(file uint32) bool {
			return file == 0 || yield(bm25.Address{Segment: int(file>>16) - 1, Document: int(uint16(file))})
		}
		for i := range t.packs {
			p := &t.packs[i]
			for number := range p.Holders(key) {
				if !give(p.first[number]) {
					return
				}
				for _, twin := range p.twins[number] {
					if !give(twin) {
						return
					}
				}
			}
		}
	}
}

// Count returns how many indexed files have each of some keys. It takes one pack at a time, in the order
// in which that is stored, since looking up each key in every pack is mostly waiting for memory.
func (t *Table) Count(keys []facts.Key) []int {
	order, counts := make([]uint64, len(keys)), make([]int, len(keys))
	for i, key := range keys {
		order[i] = uint64(factpack.Order(key))<<32 | uint64(i)
	}
	slices.Sort(order)
	for i := range t.packs {
		p := &t.packs[i]
		for _, at := range order {
			for number := range p.Holders(keys[uint32(at)]) {
				if p.first[number] != 0 {
					counts[uint32(at)] += 1 + len(p.twins[number])
				}
			}
		}
	}
	return counts
}

var noFacts = new(facts.File)

// Facts returns a file's facts without its Refs. They are shared, and empty if the file has none.
func (t *Table) Facts(file bm25.Address) *facts.File {
	if at := t.segments[file.Segment].places[file.Document]; at.pack != nil {
		return t.cache.facts(at)
	}
	return noFacts
}

// Imports returns a file's imports, for less than [Table.Facts] costs.
func (t *Table) Imports(file bm25.Address) []facts.Import {
	if at := t.segments[file.Segment].places[file.Document]; at.pack != nil {
		return at.pack.Imports(at.number)
	}
	return nil
}

// ImportsThat is [factpack.Pack.ImportsThat] for a file.
func (t *Table) ImportsThat(dst []facts.Import, file bm25.Address, fits func(facts.Import) bool) []facts.Import {
	if at := t.segments[file.Segment].places[file.Document]; at.pack != nil {
		return at.pack.ImportsThat(dst, at.number, fits)
	}
	return dst
}

// Refs appends a file's references to a name, by line.
func (t *Table) Refs(dst []facts.Ref, file bm25.Address, name facts.Name) []facts.Ref {
	if at := t.segments[file.Segment].places[file.Document]; at.pack != nil {
		return at.pack.Refs(dst, at.number, name)
	}
	return dst
}

// RefsIn returns, by line, the references in a file's definitions from first up to end.
func (t *Table) RefsIn(file bm25.Address, first, end int32) []facts.Ref {
	if at := t.segments[file.Segment].places[file.Document]; at.pack != nil {
		return at.pack.RefsIn(at.number, first, end)
	}
	return nil
}

// AllRefs returns a file's references, by line.
func (t *Table) AllRefs(file bm25.Address) []facts.Ref {
	if at := t.segments[file.Segment].places[file.Document]; at.pack != nil {
		return at.pack.AllRefs(at.number)
	}
	return nil
}
