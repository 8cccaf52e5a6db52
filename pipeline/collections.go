package pipeline

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"sindexer/pipeline/live"
	"sindexer/storage"
)

// collectionName names the index of a root as the Rust sindexer does: its last component, and a hash of it all.
func collectionName(root string) string {
	const longestLabel = 238
	label := strings.Map(func(r rune) rune {
		if 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' || '0' <= r && r <= '9' {
			return r
		}
		return '_'
	}, filepath.Base(root))
	if root == filepath.Dir(root) {
		label = "collection"
	} else if label[0] <= '9' {
		label = "_" + label
	}
	hash := sha256.Sum256([]byte(root))
	return fmt.Sprintf("%s_%x", label[:min(len(label), longestLabel)], hash[:8])
}

// Collections lists the stored indexes, by name.
func (e *Engine) Collections() ([]Collection, error) {
	names, err := storage.Names(e.storesDir())
	collections := []Collection{}
	for _, name := range names {
		if store := e.storeNamed(name); store.Exists() {
			identity, _ := live.ReadIdentity(store) // an index whose identity is lost can still be listed and dropped
			collections = append(collections, Collection{name, live.StoredChunks(store), string(identity.Root)})
		}
	}
	return collections, err
}

// Collection describes the stored index of that name. The name is only ever compared, never used as a path.
func (e *Engine) Collection(name string) (collection Collection, found bool, err error) {
	collections, err := e.Collections()
	if i := slices.IndexFunc(collections, func(c Collection) bool { return c.Name == name }); i >= 0 {
		return collections[i], true, err
	}
	return Collection{Name: name}, false, err
}

// Drop deletes the stored index of that name.
func (e *Engine) Drop(ctx context.Context, name string) (found bool, err error) {
	collection, found, err := e.Collection(name)
	if !found {
		return false, err
	}
	return true, e.remove(ctx, collection.Root, e.storeNamed(name))
}

// Clear deletes the index of exactly that folder, if there is one. The folder need not exist any more.
func (e *Engine) Clear(ctx context.Context, path string) error {
	f, err := nameFolder(path)
	if err != nil {
		return err
	}
	return e.remove(ctx, f.dir, e.storeOf(f.dir))
}

func (e *Engine) remove(ctx context.Context, root string, store *storage.Store) error {
	e.mu.Lock()
	index := e.indexes[root]
	delete(e.indexes, root)
	e.mu.Unlock()
	if index != nil {
		index.Close()
	}
	if !store.Exists() {
		return nil
	}
	ctx, stop := e.shared.WithPatience(ctx)
	defer stop()
	return store.Remove(ctx)
}

// dropAbandoned deletes the indexes whose roots are gone. It runs when an index is made, which is when a cache grows.
func (e *Engine) dropAbandoned(ctx context.Context) {
	ctx, giveUp := context.WithCancel(ctx)
	giveUp() // an index that is in use is not worth waiting for
	names, _ := storage.Names(e.storesDir())
	for _, name := range names {
		identity, err := live.ReadIdentity(e.storeNamed(name))
		if err != nil {
			continue
		}
		if _, err := os.Stat(string(identity.Root)); errors.Is(err, fs.ErrNotExist) {
			_ = e.remove(ctx, string(identity.Root), e.storeNamed(name)) // the next time will do
		}
	}
}
