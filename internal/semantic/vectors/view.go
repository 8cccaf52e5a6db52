package vectors

import (
	"cmp"
	"slices"

	"github.com/RoaringBitmap/roaring/v2"
	"github.com/cespare/xxhash/v2"

	"sindexer/bm25"
	"sindexer/hnsw"
	"sindexer/internal/index/segment"
)

// View joins the vectors to the chunks of one snapshot. It is valid as long as the snapshot, until it is released.
// Read it inside [storage.Guard].
type View struct {
	Coverage

	set   *segment.Set
	packs []*pack
	// rows says, per segment and chunk, where the vector is.
	rows [][]slot
	// owners says, per pack and row, which chunk it belongs to; live holds the rows that belong to one.
	owners [][]owner
	live   []*roaring.Bitmap
	// toMirror holds those of the live rows that the mirror may have.
	toMirror []*roaring.Bitmap
}

// Coverage counts the chunks that have a vector and those that lack one.
type Coverage struct{ Covered, Missing int }

// slot is a place in a view's packs. Packs count from 1, and the zero slot is no place.
type slot struct{ pack, row uint32 }

// owner is a segment's number times 65,536 plus a chunk, plus 1. The zero owner is no chunk.
type owner uint32

func ownerOf(at bm25.Address) owner { return owner(at.Segment<<16|at.Chunk) + 1 }

func (v *View) address(o owner) bm25.Address {
	at := bm25.Address{Segment: int(o-1) >> 16, Chunk: int(uint16(o - 1))}
	at.Document = v.set.Segments[at.Segment].Index.DocumentOf(at.Chunk)
	return at
}

// newView looks up each chunk's vector, except where the view before has found it in a pack that is still there.
func newView(set *segment.Set, packs []*pack, before *View) *View {
	v := &View{set: set, packs: packs, rows: make([][]slot, len(set.Segments)), owners: make([][]owner, len(packs))}
	for i, p := range packs {
		v.owners[i] = make([]owner, p.Rows)
	}
	for i, s := range set.Segments {
		v.rows[i] = v.inherit(before, s)
	}
	var last rowRef
	for at, file := range set.Files {
		first, end := set.Segments[at.Segment].Index.ChunksOf(at.Document)
		for at.Chunk = first; at.Chunk < end; at.Chunk++ {
			place := &v.rows[at.Segment][at.Chunk]
			if place.pack == 0 && len(packs) > 0 {
				chunk := set.Chunk(at)
				last = find(packs, keyOf(xxhash.Sum64String(file.Path), &chunk), last)
				*place = slot{uint32(slices.Index(packs, last.pack) + 1), uint32(last.row)}
			}
			if place.pack == 0 {
				v.Missing++
				continue
			}
			v.Covered++
			v.owners[place.pack-1][place.row] = ownerOf(at)
		}
	}
	v.live = v.rowsWhere(func(owner) bool { return true })
	v.toMirror = v.live
	return v
}

// limit fits a new view to the files that the model and the mirror may have. No vector of another file is missing.
func (v *View) limit(takes func(path string) bool, mirror *Mirror) {
	if mirror != nil && mirror.Accepts != nil {
		v.toMirror = v.rowsWhere(func(o owner) bool { return mirror.Accepts(v.set.File(v.address(o)).Path) })
	}
	if takes == nil {
		return
	}
	for at, file := range v.set.Files {
		if takes(file.Path) {
			continue
		}
		first, end := v.set.Segments[at.Segment].Index.ChunksOf(at.Document)
		for _, place := range v.rows[at.Segment][first:end] {
			if place.pack == 0 {
				v.Missing--
			}
		}
	}
}

// inherit returns a segment's slots, with those filled in that another view knows.
func (v *View) inherit(before *View, s *segment.Segment) []slot {
	slots := make([]slot, s.Index.Chunks())
	if before == nil || !slices.Contains(before.set.Segments, s) {
		return slots
	}
	renumbered := make([]uint32, len(before.packs)+1)
	for i, p := range before.packs {
		renumbered[i+1] = uint32(slices.Index(v.packs, p) + 1)
	}
	for i, old := range before.rows[slices.Index(before.set.Segments, s)] {
		slots[i] = slot{renumbered[old.pack], old.row}
	}
	return slots
}

// rowsWhere returns, per pack, the rows whose chunks pass a test.
func (v *View) rowsWhere(passes func(owner) bool) []*roaring.Bitmap {
	sets := make([]*roaring.Bitmap, len(v.owners))
	for i, owners := range v.owners {
		words := make([]uint64, (len(owners)+63)/64)
		for row, o := range owners {
			if o != 0 && passes(o) {
				words[row/64] |= 1 << (row % 64)
			}
		}
		sets[i] = roaring.FromDense(words, false)
	}
	return sets
}

// Release gives the view up.
func (v *View) Release() { release(v.packs) }

// Dimensions returns the length of the vectors, or 0 if there are none.
func (v *View) Dimensions() int { return dimensionsOf(v.packs) }

func dimensionsOf(packs []*pack) int {
	if len(packs) == 0 {
		return 0
	}
	return packs[0].Dimensions
}

// Vector returns a chunk's vector, or nil if it has none.
func (v *View) Vector(at bm25.Address) []float32 {
	place := v.rows[at.Segment][at.Chunk]
	if place.pack == 0 {
		return nil
	}
	return v.packs[place.pack-1].index().Vector(place.row, nil)
}

// IsBlank reports whether a vector is all zeros, which is near to nothing. It stands for a text that the model
// refused, or of which it knows no word.
func IsBlank(vector []float32) bool {
	return !slices.ContainsFunc(vector, func(x float32) bool { return x != 0 })
}

// Similarity returns the cosine of a query and a chunk, if the chunk has a vector that is not blank.
func (v *View) Similarity(query *hnsw.Query, at bm25.Address) (float32, bool) {
	place := v.rows[at.Segment][at.Chunk]
	if place.pack == 0 {
		return 0, false
	}
	similarity := v.packs[place.pack-1].index().Similarity(query, place.row)
	return similarity, similarity != 0 || !IsBlank(v.Vector(at))
}

// Neighbour is a chunk that is near a query.
type Neighbour struct {
	bm25.Address
	Similarity float32
}

// Nearest returns the k chunks nearest to a vector, nearest first, of those that allows passes if it is set.
func (v *View) Nearest(vector []float32, k int, allows func(bm25.Address) bool) []Neighbour {
	rows := v.live
	if allows != nil {
		rows = v.rowsWhere(func(o owner) bool { return allows(v.address(o)) })
	}
	var nearest []Neighbour
	for i, p := range v.packs {
		allowed := rows[i]
		if allowed.IsEmpty() {
			continue
		}
		if int(allowed.GetCardinality()) == p.Rows {
			allowed = nil
		}
		for _, result := range p.index().Search(vector, k, allowed) {
			nearest = append(nearest, Neighbour{v.address(v.owners[i][result.ID]), result.Similarity})
		}
	}
	return v.best(nearest, k)
}

func (v *View) best(neighbours []Neighbour, k int) []Neighbour {
	slices.SortFunc(neighbours, func(a, b Neighbour) int {
		if a.Similarity != b.Similarity {
			return cmp.Compare(b.Similarity, a.Similarity)
		}
		return v.set.Compare(a.Address, b.Address)
	})
	return neighbours[:min(k, len(neighbours))]
}
