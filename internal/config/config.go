// Package config holds an engine's options, reads them from the environment and merges them with stored ones.
package config

import (
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"time"

	"sindexer/internal/index/live"
	"sindexer/internal/semantic/remote"
	"sindexer/internal/semantic/service"
)

const (
	maxOverlapBytes = 8000
	// overlapBytesPerLine turns CHUNK_OVERLAP, which is in bytes, into lines.
	overlapBytesPerLine = 80
)

// Settings decide what an index holds. They are stored with it, and change only through Engine.Index.
// The zero value is the default.
type Settings = live.Settings

// Endpoint says where a service is and how to be let in.
type Endpoint = remote.Endpoint

// EmbeddingService describes a service that speaks OpenAI's embeddings API.
type EmbeddingService = service.Config

// MilvusService describes a Milvus server.
type MilvusService struct {
	Endpoint
	// With both of these set, the folders under IdentityRoot get their collections by Identity and their place below
	// that root, so that checkouts elsewhere share them.
	Identity     string `json:"identity,omitempty"`
	IdentityRoot string `json:"identity_root,omitempty"`
}

// Config sets up an [Engine]. The zero value works.
type Config struct {
	// Home is the folder that holds all indexes; empty means "sindexer" in the user's cache folder.
	Home string
	// Settings apply to indexes that this engine creates or is explicitly asked to index.
	// There a zero field keeps the stored value, as a service without a URL keeps the stored one, unless Reset names it.
	Settings Settings
	Reset    Reset
	// Embedding and Milvus name outside services, if they have a URL. A folder's text goes to them only once
	// Engine.Index has been called on that folder with them set.
	Embedding EmbeddingService
	Milvus    MilvusService
	// Workers caps the goroutines that read and parse; 0 means one per core.
	Workers int
	// NoWatch makes every call scan for changes. It suits a process that makes a single call.
	NoWatch bool
	// Patience is how long a call waits for indexing before it answers with what is done, leaving the rest to go on
	// in the background. 0 waits until the work is done.
	Patience time.Duration
	// MayBuild says whether a query may build a missing index of an absolute folder; nil allows any.
	MayBuild func(root string) bool
	// Log, if set, is told at level debug how each answer came about, but no query and no text of a file.
	Log *slog.Logger
	// Notices are added to the warnings of index and status replies.
	Notices []string
}

// HomeDir returns the absolute folder of the indexes.
func (c Config) HomeDir() (string, error) {
	if c.Home != "" {
		return filepath.Abs(c.Home)
	}
	cache, err := os.UserCacheDir()
	if err != nil {
		return "", fmt.Errorf("no folder for the index (%w); set SINDEXER_HOME to one", err)
	}
	return filepath.Join(cache, "sindexer"), nil
}
