package models

import "sindexer/storage"

// Verify checks every page of the active model, if there is one.
func Verify(home string) error {
	return storage.Verify(storage.NewStore(folderIn(home)), func(active manifest) []string {
		if active.File == "" {
			return nil
		}
		return []string{active.File}
	})
}
