package storage

import (
	"errors"
	"io/fs"
)

// Verify checks a store's manifest, an M, and every page of the files that it names, where reading checks only the
// pages that it needs. A store that has no manifest yet passes.
func Verify[M any](s *Store, files func(M) []string) error {
	const attempts = 5
	for attempt := 1; ; attempt++ {
		var manifest M
		revision, err := s.Read(Manifest, &manifest)
		if errors.Is(err, fs.ErrNotExist) {
			return nil
		}
		for _, name := range files(manifest) {
			err = errors.Join(err, s.verifyFile(name))
		}
		// A writer may have replaced the files in the meantime.
		if err == nil || s.Revision(Manifest) == revision || attempt == attempts {
			return err
		}
	}
}

func (s *Store) verifyFile(name string) error {
	file, err := s.OpenFile(name)
	if err != nil {
		return err
	}
	defer file.Release()
	return Guard(func() error {
		for page := range file.checked {
			file.check(page)
		}
		return nil
	})
}
