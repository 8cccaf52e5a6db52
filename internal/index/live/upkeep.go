package live

import (
	"slices"

	"sindexer/internal/files/walk"
	"sindexer/storage"
)

// Segments are merged by indexing their live files again. That is slower than merging postings would be, but it
// happens only to small or wasteful segments, and it needs no second way of writing one.
const (
	// Parts lighter than the last of these weights fall into tiers, and mergeWidth parts of a tier become one.
	smallestTier = 64 << 10
	tierGrowth   = 8
	tiers        = 3
	mergeWidth   = 4
	// A part is built again once this share of it is deleted, or the second if that would free no space.
	wasteShare, sharedWasteShare = 0.25, 0.5
)

// maintain starts a job that keeps the index small and its segments few, if one is needed and no other job runs.
// With resume, it also takes up a rebuild that was interrupted.
func (ix *Index) maintain(resume bool) *job {
	if len(ix.jobs) > 0 || ix.closed {
		return nil
	}
	chosen := partsToMerge(ix.parts)
	if resume && !ix.rebuildCancelled {
		chosen = append(chosen, outdated(ix.parts)...)
	}
	if len(chosen) == 0 {
		return nil
	}
	defer ix.unlock()
	if ix.cannotSave() || ix.acquire() != nil || ix.store.Revision(storage.Manifest) != ix.revision {
		// This process cannot write, so only what it holds in memory is its to tidy.
		chosen = partsToMerge(slices.DeleteFunc(slices.Clone(ix.parts), func(p *part) bool { return p.Storage.Name() != "" }))
	}
	return ix.reindex(chosen, tidy)
}

func (ix *Index) rebuildOutdated() {
	ix.rebuildCancelled = false
	ix.reindex(outdated(ix.parts), rebuild)
}

// reindex starts a job that indexes the live files of some parts again, unless other jobs have claimed them all.
func (ix *Index) reindex(parts []*part, why purpose) *job {
	var p plan
	for _, candidate := range ix.parts {
		if !slices.Contains(parts, candidate) {
			continue
		}
		for at := range candidate.live {
			file := at.file()
			if c, claimed := ix.claims[file.Path]; !claimed || c.job.purpose == tidy {
				p.add(task{File: walk.File{Path: file.Path, Size: int64(file.Size), Stamp: at.stamp()}})
			}
		}
	}
	if len(p.tasks) == 0 {
		return nil
	}
	return ix.start(p, why)
}

func outdated(parts []*part) []*part {
	return slices.DeleteFunc(slices.Clone(parts), func(p *part) bool { return !p.outdated })
}

// partsToMerge returns the parts that are wasteful, and those of each tier that is full.
// The siblings from one job count as one part, or a parallel merge would call for the next.
func partsToMerge(parts []*part) (chosen []*part) {
	var filled [tiers + 1]float64
	for _, p := range parts {
		filled[tierOf(p)] += 1 / float64(p.siblings)
	}
	for _, p := range parts {
		tier := tierOf(p)
		if tier < tiers && filled[tier] >= mergeWidth || p.isWasteful() {
			chosen = append(chosen, p)
		}
	}
	return chosen
}

func (p *part) isWasteful() bool {
	waste := float64(p.totalWeight-p.liveWeight) / float64(p.totalWeight)
	return waste > sharedWasteShare || waste > wasteShare && !p.Storage.Shared()
}

func tierOf(p *part) int {
	tier := 0
	for limit := int64(smallestTier); tier < tiers && p.liveWeight*int64(p.siblings) >= limit; limit *= tierGrowth {
		tier++
	}
	return tier
}
