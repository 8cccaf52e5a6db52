// Package pipeline is sindexer as a library: it indexes folders and searches them.
//
//	engine, err := pipeline.Open(pipeline.Config{})
//	...
//	defer engine.Close()
//	results, err := engine.Search(ctx, "path/to/repository", pipeline.Query{Text: "where are retries handled"})
//
// There is no step between editing and searching: each call first brings the index in step with the files, and builds
// it if there is none. Indexes live in the user's cache folder and may be shared by any number of processes.
package pipeline

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"runtime"
	"sync"
	"sync/atomic"

	"sindexer/pipeline/embed/models"
	"sindexer/pipeline/live"
	"sindexer/pipeline/scan"
	"sindexer/pipeline/walk"
	"sindexer/storage"
)

// Errors that callers may want to tell apart.
var (
	// ErrNotIndexed says that a folder has no index, and that Config.MayBuild keeps a query from building one.
	ErrNotIndexed = errors.New("not indexed")
	// ErrClosed says that the engine has been closed.
	ErrClosed = errors.New("the engine is closed")
)

// maxOpenIndexes bounds the watchers and mappings that an engine keeps. Others are opened again when asked for.
const maxOpenIndexes = 32

// Engine indexes and searches any number of folders. It is safe for concurrent use.
type Engine struct {
	*core
	// served is nil unless the engine comes from [Engine.Within].
	served []string
}

// core is what an engine shares with the confined engines made from it.
type core struct {
	config     Config
	shared     live.Shared
	localModel models.Current
	clients    sync.Map // of embedding services, by their settings

	mu      sync.Mutex
	indexes map[string]*openIndex // by root; nil once closed
	uses    uint64
}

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

// Open returns an engine. It reads and writes nothing until it is used.
func Open(config Config) (*Engine, error) {
	home, err := config.HomeDir()
	if err != nil {
		return nil, err
	}
	if config.Workers < 0 || config.Settings.ChunkBytes < 0 || config.Settings.ChunkBytes > maxChunkBytes || config.Settings.OverlapLines < 0 {
		return nil, fmt.Errorf("the config's Workers, ChunkBytes and OverlapLines must not be negative, nor ChunkBytes above %d", maxChunkBytes)
	}
	cores := runtime.GOMAXPROCS(0)
	return &Engine{core: &core{config: config, indexes: map[string]*openIndex{}, shared: live.Shared{
		Settings: config.Settings, Workers: min(cmp.Or(config.Workers, cores), cores), Watch: !config.NoWatch,
		Patience: config.Patience, Home: resolveExisting(home), Heavy: make(chan struct{}, 1),
	}}}, nil
}

// Close stops background work, keeping what is done, and frees the engine.
func (e *Engine) Close() error {
	e.mu.Lock()
	indexes := e.indexes
	e.indexes = nil
	e.mu.Unlock()
	for _, index := range indexes {
		index.close()
	}
	return nil
}

// storesDir is apart from what the Rust sindexer keeps in the same home.
func (e *Engine) storesDir() string { return filepath.Join(e.shared.Home, "indexes") }

func (e *Engine) storeNamed(name string) *storage.Store {
	return storage.NewStore(filepath.Join(e.storesDir(), name))
}

func (e *Engine) storeOf(root string) *storage.Store { return e.storeNamed(collectionName(root)) }

// open returns the index of a root, which need not have been built.
func (e *Engine) open(root string) (*openIndex, error) {
	e.mu.Lock()
	defer e.mu.Unlock()
	if e.indexes == nil {
		return nil, ErrClosed
	}
	index, ok := e.indexes[root]
	if !ok {
		e.makeRoom()
		index = &openIndex{Index: live.Open(root, e.storeOf(root), &e.shared), name: collectionName(root)}
		e.indexes[root] = index
	}
	e.uses++
	index.lastUse = e.uses
	return index, nil
}

// makeRoom closes the idle index that was used longest ago, if too many are open.
func (e *Engine) makeRoom() {
	if len(e.indexes) < maxOpenIndexes {
		return
	}
	var oldest *openIndex
	for _, index := range e.indexes {
		if (oldest == nil || index.lastUse < oldest.lastUse) && !index.busy() {
			oldest = index
		}
	}
	if oldest != nil {
		delete(e.indexes, oldest.Root())
		oldest.close()
	}
}

// opened returns the index of a root if this engine has it open, or nil.
func (e *Engine) opened(root string) *openIndex {
	e.mu.Lock()
	defer e.mu.Unlock()
	return e.indexes[root]
}

// hasIndex reports whether a root has a stored index, or one that this engine is building or could not store.
func (e *Engine) hasIndex(root string) bool {
	if e.storeOf(root).Exists() {
		return true
	}
	index := e.opened(root)
	return index != nil && index.Unstored()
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
