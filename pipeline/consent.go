package pipeline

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

	"sindexer/internal/files/origin"
	"sindexer/internal/files/walk"
	"sindexer/internal/semantic/remote"
	"sindexer/storage"
)

// consent is the stored record of where a root's text may go. It holds no key.
type consent struct {
	Root []byte `json:"root"`
	// Folder says which folder at that path was meant. Version 0.1 did not store it.
	Folder *origin.Mark `json:"folder,omitempty"`
	// Embedding and Milvus are the services that an explicit index last named.
	Embedding EmbeddingService `json:"embedding"`
	Milvus    MilvusService    `json:"milvus"`
	// URLs are those of every explicit index since the root was last cleared.
	URLs []string `json:"urls"`
	// Only has, for a URL that may not have the whole root, the files and folders that it may have, in order.
	Only map[string][]string `json:"only,omitempty"`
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

// consentOf is readConsent for a root that is in use. It ties a record of version 0.1 to its folder.
func (e *Engine) consentOf(root string) (consent, storage.Revision) {
	name := collectionName(root)
	c, revision := e.readConsent(name)
	if c.Folder != nil || len(c.URLs) == 0 {
		return c, revision
	}
	c.Folder = new(origin.Mark)
	mark, err := origin.Of(root)
	if err != nil { // the folder may be back later
		return c, revision
	}
	if mark.Predates(e.lastUseOfConsent(name)) {
		c.Folder = &mark
	}
	store := e.consentStore(name)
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
func (e *Engine) lastUseOfConsent(name string) (last time.Time) {
	dir := filepath.Join(e.vectorsDir(), name)
	records := []string{filepath.Join(dir, string(storage.Identity))}
	models, _ := storage.Names(dir)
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

// lapsed reports whether the consent was given for another folder than the one that is now at its path.
func (c *consent) lapsed(root string) bool { return len(c.URLs) > 0 && !c.Folder.Fits(root) }

// giveConsent records that some files and folders of a root, or all if none is named, may be sent to the engine's
// services, and makes those services the root's own.
func (e *Engine) giveConsent(ctx context.Context, root string, only []string) error {
	_, changed, err := e.nextConsent(root, only)
	if !changed {
		return err
	}
	store := e.consentStore(collectionName(root))
	lock, err := store.Lock(ctx)
	if err == nil {
		defer lock.Unlock()
		// Another process may have stored the same meanwhile, and a new revision would stop its requests under way.
		var c consent
		if c, changed, err = e.nextConsent(root, only); changed {
			_, err = store.Write(storage.Identity, c, true)
		}
	}
	if err != nil {
		return fmt.Errorf("cannot store the index's settings: %w", err)
	}
	return nil
}

// nextConsent returns a root's stored consent with the engine's services put in.
func (e *Engine) nextConsent(root string, only []string) (c consent, changed bool, err error) {
	old, _ := e.consentOf(root)
	if old.lapsed(root) {
		old = consent{}
	}
	c = old
	c.URLs, c.Only = slices.Clone(old.URLs), maps.Clone(old.Only)
	if e.config.Reset.Embedding {
		c.withdraw(c.Embedding.URL)
		c.Embedding = EmbeddingService{}
	}
	if e.config.Reset.Milvus {
		c.withdraw(c.Milvus.URL)
		c.Milvus = MilvusService{}
	}
	c.Embedding, c.Milvus = nextEmbedding(c.Embedding, e.config.Embedding), nextMilvus(c.Milvus, e.config.Milvus)
	named := e.config.Embedding.URL != "" || e.config.Milvus.URL != ""
	for _, address := range []string{e.config.Embedding.URL, e.config.Milvus.URL} {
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
func (c *consent) grant(address string, only []string) {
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

func (c *consent) withdraw(address string) {
	c.URLs = slices.DeleteFunc(c.URLs, func(other string) bool { return other == address })
	delete(c.Only, address)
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
		if c.filter(used.URL) != nil {
			notices = append(notices, variable+" gets only the files that were named to index; index the whole folder with it set to send the rest")
		}
	}
	lend("EMBEDDING_URL", &embedding.Endpoint, config.Embedding.Endpoint)
	lend("MILVUS_URL", &milvus.Endpoint, config.Milvus.Endpoint)
	return embedding, milvus, notices
}

func (c *consent) allows(address string) bool {
	return address != "" && slices.Contains(c.URLs, remote.Public(address))
}

// filter returns the test of which files an allowed URL may have, or nil if it may have all.
func (c *consent) filter(address string) func(file string) bool {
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

// sendsFrom reports whether anything in a folder, given by its path below the root, may go to some URL.
func (c *consent) sendsFrom(folder string) bool {
	return slices.ContainsFunc(c.URLs, func(address string) bool {
		takes := c.filter(address)
		return takes == nil || takes(folder) || slices.ContainsFunc(c.Only[address], func(named string) bool {
			_, inside := pathBelow(folder, named)
			return inside
		})
	})
}

// checkNotSentFromAbove returns an error if the index of a folder above dir may send text of dir to a service.
func (e *Engine) checkNotSentFromAbove(dir string) error {
	for root := dir; root != filepath.Dir(root); {
		root = filepath.Dir(root)
		c, _ := e.consentOf(root)
		if below, _ := pathBelow(root, dir); c.sendsFrom(below) && !c.lapsed(root) && walk.Covers(root, dir, e.walkOptionsOf(root)) {
			if e.confined() && e.servedRoot(root) == "" {
				root = "a folder above it"
			}
			return fmt.Errorf("%s now has no index of its own, but that of %s still sends its text to a service; "+
				"clear that one, or list the folder in its .contextignore", dir, root)
		}
	}
	return nil
}
