package semantic

import (
	"context"
	"fmt"
	"sync/atomic"
	"time"

	"sindexer/internal/config"
	"sindexer/internal/semantic/embed"
	"sindexer/internal/semantic/remote"
	"sindexer/internal/semantic/vectors"
	"sindexer/storage"
)

// Backend is the model and the vectors of one root.
type Backend struct {
	*vectors.Keeper
	choice backendChoice
	// slowUntil is the Unix time in nanoseconds before which queries do not wait for a service that was too slow.
	slowUntil atomic.Int64
	// waking says that a request of wake is under way. It lasts no longer than life.
	waking atomic.Bool
	life   context.Context
	end    context.CancelFunc
}

// wake makes a request that waits as long as a slow service needs. Ollama unloads an idle model, and gives up loading
// it when the client does, so impatient queries alone would never get a large model back.
func (b *Backend) wake() {
	if b.waking.CompareAndSwap(false, true) {
		go func() {
			defer b.waking.Store(false)
			_, _ = b.Model.EmbedQuery(b.life, "test") // the next query reports the same failure
		}()
	}
}

func (b *Backend) close() {
	b.end()
	b.Close()
}

// backendChoice is all that a backend is made from.
type backendChoice struct {
	embedding config.EmbeddingService
	local     embed.Model
	milvus    config.MilvusService
	revision  storage.Revision // of the consent
}

// ServiceURL returns the address of the embedding service without its secrets, or "" for a local model.
func (b *Backend) ServiceURL() string { return remote.Public(b.choice.embedding.URL) }

// IsStalled reports whether the service has kept a search waiting a moment ago.
func (b *Backend) IsStalled() bool { return time.Now().UnixNano() < b.slowUntil.Load() }

// slowPause is how long searches leave a service alone after it has kept one waiting.
const slowPause = 10 * time.Second

// Slowness is the error of a service that has outlasted a search's patience.
func Slowness(patience time.Duration) error {
	return fmt.Errorf("the embedding service did not answer within %v", patience)
}

// EmbedQuery returns a query's vector, and gives up on a service that outlasts the patience.
func (b *Backend) EmbedQuery(ctx context.Context, text string, patience time.Duration) ([]float32, error) {
	if !b.IsService { // a busy machine is no slow service
		return b.Model.EmbedQuery(ctx, text)
	}
	patient, stop := context.WithTimeout(ctx, patience)
	defer stop()
	checked := make(chan error, 1)
	go func() { checked <- b.CheckModel(patient) }()
	vector, err := b.Model.EmbedQuery(patient, text)
	if err != nil && patient.Err() != nil && ctx.Err() == nil {
		b.slowUntil.Store(time.Now().Add(slowPause).UnixNano())
		b.wake()
		return nil, Slowness(patience)
	}
	if err == nil {
		err = <-checked
	}
	return vector, err
}
