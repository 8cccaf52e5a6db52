package config

import (
	"cmp"

	"sindexer/internal/semantic/remote"
)

// Reset names what Engine.Index is to put back to its default. A zero value in a [Config] cannot say that, since it
// keeps what is stored: a shell that lacks a server's variables must not undo them.
type Reset struct {
	ChunkBytes, OverlapLines, FollowSymlinks, OCR bool
	// Embedding and Milvus withdraw the consent for the folder's service, and keep its vectors.
	Embedding, Milvus bool
}

// NextSettings returns stored settings with those that the config sets put in.
func (c *Config) NextSettings(s Settings) Settings {
	s.MaxFileSize = cmp.Or(c.Settings.MaxFileSize, s.MaxFileSize)
	override(&s.ChunkBytes, c.Settings.ChunkBytes, c.Reset.ChunkBytes)
	override(&s.OverlapLines, c.Settings.OverlapLines, c.Reset.OverlapLines)
	override(&s.FollowSymlinks, c.Settings.FollowSymlinks, c.Reset.FollowSymlinks)
	override(&s.OCR, c.Settings.OCR, c.Reset.OCR)
	return s
}

func override[T comparable](stored *T, given T, reset bool) {
	if reset || given != *new(T) {
		*stored = given
	}
}

// NextEmbedding returns the service to store. What is not given stays, as long as the URL and the model do.
func NextEmbedding(stored, given EmbeddingService) EmbeddingService {
	if given.URL == "" {
		return stored
	}
	given.Endpoint = nextEndpoint(stored.Endpoint, given.Endpoint)
	if !isSameURL(given.URL, stored.URL) || given.Model != "" && given.Model != stored.Model {
		// A model is the same under any URL, and so are its stored vectors.
		given.Roles = stored.Roles || given.Model != stored.Model
		return given
	}
	return EmbeddingService{
		Endpoint: given.Endpoint, Model: stored.Model, Roles: stored.Roles,
		QueryPrefix: cmp.Or(given.QueryPrefix, stored.QueryPrefix), PassagePrefix: cmp.Or(given.PassagePrefix, stored.PassagePrefix),
		Dimensions: cmp.Or(given.Dimensions, stored.Dimensions), BatchSize: cmp.Or(given.BatchSize, stored.BatchSize),
		Concurrency:       cmp.Or(given.Concurrency, stored.Concurrency),
		RequestsPerMinute: cmp.Or(given.RequestsPerMinute, stored.RequestsPerMinute),
		TokensPerMinute:   cmp.Or(given.TokensPerMinute, stored.TokensPerMinute),
	}
}

// NextMilvus returns the Milvus server to store. Its identity stays as long as the URL does.
func NextMilvus(stored, given MilvusService) MilvusService {
	if given.URL == "" {
		return stored
	}
	if given.Endpoint = nextEndpoint(stored.Endpoint, given.Endpoint); given.URL == stored.URL {
		given.Identity, given.IdentityRoot = cmp.Or(given.Identity, stored.Identity), cmp.Or(given.IdentityRoot, stored.IdentityRoot)
	}
	return given
}

// nextEndpoint leaves out the key. A key file stays only with its URL.
func nextEndpoint(stored, given Endpoint) Endpoint {
	if given.URL, given.Key = remote.Storable(given.URL), ""; isSameURL(given.URL, stored.URL) {
		given.KeyFile, given.CAFile = cmp.Or(given.KeyFile, stored.KeyFile), cmp.Or(given.CAFile, stored.CAFile)
	}
	return given
}

func isSameURL(a, b string) bool { return remote.Public(a) == remote.Public(b) }
