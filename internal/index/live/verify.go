package live

import "sindexer/storage"

// Verify checks every page of a stored index.
func Verify(store *storage.Store) error {
	return storage.Verify(store, func(m manifest) (names []string) {
		for _, entry := range m.Segments {
			names = append(names, entry.Name)
		}
		return names
	})
}
