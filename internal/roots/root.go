package roots

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"

	"sindexer/internal/config"
	"sindexer/internal/files/walk"
	"sindexer/internal/index/factstore"
	"sindexer/internal/index/home"
	"sindexer/internal/index/live"
	"sindexer/internal/search/history"
	"sindexer/internal/semantic"
)

// maxOpenIndexes bounds the watchers and mappings that an engine keeps. Others are opened again when asked for.
const maxOpenIndexes = 32

// Root is the index of one root while an engine has it open.
type Root struct {
	*live.Index
	name    string
	lastUse uint64
	Vectors *semantic.Slot
	Facts   *factstore.Store
	history *history.Keeper
	scans   scanMemory
	onClose func()
}

func (o *Root) close() {
	if o.onClose != nil {
		o.onClose()
	}
	o.scans.forget()
	o.Vectors.Close()
	o.Facts.Close()
	o.history.Close()
	o.Close()
}

func (o *Root) busy() bool { return o.Busy() || o.Vectors.Busy() }

// OpenRoot returns the index of a root, which need not have been built.
func (r *Registry) OpenRoot(root string) (*Root, error) {
	if root == r.Shared.Home {
		return nil, fmt.Errorf("%s is where the indexes are kept; set SINDEXER_HOME to another folder to search this one", root)
	}
	r.lockFor(root)
	defer r.mu.Unlock()
	if r.indexes == nil {
		return nil, ErrClosed
	}
	index, ok := r.indexes[root]
	if !ok {
		if walk.HoldsSecrets(root) {
			return nil, fmt.Errorf("%s is a place for credentials, and is never indexed; give a project's folder", root)
		}
		r.makeRoom()
		index = &Root{Index: live.Open(root, r.Home.IndexOf(root), &r.Shared), name: home.NameOf(root)}
		index.scans.open, index.scans.forget = context.WithCancel(context.Background())
		index.Vectors = r.Semantic.SlotFor(index.Index)
		index.Facts = factstore.Open(index.Index, r.Home.FactStore(index.name), r.Home.Index(index.name), &r.Shared)
		index.history = history.NewKeeper(root, r.Home.HistoryStore(index.name))
		if r.indexes[root] = index; r.onOpen != nil {
			index.onClose = r.onOpen(index)
		}
	}
	r.uses++
	index.lastUse = r.uses
	return index, nil
}

// WhileOpen has start called for each root that is opened from now on, and what that returns, unless nil, when it closes.
// Neither may call the registry.
func (r *Registry) WhileOpen(start func(*Root) (stop func())) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.onOpen = start
}

// lockFor takes the mutex at a moment when the root's store is not being removed.
func (r *Registry) lockFor(root string) {
	r.mu.Lock()
	for r.removals[root] != nil {
		ended := r.removals[root]
		r.mu.Unlock()
		<-ended
		r.mu.Lock()
	}
}

// RemoveIndex closes a root's index and deletes its store. The calls that this interrupts wait until it has ended,
// or they would start a build and take the lock that it needs.
func (r *Registry) RemoveIndex(ctx context.Context, root, name string) error {
	ended := make(chan struct{})
	r.lockFor(root)
	index := r.indexes[root]
	delete(r.indexes, root)
	r.removals[root] = ended
	r.mu.Unlock()
	defer func() {
		r.mu.Lock()
		defer r.mu.Unlock()
		delete(r.removals, root)
		close(ended)
	}()
	if index != nil {
		index.close()
	}
	// The index goes first, since no process begins to store facts without one.
	if err := r.Home.Index(name).Remove(ctx); err != nil {
		return err
	}
	return errors.Join(r.Home.FactStore(name).Remove(ctx), r.Home.HistoryStore(name).Remove(ctx))
}

// makeRoom closes the idle indexes that were used longest ago, if too many are open.
func (r *Registry) makeRoom() {
	byUse := func(a, b *Root) int { return cmp.Compare(a.lastUse, b.lastUse) }
	for _, index := range slices.SortedFunc(maps.Values(r.indexes), byUse) {
		if len(r.indexes) >= maxOpenIndexes && !index.busy() {
			delete(r.indexes, index.Root())
			index.close()
		}
	}
}

// Opened returns the index of a root if this engine has it open, or nil.
func (r *Registry) Opened(root string) *Root {
	r.lockFor(root)
	defer r.mu.Unlock()
	return r.indexes[root]
}

// hasIndex reports whether a root has a stored index, or one that this engine is building or could not store.
func (r *Registry) hasIndex(root string) bool {
	index := r.Opened(root)
	return r.Home.IndexOf(root).Exists() || index != nil && index.Unstored()
}

// RootFor returns the root of the index that answers for a folder: its own, or the nearest that covers it.
func (r *Registry) RootFor(dir string) (root string, ok bool) {
	if r.Confined() {
		root = r.ServedRoot(dir)
		return root, r.hasIndex(root)
	}
	if r.hasIndex(dir) {
		return dir, true
	}
	for root = dir; root != filepath.Dir(root); {
		if root = filepath.Dir(root); !r.hasIndex(root) {
			continue
		}
		identity, _ := live.ReadIdentity(r.Home.IndexOf(root)) // without one, the defaults decide
		if walk.Covers(root, dir, r.Shared.WalkOptions(identity.Settings)) {
			return root, true
		}
	}
	return dir, false
}

// StoredSettings returns those of a root's index, or the defaults if it has none.
func (r *Registry) StoredSettings(root string) config.Settings {
	identity, _ := live.ReadIdentity(r.Home.IndexOf(root))
	return identity.Settings
}

// WalkOptionsOf returns the rules by which a root's index chooses its files.
func (r *Registry) WalkOptionsOf(root string) walk.Options {
	return r.Shared.WalkOptions(r.StoredSettings(root))
}
