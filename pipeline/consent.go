package pipeline

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"slices"

	"sindexer/storage"
	"sindexer/storage/remote"
)

// consent is the stored record of where a root's text may go. It holds no key.
type consent struct {
	Root []byte `json:"root"`
	// Embedding and Milvus are the services of the last explicit index.
	Embedding EmbeddingService `json:"embedding"`
	Milvus    MilvusService    `json:"milvus"`
	// URLs are those of every explicit index since the root was last cleared.
	URLs []string `json:"urls"`
}

// vectorsDir holds, for each root, its consent and a store of vectors for each model.
func (e *Engine) vectorsDir() string { return filepath.Join(e.shared.Home, "vectors") }

func (e *Engine) consentStore(name string) *storage.Store {
	return storage.NewStore(filepath.Join(e.vectorsDir(), name))
}

// readConsent returns the consent stored under an index's name. A record that cannot be read allows nothing.
func (e *Engine) readConsent(name string) (c consent, revision storage.Revision) {
	revision, err := e.consentStore(name).Read(storage.Identity, &c)
	if err != nil {
		c = consent{}
	}
	return c, revision
}

// giveConsent records that a root may be sent to the engine's services, and makes those the root's own.
func (e *Engine) giveConsent(ctx context.Context, root string) error {
	if _, changed := e.nextConsent(root); !changed {
		return nil
	}
	store := e.consentStore(collectionName(root))
	lock, err := store.Lock(ctx)
	if err == nil {
		defer lock.Unlock()
		// Another process may have stored the same meanwhile, and a new revision would stop its requests under way.
		if c, changed := e.nextConsent(root); changed {
			_, err = store.Write(storage.Identity, c, true)
		}
	}
	if err != nil {
		return fmt.Errorf("cannot store the index's settings: %w", err)
	}
	return nil
}

// nextConsent returns a root's stored consent with the engine's services put in.
func (e *Engine) nextConsent(root string) (c consent, changed bool) {
	old, _ := e.readConsent(collectionName(root))
	c = consent{Root: []byte(root), Embedding: e.config.Embedding, Milvus: e.config.Milvus, URLs: old.URLs}
	for _, endpoint := range []*Endpoint{&c.Embedding.Endpoint, &c.Milvus.Endpoint} {
		if endpoint.URL, endpoint.Key = remote.Public(endpoint.URL), ""; endpoint.URL != "" && !slices.Contains(c.URLs, endpoint.URL) {
			c.URLs = append(c.URLs, endpoint.URL)
		}
	}
	return c, c.Embedding != old.Embedding || c.Milvus != old.Milvus
}

// services returns what this process is to use for the root: the root's own services, or where it has none,
// those of the process that have consent. A key goes only to the URL that it was given with.
func (c *consent) services(config *Config) (embedding EmbeddingService, milvus MilvusService, notices []string) {
	embedding, milvus = c.Embedding, c.Milvus
	if embedding.URL == "" && c.allows(config.Embedding.URL) {
		embedding = config.Embedding
	}
	if milvus.URL == "" && c.allows(config.Milvus.URL) {
		milvus = config.Milvus
	}
	lend := func(variable string, used *Endpoint, own Endpoint) {
		if own.URL != "" && remote.Public(own.URL) == remote.Public(used.URL) {
			*used = Endpoint{URL: own.URL, Key: own.Key, KeyFile: cmp.Or(own.KeyFile, used.KeyFile), CAFile: cmp.Or(own.CAFile, used.CAFile)}
		} else if own.URL != "" {
			notices = append(notices, variable+" is not used for this folder yet; call index_codebase (or sindexer index) to send its text there")
		}
	}
	lend("EMBEDDING_URL", &embedding.Endpoint, config.Embedding.Endpoint)
	lend("MILVUS_URL", &milvus.Endpoint, config.Milvus.Endpoint)
	return embedding, milvus, notices
}

func (c *consent) allows(address string) bool {
	return address != "" && slices.Contains(c.URLs, remote.Public(address))
}
