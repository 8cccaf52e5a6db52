// Package pipeline is sindexer as a library: it indexes folders and searches them.
//
//	engine, err := pipeline.Open(pipeline.Config{})
//	...
//	defer engine.Close()
//	results, err := engine.Search(ctx, "path/to/repository", pipeline.Query{Text: "where are retries handled"})
//
// There is no step between editing and searching: each call first brings the index in step with the files, and builds
// it if there is none. Indexes live in the user's cache folder and may be shared by any number of processes.
//
// Requests and replies are aliases of types that are defined beside the code that serves them. Their fields and
// methods are part of this library; "go doc" shows them under the name that an alias stands for.
package pipeline

import (
	"sindexer/internal/config"
	"sindexer/internal/render"
	"sindexer/internal/roots"
	"sindexer/internal/search/rank"
)

type (
	// Config sets up an [Engine]. The zero value works.
	Config = config.Config
	// Settings decide what an index holds. They are stored with it, and change only through [Engine.Index].
	Settings = config.Settings
	// Reset names what [Engine.Index] is to put back to its default.
	Reset = config.Reset
	// Endpoint says where a service is and how to be let in.
	Endpoint = config.Endpoint
	// EmbeddingService describes a service that speaks OpenAI's embeddings API.
	EmbeddingService = config.EmbeddingService
	// MilvusService describes a Milvus server.
	MilvusService = config.MilvusService
)

// Errors that callers may want to tell apart.
var (
	// ErrNotIndexed says that a folder has no index, and that Config.MayBuild keeps a query from building one.
	ErrNotIndexed = roots.ErrNotIndexed
	// ErrClosed says that the engine has been closed.
	ErrClosed = roots.ErrClosed
)

// Engine indexes and searches any number of folders. It is safe for concurrent use.
// None of its errors echoes more than a line of the input.
type Engine struct{ registry *roots.Registry }

// ConfigFromEnv reads the documented environment variables through getenv, which is usually [os.Getenv].
// The error names every variable whose value is not understood.
func ConfigFromEnv(getenv func(string) string) (Config, error) { return config.FromEnv(getenv) }

// Open returns an engine. It reads and writes nothing until it is used.
func Open(options Config) (*Engine, error) {
	registry, err := roots.Open(options)
	if err != nil {
		return nil, err
	}
	go rank.Prepare() // while the first call opens an index and looks for changes
	return &Engine{registry}, nil
}

// Close stops background work, keeping what is done, and frees the engine.
func (e *Engine) Close() error { return e.registry.Close() }

// Within returns an engine for callers who may see only some roots. It shares e's indexes, and closes with e.
//
// It answers from those roots' own indexes and from no other, so it refuses a folder that they leave out, such as
// an ignored one, and it indexes and clears only whole roots. Other collections do not exist for it.
func (e *Engine) Within(folders []string) *Engine { return &Engine{e.registry.Within(folders)} }

func brief[T any](reply T, err error) (T, error) { return reply, render.Brief(err) }
