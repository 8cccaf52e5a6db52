package semantic

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"os"
	"path"
	"path/filepath"
	"reflect"
	"slices"
	"time"

	"sindexer/internal/config"
	"sindexer/internal/files/origin"
	"sindexer/internal/files/paths"
	"sindexer/internal/index/home"
	"sindexer/internal/semantic/remote"
	"sindexer/storage"
)

// Consent is the stored record of where a root's text may go. It holds no key.
type Consent struct {
	Root []byte `json:"root"`
	// Folder says which folder at that path was meant. Version 0.1 did not store it.
	Folder *origin.Mark `json:"folder,omitempty"`
	// Embedding and Milvus are the services that an explicit index last named.
	Embedding config.EmbeddingService `json:"embedding"`
	Milvus    config.MilvusService    `json:"milvus"`
	// URLs are those of every explicit index since the root was last cleared.
	URLs []string `json:"urls"`
	// Only has, for a URL that may not have the whole root, the files and folders that it may have, in order.
	Only map[string][]string `json:"only,omitempty"`
}

// ReadConsent returns the consent stored under an index's name. A record that cannot be read allows nothing.
func (m *Manager) ReadConsent(name string) (c Consent, revision storage.Revision) {
	revision, err := m.home.Consent(name).Read(storage.Identity, &c)
	if err != nil {
		c = Consent{}
	}
	return c, revision
}

// ConsentOf is readConsent for a root that is in use. It ties a record of version 0.1 to its folder.
func (m *Manager) ConsentOf(root string) (Consent, storage.Revision) {
	name := home.NameOf(root)
	c, revision := m.ReadConsent(name)
	if c.Folder != nil || len(c.URLs) == 0 {
		return c, revision
	}
	c.Folder = new(origin.Mark)
	mark, err := origin.Of(root)
	if err != nil { // the folder may be back later
		return c, revision
	}
	if mark.Predates(m.lastUseOfConsent(name)) {
		c.Folder = &mark
	}
	store := m.home.Consent(name)
	if lock, _ := store.TryLock(); lock != nil { // otherwise the next process stores it
		defer lock.Unlock()
		if store.Revision(storage.Identity) == revision {
			stored, _ := store.Write(storage.Identity, c, true)
			revision = cmp.Or(stored, revision)
		}
	}
	return c, revision
}

// lastUseOfConsent returns when a root's consent or vectors were last stored.
func (m *Manager) lastUseOfConsent(name string) (last time.Time) {
	dir := filepath.Join(m.home.Vectors(), name)
	records := []string{filepath.Join(dir, string(storage.Identity))}
	models, _ := m.home.Fingerprints(name)
	for _, model := range models {
		records = append(records, filepath.Join(dir, model, string(storage.Manifest)))
	}
	for _, record := range records {
		if info, err := os.Stat(record); err == nil && info.ModTime().After(last) {
			last = info.ModTime()
		}
	}
	return last
}

// Lapsed reports whether the consent was given for another folder than the one that is now at its path.
func (c *Consent) Lapsed(root string) bool { return len(c.URLs) > 0 && !c.Folder.Fits(root) }

// GiveConsent records that some files and folders of a root, or all if none is named, may be sent to the engine's
// services, and makes those services the root's own.
func (m *Manager) GiveConsent(ctx context.Context, root string, only []string) error {
	_, changed, err := m.nextConsent(root, only)
	if !changed {
		return err
	}
	store := m.home.Consent(home.NameOf(root))
	lock, err := store.Lock(ctx)
	if err == nil {
		defer lock.Unlock()
		// Another process may have stored the same meanwhile, and a new revision would stop its requests under way.
		var c Consent
		if c, changed, err = m.nextConsent(root, only); changed {
			_, err = store.Write(storage.Identity, c, true)
		}
	}
	if err != nil {
		return fmt.Errorf("cannot store the index's settings: %w", err)
	}
	return nil
}

// nextConsent returns a root's stored consent with the engine's services put in.
func (m *Manager) nextConsent(root string, only []string) (c Consent, changed bool, err error) {
	old, _ := m.ConsentOf(root)
	if old.Lapsed(root) {
		old = Consent{}
	}
	c = old
	c.URLs, c.Only = slices.Clone(old.URLs), maps.Clone(old.Only)
	if m.config.Reset.Embedding {
		c.withdraw(remote.Public(c.Embedding.URL))
		c.Embedding = config.EmbeddingService{}
	}
	if m.config.Reset.Milvus {
		c.withdraw(remote.Public(c.Milvus.URL))
		c.Milvus = config.MilvusService{}
	}
	c.Embedding, c.Milvus = config.NextEmbedding(c.Embedding, m.config.Embedding), config.NextMilvus(c.Milvus, m.config.Milvus)
	named := m.config.Embedding.URL != "" || m.config.Milvus.URL != ""
	for _, address := range []string{m.config.Embedding.URL, m.config.Milvus.URL} {
		if address != "" {
			c.grant(remote.Public(address), only)
		}
	}
	if changed = !reflect.DeepEqual(c, old); changed && named {
		mark, err := origin.Of(root)
		c.Root, c.Folder = []byte(root), &mark
		return c, err == nil, err
	}
	return c, changed, nil
}

// grant adds to what a URL may have. It never takes anything away.
func (c *Consent) grant(address string, only []string) {
	_, limited := c.Only[address]
	if !c.allows(address) {
		c.URLs, limited = append(c.URLs, address), true
	}
	switch {
	case len(only) == 0 || slices.Contains(only, "."):
		delete(c.Only, address)
	case limited:
		if c.Only == nil {
			c.Only = map[string][]string{}
		}
		c.Only[address] = slices.Compact(slices.Sorted(slices.Values(slices.Concat(c.Only[address], only))))
	}
}

func (c *Consent) withdraw(address string) {
	c.URLs = slices.DeleteFunc(c.URLs, func(other string) bool { return other == address })
	delete(c.Only, address)
}

// Services returns what this process is to use for the root: the root's own services, or where it has none,
// those of the process that have consent. A key goes only to the URL that it was given with.
func (c *Consent) Services(options *config.Config) (embedding config.EmbeddingService, milvus config.MilvusService, notices []string) {
	embedding, milvus = c.Embedding, c.Milvus
	if embedding.URL == "" && c.allows(options.Embedding.URL) {
		embedding = options.Embedding
	}
	if milvus.URL == "" && c.allows(options.Milvus.URL) {
		milvus = options.Milvus
	}
	lend := func(variable string, used *config.Endpoint, own config.Endpoint) {
		if own.URL != "" && remote.Public(own.URL) == remote.Public(used.URL) {
			*used = config.Endpoint{URL: own.URL, Key: own.Key, KeyFile: cmp.Or(own.KeyFile, used.KeyFile), CAFile: cmp.Or(own.CAFile, used.CAFile)}
		} else if own.URL != "" {
			notices = append(notices, variable+" is not used for this folder yet; call index_codebase (or sindexer index) to send its text there")
		}
		if c.filter(used.URL) != nil {
			notices = append(notices, variable+" gets only the files that were named to index; index the whole folder with it set to send the rest")
		}
	}
	lend("EMBEDDING_URL", &embedding.Endpoint, options.Embedding.Endpoint)
	lend("MILVUS_URL", &milvus.Endpoint, options.Milvus.Endpoint)
	return embedding, milvus, notices
}

func (c *Consent) allows(address string) bool {
	return address != "" && slices.Contains(c.URLs, remote.Public(address))
}

// filter returns the test of which files an allowed URL may have, or nil if it may have all.
func (c *Consent) filter(address string) func(file string) bool {
	only, limited := c.Only[remote.Public(address)]
	if !limited {
		return nil
	}
	return func(file string) bool {
		for ; file != path.Dir(file); file = path.Dir(file) {
			if _, named := slices.BinarySearch(only, file); named {
				return true
			}
		}
		return false
	}
}

// SendsFrom reports whether anything in a folder, given by its path below the root, may go to some URL.
func (c *Consent) SendsFrom(folder string) bool {
	return slices.ContainsFunc(c.URLs, func(address string) bool {
		takes := c.filter(address)
		return takes == nil || takes(folder) || slices.ContainsFunc(c.Only[address], func(named string) bool {
			_, inside := paths.Below(folder, named)
			return inside
		})
	})
}
