package pipeline

import (
	"context"
	"errors"
	"io/fs"
	"os"

	"sindexer/internal/index/live"
	"sindexer/storage"
)

// dropAbandoned deletes the indexes whose roots are gone, but not vectors that a service may have charged for.
// It runs when an index is made, which is when a cache grows.
func (e *Engine) dropAbandoned(ctx context.Context) {
	ctx = impatient(ctx)
	names, _ := storage.Names(e.storesDir())
	for _, name := range names {
		identity, err := live.ReadIdentity(e.storeNamed(name))
		if err != nil {
			e.dropRemains(ctx, name)
			continue
		}
		if _, err := os.Stat(string(identity.Root)); errors.Is(err, fs.ErrNotExist) {
			_ = e.removeIndex(ctx, string(identity.Root), name) // after a failure, the next time will do
			if !e.consentStore(name).Exists() {
				_, _ = e.removeVectors(ctx, name)
			}
		}
	}
}

// dropRemains deletes the files that an index left when it was cleared, as it does on Windows if another process has
// them mapped.
func (e *Engine) dropRemains(ctx context.Context, name string) {
	if e.storeNamed(name).RemoveRemains() && !e.consentStore(name).Exists() {
		_, _ = e.removeVectors(ctx, name) // after a failure, the next time will do
	}
}

// impatient returns a context that is done, since an index that is in use is not worth waiting for.
func impatient(ctx context.Context) context.Context {
	ctx, giveUp := context.WithCancel(ctx)
	giveUp()
	return ctx
}
