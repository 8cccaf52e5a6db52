// Package home lays out the folder in which indexes and vectors are stored.
package home

import (
	"crypto/sha256"
	"fmt"
	"path/filepath"
	"strings"

	"sindexer/storage"
)

// Dir is the absolute folder that holds every index, vector and model.
type Dir string

// Indexes is apart from what the Rust sindexer keeps in the same home.
func (d Dir) Indexes() string { return filepath.Join(string(d), "indexes") }

// Index returns the store of the index that has a name.
func (d Dir) Index(name string) *storage.Store {
	return storage.NewStore(filepath.Join(d.Indexes(), name))
}

// IndexOf returns the store of a root's index.
func (d Dir) IndexOf(root string) *storage.Store { return d.Index(NameOf(root)) }

// Facts holds the facts of each root's code.
func (d Dir) Facts() string { return filepath.Join(string(d), "facts") }

// FactStore returns the store of the facts that go with an index's name.
func (d Dir) FactStore(name string) *storage.Store {
	return storage.NewStore(filepath.Join(d.Facts(), name))
}

// Histories holds what each root's latest commits changed.
func (d Dir) Histories() string { return filepath.Join(string(d), "history") }

// HistoryStore returns the store of the history that goes with an index's name.
func (d Dir) HistoryStore(name string) *storage.Store {
	return storage.NewStore(filepath.Join(d.Histories(), name))
}

// Vectors holds, for each root, its consent and a store of vectors for each model.
func (d Dir) Vectors() string { return filepath.Join(string(d), "vectors") }

// Consent returns the store of the consent that goes with an index's name.
func (d Dir) Consent(name string) *storage.Store {
	return storage.NewStore(filepath.Join(d.Vectors(), name))
}

// Fingerprints identifies the models that have vectors under an index's name.
func (d Dir) Fingerprints(name string) ([]string, error) {
	return storage.Names(filepath.Join(d.Vectors(), name))
}

// VectorStore returns the store of one model's vectors under an index's name.
func (d Dir) VectorStore(name, fingerprint string) *storage.Store {
	return storage.NewStore(filepath.Join(d.Vectors(), name, fingerprint))
}

// Sockets holds those at which running servers answer commands.
func (d Dir) Sockets() string { return filepath.Join(string(d), "sockets") }

// NameOf names the index of a root.
func NameOf(root string) string {
	if root == filepath.Dir(root) {
		return NameOfKey(root, "collection")
	}
	return NameOfKey(root, filepath.Base(root))
}

// NameOfKey makes a name as the Rust sindexer does: a label for people, and a hash of the key.
func NameOfKey(key, label string) string {
	const longestLabel = 238
	label = strings.Map(func(r rune) rune {
		if 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' || '0' <= r && r <= '9' {
			return r
		}
		return '_'
	}, label)
	if label == "" || label[0] <= '9' {
		label = "_" + label
	}
	hash := sha256.Sum256([]byte(key))
	return fmt.Sprintf("%s_%x", label[:min(len(label), longestLabel)], hash[:8])
}
