// Package semantic gives each root its model and vectors, and holds the consent without which no text leaves the machine.
package semantic

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"sync"

	"sindexer/internal/config"
	"sindexer/internal/index/home"
	"sindexer/internal/index/live"
	"sindexer/internal/semantic/embed"
	"sindexer/internal/semantic/models"
	"sindexer/internal/semantic/service"
)

// Manager holds what the roots of one engine share.
type Manager struct {
	config *config.Config
	shared *live.Shared
	home   home.Dir
	// LocalModel follows the model that is installed.
	LocalModel models.Current
	clients    sync.Map // of embedding services, by their settings
}

// NewManager returns a manager, which reads nothing until it is used.
func NewManager(settings *config.Config, shared *live.Shared) *Manager {
	return &Manager{config: settings, shared: shared, home: home.Dir(shared.Home)}
}

// SlotFor returns the empty slot of a root that has just been opened.
func (m *Manager) SlotFor(index *live.Index) *Slot {
	return &Slot{manager: m, index: index, name: home.NameOf(index.Root())}
}

// RemoveVectors deletes a root's vectors, and returns the fingerprints of their models.
func (m *Manager) RemoveVectors(ctx context.Context, name string) ([]string, error) {
	fingerprints, err := m.home.Fingerprints(name)
	for _, fingerprint := range fingerprints {
		err = errors.Join(err, m.home.VectorStore(name, fingerprint).Remove(ctx))
	}
	_ = os.Remove(filepath.Join(m.home.Vectors(), name)) // it stays only if something is left in it
	return fingerprints, err
}

// ServiceClient returns the one client of a service, so that all roots share its rate limits.
func (m *Manager) ServiceClient(config config.EmbeddingService) (embed.Model, error) {
	client, known := m.clients.Load(config)
	if !known {
		made, err := service.New(config)
		if err != nil {
			return nil, err
		}
		client, _ = m.clients.LoadOrStore(config, made)
	}
	return client.(embed.Model), nil
}
