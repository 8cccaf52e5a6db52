package models

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"sync"

	"sindexer/internal/semantic/embed"
	"sindexer/internal/semantic/static"
	"sindexer/internal/semantic/transformer"
	"sindexer/storage"
)

// Current follows the active model. The zero value works, and it is safe for concurrent use.
type Current struct {
	mutex    sync.Mutex
	revision storage.Revision
	model    embed.Model
}

// Get returns the active model, or nil if there is none. It sees every change that finished before it was called,
// and costs one small read when there was none. A model stays usable for as long as the caller holds on to it.
func (c *Current) Get(home string) (embed.Model, error) {
	store := storage.NewStore(folderIn(home))
	c.mutex.Lock()
	defer c.mutex.Unlock()
	revision := store.Revision(storage.Manifest)
	if revision == "" && builtIn != nil { // the user has neither chosen a model nor turned it off
		if err := installBuiltIn(context.Background(), home); err != nil {
			return nil, fmt.Errorf("the built-in model cannot be installed: %w", err)
		}
		revision = store.Revision(storage.Manifest)
	}
	for revision != c.revision {
		model, opened, err := open(store)
		if err == nil {
			c.model, c.revision = model, opened
			break
		}
		// The file may have been replaced since the manifest was read.
		if revision = store.Revision(storage.Manifest); revision == opened || opened == "" {
			return nil, fmt.Errorf("the local model cannot be opened (%w); %s", err, embed.Remedy)
		}
	}
	return c.model, nil
}

func open(store *storage.Store) (embed.Model, storage.Revision, error) {
	var active manifest
	revision, err := store.Read(storage.Manifest, &active)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, "", nil
	}
	if err != nil || active.File == "" {
		return nil, revision, err
	}
	file, err := store.OpenFile(active.File)
	if err != nil {
		return nil, revision, err
	}
	if active.Transformer {
		model, err := transformer.Open(file)
		return model, revision, err
	}
	model, err := static.Open(file)
	return model, revision, err
}
