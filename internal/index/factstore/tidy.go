package factstore

import (
	"slices"

	"sindexer/internal/index/factpack"
	"sindexer/storage"
)

const (
	// Packs smaller than the last of these sizes fall into tiers, and mergeWidth packs of a tier become one.
	smallestTier = 32 << 10
	tierGrowth   = 16
	tiers        = 2
	mergeWidth   = 8
	// Facts that no file has are kept, for an edit that is undone or a branch that comes back, until they are this
	// share of all, and spareBytes more.
	wasteShare = 0.125
	spareBytes = 64 << 10
	// Rewriting a pack that another checkout has too would free no space, so more of it may be unused.
	sharedWasteShare = 0.5
)

// tidy merges small packs, stores those in memory, and removes what is unused. Without the lock it merges only in memory.
func (s *Store) tidy(j *job) {
	s.mu.Lock()
	chosen, wanted := s.toRewrite(j)
	for _, p := range chosen {
		p.Storage.Retain()
		defer p.Storage.Release()
	}
	s.mu.Unlock()

	written, err := s.rewrite(wanted, j.lock != nil)
	s.mu.Lock()
	defer s.mu.Unlock()
	if err == nil {
		s.retire(func(p *pack) bool { return slices.Contains(chosen, p) })
	}
	for _, p := range written {
		s.add(p)
	}
	if j.lock != nil && (len(chosen) == 0 && s.revision != "" || s.commit()) {
		s.disk.Sweep(s.names())
	}
}

// toRewrite returns the packs to replace, and those of their files that are to stay.
func (s *Store) toRewrite(j *job) (chosen []*pack, wanted []packSlot) {
	var filled [tiers + 1]int
	candidates := slices.DeleteFunc(slices.Clone(s.packs), func(p *pack) bool { return j.lock == nil && p.Storage.Name() != "" })
	for _, p := range candidates {
		filled[tierOf(p)]++
	}
	unused := s.wasted(j.inUse)
	for _, p := range candidates {
		tier := tierOf(p)
		if unused[p] == nil && (tier == tiers || filled[tier] < mergeWidth) && (j.lock == nil || p.Storage.Name() != "") {
			continue
		}
		chosen = append(chosen, p)
		for number, id := range p.IDs {
			if at := (packSlot{p, number}); s.places[id] == at && (unused[p] == nil || !unused[p][number]) {
				wanted = append(wanted, at)
			}
		}
	}
	return chosen, wanted
}

// wasted marks the unused files of the packs that have many, if the store as a whole has too many.
func (s *Store) wasted(inUse *Table) map[*pack][]bool {
	if inUse == nil {
		return nil
	}
	unused, waste, allWaste, all := map[*pack][]bool{}, map[*pack]int{}, 0, 0
	for _, p := range s.packs {
		unused[p], waste[p] = slices.Repeat([]bool{true}, len(p.IDs)), p.RecordBytes()
	}
	for at := range inUse.used(s.places) {
		if marks := unused[at.pack]; marks != nil && marks[at.number] {
			marks[at.number] = false
			waste[at.pack] -= at.pack.Size(at.number)
		}
	}
	for _, p := range s.packs {
		if waste[p] > 0 && float64(waste[p]) <= sharedWasteShare*float64(p.RecordBytes()) && p.Storage.Shared() {
			waste[p] = 0
		}
		if allWaste, all = allWaste+waste[p], all+p.RecordBytes(); float64(waste[p]) < wasteShare*float64(p.RecordBytes()) {
			delete(unused, p)
		}
	}
	if float64(allWaste) < wasteShare*float64(all)+spareBytes {
		return nil
	}
	return unused
}

func (s *Store) rewrite(files []packSlot, toDisk bool) (written []*factpack.Pack, err error) {
	err = storage.Guard(func() error {
		var builder factpack.Builder
		for i, at := range files {
			if builder.Copy(at.pack.Pack, at.number); builder.Full() || i == len(files)-1 {
				p, err := s.write(&builder, toDisk)
				if err != nil {
					return err
				}
				written = append(written, p)
			}
		}
		return nil
	})
	return written, err
}

func tierOf(p *pack) int {
	if len(p.IDs) == factpack.MaxFiles {
		return tiers
	}
	tier := 0
	for limit := smallestTier; tier < tiers && p.RecordBytes() >= limit; limit *= tierGrowth {
		tier++
	}
	return tier
}
