package pipeline

import (
	"context"
	"path/filepath"
	"sync"
	"sync/atomic"

	"sindexer/internal/semantic/embed"
	"sindexer/internal/semantic/milvus"
	"sindexer/internal/semantic/remote"
	"sindexer/internal/semantic/service"
	"sindexer/internal/semantic/vectors"
	"sindexer/storage"
)

// backend is the model and the vectors of one root.
type backend struct {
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
func (b *backend) wake() {
	if b.waking.CompareAndSwap(false, true) {
		go func() {
			defer b.waking.Store(false)
			_, _ = b.Model.EmbedQuery(b.life, "test") // the next query meets the fault too
		}()
	}
}

func (b *backend) close() {
	b.end()
	b.Close()
}

// backendChoice is all that a backend is made from.
type backendChoice struct {
	embedding EmbeddingService
	local     embed.Model
	milvus    MilvusService
	revision  storage.Revision // of the consent
}

// backendSlot holds a root's backend, and replaces it when the consent or the local model changes.
type backendSlot struct {
	mu       sync.Mutex
	consent  consent
	revision storage.Revision
	current  *backend
	closed   bool
}

// backendOf returns the backend of a root, or nil if it has no model. Notices say which settings are not in use.
func (e *Engine) backendOf(index *openIndex) (_ *backend, notices []string, err error) {
	slot := &index.backend
	slot.mu.Lock()
	defer slot.mu.Unlock()
	if e.consentStore(index.name).Revision(storage.Identity) != slot.revision {
		slot.consent, slot.revision = e.consentOf(index.Root())
	}
	given := slot.consent
	if given.lapsed(index.Root()) {
		given = consent{}
		notices = append(notices, "nothing is sent to the service of the folder that was at this path before; "+
			"index this one with the service's variables set, or clear it")
	}
	choice := backendChoice{revision: slot.revision}
	var unused []string
	choice.embedding, choice.milvus, unused = given.services(&e.config)
	notices = append(notices, unused...)
	if choice.embedding.URL == "" {
		choice.local, err = e.localModel.Get(e.shared.Home)
	}
	if slot.current != nil && slot.current.choice != choice {
		slot.current.close()
		slot.current = nil
	}
	switch {
	case slot.current != nil || slot.closed || err != nil:
	case choice.embedding.URL != "" || choice.local != nil:
		slot.current, err = e.newBackend(index, choice, given)
	case choice.milvus.URL != "":
		notices = append(notices, "Milvus is not used without a model; run sindexer model pull, or set EMBEDDING_URL")
	}
	return slot.current, notices, err
}

func (s *backendSlot) peek() *backend {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.current
}

func (s *backendSlot) close() {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.closed = true; s.current != nil {
		s.current.close()
		s.current = nil
	}
}

func (e *Engine) newBackend(index *openIndex, choice backendChoice, given consent) (_ *backend, err error) {
	model, name := choice.local, index.name
	if model == nil {
		if model, err = e.serviceClient(choice.embedding); err != nil {
			return nil, err
		}
	}
	storeOf := func(name string) *storage.Store {
		return storage.NewStore(filepath.Join(e.vectorsDir(), name, model.Fingerprint()))
	}
	options := vectors.Options{
		Store: storeOf(name), Model: model, Costly: choice.local == nil, Workers: e.shared.Workers,
		Others: func() (stores []*storage.Store) {
			names, _ := storage.Names(e.vectorsDir())
			for _, other := range names {
				if other != name {
					stores = append(stores, storeOf(other))
				}
			}
			return stores
		},
		Takes: given.filter(choice.embedding.URL),
		Wanted: func() bool {
			return e.consentStore(name).Revision(storage.Identity) == choice.revision && !given.lapsed(index.Root())
		},
		Retry: func() { e.resumeVectors(index) },
	}
	if choice.milvus.URL != "" {
		if options.Mirror, err = mirrorOf(index.Root(), choice.milvus, model.Fingerprint()); err != nil {
			return nil, err
		}
		options.Mirror.Takes = given.filter(choice.milvus.URL)
	}
	life, end := context.WithCancel(context.Background())
	return &backend{Keeper: vectors.NewKeeper(options), choice: choice, life: life, end: end}, nil
}

// serviceClient returns the one client of a service, so that all roots share its rate limits.
func (e *Engine) serviceClient(config EmbeddingService) (embed.Model, error) {
	client, known := e.clients.Load(config)
	if !known {
		made, err := service.New(config)
		if err != nil {
			return nil, err
		}
		client, _ = e.clients.LoadOrStore(config, made)
	}
	return client.(embed.Model), nil
}

// mirrorOf returns a root's Milvus collection.
func mirrorOf(root string, settings MilvusService, fingerprint string) (*vectors.Mirror, error) {
	client, err := milvus.New(settings.Endpoint)
	if err != nil {
		return nil, err
	}
	name, shared := milvusName(root, settings, fingerprint)
	return &vectors.Mirror{Collection: client.Collection(name), ID: remote.Public(settings.URL) + " " + name, Shared: shared}, nil
}

// resumeVectors takes up a root's missing vectors in the background, unless the root was closed or cleared.
func (e *Engine) resumeVectors(index *openIndex) {
	b, _, _ := e.backendOf(index)
	if b == nil || !e.hasIndex(index.Root()) {
		return
	}
	snapshot, missing, err := index.Current(context.Background())
	if err == nil && missing > 0 && index.Wait() { // catching up took longer than a call would wait
		snapshot.Release()
		snapshot, err = index.Snapshot()
		missing = 0
	}
	if err != nil {
		return
	}
	defer snapshot.Release()
	if missing == 0 {
		_, _ = b.Coverage(snapshot, vectors.CatchUp) // the next call meets the fault too
	}
}
