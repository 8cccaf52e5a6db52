package semantic

import (
	"context"
	"sync"
	"sync/atomic"

	"sindexer/internal/index/live"
	"sindexer/internal/semantic/transformer"
	"sindexer/internal/semantic/vectors"
	"sindexer/storage"
)

// Slot holds a root's backend, and replaces it when the consent or the local model changes.
type Slot struct {
	manager *Manager
	index   *live.Index
	name    string
	// handovers counts the builds in the background whose vectors have not been started yet.
	handovers atomic.Int32

	mu       sync.Mutex
	consent  Consent
	revision storage.Revision
	current  *Backend
	closed   bool
}

// Backend returns the backend of a root, or nil if it has no model. Notices say which settings are not in use.
func (s *Slot) Backend() (_ *Backend, notices []string, err error) {
	m, index := s.manager, s.index
	s.mu.Lock()
	defer s.mu.Unlock()
	if m.home.Consent(s.name).Revision(storage.Identity) != s.revision {
		s.consent, s.revision = m.ConsentOf(index.Root())
	}
	given := s.consent
	if given.Lapsed(index.Root()) {
		given = Consent{}
		notices = append(notices, "nothing is sent to the service of the folder that was at this path before; "+
			"index this one with the service's variables set, or clear it")
	}
	choice := backendChoice{revision: s.revision}
	var unused []string
	choice.embedding, choice.milvus, unused = given.Services(m.config)
	notices = append(notices, unused...)
	if choice.embedding.URL == "" {
		choice.local, err = m.LocalModel.Get(m.shared.Home)
	}
	if s.current != nil && s.current.choice != choice {
		s.current.close()
		s.current = nil
	}
	switch {
	case s.current != nil || s.closed || err != nil:
	case choice.embedding.URL != "" || choice.local != nil:
		s.current, err = s.newBackend(choice, given)
	case choice.milvus.URL != "":
		notices = append(notices, "Milvus is not used without a model; run sindexer model pull, or set EMBEDDING_URL")
	}
	return s.current, notices, err
}

// Peek returns the backend if there is one, and makes none.
func (s *Slot) Peek() *Backend {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.current
}

// Close stops the work on vectors, keeping what is done.
func (s *Slot) Close() {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.closed = true; s.current != nil {
		s.current.close()
		s.current = nil
	}
}

func (s *Slot) newBackend(choice backendChoice, given Consent) (_ *Backend, err error) {
	m, index, model, name := s.manager, s.index, choice.local, s.name
	if model == nil {
		if model, err = m.ServiceClient(choice.embedding); err != nil {
			return nil, err
		}
	}
	storeOf := func(name string) *storage.Store { return m.home.VectorStore(name, model.Fingerprint()) }
	_, isSlow := model.(*transformer.Model)
	options := vectors.Options{
		Store: storeOf(name), Model: model, IsService: choice.local == nil, Workers: m.shared.Workers,
		IsSlow: isSlow, Yields: m.config.Patience > 0,
		Others: func() (stores []*storage.Store) {
			names, _ := storage.Names(m.home.Vectors())
			for _, other := range names {
				if other != name {
					stores = append(stores, storeOf(other))
				}
			}
			return stores
		},
		Accepts: given.filter(choice.embedding.URL),
		Wanted: func() bool {
			return m.home.Consent(name).Revision(storage.Identity) == choice.revision && !given.Lapsed(index.Root())
		},
		Retry: s.resumeVectors,
	}
	if choice.milvus.URL != "" {
		if options.Mirror, err = MirrorOf(index.Root(), choice.milvus, model.Fingerprint()); err != nil {
			return nil, err
		}
		options.Mirror.Accepts = given.filter(choice.milvus.URL)
	}
	life, end := context.WithCancel(context.Background())
	return &Backend{Keeper: vectors.NewKeeper(options), choice: choice, life: life, end: end}, nil
}

// resumeVectors takes up a root's missing vectors in the background, unless the root was closed or cleared.
func (s *Slot) resumeVectors() {
	index := s.index
	b, _, _ := s.Backend()
	if b == nil || !index.Unstored() && !s.manager.home.Index(s.name).Exists() {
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
		_, _ = b.Coverage(snapshot, vectors.CatchUp) // the next call reports the same failure
	}
}

// Busy reports whether vectors are being made, or are about to be.
func (s *Slot) Busy() bool {
	b := s.Peek()
	return s.handovers.Load() > 0 || b != nil && b.Busy()
}

// FollowBuild starts on the vectors once the build that runs in the background has ended.
func (s *Slot) FollowBuild() {
	s.handovers.Add(1)
	go func() {
		defer s.handovers.Add(-1)
		if s.index.Wait() {
			s.resumeVectors()
		}
	}()
}
