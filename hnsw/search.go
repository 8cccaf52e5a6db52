package hnsw

import (
	"slices"
	"sync"

	"github.com/RoaringBitmap/roaring/v2"
)

const (
	// minDefaultEffort is the effort of Search for a small k.
	minDefaultEffort = 128

	// scanRowsPerEffort is how many rows a scan scores in the time that a walk takes per unit of effort.
	scanRowsPerEffort = 40

	// scanBlock is the number of rows that a scan hands to the kernel at once.
	scanBlock = 256
)

// Result is a row found by a search.
type Result struct {
	ID         uint32
	Similarity float32 // The cosine of the quantised query and row, from -1 to 1 within rounding.
}

// Search returns the k rows most similar to the query, best first and ties by id, or all of them if there are
// fewer. Unless allowed is nil, only its rows count. It walks the graph, which may miss a few rows, or scans
// exactly where that is faster, as it is under a narrow filter. A query without a direction matches nothing.
// Search panics if the query's length is not the index's.
func (x *Index) Search(query []float32, k int, allowed *roaring.Bitmap) []Result {
	return x.SearchWithEffort(query, k, max(minDefaultEffort, 2*min(k, x.Len())), allowed)
}

// SearchWithEffort is Search with a chosen trade of time for recall. The effort, often called ef, is the number
// of nodes that a walk keeps in view, and at least k. An effort of Len or more gives exact results.
func (x *Index) SearchWithEffort(query []float32, k, effort int, allowed *roaring.Bitmap) []Result {
	x.checkDimensions(len(query))
	s := searches.Get().(*search)
	defer s.release()
	s.index, s.allowed, s.k = x, allowed, min(k, x.Len())
	s.query.set(query)
	if s.k <= 0 || s.query.scale == 0 {
		return nil
	}
	s.forget()
	if s.walkGraph(max(effort, s.k)) {
		s.scanFrom(x.linked())
	} else {
		s.forget()
		s.scanFrom(0)
	}
	return s.results()
}

var searches = sync.Pool{New: func() any { return new(search) }}

// search is the state of one query.
type search struct {
	walker
	index   *Index
	allowed *roaring.Bitmap
	query   Query
	k       int
	best    []candidate // Holds the k best rows so far, among up to as many others.
	limit   candidate   // Only a better row can be among the k best.
	block   [scanBlock]uint32
}

func (s *search) release() {
	s.index, s.allowed = nil, nil
	searches.Put(s)
}

func (s *search) forget() { s.best, s.limit = s.best[:0], worstCandidate }

// walkGraph collects the best linked rows, or reports false if a scan is the faster way to them.
//
// A walk passes through deleted and filtered rows, so it is widened by their share. If the wanted rows lie away
// from the query, the beam still holds too few of them to trust, and the walk is repeated wider.
func (s *search) walkGraph(effort int) bool {
	x := s.index
	scanned := x.linked()
	if s.allowed != nil {
		scanned = int(s.allowed.CardinalityInRange(0, uint64(x.linked())))
	}
	if x.entry == noRow || effort >= scanned {
		return false
	}
	live := max(0, x.Len()-x.deletedCount) // The count of a damaged index may be too high.
	share := float64(scanned) / float64(x.linked()) * float64(live) / float64(x.Len())
	budget := float64(scanned) / scanRowsPerEffort
	for width := float64(effort) / share; width < budget; width *= 3 {
		s.forget()
		if s.collect(s.nearest(x, s.query, int(width))) >= max(s.k, effort/2) {
			return true
		}
		budget -= width
	}
	return false
}

// collect offers the wanted rows among nodes and their duplicates, and counts them.
func (s *search) collect(nodes []candidate) int {
	count := 0
	for _, node := range nodes {
		// Duplicates come in order of id, so no more than k of them can be results.
		for id, more, taken := node.id(), true, 0; more && taken < s.k; id, more = s.index.duplicateAfter(id) {
			if !s.index.deleted.has(id) && (s.allowed == nil || s.allowed.Contains(id)) {
				s.offer(newCandidate(id, node.similarity()))
				taken++
				count++
			}
		}
	}
	return count
}

// scanFrom scores every allowed row from first on.
func (s *search) scanFrom(first int) {
	end := s.index.Len()
	if s.allowed == nil {
		for ; first < end; first += scanBlock {
			ids := s.block[:min(scanBlock, end-first)]
			for i := range ids {
				ids[i] = uint32(first + i)
			}
			s.scan(ids)
		}
		return
	}
	for rows := s.allowed.ManyIterator(); first < end; {
		ids := s.block[:rows.NextMany(s.block[:])]
		low, _ := slices.BinarySearch(ids, uint32(first))
		high, _ := slices.BinarySearch(ids, uint32(end))
		s.scan(ids[low:high])
		if high < scanBlock {
			return
		}
	}
}

func (s *search) scan(ids []uint32) {
	for _, c := range s.score(&s.index.vectors, s.query, ids, s.limit) {
		if !s.index.deleted.has(c.id()) {
			s.offer(c)
		}
	}
}

func (s *search) offer(c candidate) {
	if c >= s.limit {
		return
	}
	if s.best = append(s.best, c); len(s.best) == 2*s.k {
		s.trim()
		s.limit = s.best[s.k-1]
	}
}

// trim leaves the k best rows, in order.
func (s *search) trim() {
	slices.Sort(s.best)
	s.best = s.best[:min(s.k, len(s.best))]
}

func (s *search) results() []Result {
	s.trim()
	results := make([]Result, len(s.best))
	for i, c := range s.best {
		results[i] = Result{c.id(), c.similarity()}
	}
	return results
}
