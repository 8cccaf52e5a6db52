package pipeline

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"
)

// foldersOf resolves a search's folder and its further ones, each once.
func (e *Engine) foldersOf(path string, also []string) (folders []folder, err error) {
	for _, name := range append([]string{path}, also...) {
		f, err := e.resolveFolder(name)
		if err != nil {
			return nil, err
		}
		if !slices.ContainsFunc(folders, func(other folder) bool { return other.dir == f.dir }) {
			folders = append(folders, f)
		}
	}
	return folders, nil
}

// rebase makes a hit in a further folder unambiguous: its relative path then starts at the first folder.
func (h *Hit) rebase(first, own folder) {
	if own.dir == first.dir {
		return
	}
	h.Root, h.RelativePath = own.given, filepath.ToSlash(h.FilePath)
	if relative, err := filepath.Rel(first.given, h.FilePath); err == nil { // on Windows there is none between drives
		h.RelativePath = filepath.ToSlash(relative)
	}
}

// place tells a chunk from every other, whichever folder it was found in.
type place struct {
	file, contentID string
	line            int
}

// searchSeveral merges the rankings of several folders. Their scores compare, being shares of what the query asks for.
func (e *Engine) searchSeveral(ctx context.Context, path string, q *Query) (page, error) {
	folders, err := e.foldersOf(path, q.Also)
	if err != nil {
		return page{}, err
	}
	merged := page{folder: folders[0], Results: Results{Hits: []Hit{}, Confidence: "none", Warnings: []string{}}}
	each, seen := *q, map[place]bool{}
	each.Offset, each.Limit = 0, q.Offset+q.Limit+1
	var best float32
	for _, f := range folders {
		p, err := e.searchOne(ctx, f.given, &each)
		if err != nil {
			return page{}, err
		}
		if len(p.drafts) > 0 && (len(merged.drafts) == 0 || p.drafts[0].Score > best) {
			best, merged.Confidence = p.drafts[0].Score, p.Confidence
		}
		merged.Partial = merged.Partial || p.Partial
		for _, warning := range p.Warnings {
			merged.warn("%s: %s", f.given, warning)
		}
		for _, d := range p.drafts {
			// One folder may lie inside another.
			if at := (place{filepath.Join(f.dir, d.RelativePath), d.ID[len(d.ID)/2:], d.StartLine}); !seen[at] {
				seen[at] = true
				d.rebase(folders[0], f)
				merged.drafts = append(merged.drafts, d)
			}
		}
	}
	slices.SortStableFunc(merged.drafts, func(a, b draft) int { return cmp.Compare(b.Score, a.Score) })
	for i := range merged.drafts {
		merged.order = merged.order.add(merged.drafts[i].FilePath+merged.drafts[i].ID, 0, 1)
	}
	if merged.drafts = merged.drafts[min(q.Offset, len(merged.drafts)):]; len(merged.drafts) > q.Limit {
		merged.drafts, merged.NextOffset = merged.drafts[:q.Limit], q.Offset+q.Limit
	}
	for i := range merged.drafts {
		merged.drafts[i].place = i
	}
	return merged, nil
}
