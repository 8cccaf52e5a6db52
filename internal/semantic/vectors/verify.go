package vectors

import "sindexer/storage"

// Verify checks every page of a store of vectors.
func Verify(store *storage.Store) error {
	return storage.Verify(store, func(m manifest) (names []string) {
		for _, entry := range m.Packs {
			names = append(names, entry.Name)
		}
		return names
	})
}
