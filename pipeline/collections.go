package pipeline

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"sindexer/internal/index/live"
	"sindexer/internal/semantic/milvus"
	"sindexer/storage"
)

// Collections lists the stored indexes by name, and then this program's collections on the engine's Milvus server.
func (e *Engine) Collections(ctx context.Context) ([]Collection, error) {
	local, err := e.localCollections()
	if err != nil {
		return local, err
	}
	outside, err := e.milvusCollections(ctx)
	return append(local, outside...), err
}

func (e *Engine) localCollections() ([]Collection, error) {
	names, err := storage.Names(e.storesDir())
	withVectors, vectorsErr := storage.Names(e.vectorsDir())
	collections := []Collection{}
	for _, name := range slices.Compact(slices.Sorted(slices.Values(append(names, withVectors...)))) {
		if store := e.storeNamed(name); store.Exists() {
			identity, _ := live.ReadIdentity(store) // an index whose identity is lost can still be listed and dropped
			collections = append(collections, Collection{name, live.StoredChunks(store), string(identity.Root)})
		} else if c, revision := e.readConsent(name); revision != "" { // the vectors of a root that is gone
			collections = append(collections, Collection{Name: name, Root: string(c.Root)})
		}
	}
	if e.confined() {
		collections = slices.DeleteFunc(collections, func(c Collection) bool { return !slices.Contains(e.served, c.Root) })
	}
	return collections, errors.Join(err, vectorsErr)
}

func (e *Engine) milvusCollections(ctx context.Context) (collections []Collection, err error) {
	if e.config.Milvus.URL == "" || e.confined() { // nothing says whose a Milvus collection is
		return nil, nil
	}
	ctx, stop := context.WithTimeout(ctx, semanticPatience)
	defer stop()
	client, err := milvus.New(e.config.Milvus.Endpoint)
	if err != nil {
		return nil, err
	}
	names, err := client.Collections(ctx)
	for _, name := range slices.Sorted(slices.Values(names)) {
		if isMilvusName(name) {
			count, _ := client.Collection(name).Count(ctx) // a collection that is not loaded cannot be counted
			collections = append(collections, Collection{Name: name, RowCount: count})
		}
	}
	return collections, err
}

// Collection describes the collection of that name. The name is only ever compared, never used as a path.
func (e *Engine) Collection(ctx context.Context, name string) (collection Collection, found bool, err error) {
	collections, err := e.localCollections()
	if isMilvusName(name) {
		collections, err = e.milvusCollections(ctx)
	}
	if i := slices.IndexFunc(collections, func(c Collection) bool { return c.Name == name }); i >= 0 {
		return collections[i], true, err
	}
	return Collection{Name: name}, false, err
}

// Drop deletes the collection of that name: a stored index as [Engine.Clear] does, or a Milvus collection,
// even one that other checkouts use.
func (e *Engine) Drop(ctx context.Context, name string) (found bool, err error) {
	collection, found, err := e.Collection(ctx, name)
	if !found {
		return false, err
	}
	if !isMilvusName(name) {
		return true, e.clear(ctx, collection.Root, name)
	}
	client, err := milvus.New(e.config.Milvus.Endpoint)
	if err != nil {
		return true, err
	}
	return true, client.Collection(name).Drop(ctx)
}

// Clear deletes the index and the vectors of exactly that folder, which need not exist any more, and withdraws the
// consent to send its text anywhere. A Milvus collection that other checkouts share stays.
// It returns an error if the index of a folder above goes on sending that text.
func (e *Engine) Clear(ctx context.Context, path string) (err error) {
	defer shorten(&err)
	f, err := e.nameFolder(path)
	if err == nil {
		err = e.admitAsRoot(f)
	}
	if err != nil {
		return err
	}
	if err := e.clear(ctx, f.dir, collectionName(f.dir)); err != nil {
		return err
	}
	return e.checkNotSentFromAbove(f.dir)
}

func (e *Engine) clear(ctx context.Context, root, name string) error {
	ctx, stop := e.shared.WithPatience(ctx)
	defer stop()
	c, _ := e.readConsent(name)
	// The consent goes first, which makes other processes stop sending and give up their locks.
	err := e.consentStore(name).Remove(ctx)
	if err = errors.Join(err, e.removeIndex(ctx, root, name)); err != nil {
		return err
	}
	fingerprints, err := e.removeVectors(ctx, name)
	_, settings, _ := c.services(&e.config)
	if settings.URL == "" {
		return err
	}
	for _, fingerprint := range fingerprints {
		mirror, failure := mirrorOf(root, settings, fingerprint)
		if failure == nil && !mirror.Shared {
			failure = mirror.Collection.Drop(ctx)
		}
		if failure != nil {
			err = errors.Join(err, fmt.Errorf("the index is cleared, but its Milvus collection is left for drop_collection: %w", failure))
		}
	}
	return err
}

// removeVectors deletes a root's vectors, and returns the fingerprints of their models.
func (e *Engine) removeVectors(ctx context.Context, name string) ([]string, error) {
	dir := filepath.Join(e.vectorsDir(), name)
	fingerprints, err := storage.Names(dir)
	for _, fingerprint := range fingerprints {
		err = errors.Join(err, storage.NewStore(filepath.Join(dir, fingerprint)).Remove(ctx))
	}
	_ = os.Remove(dir) // it stays only if something is left in it
	return fingerprints, err
}
