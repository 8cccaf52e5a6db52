package vectors

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync/atomic"
	"time"

	"sindexer/hnsw"
	"sindexer/internal/semantic/milvus"
)

// How long Milvus may take before the local vectors answer a search, or the model computes what it may have held.
const searchPatience, fetchPatience = 2 * time.Second, 10 * time.Second

// Mirror is a Milvus collection that holds a row for each chunk. A row's id is its vector's key, so checkouts at
// different commits share the rows of what they have in common, and each takes from a search only the ids it has.
// The methods of a nil Mirror do nothing.
type Mirror struct {
	Collection *milvus.Collection
	// ID names the server and the collection.
	ID string
	// Shared says that other checkouts use the collection, so that no row may be deleted.
	Shared bool
	// Accepts, if set, says which files the collection may have. Then it cannot answer for the nearest.
	Accepts func(path string) bool

	// unchecked says that what the packs remember of the collection may be wrong. The keeper's mutex guards it.
	unchecked bool
	outage    atomic.Pointer[outage]
}

func (m *Mirror) id() string {
	if m == nil {
		return ""
	}
	return m.ID
}

// lags reports whether the collection lacks rows of a view, or has rows to delete. The keeper's mutex is held.
func (m *Mirror) lags(v *View) bool {
	if m == nil {
		return false
	}
	for i, p := range v.packs {
		both := v.toMirror[i].AndCardinality(p.mirrored)
		if both < v.toMirror[i].GetCardinality() || !m.Shared && both < p.mirrored.GetCardinality() {
			return true
		}
	}
	return m.unchecked
}

// outage is a failure of the collection, and the time until which it is not asked again.
type outage struct {
	cause error
	until time.Time
}

// ask makes an optional call to Milvus. A failure is remembered for a while, so that a server that hangs delays
// one search and not every search.
func (m *Mirror) ask(ctx context.Context, patience time.Duration, call func(context.Context) error) error {
	const pause = 10 * time.Second
	if last := m.outage.Load(); last != nil && time.Now().Before(last.until) {
		return last.cause
	}
	patient, stop := context.WithTimeout(ctx, patience)
	defer stop()
	err := call(patient)
	if err != nil && ctx.Err() == nil {
		m.outage.Store(&outage{err, time.Now().Add(pause)})
	}
	return err
}

// fetch fills in the vectors that another checkout has computed. If Milvus fails, the model computes them.
func (m *Mirror) fetch(ctx context.Context, b *batch) {
	if m == nil || !m.Shared || !slices.ContainsFunc(b.vectors, func(vector []float32) bool { return vector == nil }) {
		return
	}
	_ = m.ask(ctx, fetchPatience, func(ctx context.Context) error {
		found, err := m.Collection.Vectors(ctx, b.keys)
		for i, key := range b.keys {
			if b.vectors[i] == nil {
				b.vectors[i] = found[key]
			}
		}
		return err
	})
}

func (v *View) ownerOfKey(key Key) owner {
	for i, p := range v.packs {
		if row, ok := p.find(key); ok && v.owners[i][row] != 0 {
			return v.owners[i][row]
		}
	}
	return 0
}

var errMirrorBehind = errors.New("the Milvus collection is still being brought up to date")

// Nearest returns the chunks of a view that are nearest to a vector, as [View.Nearest] does. Milvus answers if it is
// in use and up to date. Otherwise the local vectors do, and an error says so if Milvus is failing or slow.
func (k *Keeper) Nearest(ctx context.Context, v *View, vector []float32, count int) ([]Neighbour, error) {
	const overfetch = 4 // a shared collection also holds the rows of other commits
	if ready, err := k.mirrorIsReady(v); !ready || overfetch*count > milvus.MaxSearchLimit {
		return v.Nearest(vector, count, nil), err
	}
	var keys []Key
	err := k.Mirror.ask(ctx, searchPatience, func(ctx context.Context) (err error) {
		keys, err = k.Mirror.Collection.Search(ctx, vector, overfetch*count)
		return err
	})
	if errors.Is(err, milvus.ErrNoCollection) {
		k.setUnchecked(true)
		err = fmt.Errorf("%w; update_index (or sindexer update) makes it again", err)
	}
	var nearest []Neighbour
	query := hnsw.NewQuery(vector)
	slices.Sort(keys)
	for _, key := range slices.Compact(keys) { // upserts that cross can leave a row twice
		if o := v.ownerOfKey(key); o != 0 {
			similarity, _ := v.Similarity(query, v.address(o))
			nearest = append(nearest, Neighbour{v.address(o), similarity})
		}
	}
	if len(nearest) < min(count, v.Covered) {
		return v.Nearest(vector, count, nil), err
	}
	return v.best(nearest, count), nil
}

// mirrorIsReady reports whether the collection matches a view. The moment that an edit takes to get there is no error.
func (k *Keeper) mirrorIsReady(v *View) (bool, error) {
	k.mu.Lock()
	defer k.mu.Unlock()
	if r := k.run; k.Mirror.lags(v) && r != nil && r.stage == mirroring && time.Since(r.started) > searchPatience/2 {
		return false, errMirrorBehind
	}
	return k.Mirror != nil && k.Mirror.Accepts == nil && !k.Mirror.lags(v), nil
}

func (k *Keeper) setUnchecked(unchecked bool) {
	k.mu.Lock()
	defer k.mu.Unlock()
	k.Mirror.unchecked = unchecked
}
