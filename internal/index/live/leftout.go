package live

import "sindexer/internal/files/walk"

// LeftOut lists those of the files and folders that were skipped by the last scan that keep accepts.
func (ix *Index) LeftOut(keep func(walk.Skip) bool) []walk.Skip {
	ix.mu.Lock()
	defer ix.mu.Unlock()
	if ix.tracker == nil {
		return nil
	}
	return ix.tracker.LeftOut(keep)
}
