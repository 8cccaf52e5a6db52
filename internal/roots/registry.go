// Package roots keeps the open indexes of one engine, decides which answers for a folder and who may see it, and
// gives each call a current view of its folder.
package roots

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"runtime"
	"sync"
	"time"

	"sindexer/internal/config"
	"sindexer/internal/files/paths"
	"sindexer/internal/index/home"
	"sindexer/internal/index/live"
	"sindexer/internal/limits"
	"sindexer/internal/navigate/graph"
	"sindexer/internal/semantic"
)

// Errors that callers may want to tell apart.
var (
	// ErrNotIndexed says that a folder has no index, and that Config.MayBuild keeps a query from building one.
	ErrNotIndexed = errors.New("not indexed")
	// ErrClosed says that the engine has been closed.
	ErrClosed = errors.New("the engine is closed")
)

// Registry holds the open indexes of any number of folders. It is safe for concurrent use.
type Registry struct {
	*core
	// outer is nil unless the registry comes from [Registry.Within], which was given the allowed roots.
	outer   *Registry
	allowed []string
}

// core is what an engine shares with the confined engines made from it.
type core struct {
	Config    config.Config
	Shared    live.Shared
	Home      home.Dir
	Semantic  *semantic.Manager
	Parsed    graph.Cache
	bookmarks bookmarks
	ScanTime  time.Duration

	mu      sync.Mutex
	indexes map[string]*Root // by root; nil once closed
	uses    uint64
	onOpen  func(*Root) (onClose func())
	// removals has, for each root whose store is being removed, a channel that is closed when that has ended.
	removals map[string]chan struct{}
}

// Open returns a registry. It reads and writes nothing until it is used.
func Open(options config.Config) (*Registry, error) {
	dir, err := options.HomeDir()
	if err != nil {
		return nil, err
	}
	if options.Workers < 0 || options.Settings.OverlapLines < 0 {
		return nil, errors.New("the config's Workers and OverlapLines must not be negative")
	}
	if size := options.Settings.ChunkBytes; size != 0 && (size < limits.MinChunkBytes || size > limits.MaxChunkBytes) {
		return nil, fmt.Errorf("the config's ChunkBytes is %d; give %d to %d, or 0 for the default", size, limits.MinChunkBytes, limits.MaxChunkBytes)
	}
	cores := runtime.GOMAXPROCS(0)
	c := &core{
		Config: options, ScanTime: scanTime, indexes: map[string]*Root{}, removals: map[string]chan struct{}{},
		Shared: live.Shared{
			Settings: options.Settings, Workers: min(cmp.Or(options.Workers, cores), cores), Watch: !options.NoWatch,
			Patience: options.Patience, Home: paths.Resolve(dir), Heavy: make(chan struct{}, 1), Log: options.Log,
		},
	}
	c.Home, c.Semantic = home.Dir(c.Shared.Home), semantic.NewManager(&c.Config, &c.Shared)
	return &Registry{core: c}, nil
}

// Close stops background work, keeping what is done, and frees the engine.
func (r *Registry) Close() error {
	r.mu.Lock()
	indexes := r.indexes
	r.indexes = nil
	r.mu.Unlock()
	for _, index := range indexes {
		index.close()
		r.dropRemains(impatient(context.Background()), index.name)
	}
	return nil
}

// scanTime bounds an exact or regex search of one folder, and a navigation call.
const scanTime = 10 * time.Second
