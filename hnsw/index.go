// Package hnsw finds the vectors most similar to a query, by cosine.
//
// Vectors are stored as one signed byte per dimension and linked into a hierarchical navigable small world
// graph. An encoded index is searched in place, so its bytes can come straight from a memory-mapped file.
package hnsw

import (
	"fmt"
	"slices"
)

const (
	// MaxDimensions is the length of the longest vector that an index accepts.
	MaxDimensions = 8192

	// maxRows leaves one bit of an id free for candidate's flag.
	maxRows = 1<<31 - 1
)

// Index holds vectors as rows numbered from 0. Any number of goroutines may read it at once, but Add, AddFrom,
// Delete and Link need it to themselves.
type Index struct {
	vectors
	graph
	deleted      bitset // Rows that no search returns. They still carry links.
	deletedCount int
	borrowed     bool // The arrays are views of the bytes given to Open, which must not be written.
	ownsDeleted  bool // Except deleted, which Delete copies alone.
}

// New returns an empty index. It panics unless dimensions is between 1 and MaxDimensions.
func New(dimensions int) *Index {
	if dimensions < 1 || dimensions > MaxDimensions {
		panic(fmt.Sprintf("hnsw: %d dimensions, want 1 to %d", dimensions, MaxDimensions))
	}
	return &Index{vectors: newVectors(dimensions), graph: graph{entry: noRow}}
}

// Len returns the number of rows, deleted ones included.
func (x *Index) Len() int { return len(x.scales) }

// Dimensions returns the length of the index's vectors.
func (x *Index) Dimensions() int { return x.dimensions }

// Grow makes room for n more rows, so that adding them does not reallocate.
func (x *Index) Grow(n int) {
	x.own()
	x.codes = slices.Grow(x.codes, n*x.stride)
	x.scales = slices.Grow(x.scales, n)
}

// Add stores a vector and returns its id. Only the direction counts: a vector without one (all zero, or with a
// NaN or an infinity) takes an id and matches nothing. Until the next Link, searches reach the row by an exact
// scan. Add panics if the vector's length is not the index's.
func (x *Index) Add(vector []float32) uint32 {
	x.checkDimensions(len(vector))
	id := x.appendRow()
	x.setScale(id, quantize(x.row(id), vector))
	return id
}

// AddFrom copies a row of another index without loss, even a deleted one, and returns its id here.
// It panics if the dimensions differ.
func (x *Index) AddFrom(other *Index, id uint32) uint32 {
	x.checkDimensions(other.dimensions)
	added := x.appendRow()
	copy(x.row(added), other.row(id))
	x.setScale(added, other.scales[id])
	return added
}

// Delete hides a row from searches. Other rows keep their ids, and an unknown id is ignored.
func (x *Index) Delete(id uint32) {
	if int(id) >= x.Len() || x.deleted.has(id) {
		return
	}
	if x.borrowed && !x.ownsDeleted {
		x.deleted, x.ownsDeleted = slices.Clone(x.deleted), true
	}
	x.deleted.add(id)
	x.deletedCount++
}

// Vector returns a row as a unit vector, reusing dst's storage. It panics if there is no such row.
func (x *Index) Vector(id uint32, dst []float32) []float32 {
	dst = slices.Grow(dst[:0], x.dimensions)[:x.dimensions]
	scale := x.scales[id]
	for i, code := range x.row(id)[:x.dimensions] {
		dst[i] = float32(code) * scale
	}
	return dst
}

func (x *Index) checkDimensions(dimensions int) {
	if dimensions != x.dimensions {
		panic(fmt.Sprintf("hnsw: vector of %d dimensions for an index of %d", dimensions, x.dimensions))
	}
}

func (x *Index) appendRow() uint32 {
	id := x.Len()
	if id == maxRows {
		panic("hnsw: index is full")
	}
	x.own()
	if id == cap(x.scales) {
		x.Grow(id) // Doubling copies far less than append's own growth.
	}
	x.codes = append(x.codes, make([]int8, x.stride)...)
	x.scales = append(x.scales, 0)
	x.deleted = x.deleted.grown(id + 1)
	return uint32(id)
}

func (x *Index) setScale(id uint32, scale float32) {
	x.scales[id] = scale
	if scale == 0 {
		x.Delete(id)
	}
}

// own replaces views of the caller's bytes with copies. The graph needs none, as Link works on a new one.
func (x *Index) own() {
	if !x.borrowed {
		return
	}
	x.borrowed = false
	x.codes, x.scales, x.deleted = slices.Clone(x.codes), slices.Clone(x.scales), slices.Clone(x.deleted)
}
