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
	"context"
	"errors"
	"fmt"
	"runtime"
	"sync"
	"time"

	"sindexer/internal/index/live"
	"sindexer/internal/navigate/graph"
	"sindexer/internal/search/rank"
	"sindexer/internal/semantic/models"
)

// Errors that callers may want to tell apart.
var (
	// ErrNotIndexed says that a folder has no index, and that Config.MayBuild keeps a query from building one.
	ErrNotIndexed = errors.New("not indexed")
	// ErrClosed says that the engine has been closed.
	ErrClosed = errors.New("the engine is closed")
)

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
	parsed     graph.Cache
	bookmarks  bookmarks
	scanTime   time.Duration

	mu      sync.Mutex
	indexes map[string]*openIndex // by root; nil once closed
	uses    uint64
	// removals has, for each root whose store is being removed, a channel that is closed when that has ended.
	removals map[string]chan struct{}
}

// Open returns an engine. It reads and writes nothing until it is used.
func Open(config Config) (*Engine, error) {
	home, err := config.HomeDir()
	if err != nil {
		return nil, err
	}
	if config.Workers < 0 || config.Settings.OverlapLines < 0 {
		return nil, errors.New("the config's Workers and OverlapLines must not be negative")
	}
	if size := config.Settings.ChunkBytes; size != 0 && (size < minChunkBytes || size > maxChunkBytes) {
		return nil, fmt.Errorf("the config's ChunkBytes is %d; give %d to %d, or 0 for the default", size, minChunkBytes, maxChunkBytes)
	}
	go rank.Prepare() // while the first call opens an index and looks for changes
	cores := runtime.GOMAXPROCS(0)
	return &Engine{core: &core{
		config: config, scanTime: scanTime, indexes: map[string]*openIndex{}, removals: map[string]chan struct{}{},
		shared: live.Shared{
			Settings: config.Settings, Workers: min(cmp.Or(config.Workers, cores), cores), Watch: !config.NoWatch,
			Patience: config.Patience, Home: resolveExisting(home), Heavy: make(chan struct{}, 1),
		},
	}}, nil
}

// Close stops background work, keeping what is done, and frees the engine.
func (e *Engine) Close() error {
	e.mu.Lock()
	indexes := e.indexes
	e.indexes = nil
	e.mu.Unlock()
	for _, index := range indexes {
		index.close()
		e.dropRemains(impatient(context.Background()), index.name)
	}
	return nil
}
