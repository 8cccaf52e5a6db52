package admin

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"time"

	"sindexer/internal/files/paths"
	"sindexer/internal/files/walk"
	"sindexer/internal/index/home"
	"sindexer/internal/index/live"
	"sindexer/internal/roots"
	"sindexer/internal/semantic"
	"sindexer/internal/semantic/milvus"
	"sindexer/storage"
)

// milvusPatience is how long Milvus has to list its collections.
const milvusPatience = 10 * time.Second

// Collections lists the stored indexes by name, and then this program's collections on the engine's Milvus server.
func Collections(ctx context.Context, registry *roots.Registry) ([]Collection, error) {
	local, err := localCollections(registry)
	if err != nil {
		return local, err
	}
	outside, err := milvusCollections(ctx, registry)
	return append(local, outside...), err
}

func localCollections(registry *roots.Registry) ([]Collection, error) {
	names, err := storage.Names(registry.Home.Indexes())
	withVectors, vectorsErr := storage.Names(registry.Home.Vectors())
	collections := []Collection{}
	for _, name := range slices.Compact(slices.Sorted(slices.Values(append(names, withVectors...)))) {
		if store := registry.Home.Index(name); store.Exists() {
			identity, _ := live.ReadIdentity(store) // an index whose identity is lost can still be listed and dropped
			collections = append(collections, Collection{name, live.StoredChunks(store), string(identity.Root)})
		} else if c, revision := registry.Semantic.ReadConsent(name); revision != "" { // the vectors of a root that is gone
			collections = append(collections, Collection{Name: name, Root: string(c.Root)})
		}
	}
	if registry.Confined() {
		collections = slices.DeleteFunc(collections, func(c Collection) bool { return !slices.Contains(registry.Served(), c.Root) })
	}
	return collections, errors.Join(err, vectorsErr)
}

func milvusCollections(ctx context.Context, registry *roots.Registry) (collections []Collection, err error) {
	if registry.Config.Milvus.URL == "" || registry.Confined() { // nothing says whose a Milvus collection is
		return nil, nil
	}
	ctx, stop := context.WithTimeout(ctx, milvusPatience)
	defer stop()
	client, err := milvus.New(registry.Config.Milvus.Endpoint)
	if err != nil {
		return nil, err
	}
	names, err := client.Collections(ctx)
	for _, name := range slices.Sorted(slices.Values(names)) {
		if semantic.IsMilvusName(name) {
			count, _ := client.Collection(name).Count(ctx) // a collection that is not loaded cannot be counted
			collections = append(collections, Collection{Name: name, RowCount: count})
		}
	}
	return collections, err
}

// CollectionNamed describes the collection of that name. The name is only ever compared, never used as a path.
func CollectionNamed(ctx context.Context, registry *roots.Registry, name string) (collection Collection, found bool, err error) {
	collections, err := localCollections(registry)
	if semantic.IsMilvusName(name) {
		collections, err = milvusCollections(ctx, registry)
	}
	if i := slices.IndexFunc(collections, func(c Collection) bool { return c.Name == name }); i >= 0 {
		return collections[i], true, err
	}
	return Collection{Name: name}, false, err
}

// Drop deletes the collection of that name: a stored index as Engine.Clear does, or a Milvus collection,
// even one that other checkouts use.
func Drop(ctx context.Context, registry *roots.Registry, name string) (found bool, err error) {
	collection, found, err := CollectionNamed(ctx, registry, name)
	if !found {
		return false, err
	}
	if !semantic.IsMilvusName(name) {
		return true, clearRoot(ctx, registry, collection.Root, name)
	}
	client, err := milvus.New(registry.Config.Milvus.Endpoint)
	if err != nil {
		return true, err
	}
	return true, client.Collection(name).Drop(ctx)
}

// Clear deletes the index and the vectors of exactly that folder, which need not exist any more, and withdraws the
// consent to send its text anywhere. A Milvus collection that other checkouts share stays.
// It returns an error if the index of a folder above goes on sending that text.
func Clear(ctx context.Context, registry *roots.Registry, path string) error {
	f, err := registry.NameFolder(path)
	if err == nil {
		err = registry.AdmitAsRoot(f)
	}
	if err != nil {
		return err
	}
	if err := clearRoot(ctx, registry, f.Dir, home.NameOf(f.Dir)); err != nil {
		return err
	}
	return checkNotSentFromAbove(registry, f.Dir)
}

func clearRoot(ctx context.Context, registry *roots.Registry, root, name string) error {
	ctx, stop := registry.Shared.WithPatience(ctx)
	defer stop()
	c, _ := registry.Semantic.ReadConsent(name)
	// The consent goes first, which makes other processes stop sending and give up their locks.
	err := registry.Home.Consent(name).Remove(ctx)
	if err = errors.Join(err, registry.RemoveIndex(ctx, root, name)); err != nil {
		return err
	}
	fingerprints, err := registry.Semantic.RemoveVectors(ctx, name)
	_, settings, _ := c.Services(&registry.Config)
	if settings.URL == "" {
		return err
	}
	for _, fingerprint := range fingerprints {
		mirror, failure := semantic.MirrorOf(root, settings, fingerprint)
		if failure == nil && !mirror.Shared {
			failure = mirror.Collection.Drop(ctx)
		}
		if failure != nil {
			err = errors.Join(err, fmt.Errorf("the index is cleared, but its Milvus collection is left for drop_collection: %w", failure))
		}
	}
	return err
}

// checkNotSentFromAbove returns an error if the index of a folder above dir may send text of dir to a service.
func checkNotSentFromAbove(registry *roots.Registry, dir string) error {
	for root := dir; root != filepath.Dir(root); {
		root = filepath.Dir(root)
		c, _ := registry.Semantic.ConsentOf(root)
		if below, _ := paths.Below(root, dir); c.SendsFrom(below) && !c.Lapsed(root) && walk.Covers(root, dir, registry.WalkOptionsOf(root)) {
			if registry.Confined() && registry.ServedRoot(root) == "" {
				root = "a folder above it"
			}
			return fmt.Errorf("%s now has no index of its own, but that of %s still sends its text to a service; "+
				"clear that one, or list the folder in its .contextignore", dir, root)
		}
	}
	return nil
}

// Collection describes one stored index, or a Milvus collection of vectors, which has no Root.
type Collection struct {
	Name     string `json:"name"`
	RowCount int    `json:"row_count"` // chunks
	Root     string `json:"root"`
}
