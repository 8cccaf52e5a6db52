package roots

import (
	"cmp"
	"slices"
	"strings"

	"sindexer/bm25"
	"sindexer/internal/index/live"
	"sindexer/internal/index/segment"
)

// LargeTest tells whether a call needs a file of code that is too large for the index.
type LargeTest func(file *segment.File, summary segment.Summary) bool

// Needed returns the large files of the folder that pass a test, of those that the call has not met yet.
func (v *View) Needed(needs func(bm25.Address) bool) (needed []bm25.Address) {
	for at, file := range v.Flawed {
		if _, inside := v.Relative(file.Path); inside && file.Summarized && !v.LeftOut[file.Path] && needs(at) {
			needed = append(needed, at)
		}
	}
	return needed
}

// Reach is [View.Widen] for the large files that pass a test.
func (v *View) Reach(needs LargeTest) (met bool, err error) {
	return v.Widen(v.Needed(func(at bm25.Address) bool { return needs(v.File(at), v.Summary(at)) }))
}

// Widen adds some large files to the view, the smallest first and as far as the budget goes. It notes the others as
// left out, and reports whether there were any at all.
func (v *View) Widen(needed []bm25.Address) (met bool, err error) {
	if len(needed) == 0 {
		return false, nil
	}
	slices.SortFunc(needed, func(a, b bm25.Address) int {
		return cmp.Or(cmp.Compare(v.File(a).Size, v.File(b).Size), v.Compare(a, b))
	})
	if v.LeftOut == nil {
		v.LeftOut = map[string]bool{}
	}
	var fitting []bm25.Address
	for _, at := range needed {
		file := v.File(at)
		v.LeftOut[file.Path] = true // which counts only if its summary stays in the view
		if v.Reached+int(file.Size) <= live.LargeBudget {
			v.Reached, fitting = v.Reached+int(file.Size), append(fitting, at)
		}
	}
	wide, stale, err := v.With(fitting)
	if err != nil {
		return false, err
	}
	stale = append(stale, v.Texts.Stale...)
	v.Snapshot, v.Texts, v.project = wide, wide.Texts(), nil
	v.Texts.Stale = stale
	return true, nil
}

// IsReached reports whether a chunk lies in a large file that was indexed for this call, and so has no vector.
func (v *View) IsReached(at bm25.Address) bool { return at.Segment >= len(v.Stored.Segments) }

// HoldsChunk returns the test for the file that a chunk's id names.
func (v *View) HoldsChunk(id string) LargeTest {
	return func(file *segment.File, _ segment.Summary) bool {
		return strings.HasPrefix(strings.TrimSpace(id), ChunkID(v.Shown(file.Path), new(segment.Chunk))[:8])
	}
}
