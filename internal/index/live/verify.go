package live

import "sindexer/storage"

// Verify checks every page of a stored index.
func Verify(store *storage.Store) error { return storage.Verify(store, manifest.files) }
