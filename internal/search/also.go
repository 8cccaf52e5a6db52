package search

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"

	"sindexer/internal/files/paths"
	"sindexer/internal/roots"
)

// rebase makes a hit in a further folder unambiguous: its relative path then starts at the first folder.
func (h *Hit) rebase(first, own paths.Folder) {
	if own.Dir == first.Dir {
		return
	}
	h.Root, h.RelativePath = own.Given, filepath.ToSlash(h.FilePath)
	if relative, err := filepath.Rel(first.Given, h.FilePath); err == nil { // on Windows there is none between drives
		h.RelativePath = filepath.ToSlash(relative)
	}
}

// chunkKey tells a chunk from every other, whichever folder it was found in.
type chunkKey struct {
	file, contentID string
	line            int
}

// searchSeveral merges the rankings of several folders. Their scores compare, being shares of what the query asks for.
func searchSeveral(ctx context.Context, registry *roots.Registry, path string, q *Query) (page, error) {
	folders, err := registry.FoldersOf(path, q.Also)
	if err != nil {
		return page{}, err
	}
	merged := page{folder: folders[0], Results: Results{Hits: []Hit{}, Confidence: "none", Warnings: []string{}}}
	each, seen := *q, map[chunkKey]bool{}
	each.Offset, each.Limit = 0, q.Offset+q.Limit+1
	var best float32
	for _, f := range folders {
		p, err := searchOne(ctx, registry, f.Given, &each)
		if err != nil {
			return page{}, err
		}
		if len(p.drafts) > 0 && (len(merged.drafts) == 0 || p.drafts[0].Score > best) {
			best, merged.Confidence = p.drafts[0].Score, p.Confidence
		}
		merged.Partial = merged.Partial || p.Partial
		for _, warning := range p.Warnings {
			merged.warn("%s: %s", f.Given, warning)
		}
		for _, d := range p.drafts {
			// One folder may lie inside another.
			if at := (chunkKey{filepath.Join(f.Dir, d.RelativePath), d.ID[len(d.ID)/2:], d.StartLine}); !seen[at] {
				seen[at] = true
				d.rebase(folders[0], f)
				merged.drafts = append(merged.drafts, d)
			}
		}
	}
	slices.SortStableFunc(merged.drafts, func(a, b draft) int { return cmp.Compare(b.Score, a.Score) })
	for i := range merged.drafts {
		merged.order = merged.order.Add(merged.drafts[i].FilePath+merged.drafts[i].ID, 0, 1)
	}
	if merged.drafts = merged.drafts[min(q.Offset, len(merged.drafts)):]; len(merged.drafts) > q.Limit {
		merged.drafts, merged.NextOffset = merged.drafts[:q.Limit], q.Offset+q.Limit
	}
	for i := range merged.drafts {
		merged.drafts[i].place = i
	}
	return merged, nil
}
