package roots

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"sindexer/internal/index/live"
	"sindexer/storage"
)

// DropAbandoned deletes the indexes whose roots are gone, but not vectors that a service may have charged for.
// It runs when a cache has grown by an index, and not before, since a folder that was moved takes over its old one.
func (r *Registry) DropAbandoned(ctx context.Context) {
	ctx = impatient(ctx)
	for _, folder := range []string{r.Home.Facts(), r.Home.Histories()} {
		names, _ := storage.Names(folder)
		for _, name := range names {
			if !r.Home.Index(name).Exists() { // a clearing was cut short, or done by an older release
				_ = storage.NewStore(filepath.Join(folder, name)).Remove(ctx)
			}
		}
	}
	names, _ := storage.Names(r.Home.Indexes())
	for _, name := range names {
		identity, err := live.ReadIdentity(r.Home.Index(name))
		if err != nil {
			r.dropRemains(ctx, name)
			continue
		}
		if _, err := os.Stat(string(identity.Root)); errors.Is(err, fs.ErrNotExist) {
			_ = r.RemoveIndex(ctx, string(identity.Root), name) // after a failure, the next time will do
			if !r.Home.Consent(name).Exists() {
				_, _ = r.Semantic.RemoveVectors(ctx, name)
			}
		}
	}
}

// dropRemains deletes the files that an index left when it was cleared, as it does on Windows if another process has
// them mapped.
func (r *Registry) dropRemains(ctx context.Context, name string) {
	if r.Home.Index(name).RemoveRemains() && !r.Home.Consent(name).Exists() {
		_, _ = r.Semantic.RemoveVectors(ctx, name) // after a failure, the next time will do
	}
}

// impatient returns a context that is done, since an index that is in use is not worth waiting for.
func impatient(ctx context.Context) context.Context {
	ctx, giveUp := context.WithCancel(ctx)
	giveUp()
	return ctx
}
