package factstore

import (
	"slices"

	"sindexer/internal/index/factpack"
	"sindexer/internal/index/home"
	"sindexer/internal/index/segment"
	"sindexer/storage"
)

// borrow takes over packs from the checkouts that share segments with this one, where a job needs most of a pack.
// What else they hold is never met, since a table reaches facts only through the content of its own files.
func (s *Store) borrow(j *job) {
	// Fewer files are parsed sooner than the other stores are read.
	s.mu.Lock()
	isMost, unwanted := len(j.files) > len(s.places), append(s.names(), s.rejected...)
	s.mu.Unlock()
	if !isMost || j.lock == nil || s.shared.Home == "" {
		return
	}
	wanted := make(map[factpack.ID]bool, len(j.files))
	for _, file := range j.files {
		wanted[idOf(file)] = true
	}
	for _, relative := range s.index.Relatives() {
		var m manifest
		lender := home.Dir(s.shared.Home).FactStore(relative)
		if _, err := lender.Read(storage.Manifest, &m); err != nil || m.Format != currentFormat {
			continue
		}
		for _, name := range m.Packs {
			if len(wanted) > 0 && j.ctx.Err() == nil && !slices.Contains(unwanted, name) {
				s.borrowPack(lender, name, wanted)
			}
		}
	}
	if len(wanted) < len(j.files) {
		j.files = slices.DeleteFunc(j.files, func(file *segment.File) bool { return !wanted[idOf(file)] })
		s.mu.Lock()
		defer s.mu.Unlock()
		s.commit()
	}
}

// borrowPack takes what it borrows out of wanted. The files of a pack that cannot be had are parsed.
func (s *Store) borrowPack(lender *storage.Store, name string, wanted map[factpack.ID]bool) {
	file, err := lender.OpenFile(name)
	if err != nil {
		return
	}
	offered, err := factpack.Open(file)
	if err != nil {
		return
	}
	defer file.Release()
	used := 0
	for number, id := range offered.IDs {
		if wanted[id] {
			used += offered.Size(number)
		}
	}
	if used == 0 || float64(used) < (1-sharedWasteShare)*float64(offered.RecordBytes()) {
		return
	}
	shared, err := s.disk.Share(file)
	if err != nil {
		return
	}
	own, err := factpack.Open(shared)
	if err != nil {
		return
	}
	for _, id := range own.IDs {
		delete(wanted, id)
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.add(own)
}
