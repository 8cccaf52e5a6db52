package pipeline

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"sync/atomic"

	"sindexer/internal/files/walk"
	"sindexer/internal/index/live"
	"sindexer/internal/search/scan"
	"sindexer/storage"
)

// maxOpenIndexes bounds the watchers and mappings that an engine keeps. Others are opened again when asked for.
const maxOpenIndexes = 32

type openIndex struct {
	*live.Index
	name    string
	lastUse uint64
	backend backendSlot
	// handovers counts the builds in the background whose vectors have not been started yet.
	handovers atomic.Int32
	scans     atomic.Int64
	sketches  scan.Sketches
}

func (o *openIndex) close() {
	o.backend.close()
	o.Close()
}

func (o *openIndex) busy() bool {
	b := o.backend.peek()
	return o.Busy() || o.handovers.Load() > 0 || b != nil && b.Busy()
}

// storesDir is apart from what the Rust sindexer keeps in the same home.
func (e *Engine) storesDir() string { return filepath.Join(e.shared.Home, "indexes") }

func (e *Engine) storeNamed(name string) *storage.Store {
	return storage.NewStore(filepath.Join(e.storesDir(), name))
}

func (e *Engine) storeOf(root string) *storage.Store { return e.storeNamed(collectionName(root)) }

// open returns the index of a root, which need not have been built.
func (e *Engine) open(root string) (*openIndex, error) {
	if root == e.shared.Home {
		return nil, fmt.Errorf("%s is where the indexes are kept; set SINDEXER_HOME to another folder to search this one", root)
	}
	e.lockFor(root)
	defer e.mu.Unlock()
	if e.indexes == nil {
		return nil, ErrClosed
	}
	index, ok := e.indexes[root]
	if !ok {
		if walk.HoldsSecrets(root) {
			return nil, fmt.Errorf("%s is a place for credentials, and is never indexed; give a project's folder", root)
		}
		e.makeRoom()
		index = &openIndex{Index: live.Open(root, e.storeOf(root), &e.shared), name: collectionName(root)}
		e.indexes[root] = index
	}
	e.uses++
	index.lastUse = e.uses
	return index, nil
}

// lockFor takes the mutex at a moment when the root's store is not being removed.
func (e *Engine) lockFor(root string) {
	e.mu.Lock()
	for e.removals[root] != nil {
		ended := e.removals[root]
		e.mu.Unlock()
		<-ended
		e.mu.Lock()
	}
}

// removeIndex closes a root's index and deletes its store. The calls that this interrupts wait until it has ended,
// or they would start a build and take the lock that it needs.
func (e *Engine) removeIndex(ctx context.Context, root, name string) error {
	ended := make(chan struct{})
	e.lockFor(root)
	index := e.indexes[root]
	delete(e.indexes, root)
	e.removals[root] = ended
	e.mu.Unlock()
	defer func() {
		e.mu.Lock()
		defer e.mu.Unlock()
		delete(e.removals, root)
		close(ended)
	}()
	if index != nil {
		index.close()
	}
	return e.storeNamed(name).Remove(ctx)
}

// makeRoom closes the idle indexes that were used longest ago, if too many are open.
func (e *Engine) makeRoom() {
	byUse := func(a, b *openIndex) int { return cmp.Compare(a.lastUse, b.lastUse) }
	for _, index := range slices.SortedFunc(maps.Values(e.indexes), byUse) {
		if len(e.indexes) >= maxOpenIndexes && !index.busy() {
			delete(e.indexes, index.Root())
			index.close()
		}
	}
}

// opened returns the index of a root if this engine has it open, or nil.
func (e *Engine) opened(root string) *openIndex {
	e.lockFor(root)
	defer e.mu.Unlock()
	return e.indexes[root]
}

// hasIndex reports whether a root has a stored index, or one that this engine is building or could not store.
func (e *Engine) hasIndex(root string) bool {
	index := e.opened(root)
	return e.storeOf(root).Exists() || index != nil && index.Unstored()
}

// rootFor returns the root of the index that answers for a folder: its own, or the nearest that covers it.
func (e *Engine) rootFor(dir string) (root string, ok bool) {
	if e.confined() {
		root = e.servedRoot(dir)
		return root, e.hasIndex(root)
	}
	if e.hasIndex(dir) {
		return dir, true
	}
	for root = dir; root != filepath.Dir(root); {
		if root = filepath.Dir(root); !e.hasIndex(root) {
			continue
		}
		identity, _ := live.ReadIdentity(e.storeOf(root)) // without one, the defaults decide
		if walk.Covers(root, dir, e.shared.WalkOptions(identity.Settings)) {
			return root, true
		}
	}
	return dir, false
}
