package vectors

import (
	"context"
	"errors"
	"time"

	"golang.org/x/sync/errgroup"

	"sindexer/bm25"
	"sindexer/internal/index/segment"
	"sindexer/internal/semantic/priority"
)

// fewChunks take a slow model less time than looking for their vectors in other roots may.
const fewChunks = 4

// batch is the chunks of one call of the model, and then their vectors.
type batch struct {
	chunks  []bm25.Address
	keys    []Key
	vectors [][]float32
	done    chan struct{}
}

// fill computes and stores the vectors that a view lacks.
func (r *run) fill(ctx context.Context, v *View) error {
	if v.Missing == 0 {
		return r.CheckModel(ctx)
	}
	var donors []*pack
	if r.IsService {
		given, err := r.verifyModel(ctx, v)
		if err != nil {
			return err
		}
		donors = r.otherPacks(given)
	} else if r.IsSlow && v.Missing > fewChunks {
		donors = r.otherPacks(nil)
	}
	defer release(donors)
	r.mu.Lock()
	r.begun, r.found = time.Now(), v.Coverage
	r.mu.Unlock()
	size, concurrency := r.Model.Batch()
	if !r.IsService {
		concurrency = r.Workers
	}
	yields := r.IsSlow && r.Yields
	if yields {
		concurrency = max(concurrency/2, 1)
	}
	// Batches are collected in the order that they were made, which keeps rows in the order of their chunks.
	ordered := make(chan *batch, concurrency-1)
	collector := &collector{run: r, dimensions: v.Dimensions()}
	// After a failure no batch is begun, but those under way may finish: they are being paid for.
	group, sound := errgroup.WithContext(ctx)
	group.Go(func() error { return guarded(func() error { return collector.collect(ordered) }) })
	err := guarded(func() error {
		for b := range r.missingBatches(v, size) {
			select {
			case ordered <- b:
			case <-sound.Done():
				return nil
			}
			if sound.Err() != nil {
				close(b.done)
				return nil
			}
			group.Go(func() error {
				defer close(b.done)
				if yields {
					priority.LowerThread()
				}
				return guarded(func() error { return r.compute(ctx, b, donors) })
			})
		}
		return nil
	})
	close(ordered)
	return errors.Join(err, group.Wait())
}

// otherPacks opens the packs of other roots, such as worktrees of this one, whose probe matches the given vector.
func (r *run) otherPacks(given []float32) (packs []*pack) {
	for _, store := range r.Others() {
		if storedProbe(store).check(given) == nil {
			more, _, _ := load(store, nil, "") // what cannot be read is computed instead
			packs = append(packs, more...)
		}
	}
	return packs
}

// compute finds a batch's vectors: in another root, in a shared collection, or else from the model.
// That of a chunk whose file has changed stays nil.
func (r *run) compute(ctx context.Context, b *batch, donors []*pack) error {
	b.vectors = make([][]float32, len(b.keys))
	var last rowRef
	for i, key := range b.keys {
		_ = guarded(func() error { // damage to another root's pack is that root's to mend
			if last = find(donors, key, last); last.pack != nil {
				b.vectors[i] = last.pack.index().Vector(uint32(last.row), nil)
			}
			return nil
		})
	}
	if r.IsService {
		r.Mirror.fetch(ctx, b)
	}

	var places []int
	var inputs [][]byte
	texts := r.snapshot.Texts()
	for i, at := range b.chunks {
		if b.vectors[i] != nil {
			continue
		}
		if content := texts.InOrder(at); content != nil {
			places, inputs = append(places, i), append(inputs, embeddedText(&r.snapshot.Set, at, content))
		}
	}
	r.reused.Add(int64(len(b.chunks) - len(inputs)))
	if len(inputs) == 0 || !r.shouldContinue(ctx) {
		return ctx.Err()
	}
	vectors, err := r.Model.EmbedChunks(ctx, inputs)
	r.embedded.Add(int64(len(vectors)))
	for n, vector := range vectors {
		b.vectors[places[n]] = vector
	}
	return err
}

func embeddedText(set *segment.Set, at bm25.Address, content []byte) []byte {
	path, symbol := set.File(at).Path, set.Chunk(at).Symbol
	return appendChunk(make([]byte, 0, len(path)+len(symbol)+len(content)+2), path, symbol, content)
}
